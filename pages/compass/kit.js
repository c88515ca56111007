// The console's bridge, and the few DOM helpers that the page is built from.

export const bridge = window.AstrBotPluginPage;
export const ROLES = ["code", "config", "log", "db", "skill", "misc"];

export const roleName = (role) => t(`role_${role}`);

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

const RETRY_MS = 1000;
const TRIES = 6;

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

/** The bridge passes on only the words of a failure, so those tell that the network is away. */
async function call(send, tries = 1) {
  for (let left = tries; ; left--) {
    try {
      return await send();
    } catch (error) {
      if (!/^(Network Error|timeout of)/.test(error.message)) throw error;
      if (left === 1) throw Object.assign(new Error(t("offline")), { isOffline: true });
      await pause(RETRY_MS);
    }
  }
}

const withLang = (fields) => ({ ...fields, lang: bridge.getLocale().startsWith("zh") ? "zh" : "en" });
export const get = (route, fields) => call(() => bridge.apiGet(route, withLang(fields)), TRIES);
export const post = (route, fields, tries) =>
  call(() => bridge.apiPost(route, withLang(fields)), tries);
export const upload = (route, file) => call(() => bridge.upload(route, file));
export const download = (route, fields, name) =>
  call(() => bridge.download(route, withLang(fields), name));

const untold = new Map();
let isTelling = false;

/** Post what may be posted twice, in order. Of those that wait under one `key`, the last is sent. */
export async function tell(route, fields, { key = route, onAnswer } = {}) {
  untold.set(key, () => post(route, fields, TRIES).then(onAnswer, complain));
  if (isTelling) return;
  isTelling = true;
  for (const [next, send] of untold) {
    untold.delete(next);
    await send();
  }
  isTelling = false;
}

/** What the server takes at most, as it has last said. */
export const most = {};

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
