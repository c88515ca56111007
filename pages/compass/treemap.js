// A folder's branches as tiles: area for hits, colour for role.

import { el, t } from "./kit.js";

// The least that a finger can hit, in pixels.
const LEAST_SIDE = 24;

/** `rest` counts the branches beyond these. `onMore` is given those too small for a tile. */
export function drawTiles(box, { branches, rest }, onChoose, onMore) {
  const { clientWidth: width, clientHeight: height } = box;
  if (!width || !height) return box.replaceChildren();
  const [places, count] = layOut(branches, Math.max(rest.hits, rest.count), width, height);
  const small = branches.slice(count);
  const tiles = places.map(({ x, y, w, h }, n) => {
    const branch = n < count ? branches[n] : null;
    const name = branch ? nameOf(branch) : t("more_tiles", { count: small.length + rest.count });
    const label = branch ? t("tile", branch) : name;
    const tile = el(
      "button",
      { className: `tile ${branch?.role ?? "misc more"}`, title: label, ariaLabel: label },
      el("b", {}, branch || w > 64 ? name : "…"),
      branch && w > 52 && h > 44 ? el("small", {}, `✕${branch.hits}`) : null,
    );
    tile.onclick = () => (branch ? onChoose(branch) : onMore(small));
    const place = { left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px` };
    Object.assign(tile.style, place);
    return tile;
  });
  box.replaceChildren(...tiles);
}

/** A root's name ends in its slash already. */
export const nameOf = ({ name, is_folder }) =>
  is_folder && !/[/\\]$/.test(name) ? `${name}/` : name;

/** As many branches as can all be hit, and after them one place for the rest. */
function layOut(branches, beyond, width, height) {
  const weights = branches.map((branch) => Math.max(branch.hits, 1));
  // Enough for a strip along the whole side, which is what the last place may get.
  const share = (LEAST_SIDE + 1) / Math.max(width, height);
  for (let count = weights.length; ; count--) {
    const kept = weights.slice(0, count);
    const rest = sum(weights.slice(count)) + beyond;
    // The rest get half of the map at most, or a large folder would show nothing else.
    const [least, half] = [(sum(kept) * share) / (1 - share), sum(kept) || 1];
    const more = rest ? [Math.max(least, Math.min(rest, half))] : [];
    const places = squarify([...kept, ...more], width, height);
    if (!count || places.every(({ w, h }) => Math.min(w, h) >= LEAST_SIDE)) return [places, count];
  }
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
