// Rows on their way out and back in: export, import, the trash and the bans.

import { runJob, runJobFrom, working } from "./jobs.js";
import { $, ago, breakable, complain, download, el, get, latest, most } from "./kit.js";
import { notify, onSubmit, post, say, t, tell, upload } from "./kit.js";

const importDialog = $("#import-dialog");
// What a request carries besides the file, which counts towards the console's limit.
const FORM_BYTES = 2048;
// Counts the dialog's openings, so that an upload knows if it has been cancelled.
let opening = 0;

export const loadTrash = latest(() => get("trash"), showTrash, complain);
export const loadBans = latest(() => get("bans"), showBans, complain);

export function setUpTransfer(onChange, currentFolder) {
  $("#export").onclick = () => exportRows("");
  $("#export-part").onclick = () => exportRows(currentFolder());
  $("#import").onclick = () => {
    opening++;
    importDialog.querySelector("form").reset();
    $("#upload").disabled = false;
    say(importDialog, "");
    importDialog.showModal();
  };
  $("#history").onclick = $("#history-too").onclick = () => {
    importDialog.close();
    runJob({ kind: "history" });
  };
  onSubmit(importDialog, importFile);
  onSubmit($("#bans"), () => liftBan().then(onChange, complain));
}

/** A part has another name and another message, so that nobody keeps it as a backup. */
const exportRows = (under) =>
  working(async () => {
    const { parcel, count } = await post("pack", { under });
    await download("export", { parcel }, under ? "pathcompass-part.jsonl" : "pathcompass.jsonl");
    const said = t(under ? "exported_part" : "exported", { count, path: under });
    notify(`${said}\n${t("export_has_no_bans")}`, "done");
  });

const discard = (sent) => tell("discard", sent, { key: sent.upload });

async function importFile() {
  const [file] = $("#file").files;
  if (file.size + FORM_BYTES > most.upload) {
    return say(importDialog, t("upload_too_large", { most: most.upload / 2 ** 20 }));
  }
  const mine = opening;
  const isWanted = () => importDialog.open && opening === mine;
  let sent;
  $("#upload").disabled = true;
  try {
    sent = await upload("upload", file);
    if (!isWanted()) return discard(sent);
    const how = { encoding: $("#encoding").value, map: $("#mapping").value };
    await runJobFrom(importDialog, { kind: "import", ...sent, ...how });
  } catch (error) {
    if (sent) discard(sent);
    if (!isWanted()) return;
    say(importDialog, error.message);
    $("#upload").disabled = false;
  }
}

async function liftBan() {
  const { lines } = await post("lift", { prefix: $("#ban").value.trim() });
  $("#ban").value = "";
  notify(lines.join("\n"), "done");
}

function showTrash({ files }) {
  const item = ({ name, at, rows, prefix, dead_only, restored }) => {
    const onclick = () => runJob({ kind: "restore", name });
    return el(
      "li",
      {},
      el("span", { className: "path" }, ...breakable(prefix || t("any_folder"))),
      el(
        "div",
        { className: "meta" },
        el("span", {}, t(dead_only ? "dead_row_count" : "row_count", { count: rows })),
        ago(at),
        restored
          ? el("span", { className: "tag restored" }, t("restored"))
          : el("button", { className: "quiet do-restore", onclick }, t("restore")),
      ),
    );
  };
  $("#trash").replaceChildren(...files.map(item));
  $("#trash-card").hidden = !files.length;
}

function showBans({ count }) {
  $("#bans").hidden = !count;
  $("#bans-title").textContent = t("bans", { count });
}
