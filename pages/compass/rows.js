// One row of the index, and one day of the journal, as list items.

import { ago, breakable, el, t } from "./kit.js";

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
  const action = (name, onclick) =>
    el("button", { className: `quiet do-${name}`, onclick }, t(name));
  return el(
    "li",
    { className: `row ${state}` },
    markOf(row),
    el(
      "div",
      { className: "what" },
      el("span", { className: "path" }, ...marked(row.path_pieces)),
      row.sent_as ? el("p", { className: "hint" }, t("sent_as", { name: row.sent_as })) : null,
      row.note ? el("p", { className: "note" }, ...marked(row.note_pieces)) : null,
    ),
    el(
      "div",
      { className: "meta" },
      el("span", { className: `role ${row.role}` }, row.role),
      row.sandbox ? tag("sandbox_of", { chat: row.sandbox }) : null,
      ...tags.map((name) => tag(name)),
      row.lacking.length ? tag("lacks", { words: row.lacking.join(" ") }) : null,
      el("span", { title: t("hits", { count: row.hit_count }) }, `✕${row.hit_count}`),
      ago(row.last_hit),
      el(
        "span",
        { className: "row-actions" },
        action("copy", (event) => copy(row.path, event.target)),
        action("note", () => onNote(row)),
        action("remove", () => onRemove(row)),
      ),
    ),
  );
}

export function dayItem({ day, entries }) {
  const done = ([action, times]) =>
    el("span", { className: `tag ${action}` }, t(action) + (times > 1 ? ` ✕${times}` : ""));
  const entry = (row) =>
    el(
      "li",
      { className: `row ${stateOf(row)[1]}` },
      markOf(row),
      el("span", { className: "path" }, ...breakable(row.path)),
      el(
        "div",
        { className: "meta" },
        el("time", {}, row.time),
        ...Object.entries(row.actions).map(done),
      ),
    );
  return el("section", {}, el("h3", {}, day), el("ol", {}, ...entries.map(entry)));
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
