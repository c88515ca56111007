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

export const runJob = (fields) => working(async () => follow(await begin(fields)));
const followJob = (job) => working(() => follow(job));

/** Rejects if the job is refused, and leaves the dialog open to say why. */
export async function runJobFrom(dialog, fields) {
  // From here on it is too late to cancel, so the dialog must not seem to allow it.
  const cancel = dialog.querySelector("[data-close]");
  cancel.disabled = true;
  dialog.oncancel = (event) => event.preventDefault();
  try {
    const job = await begin(fields);
    dialog.close();
    followJob(job);
  } finally {
    cancel.disabled = false;
    dialog.oncancel = null;
  }
}

async function begin(fields) {
  try {
    return (await post("start", fields)).job;
  } catch (error) {
    // The request may have arrived, and only its answer been lost.
    const { job } = error.isOffline ? await get("job") : {};
    if (job?.kind === fields.kind && !job.seen) return job;
    throw error;
  }
}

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
