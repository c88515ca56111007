// The dialog that removes rows: clean and forget.

import { runJobFrom } from "./jobs.js";
import { $, breakable, el, onSubmit, post, say, t } from "./kit.js";
import { stateOf } from "./rows.js";

const tidyDialog = $("#tidy-dialog");

// What the dialog was opened for. While the box still has that path, it is meant exactly.
let chosen;
let previewed = null;

export function setUpTending() {
  onSubmit(tidyDialog, preview);
  tidyDialog.oninput = dropPreview;
  $("#confirm").onclick = confirm;
  // What it has shown may be forgotten next.
  tidyDialog.onclose = () => tidyDialog.open || start({ path: "" });
}

/** For a row, or for a folder as `{ path, is_dir: true }`. */
export function openTidy(row) {
  start(row);
  tidyDialog.showModal();
}

function start(row) {
  chosen = row;
  tidyDialog.querySelector("form").reset();
  $("#prefix").value = row.path;
  dropPreview();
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
    const { count, rows, trashed, kept } = await post("preview", fields);
    if (JSON.stringify(fields) !== JSON.stringify(tidyFields())) return;
    const line = (row) => `${stateOf(row)[0]} ${row.path}${row.sandbox && ` (${row.sandbox})`}`;
    $("#preview").replaceChildren(
      el("p", {}, t("preview_count", { count }), kept ? "" : ` ${t("files_untouched")}`),
      ...rows.map((row) => el("p", { className: "path" }, ...breakable(line(row)))),
      trashed ? el("p", { className: "warning" }, t("preview_trashed", { count: trashed })) : "",
      kept ? el("p", { className: "warning" }, t("preview_kept", { count: kept })) : "",
      fields.kind === "forget" ? el("p", { className: "warning" }, t("forget_warning")) : "",
    );
    if (!count && fields.kind === "clean") return;
    previewed = { ...fields, previewed: count, trashed, kept };
    $("#confirm").textContent = t(`confirm_${fields.kind}`, { count: count + trashed });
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
    await runJobFrom(tidyDialog, previewed);
  } catch (error) {
    dropPreview();
    await preview();
    say(tidyDialog, error.message);
  }
}
