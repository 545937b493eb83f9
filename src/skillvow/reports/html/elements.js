"use strict";
// The report's data, and elements made of it. A string that is passed as a child always becomes text.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const skills = new Map(data.skills.map((skill) => [skill.id, skill]));

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) groups.has(key(item)) ? groups.get(key(item)).push(item) : groups.set(key(item), [item]);
  return groups;
}

const edgesFrom = groupBy(data.edges, (edge) => edge.source);
const edgesTo = groupBy(data.edges, (edge) => edge.target);

const STANDINGS = {
  invalid: "its own files have a failure",
  orphan: "no test names it, or nothing invokes it",
  partial: "has tests and is used, but not proven",
  proven: "tested, documented, enforced and used",
  not_required: "not active, so nothing is asked of it",
};

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.addEventListener("click", value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const el = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const spaced = (word) => word.replaceAll("_", " ");
const pill = (word, text = spaced(word)) => el("span", { class: `pill ${word}` }, text);
const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const dotted = (...parts) => parts.filter(Boolean).flatMap((part, number) => (number ? [" · ", part] : [part]));
const quiet = (...children) => el("p", { class: "quiet" }, children);
const code = (text) => el("code", {}, text);
const withCode = (sentence) => sentence.split(/`([^`]+)`/).map((part, number) => (number % 2 ? code(part) : part));
const date = (time) => time.replace("T", " ").replace(/:\d\d(\.\d+)?Z$/, " UTC");
const runnerName = ({ runner }) => runner && `${runner} runner`;
const hashOf = (id) => `#${encodeURIComponent(id)}`;
const link = (id) => (skills.has(id) ? el("a", { href: hashOf(id) }, id) : id);

// A list that shows its first rows, and the rest on request.
function rows(items, render, most = 8) {
  const row = (item) => el("li", {}, render(item));
  const list = el("ul", { class: "rows" }, items.slice(0, most).map(row));
  const expand = (event) => {
    filled(list, {}, items.slice(most).map(row));
    filled(list.children[most], { tabindex: -1 }, []).focus();
    event.target.remove();
  };
  return el("div", {}, list, items.length > most && el("button", { class: "more", onclick: expand }, `Show ${items.length - most} more`));
}

// What it holds is built when it is first opened.
function folded(summary, build) {
  const holder = el("details", {}, el("summary", {}, summary));
  holder.addEventListener("toggle", () => filled(holder, {}, [build()]), { once: true });
  return holder;
}

const section = (title, items, render) => items.length > 0 && [el("h3", {}, title), rows(items, render)];
const terms = (pairs) => el("dl", {}, pairs.filter(Boolean).map(([term, meaning]) => [el("dt", {}, term), el("dd", {}, meaning)]));
