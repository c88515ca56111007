// Changing the index: notes, clean and forget, and the long jobs with their progress.

import { $, breakable, complain, download, el, get, notify, post, t } from "./kit.js";
import { stateOf } from "./rows.js";

const POLL_MS = 300;
const noteDialog = $("#note-dialog");
const tidyDialog = $("#tidy-dialog");

let changed;
let noted;
let previewed = null;

/** `onChange` is called whenever the rows may have changed. */
export function setUpTending(onChange, currentFolder) {
  changed = onChange;
  $("#sweep").onclick = () => startJob({ kind: "sweep" });
  $("#history").onclick = () => startJob({ kind: "history" });
  $("#tidy").onclick = () => openTidy(currentFolder());
  $("#export").onclick = () =>
    working(async () => {
      await download("export", { under: currentFolder() }, "pathcompass.jsonl");
      notify(t("exported"), "done");
    });
  for (const button of document.querySelectorAll("[data-close]")) {
    button.onclick = () => button.closest("dialog").close();
  }
  $("#unpin").onclick = () => saveNote({ remove: true });
  onSubmit(noteDialog, () => saveNote({ text: $("#note-text").value }));
  onSubmit(tidyDialog, preview);
  tidyDialog.oninput = dropPreview;
  $("#confirm").onclick = () => {
    tidyDialog.close();
    startJob(previewed);
  };
  // A job outlives the page, so take up one that is still running.
  get("job").then(({ job }) => job && !job.lines && working(() => follow(job)), complain);
}

export function openNote(row) {
  noted = row;
  $("#note-path").textContent = row.path;
  $("#note-text").value = row.note;
  $("#unpin").hidden = !row.pinned;
  say(noteDialog, "");
  noteDialog.showModal();
}

export function openTidy(prefix) {
  tidyDialog.querySelector("form").reset();
  $("#prefix").value = prefix;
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
  return { kind, prefix: $("#prefix").value.trim(), dead: kind === "clean" && $("#dead").checked };
}

/** Only what has been previewed can be confirmed, so any edit withdraws the button. */
function dropPreview() {
  previewed = null;
  $("#dead").disabled = tidyFields().kind !== "clean";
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
    $("#preview").replaceChildren(
      el("p", {}, t("preview_count", { count })),
      ...rows.map((row) =>
        el("p", { className: "path" }, ...breakable(`${stateOf(row)[0]} ${row.path}`)),
      ),
    );
    if (!count && fields.kind === "clean") return;
    previewed = fields;
    $("#confirm").textContent = t(`confirm_${fields.kind}`, { count });
    $("#confirm").hidden = false;
    $("#show-preview").hidden = true;
    // Not on the confirmation: a second Enter must not delete anything.
    tidyDialog.querySelector("[data-close]").focus();
  } catch (error) {
    say(tidyDialog, error.message);
  }
}

const startJob = (fields) => working(async () => follow((await post("start", fields)).job));

async function follow(job) {
  while (job && !job.lines) {
    notify(job.done ? t("working_count", { count: job.done }) : t("working"), "working");
    await new Promise((resume) => setTimeout(resume, POLL_MS));
    ({ job } = await get("job"));
  }
  if (job) notify(job.lines.join("\n"), job.failed ? "failed" : "done");
  else notify(t("interrupted"), "failed");
  changed();
}

async function working(work) {
  const buttons = document.querySelectorAll("[data-job]");
  buttons.forEach((button) => (button.disabled = true));
  notify(t("working"), "working");
  await work().catch(complain);
  buttons.forEach((button) => (button.disabled = false));
}

function onSubmit(dialog, action) {
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

function say(dialog, text) {
  dialog.querySelector(".error").textContent = text;
}
