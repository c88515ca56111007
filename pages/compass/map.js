// The map's card: the trail, the tiles, and the list of what has no tile.

import { $, complain, el, get, t } from "./kit.js";
import { drawTiles, nameOf } from "./treemap.js";

let tree = { trail: [], branches: [], rest: { count: 0, hits: 0 } };
let onChoose;

/** `choose` is given a branch or a folder of the trail. */
export function setUpMap(choose) {
  onChoose = choose;
  new ResizeObserver(draw).observe($("#tiles"));
}

export function showMap(found) {
  const hadFocus = $("#map").contains(document.activeElement);
  const crumb = ({ path, name }) => {
    const onclick = () => onChoose({ path, is_folder: true });
    return el("button", { className: "quiet", title: path, onclick }, name);
  };
  tree = found;
  $("#trail").replaceChildren(...[{ path: "", name: t("all") }, ...tree.trail].map(crumb));
  $("#trail").scrollLeft = $("#trail").scrollWidth;
  $("#small").replaceChildren();
  draw();
  if (hadFocus) ($("#tiles button") ?? $("#trail button")).focus({ preventScroll: true });
}

const draw = () => drawTiles($("#tiles"), tree, onChoose, toggleList);

function toggleList(small) {
  if ($("#small").firstChild) return $("#small").replaceChildren();
  $("#small").append(...small.map(item));
  if (tree.rest.count) offerMore(tree.branches.length, tree.rest.count).click();
}

const item = (branch) =>
  el(
    "li",
    { className: `role ${branch.role}` },
    el("button", { className: "quiet", onclick: () => onChoose(branch) }, nameOf(branch)),
    el("small", {}, `✕${branch.hits}`),
  );

/** A last line that gives way to the `count` branches after the first `skip`, a part at a time. */
function offerMore(skip, count) {
  const button = el("button", { className: "quiet do-more" }, t("more_tiles", { count }));
  const line = el("li", {}, button);
  button.onclick = async () => {
    button.disabled = true;
    try {
      const under = tree.trail.at(-1)?.path ?? "";
      const { branches, rest } = await get("tree", { under, skip });
      if (!line.isConnected) return;
      line.replaceWith(...branches.map(item));
      if (rest.count) offerMore(skip + branches.length, rest.count);
    } catch (error) {
      button.disabled = false;
      complain(error);
    }
  };
  $("#small").append(line);
  return button;
}
