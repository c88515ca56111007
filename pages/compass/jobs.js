// Long work: starting it, showing its progress, and saying how it went.

import { $, complain, get, notify, pause, post, t, tell } from "./kit.js";

const POLL_MS = 300;
let changed;

/** `onChange` is given the job, whenever one may have changed the rows. */
export function setUpJobs(onChange) {
  changed = onChange;
  // A job outlives the page, so take up one whose end no page has shown.
  get("job").then(({ job }) => job && !job.seen && followJob(job), complain);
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
  let trouble = "";
  while (job && !job.lines) {
    const progress = job.done ? t("working_count", { count: job.done }) : t("working");
    notify(trouble ? t("still_asking", { cause: trouble }) : progress, "working");
    await pause(POLL_MS);
    try {
      ({ job } = await get("job"));
      trouble = "";
    } catch (error) {
      trouble = error.message; // the job goes on, whether or not we can see it
    }
  }
  if (job) showEnd(job);
  else notify(t("interrupted"), "failed");
  changed(job);
}

function showEnd({ lines, failed, undo }) {
  notify(lines.join("\n"), failed ? "failed" : "done");
  $("#undo").hidden = !undo;
  $("#undo").onclick = () => runJob({ kind: "restore", name: undo });
  tell("seen");
}
