"use strict";
// The report's data, and elements made of it. A string that is passed as a child always becomes text.

const data = JSON.parse(document.getElementById("data").textContent);
const skills = new Map(data.skills.map((skill) => [skill.id, skill]));

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) groups.has(key(item)) ? groups.get(key(item)).push(item) : groups.set(key(item), [item]);
  return groups;
}

const edgesFrom = groupBy(data.edges, (edge) => edge.source);
const edgesTo = groupBy(data.edges, (edge) => edge.target);
const findingsOf = groupBy(data.findings, (finding) => finding.skill);
const isFault = (finding) => finding.level !== "note" && !data.debts.includes(finding.code);
const faultsOf = (id) => (findingsOf.get(id) ?? []).filter(isFault);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.addEventListener("click", value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const el = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const pill = (word, text = word.replace("_", " ")) => el("span", { class: `pill ${word}` }, text);
const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// A list that shows its first rows, and the rest on request.
function rows(items, render, most = 8) {
  const list = el("ul", { class: "rows" }, items.slice(0, most).map((item) => el("li", {}, render(item))));
  const expand = () => holder.replaceWith(rows(items, render, Infinity));
  const holder = el("div", {}, list, items.length > most && el("button", { class: "more", onclick: expand }, `Show all ${items.length}`));
  return holder;
}

const section = (title, items, render) => items.length > 0 && [el("h3", {}, title), rows(items, render)];
