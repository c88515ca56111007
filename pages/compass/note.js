// The dialog for a note. What is typed there is kept as a draft until it is saved or cancelled.

import { $, complain, get, most, onSubmit, post, say, t, tell } from "./kit.js";

const dialog = $("#note-dialog");
const input = $("#note-text");

let changed;
// The row's place, and its note as the dialog has shown it. Null while the dialog is closed.
let place = null;
let seen;
// This page's own copy of the drafts, which the server may not have heard of yet.
export const drafts = new Map();

/** `onChange` is called when a note has changed. */
export function setUpNotes(onChange) {
  changed = onChange;
  onSubmit(dialog, () => save({ text: input.value }));
  $("#unpin").onclick = () => save({ remove: true });
  $("#note-cancel").onclick = () => close(null);
  // At every key, since a login that has lapsed takes the page away without warning.
  input.oninput = () => {
    showLength();
    keepDraft(draft(), true);
  };
  dialog.onclose = () => place && !dialog.open && close(draft());
}

export async function openNote({ path, sandbox }) {
  try {
    const stored = await get("noted", { path, sandbox });
    if (dialog.open) return;
    place = { path, sandbox };
    input.value = (drafts.has(key()) ? drafts.get(key()) : stored.draft) ?? stored.text;
    $("#note-path").textContent = path;
    showStored(stored);
    showLength();
    say(dialog, "");
    dialog.showModal();
  } catch (error) {
    complain(error);
  }
}

const draft = () => (input.value === seen ? null : input.value);
const key = () => JSON.stringify(place);

function keepDraft(text, open) {
  drafts.set(key(), text);
  tell("draft", { ...place, text, open }, { key: key() });
}

function close(text) {
  keepDraft(text, false);
  place = null;
  dialog.close();
  input.value = $("#note-path").textContent = $("#note-stored").textContent = "";
}

/** Where the box holds another text, the stored one stands beside it. */
function showStored({ text, pinned }) {
  seen = text;
  $("#note-stored").hidden = input.value === text;
  $("#note-stored").textContent = t(text ? "note_stored" : "note_none_stored", { text });
  $("#unpin").hidden = !pinned;
  $("#unpin").textContent = t(text ? "delete_note" : "unpin");
}

function showLength() {
  const length = [...input.value].length;
  $("#note-length").textContent = `${length} / ${most.note}`;
  $("#note-length").classList.toggle("over", length > most.note);
}

async function save(fields) {
  const mine = place;
  try {
    await post("note", { ...mine, seen, ...fields });
    if (place === mine) close(null);
    changed();
  } catch (error) {
    if (place !== mine) return complain(error);
    say(dialog, error.message);
    await showWhatChanged(mine).catch(complain);
  }
}

async function showWhatChanged(mine) {
  const stored = await get("noted", mine);
  if (place !== mine || stored.text === seen) return;
  showStored(stored);
  keepDraft(draft(), true);
  changed();
}
