// The page's state, and the views that follow from it: the list, the journal, the map, the health.

import { runJob, setUpJobs } from "./jobs.js";
import { $, ROLES, ago, breakable, bridge, complain, el, get, latest, most } from "./kit.js";
import { roleName, t, tell } from "./kit.js";
import { setUpMap, showMap } from "./map.js";
import { drafts, openNote, setUpNotes } from "./note.js";
import { dayItems, daySections, rowItem } from "./rows.js";
import { openTidy, setUpTending } from "./tend.js";
import { dropTiles, forgetThumbnails, pictureItem } from "./thumbnails.js";
import { loadBans, loadTrash, setUpTransfer } from "./transfer.js";
import { closeViewer, setUpViewer } from "./viewer.js";

const TYPING_MS = 120;
const SETTLING_MS = 400;
const NO_ROWS = { rows: [], bridges: [], more: false, total: 0 };
// The list keeps to `under`. The map shows `folder`, which differs when a file was chosen.
// `reader` names one pass through the pages, for which the server keeps what each has shown.
const view = { under: "", folder: "", page: 1, tab: "paths", layout: "", reader: "" };
const actions = { onNote: openNote, onRemove: openTidy };
let shownPage = 1;

const filters = () => ({
  q: $("#query").value,
  role: $("#role").value,
  kind: $("#kind").value,
  since: $("#since").value,
  written: $("#written").checked ? "1" : "",
  ...view,
  page: String(view.page),
});

const loadRows = latest(
  () => (view.tab === "paths" ? getPage() : getLog(filters())),
  (answer) => (answer.days ? showDays(answer) : showRows(answer)),
  (error) => showRows(NO_ROWS, error.message),
);

function getPage() {
  if (view.page === 1) view.reader = String(Math.random());
  return get("search", { ...filters(), ...onlyPictures() });
}

const isGrid = () => view.layout === "grid";
const onlyPictures = () => (isGrid() ? { kind: "image", role: "" } : {});
const getLog = ({ since, under, written }) =>
  get("log", { when: since, under, written, ...onlyPictures() });
const loadMap = latest(() => get("tree", { under: view.folder }), showMap, complain);
const loadHealth = latest(() => get("health"), showHealth, complain);
const loadAll = () => Promise.all([loadRows(), loadMap(), loadHealth(), loadTrash(), loadBans()]);

function later(action, wait) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, wait);
  };
}

// A search checks its rows against the disk, which can change the counts.
const recount = later(loadHealth, SETTLING_MS);

// How many rows match and how well, whether the first is sure, and by which other words.
function remarkOn({ asked, sure, exact, total, capped, bridges }) {
  const plus = capped ? "+" : "";
  const count =
    exact === total
      ? t(capped ? "matches_capped" : "matches", { count: total })
      : t("matches_loose", { exact, loose: `${total - exact}${plus}` });
  const verdict = asked.length ? t(sure ? "sure" : "guess") : "";
  const words = bridges.slice(0, 4).map((bridge) => bridge.join(" → "));
  return [count, verdict, words.join(", ")].join(" ");
}

function showRows(found, failure = "") {
  const { rows, more, total, capped } = found;
  shownPage = view.page;
  if (!rows.length && !failure && view.page > 1) return turn(-1);
  const inGrid = (row) => pictureItem(row, row.last_hit ? ago(row.last_hit) : "");
  showItems("#rows", () => rows.map(isGrid() ? inGrid : (row) => rowItem(row, actions)));
  const remark = rows.length ? remarkOn(found) : t(isGrid() ? "no_picture" : "no_match");
  showFrame(failure || remark.trim(), Boolean(failure));
  $("#pager").hidden = view.page === 1 && !more;
  $("#page").textContent = t(capped && !more ? "last_page" : "page", { ...view, count: total });
  $("#previous").disabled = view.page === 1;
  $("#next").disabled = !more;
  recount();
}

function showDays({ days, more }) {
  const inGrid = (row) => pictureItem(row, row.time);
  showItems("#days", () => (isGrid() ? daySections(days, inGrid) : dayItems(days, actions)));
  $("#pager").hidden = true;
  showFrame(days.length ? (more ? t("activity_more") : "") : t("no_activity"), false);
}

