// Building elements. Strings always become text; `rendered` is the one way in for HTML.

/** `el("a.chip", {href}, "text", child)`. Children that are false, null or empty are left out. */
function el(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes.filter(Boolean));
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(node.style, value);
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return fill(node, parts);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

/** Only for the page's `html` data, which the Markdown renderer made. */
function rendered(html) {
  const node = el(".prose");
  node.innerHTML = html;
  return node;
}

const icon = (name) => svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#i-${name}` }));
const badge = (tone, ...content) => el(`span.badge.${tone}`, content);
const outside = (url, ...content) => el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, content);
const empty = (title, ...advice) => el(".empty", el("strong", title), el("p", advice));
const command = (text) => el("code", text);

function card(title, aside, ...content) {
  return el("section.card", el("header", el("h2", title), aside), content);
}

/** Text in which `code spans` are set as code. */
function withCode(text, show = (part) => part) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", show(part)) : show(part)));
}

/** A list that shows `step` items at a time. */
function paged(items, step, row, className = "rows") {
  const list = el(`ul.${className}`);
  const more = el("button.button.more", { type: "button" });
  const extend = () => {
    const rows = items.slice(list.children.length, list.children.length + step).map((item) => el("li", row(item)));
    list.append(...rows);
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
    more.hidden = list.children.length >= items.length;
    return rows[0];
  };
  more.addEventListener("click", () => extend()?.querySelector("a")?.focus());
  extend();
  return Object.assign(el(".paged", list, more), { list, more, extend });
}

const number = (count) => count.toLocaleString("en");
const plural = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const percent = (part, whole) => `${(100 * part) / whole}%`;
const CAPITALS = /\b(?:ai|api|cd|ci|cli|db|dx|mcp|sql|ui|ux)\b|^./g;
const words = (name) => name.replace(/[-_]+/g, " ").replace(CAPITALS, (letters) => letters.toUpperCase());
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const month = (iso) => `${MONTHS[iso.slice(5, 7) - 1]} ${iso.slice(0, 4)}`;
const day = (iso) => (/^\d{4}-\d\d-\d\d$/.test(iso) ? `${Number(iso.slice(8))} ${month(iso)}` : iso);
const daysAfter = (iso, days) => new Date(Date.parse(iso) + days * 864e5).toISOString().slice(0, 10);

/** How often each value occurs, commonest first. */
function tally(values) {
  const counts = new Map();
  for (const value of values) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
}

function queryOf(options) {
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value)).toString();
  return query && `?${query}`;
}

/** A place in the page: `#/view/name?key=value`. */
function href(view, name = "", options = {}) {
  return `#/${view}${name && `/${encodeURIComponent(name)}`}${queryOf(options)}`;
}
