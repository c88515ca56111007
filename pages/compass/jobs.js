// Long work: starting it, showing its progress, and saying how it went.

import { $, complain, get, notify, post, t } from "./kit.js";

const POLL_MS = 300;
let changed;

/** `onChange` is called whenever a job may have changed the rows. */
export function setUpJobs(onChange) {
  changed = onChange;
  // A job outlives the page, so take up one that is still running.
  get("job").then(({ job }) => job && !job.lines && followJob(job), complain);
}

/** Rejects if the job is refused, so that a dialog can stay open and say why. */
export const beginJob = async (fields) => (await post("start", fields)).job;
export const followJob = (job) => working(() => follow(job));
export const runJob = (fields) => working(async () => follow(await beginJob(fields)));

export async function working(work) {
  const enable = (on) =>
    document.querySelectorAll("[data-job]").forEach((button) => (button.disabled = !on));
  enable(false);
  notify(t("working"), "working");
  await work().catch(complain);
  enable(true);
}

async function follow(job) {
  while (job && !job.lines) {
    notify(job.done ? t("working_count", { count: job.done }) : t("working"), "working");
    await new Promise((resume) => setTimeout(resume, POLL_MS));
    ({ job } = await get("job"));
  }
  if (!job) notify(t("interrupted"), "failed");
  else if (job.undo) offerUndo(job);
  else notify(job.lines.join("\n"), job.failed ? "failed" : "done");
  changed();
}

/** A clean's last two lines give the undo as a chat command. Here it is a button. */
function offerUndo(job) {
  notify([...job.lines.slice(0, -2), t("cleaned", { count: job.done })].join("\n"), "done");
  $("#undo").hidden = false;
  $("#undo").onclick = () => runJob({ kind: "restore", name: job.undo });
}
