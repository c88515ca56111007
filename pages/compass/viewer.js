// A row's file: the dialog that shows it as a picture or as text, and its download.

import { $, complain, download, el, get, latest, notify, say, t } from "./kit.js";

const dialog = $("#viewer");
let shown = null;

export function setUpViewer() {
  $("#viewer-download").onclick = () =>
    save(shown).then(
      (said) => ($("#viewer-remark").textContent = said),
      (error) => say(dialog, error.message),
    );
  $("#viewer-encoding").onchange = load;
  dialog.onclose = () => dialog.open || clear();
}

export function openViewer(row) {
  clear();
  shown = row;
  $("#viewer-title").textContent = row.name;
  $("#viewer-path").textContent = row.path;
  $("#viewer-encoding").value = "";
  $("#viewer-encoding").hidden = row.shown_as !== "text";
  dialog.showModal();
  load();
}

async function fetchNode() {
  $("#viewer-remark").textContent = t("loading");
  const { id, name } = shown;
  const found = await get("contents", { id, encoding: $("#viewer-encoding").value });
  const node = found.picture ? pictureBox(await decoded(found.picture, name)) : textBox(found.text);
  return { node, remark: remarkOn(found) };
}

function show({ node = "", remark = "", failure = "" }) {
  if (!shown) return;
  $("#viewer-body").replaceChildren(node);
  $("#viewer-remark").textContent = remark;
  say(dialog, failure);
}

const load = latest(fetchNode, show, (error) => show({ failure: error.message }));

export const closeViewer = () => dialog.close();

export function downloadRow(row) {
  notify(t("working"), "working");
  save(row).then((said) => notify(said, "done"), complain);
}

/** An image that is ready to be drawn. */
export async function decoded(src, alt) {
  const image = el("img", { src, alt });
  await image.decode().catch(() => Promise.reject(new Error(t("not_decoded"))));
  return image;
}

/** A long screenshot scrolls, since it could not be read at the height of the screen. */
function pictureBox(image) {
  const isLong = image.height > 2.5 * image.width;
  return isLong ? el("div", { className: "scrolls", tabIndex: 0 }, image) : image;
}

/** Browsers take seconds to wrap one huge line, such as JSON, so that is set in pieces. */
function textBox(text) {
  const pieces = text.replace(/.{2000}(?=.)/gu, "$&\0").split("\0");
  const blocks = pieces.map((piece) => el("div", {}, piece));
  return el("pre", { className: "path scrolls", tabIndex: 0 }, ...blocks);
}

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
