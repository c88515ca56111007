// The console's bridge, and the few DOM helpers that the page is built from.

export const bridge = window.AstrBotPluginPage;
export const ROLES = ["code", "config", "log", "db", "skill", "misc"];

export const $ = (selector) => document.querySelector(selector);

/** An element. Strings among the children become text nodes, so no path is ever read as HTML. */
export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== null));
  return node;
}

/** Nodes for a text in which a long path may wrap after any slash. */
export const breakable = (text) =>
  text.split(/([/\\])/).flatMap((piece, n) => (n % 2 ? [piece, el("wbr")] : piece));

/** `{s}` is the English plural of `count`. */
export function t(key, values = {}) {
  return bridge.t(`pages.compass.${key}`, key).replace(/\{(\w+)\}/g, (_, name) => {
    const value = name === "s" ? (values.count === 1 ? "" : "s") : values[name];
    return typeof value === "number" ? value.toLocaleString(bridge.getLocale()) : value;
  });
}

const lang = () => (bridge.getLocale().startsWith("zh") ? "zh" : "en");
export const get = (route, fields) => bridge.apiGet(route, { ...fields, lang: lang() });
export const post = (route, fields) => bridge.apiPost(route, { ...fields, lang: lang() });
export const download = (route, fields, name) =>
  bridge.download(route, { ...fields, lang: lang() }, name);

/** Fetch and show, dropping any answer that a later request has overtaken. */
export function latest(fetch, show, fail) {
  let turn = 0;
  return async () => {
    const mine = ++turn;
    try {
      const answer = await fetch();
      if (mine === turn) show(answer);
    } catch (error) {
      if (mine === turn) fail(error);
    }
  };
}

/** Say how the work went, above the page. `kind` is "working", "done" or "failed". */
export function notify(text, kind) {
  const notice = $("#notice");
  notice.hidden = false;
  notice.dataset.kind = kind;
  notice.querySelector("p").textContent = text;
  notice.querySelector("progress").hidden = kind !== "working";
  $("#undo").hidden = true;
}

export const complain = (error) => notify(error.message, "failed");

export function onSubmit(box, action) {
  box.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

export function say(dialog, text) {
  dialog.querySelector(".error").textContent = text;
}

const UNITS = [
  ["year", 31536000],
  ["month", 2592000],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** How long ago, with the exact time as its tooltip. */
export function ago(at) {
  const seconds = Math.max(0, Date.now() / 1000 - at);
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS.at(-1);
  const format = new Intl.RelativeTimeFormat(bridge.getLocale(), { numeric: "auto" });
  const date = new Date(at * 1000);
  const exact = { dateTime: date.toISOString(), title: date.toLocaleString(bridge.getLocale()) };
  return el("time", exact, format.format(-Math.floor(seconds / size), unit));
}
