// A folder's branches as tiles: area for hits, colour for role.

import { el, t } from "./kit.js";

export function drawTiles(box, branches, onChoose) {
  const { clientWidth: width, clientHeight: height } = box;
  const weights = branches.map((branch) => Math.max(branch.hits, 1));
  const tiles = squarify(weights, width, height).map(({ x, y, w, h }, n) => {
    const branch = branches[n];
    const label = t("tile", branch);
    const tile = el(
      "button",
      { className: `tile ${branch.role}`, title: label, ariaLabel: label },
      w > 36 && h > 22 ? el("b", {}, branch.name + (branch.is_folder ? "/" : "")) : null,
      w > 52 && h > 44 ? el("small", {}, `✕${branch.hits}`) : null,
    );
    tile.onclick = () => onChoose(branch);
    const box = { left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px` };
    Object.assign(tile.style, box);
    return tile;
  });
  box.replaceChildren(...(width && height ? tiles : []));
}

/** Lay strips along the shorter side, each growing for as long as its tiles get squarer. */
function squarify(weights, width, height) {
  const scale = (width * height) / sum(weights);
  const areas = weights.map((weight) => weight * scale);
  const placed = [];
  const free = { x: 0, y: 0, w: width, h: height };
  while (areas.length) {
    const side = Math.min(free.w, free.h);
    const strip = [areas.shift()];
    while (areas.length && worst([...strip, areas[0]], side) <= worst(strip, side)) {
      strip.push(areas.shift());
    }
    const depth = sum(strip) / side;
    const [along, across, length, breadth] = free.w >= free.h ? "yxhw" : "xywh";
    let at = free[along];
    for (const area of strip) {
      placed.push({ [along]: at, [across]: free[across], [length]: area / depth, [breadth]: depth });
      at += area / depth;
    }
    free[across] += depth;
    free[breadth] -= depth;
  }
  return placed;
}

/** The most lopsided ratio of sides in a strip. */
function worst(strip, side) {
  const depth = sum(strip) / side;
  return Math.max(...strip.map((area) => Math.max(depth ** 2 / area, area / depth ** 2)));
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
