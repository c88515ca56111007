// The page's state, and the three views that follow from it: the list, the map and the health.

import { $, ROLES, breakable, bridge, complain, el, get, latest, t } from "./kit.js";
import { rowItem } from "./rows.js";
import { openNote, openTidy, setUpTending } from "./tend.js";
import { drawTiles } from "./treemap.js";

const TYPING_MS = 120;
// The list keeps to `under`. The map shows `folder`, which differs when a file was chosen.
const view = { under: "", folder: "", page: 1 };
let branches = [];

const loadRows = latest(
  () =>
    get("search", {
      q: $("#query").value,
      role: $("#role").value,
      since: $("#since").value,
      under: view.under,
      page: String(view.page),
    }),
  showRows,
  (error) => showRows({ rows: [], guesses: [], more: false }, error.message),
);
const loadMap = latest(() => get("tree", { under: view.folder }), showMap, complain);
const loadHealth = latest(() => get("health"), showHealth, complain);
const loadAll = () => Promise.all([loadRows(), loadMap(), loadHealth()]);

function showRows({ rows, guesses, more }, failure = "") {
  const actions = { onNote: openNote, onRemove: openTidy };
  const focused = [...$("#rows").querySelectorAll("button")].indexOf(document.activeElement);
  $("#rows").replaceChildren(...rows.map((row) => rowItem(row, actions)));
  $("#rows").querySelectorAll("button")[focused]?.focus();
  const approximate = guesses.length ? t("approximate", { words: guesses.join(", ") }) : "";
  $("#remark").textContent = failure || (rows.length ? approximate : t("no_match"));
  $("#remark").classList.toggle("error", Boolean(failure));
  $("#under").hidden = !view.under;
  $("#under span").textContent = t("under", { path: view.under });
  $("#pager").hidden = view.page === 1 && !more;
  $("#page").textContent = t("page", view);
  $("#previous").disabled = view.page === 1;
  $("#next").disabled = !more;
}

function showMap(tree) {
  const hadFocus = $("#map").contains(document.activeElement);
  const crumb = ({ path, name }) =>
    el("button", { className: "quiet", title: path, onclick: () => zoom(path) }, name);
  $("#trail").replaceChildren(...[{ path: "", name: t("all") }, ...tree.trail].map(crumb));
  branches = tree.branches;
  drawMap();
  if (hadFocus) ($("#tiles button") ?? $("#trail button")).focus({ preventScroll: true });
}

function drawMap() {
  drawTiles($("#tiles"), branches, ({ path, is_folder }) => (is_folder ? zoom : filter)(path));
}

function showHealth({ warnings, facts, totals }) {
  const items = (texts) => texts.map((text) => el("li", {}, ...breakable(text)));
  $("#warnings").replaceChildren(...items(warnings));
  $("#facts").replaceChildren(...items(facts));
  const counts = totals ? { ...totals, sandbox: totals.sandboxed } : {};
  const total = (name) =>
    el("li", { className: name }, el("b", {}, counts[name].toLocaleString()), t(name));
  const shown = ["alive", "dead", "changed", "sandbox"].filter((name) => counts[name]);
  $("#totals").replaceChildren(...shown.map(total));
  const empty = totals?.rows === 0;
  $("#empty").hidden = !empty;
  $("#main").classList.toggle("bare", empty);
}

function filter(under = view.under) {
  Object.assign(view, { under, page: 1 });
  loadRows();
}

function zoom(folder) {
  view.folder = folder;
  filter(folder);
  loadMap();
}

async function turn(by) {
  view.page += by;
  await loadRows();
  $("#results").scrollIntoView();
}

function translate() {
  document.documentElement.lang = bridge.getLocale();
  for (const node of document.querySelectorAll("[data-text]")) {
    node.textContent = t(node.dataset.text);
  }
  for (const node of document.querySelectorAll("[data-label]")) {
    node.ariaLabel = node.placeholder = t(node.dataset.label);
  }
}

await bridge.ready();

$("#role").append(...ROLES.map((role) => el("option", {}, role)));
$("#legend").append(...ROLES.map((role) => el("li", { className: `role ${role}` }, role)));
let typing;
$("#query").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(filter, TYPING_MS);
};
$("#role").onchange = $("#since").onchange = () => filter();
$("#under button").onclick = () => zoom("");
$("#previous").onclick = () => turn(-1);
$("#next").onclick = () => turn(1);
$("#notice button").onclick = () => ($("#notice").hidden = true);
document.onkeydown = (event) => {
  if (event.key === "/" && !event.target.closest("input, dialog")) {
    event.preventDefault();
    $("#query").focus();
  }
};
new ResizeObserver(drawMap).observe($("#tiles"));
setUpTending(loadAll, () => view.under);

// Called now, and again when the console's theme or language changes.
let locale;
bridge.onContext(() => {
  if (locale === bridge.getLocale()) return;
  locale = bridge.getLocale();
  translate();
  loadAll();
});