/** Fill one of the two lists and empty the other. The keyboard keeps its place. */
function showItems(list, make) {
  const focused = [...$(list).querySelectorAll("button")].indexOf(document.activeElement);
  dropTiles();
  for (const other of ["#rows", "#days"]) $(other).replaceChildren();
  $(list).append(...make());
  $(list).querySelectorAll("button")[focused]?.focus();
}

function showFrame(remark, isError) {
  $("#remark").textContent = remark;
  $("#remark").classList.toggle("error", isError);
  $("#under").hidden = !view.under;
  $("#under span").textContent = t("under", { path: view.under });
  Object.assign($("#results").dataset, { tab: view.tab, layout: view.layout });
  $("#pictures").ariaPressed = isGrid();
  for (const tab of ["paths", "activity"]) $(`#tab-${tab}`).ariaPressed = view.tab === tab;
  tell("remember", filters(), { onAnswer: ({ forgotten }) => forgotten && startOver() });
}

function showHealth({ warnings, facts, totals, most: limits }) {
  Object.assign(most, limits);
  const roles = Object.entries(totals?.roles ?? {}).map(([role, n]) => `${roleName(role)} ${n}`);
  if (roles.length) facts.push(t("roles", { roles: roles.join(", ") }));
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

/** After a forget, whose path may be in the search box, the filter or the trail. */
function startOver() {
  $("#query").value = "";
  drafts.clear();
  forgetThumbnails();
  closeViewer();
  zoom("");
}

/** From the page that shows, so that a double click turns no further than there are pages. */
async function turn(by) {
  view.page = shownPage + by;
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

/** An element whose text follows the console's language. */
function named(tag, properties, key) {
  const node = el(tag, properties);
  node.dataset.text = key;
  return node;
}

/** The controls as they were when the page was last left. */
async function setUpControls() {
  const [{ view: last, typing }, health] = await Promise.all([get("view"), get("health")]);
  Object.assign(most, health.most);
  $("#kind").append(...health.kinds.map((value) => named("option", { value }, `kind_${value}`)));
  if (typing) openNote(typing);
  if (!last.tab) return;
  for (const name of ["role", "kind", "since"]) $(`#${name}`).value = last[name];
  $("#query").value = last.q;
  $("#written").checked = Boolean(last.written);
  for (const name of ["under", "folder", "tab", "layout", "reader"]) view[name] = last[name];
  view.page = Math.max(Number(last.page) || 1, 1);
}

await bridge.ready();

for (const role of ROLES) {
  $("#role").append(named("option", { value: role }, `role_${role}`));
  $("#legend").append(named("li", { className: `role ${role}` }, `role_${role}`));
}
await setUpControls().catch(complain);

// An input method's unfinished letters are not searched for.
const typed = later(filter, TYPING_MS);
$("#query").oninput = (event) => event.isComposing || typed();
$("#query").addEventListener("compositionend", typed);
for (const name of ["role", "kind", "since", "written"]) $(`#${name}`).onchange = () => filter();
for (const tab of ["paths", "activity"]) {
  $(`#tab-${tab}`).onclick = () => {
    view.tab = tab;
    filter();
  };
}
$("#pictures").onclick = () => {
  view.layout = isGrid() ? "" : "grid";
  filter();
};
for (const button of document.querySelectorAll("[data-close]")) {
  button.onclick = () => button.closest("dialog").close();
}
$("#clear").onclick = () => zoom("");
$("#previous").onclick = () => turn(-1);
$("#next").onclick = () => turn(1);
$("#dismiss").onclick = () => ($("#notice").hidden = true);
$("#sweep").onclick = () => runJob({ kind: "sweep" });
$("#tidy").onclick = () => openTidy({ path: view.under, is_dir: true });
document.onkeydown = (event) => {
  if (event.key === "/" && !event.target.closest("input, dialog")) {
    event.preventDefault();
    $("#query").focus();
  }
};
window.ononline = () => loadAll();
setUpMap(({ path, is_folder }) => (is_folder ? zoom : filter)(path));
setUpJobs((job) => {
  if (job?.kind === "forget") startOver();
  loadAll();
});
setUpNotes(loadAll);
setUpTending();
setUpViewer();
setUpTransfer(loadAll, () => view.under);

// Called now, and again when the console's theme or language changes.
let locale;
bridge.onContext(() => {
  if (locale === bridge.getLocale()) return;
  locale = bridge.getLocale();
  translate();
  loadAll();
});
