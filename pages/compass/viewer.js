// A row's file: the dialog that shows it as a picture or as text, and its download.

import { $, complain, download, el, get, notify, say, t } from "./kit.js";

const dialog = $("#viewer");
let shown = null;

export function setUpViewer() {
  $("#viewer-download").onclick = () =>
    save(shown).then(
      (said) => ($("#viewer-remark").textContent = said),
      (error) => say(dialog, error.message),
    );
  dialog.onclose = () => dialog.open || clear();
}

export async function openViewer(row) {
  clear();
  shown = row;
  $("#viewer-title").textContent = nameOf(row);
  $("#viewer-path").textContent = row.path;
  $("#viewer-remark").textContent = t("loading");
  dialog.showModal();
  try {
    const found = await get("contents", { id: row.id });
    const node = found.picture ? await decoded(found.picture, nameOf(row)) : textBox(found.text);
    if (shown !== row) return;
    $("#viewer-body").replaceChildren(node);
    $("#viewer-remark").textContent = remarkOn(found);
  } catch (error) {
    if (shown !== row) return;
    $("#viewer-remark").textContent = "";
    say(dialog, error.message);
  }
}

export const closeViewer = () => dialog.close();

export function downloadRow(row) {
  notify(t("working"), "working");
  save(row).then((said) => notify(said, "done"), complain);
}

export const nameOf = (row) => row.sent_as || row.path.split(/[/\\]/).at(-1);

/** An image that is ready to be drawn. */
export async function decoded(src, alt) {
  const image = el("img", { src, alt });
  await image.decode().catch(() => Promise.reject(new Error(t("not_decoded"))));
  return image;
}

const textBox = (text) => el("pre", { className: "path", tabIndex: 0 }, text);

function remarkOn({ text, cut_at }) {
  if (cut_at) return t("text_cut", { size: cut_at / 1024 });
  return text === "" ? t("text_empty") : "";
}

async function save({ id }) {
  const { name } = await get("file", { id });
  await download("download", { id }, name);
  return t("downloaded", { name });
}

function clear() {
  shown = null;
  for (const part of ["title", "path", "body", "remark"]) $(`#viewer-${part}`).replaceChildren();
  say(dialog, "");
}
