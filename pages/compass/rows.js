// One row of the index, and one day of the journal, as list items.

import { ago, breakable, el, roleName, t } from "./kit.js";
import { downloadRow, openViewer } from "./viewer.js";

const COPIED_MS = 1500;

export function rowItem(row, { onNote, onRemove }) {
  const [, state] = stateOf(row);
  const tags = [
    state === "dead" && "dead",
    row.alive && row.changed && "changed",
    row.pinned && "pinned",
    row.is_dir && "folder",
    row.last_write !== null && "written",
    row.last_received !== null && "received",
  ].filter(Boolean);
  const tag = (name, values) => el("span", { className: `tag ${name}` }, t(name, values));
  return el(
    "li",
    { className: `row ${state}` },
    markOf(row),
    el(
      "div",
      { className: "what" },
      el("span", { className: "path" }, ...marked(row.path_pieces)),
      row.sent_as ? el("p", { className: "hint" }, t("sent_as", { name: row.sent_as })) : null,
      row.recalled ? el("p", { className: "hint recalled" }, row.recalled) : null,
      row.note ? el("p", { className: "note" }, ...marked(row.note_pieces)) : null,
    ),
    el(
      "div",
      { className: "meta" },
      el("span", { className: `role ${row.role}` }, roleName(row.role)),
      row.sandbox ? tag("sandbox_of", { chat: row.sandbox }) : null,
      ...tags.map((name) => tag(name)),
      row.lacking.length ? tag("lacks", { words: row.lacking.join(" ") }) : null,
      el("span", { title: t("hits", { count: row.hit_count }) }, `✕${row.hit_count}`),
      row.last_hit ? ago(row.last_hit) : null,
      actionsOf(row, onNote, action("remove", () => onRemove(row))),
    ),
  );
}

export function dayItems(days, { onNote }) {
  // A row knows only where its last move began, and the newest entry comes first.
  const explained = new Set();
  function origin({ id, actions, moved_from }) {
    if (!actions.moved || !moved_from || explained.has(id)) return null;
    explained.add(id);
    return el("p", { className: "hint" }, ...breakable(t("moved_from", { path: moved_from })));
  }
  const done = ([name, times]) =>
    el("span", { className: `tag ${name}` }, t(name) + (times > 1 ? ` ✕${times}` : ""));
  const entry = (row) =>
    el(
      "li",
      { className: `row ${stateOf(row)[1]}` },
      markOf(row),
      el(
        "div",
        { className: "what" },
        el("span", { className: "path" }, ...breakable(row.path)),
        origin(row),
        row.note ? el("p", { className: "note" }, row.note) : null,
      ),
      el(
        "div",
        { className: "meta" },
        el("time", {}, row.time),
        ...Object.entries(row.actions).map(done),
        actionsOf(row, onNote),
      ),
    );
  return daySections(days, entry);
}

export const daySections = (days, item) =>
  days.map(({ day, entries }) =>
    el("section", {}, el("h3", {}, day), el("ol", {}, ...entries.map(item))),
  );

const action = (name, onclick) => el("button", { className: `quiet do-${name}`, onclick }, t(name));

const actionsOf = (row, onNote, ...more) =>
  el(
    "span",
    { className: "row-actions" },
    ...fileActions(row),
    action("copy", (event) => copy(row.path, event.target)),
    action("note", () => onNote(row)),
    ...more,
  );

function fileActions(row) {
  if (!row.alive || row.sandbox || row.is_dir) return [];
  const view = row.shown_as ? action("view", () => openViewer(row)) : null;
  return [view, action("download", () => downloadRow(row))];
}

export function stateOf(row) {
  if (row.sandbox) return ["?", "sandbox"];
  return row.alive ? ["✓", "alive"] : ["✗", "dead"];
}

function markOf(row) {
  const [mark, state] = stateOf(row);
  return el("span", { className: "mark", title: t(state), role: "img", ariaLabel: t(state) }, mark);
}

/** Every second piece is a match. */
const marked = (pieces) =>
  pieces.flatMap((piece, n) => (n % 2 ? el("mark", {}, piece) : breakable(piece)));

/** The frame is denied the clipboard API, and copying a selection would change odd spaces. */
function copy(text, button) {
  const node = button.closest(".row").querySelector(".path");
  document.oncopy = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  getSelection().selectAllChildren(node);
  const copied = document.execCommand("copy");
  document.oncopy = null;
  if (copied) getSelection().removeAllRanges();
  button.textContent = t(copied ? "copied" : "copy_by_hand");
  setTimeout(() => (button.textContent = t("copy")), COPIED_MS);
}
