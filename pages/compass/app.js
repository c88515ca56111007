// The page's state, and the views that follow from it: the list, the journal, the map, the health.

import { runJob, setUpJobs } from "./jobs.js";
import { $, ROLES, breakable, bridge, complain, el, get, latest, post, t } from "./kit.js";
import { dayItem, rowItem } from "./rows.js";
import { openNote, openTidy, setUpTending } from "./tend.js";
import { loadBans, loadTrash, setUpTransfer } from "./transfer.js";
import { drawTiles, nameOf } from "./treemap.js";

const TYPING_MS = 120;
const SETTLING_MS = 400;
const NO_ROWS = { rows: [], bridges: [], more: false, total: 0 };
// The list keeps to `under`. The map shows `folder`, which differs when a file was chosen.
const view = { under: "", folder: "", page: 1, tab: "paths" };
let branches = [];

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
  () => (view.tab === "paths" ? get("search", filters()) : getLog(filters())),
  (answer) => (answer.days ? showDays(answer) : showRows(answer)),
  (error) => showRows(NO_ROWS, error.message),
);
const getLog = ({ since, under, written }) => get("log", { when: since, under, written });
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
  if (!rows.length && !failure && view.page > 1) return turn(-1);
  const actions = { onNote: openNote, onRemove: openTidy };
  const focused = [...$("#rows").querySelectorAll("button")].indexOf(document.activeElement);
  $("#rows").replaceChildren(...rows.map((row) => rowItem(row, actions)));
  $("#rows").querySelectorAll("button")[focused]?.focus();
  $("#days").replaceChildren();
  const remark = rows.length ? remarkOn(found) : t("no_match");
  showFrame(failure || remark.trim(), Boolean(failure));
  $("#pager").hidden = view.page === 1 && !more;
  $("#page").textContent = t(capped && !more ? "last_page" : "page", { ...view, count: total });
  $("#previous").disabled = view.page === 1;
  $("#next").disabled = !more;
  recount();
}

function showDays({ days, more }) {
  $("#rows").replaceChildren();
  $("#days").replaceChildren(...days.map(dayItem));
  $("#pager").hidden = true;
  showFrame(days.length ? (more ? t("activity_more") : "") : t("no_activity"), false);
}

function showFrame(remark, isError) {
  $("#remark").textContent = remark;
  $("#remark").classList.toggle("error", isError);
  $("#under").hidden = !view.under;
  $("#under span").textContent = t("under", { path: view.under });
  $("#results").dataset.tab = view.tab;
  for (const tab of ["paths", "activity"]) $(`#tab-${tab}`).ariaPressed = view.tab === tab;
  post("remember", filters()).catch(complain);
}

function showMap(tree) {
  const hadFocus = $("#map").contains(document.activeElement);
  const crumb = ({ path, name }) =>
    el("button", { className: "quiet", title: path, onclick: () => zoom(path) }, name);
  $("#trail").replaceChildren(...[{ path: "", name: t("all") }, ...tree.trail].map(crumb));
  $("#trail").scrollLeft = $("#trail").scrollWidth;
  $("#small").hidden = true;
  branches = tree.branches;
  drawMap();
  if (hadFocus) ($("#tiles button") ?? $("#trail button")).focus({ preventScroll: true });
}

const choose = ({ path, is_folder }) => (is_folder ? zoom : filter)(path);
const drawMap = () => drawTiles($("#tiles"), branches, choose, listSmall);

function listSmall(small) {
  const item = (branch) =>
    el(
      "li",
      { className: `role ${branch.role}` },
      el("button", { className: "quiet", onclick: () => choose(branch) }, nameOf(branch)),
      el("small", {}, `✕${branch.hits}`),
    );
  $("#small").replaceChildren(...small.map(item));
  $("#small").hidden = !$("#small").hidden;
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

/** The controls as they were when the page was last left. */
async function setUpControls() {
  const [{ view: last }, { kinds }] = await Promise.all([get("view"), get("health")]);
  const option = (kind) => {
    const node = el("option", { value: kind });
    node.dataset.text = `kind_${kind}`;
    return node;
  };
  $("#kind").append(...kinds.map(option));
  if (!last.tab) return;
  for (const name of ["role", "kind", "since"]) $(`#${name}`).value = last[name];
  $("#query").value = last.q;
  $("#written").checked = Boolean(last.written);
  Object.assign(view, { under: last.under, folder: last.folder, tab: last.tab });
  view.page = Number(last.page) || 1;
}

await bridge.ready();

$("#role").append(...ROLES.map((role) => el("option", {}, role)));
$("#legend").append(...ROLES.map((role) => el("li", { className: `role ${role}` }, role)));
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
new ResizeObserver(drawMap).observe($("#tiles"));
setUpJobs(loadAll);
setUpTending(loadAll);
setUpTransfer(loadAll, () => view.under);

// Called now, and again when the console's theme or language changes.
let locale;
bridge.onContext(() => {
  if (locale === bridge.getLocale()) return;
  locale = bridge.getLocale();
  translate();
  loadAll();
});
