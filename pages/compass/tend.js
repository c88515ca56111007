// The dialogs that change rows: notes, clean and forget.

import { beginJob, followJob } from "./jobs.js";
import { $, breakable, el, onSubmit, post, say, t } from "./kit.js";
import { stateOf } from "./rows.js";

const noteDialog = $("#note-dialog");
const tidyDialog = $("#tidy-dialog");

let changed;
let noted;
// What the dialog was opened for. While the box still has that path, it is meant exactly.
let chosen;
let previewed = null;

/** `onChange` is called when a note has changed. */
export function setUpTending(onChange) {
  changed = onChange;
  $("#unpin").onclick = () => saveNote({ remove: true });
  onSubmit(noteDialog, () => saveNote({ text: $("#note-text").value }));
  onSubmit(tidyDialog, preview);
  tidyDialog.oninput = dropPreview;
  $("#confirm").onclick = confirm;
}

export function openNote(row) {
  noted = row;
  $("#note-path").textContent = row.path;
  $("#note-text").value = row.note;
  $("#unpin").hidden = !row.pinned;
  $("#unpin").textContent = t(row.note ? "delete_note" : "unpin");
  say(noteDialog, "");
  noteDialog.showModal();
}

/** For a row, or for a folder as `{ path, is_dir: true }`. */
export function openTidy(row) {
  chosen = row;
  tidyDialog.querySelector("form").reset();
  $("#prefix").value = row.path;
  dropPreview();
  tidyDialog.showModal();
}

async function saveNote(fields) {
  try {
    await post("note", { path: noted.path, sandbox: noted.sandbox, ...fields });
    noteDialog.close();
    changed();
  } catch (error) {
    say(noteDialog, error.message);
  }
}

function tidyFields() {
  const kind = tidyDialog.querySelector("[name=kind]:checked").value;
  const isChosen = $("#prefix").value === chosen.path;
  const prefix = isChosen ? chosen.path : $("#prefix").value.trim();
  if (kind === "forget") return { kind, prefix };
  const only = isChosen && (Boolean(chosen.sandbox) || !chosen.is_dir);
  return { kind, prefix, dead: $("#dead").checked, only, sandbox: chosen.sandbox ?? "" };
}

/** Only what has been previewed can be confirmed, so any edit withdraws the button. */
function dropPreview() {
  const { kind, dead } = tidyFields();
  previewed = null;
  $("#dead").disabled = kind !== "clean";
  $("#prefix").required = !dead;
  $("#preview").replaceChildren();
  $("#confirm").hidden = true;
  $("#show-preview").hidden = false;
  say(tidyDialog, "");
}

async function preview() {
  const fields = tidyFields();
  try {
    const { count, rows } = await post("preview", fields);
    if (JSON.stringify(fields) !== JSON.stringify(tidyFields())) return;
    const line = (row) => `${stateOf(row)[0]} ${row.path}${row.sandbox && ` (${row.sandbox})`}`;
    $("#preview").replaceChildren(
      el("p", {}, t("preview_count", { count })),
      ...rows.map((row) => el("p", { className: "path" }, ...breakable(line(row)))),
      fields.kind === "forget" ? el("p", { className: "warning" }, t("forget_warning")) : "",
    );
    if (!count && fields.kind === "clean") return;
    previewed = { ...fields, previewed: count };
    $("#confirm").textContent = t(`confirm_${fields.kind}`, { count });
    $("#confirm").hidden = false;
    $("#show-preview").hidden = true;
    // Not on the confirmation: a second Enter must not delete anything.
    tidyDialog.querySelector("[data-close]").focus();
  } catch (error) {
    say(tidyDialog, error.message);
  }
}

/** The server refuses if there are more rows by now; then they are previewed again. */
async function confirm() {
  $("#confirm").hidden = true;
  try {
    const job = await beginJob(previewed);
    tidyDialog.close();
    followJob(job);
  } catch (error) {
    dropPreview();
    await preview();
    say(tidyDialog, error.message);
  }
}
