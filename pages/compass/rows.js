// One row of the index, as a list item.

import { breakable, bridge, el, notify, t } from "./kit.js";

const UNITS = [
  ["year", 31536000],
  ["month", 2592000],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

export function rowItem(row, { onNote, onRemove }) {
  const [mark, state] = stateOf(row);
  const path = el("span", { className: "path" }, ...marked(row.path_pieces));
  const tags = [
    state !== "alive" && state,
    row.alive && row.changed && "changed",
    row.pinned && "pinned",
  ].filter(Boolean);
  const used = new Date(row.last_hit * 1000);
  const action = (name, onclick) =>
    el("button", { className: `quiet do-${name}`, onclick }, t(name));
  return el(
    "li",
    { className: `row ${state}` },
    el("span", { className: "mark", title: t(state), role: "img", ariaLabel: t(state) }, mark),
    el(
      "div",
      { className: "what" },
      path,
      row.note ? el("p", { className: "note" }, ...marked(row.note_pieces)) : null,
    ),
    el(
      "div",
      { className: "meta" },
      el("span", { className: `role ${row.role}` }, row.role),
      ...tags.map((tag) => el("span", { className: `tag ${tag}` }, t(tag))),
      el("span", { title: t("hits", { count: row.hit_count }) }, `✕${row.hit_count}`),
      el(
        "time",
        { dateTime: used.toISOString(), title: used.toLocaleString(bridge.getLocale()) },
        ago(row.last_hit),
      ),
      el(
        "span",
        { className: "row-actions" },
        action("copy", () => copy(path)),
        action("note", () => onNote(row)),
        action("remove", () => onRemove(row.path)),
      ),
    ),
  );
}

export function stateOf(row) {
  if (row.sandbox) return ["?", "sandbox"];
  return row.alive ? ["✓", "alive"] : ["✗", "dead"];
}

/** Every second piece is a match. */
const marked = (pieces) =>
  pieces.flatMap((piece, n) => (n % 2 ? el("mark", {}, piece) : breakable(piece)));

function ago(at) {
  const seconds = Math.max(0, Date.now() / 1000 - at);
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS.at(-1);
  const format = new Intl.RelativeTimeFormat(bridge.getLocale(), { numeric: "auto" });
  return format.format(-Math.floor(seconds / size), unit);
}

/** The console's frame is denied the clipboard API, but may still copy its own selection. */
function copy(node) {
  getSelection().selectAllChildren(node);
  const copied = document.execCommand("copy");
  if (copied) getSelection().removeAllRanges();
  notify(t(copied ? "copied" : "copy_by_hand"), "brief");
}
