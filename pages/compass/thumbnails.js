// Pictures as a grid. Each is fetched when it scrolls into view, and kept only as a thumbnail.

import { el, get, t } from "./kit.js";
import { decoded, openViewer } from "./viewer.js";

const SIDE = 320;
const AT_ONCE = 2;
const MOST_KEPT = 300;

// Promises of data: addresses, so that typing on does not fetch a picture again.
const kept = new Map();
const rows = new WeakMap();
const waiting = new Set();
let loading = 0;

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) waiting.add(target);
    else waiting.delete(target);
  }
  loadNext();
});

/** Call before the grid is filled anew. */
export function dropTiles() {
  watcher.disconnect();
  waiting.clear();
}

export const forgetThumbnails = () => kept.clear();

/** `when` is a node or a text for the line under the name. */
export function pictureItem(row, when) {
  const frame = el("span", { className: "frame" });
  const isThere = row.alive && !row.sandbox;
  if (isThere && row.shown_as === "picture") {
    rows.set(frame, row);
    watcher.observe(frame);
  } else {
    frame.textContent = t(isThere ? "no_thumbnail" : row.sandbox ? "sandbox" : "dead");
  }
  const button = { className: "thumb", title: row.path, onclick: () => openViewer(row) };
  const words = [el("b", {}, row.note || row.name), el("small", {}, when)];
  return el("li", {}, el("button", button, frame, ...words));
}

function loadNext() {
  for (const frame of waiting) {
    if (loading === AT_ONCE) return;
    waiting.delete(frame);
    watcher.unobserve(frame);
    loading++;
    fill(frame).then(() => {
      loading--;
      loadNext();
    });
  }
}

async function fill(frame) {
  const row = rows.get(frame);
  // A row that has changed on disk keeps its old size and time, so nothing tells its versions apart.
  const key = JSON.stringify([row.id, row.size, row.mtime, row.changed && Math.random()]);
  if (!kept.has(key)) kept.set(key, thumbnail(row));
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
  try {
    frame.replaceChildren(el("img", { src: await kept.get(key), alt: "" }));
  } catch (error) {
    kept.delete(key);
    frame.textContent = error.message;
  }
}

/** A phone's photo takes 50 MB once it is decoded, so the grid must not hold the originals. */
async function thumbnail({ id }) {
  const image = await decoded((await get("contents", { id })).picture, "");
  const scale = Math.min(1, SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.ceil(side * scale));
  const canvas = el("canvas", { width, height });
  const pen = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  pen.drawImage(image, 0, 0, width, height);
  return canvas.toDataURL("image/webp");
}
