// Rows on their way out and back in: export, import, the trash and the bans.

import { beginJob, followJob, runJob, working } from "./jobs.js";
import { $, ago, breakable, bridge, complain, download, el } from "./kit.js";
import { get, latest, notify, onSubmit, post, say, t } from "./kit.js";

const importDialog = $("#import-dialog");

export const loadTrash = latest(() => get("trash"), showTrash, complain);
export const loadBans = latest(() => get("bans"), showBans, complain);

export function setUpTransfer(onChange, currentFolder) {
  $("#export").onclick = () => exportRows("");
  $("#export-part").onclick = () => exportRows(currentFolder());
  $("#import").onclick = () => {
    importDialog.querySelector("form").reset();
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
    const count = under
      ? (await post("preview", { prefix: under })).count
      : (await get("health")).totals?.rows;
    await download("export", { under }, under ? "pathcompass-part.jsonl" : "pathcompass.jsonl");
    notify(t(under ? "exported_part" : "exported", { count, path: under }), "done");
  });

async function importFile() {
  $("#upload").disabled = true;
  try {
    const { upload } = await bridge.upload("upload", $("#file").files[0]);
    const how = { encoding: $("#encoding").value, map: $("#mapping").value };
    const job = await beginJob({ kind: "import", upload, ...how });
    importDialog.close();
    followJob(job);
  } catch (error) {
    say(importDialog, error.message);
  }
  $("#upload").disabled = false;
}

async function liftBan() {
  const { lines } = await post("lift", { prefix: $("#ban").value.trim() });
  $("#ban").value = "";
  notify(lines.join("\n"), "done");
}

function showTrash({ files }) {
  const item = ({ name, at, rows, first }) => {
    const onclick = () => runJob({ kind: "restore", name });
    return el(
      "li",
      {},
      el("span", { className: "path" }, ...breakable(first)),
      el(
        "div",
        { className: "meta" },
        el("span", {}, t("row_count", { count: rows })),
        ago(at),
        el("button", { className: "quiet do-restore", onclick }, t("restore")),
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
