// The totals, the table, and which skill is selected.

const byId = (id) => document.getElementById(id);
const STANDINGS = {
  proven: "all four facts hold",
  partial: "tested and used, with a debt",
  orphan: "no test names it, or nothing invokes it",
  invalid: "its own files have a failure",
  not_required: "not active",
};
const FACTS = {
  "tested, and current": (skill) => skill.tested.state === "current",
  documented: (skill) => skill.documented.ok,
  "enforced in CI": (skill) => skill.enforced.ok,
  used: (skill) => skill.used.ok,
};
const standings = groupBy(data.skills, (skill) => skill.standing);
const present = Object.keys(STANDINGS).filter((standing) => standings.has(standing));
const VIEWS = {
  "All skills": () => true,
  "With faults": (skill) => faultsOf(skill.id).length > 0,
  Unused: (skill) => !skill.used.ok,
  ...Object.fromEntries(present.map((standing) => [standing.replace("_", " "), (skill) => skill.standing === standing])),
};
const degree = (id) => (edgesTo.get(id)?.length ?? 0) + (edgesFrom.get(id)?.length ?? 0);
const busiest = [...skills.keys()].sort((a, b) => degree(b) - degree(a));
const tableRows = new Map(data.skills.map((skill) => [skill.id, tableRow(skill)]));

function overview() {
  const share = (tone, number) => el("i", { class: tone, style: `width:${(100 * number) / (skills.size || 1)}%` });
  const card = (top, ...shares) => el("div", { class: "card" }, top, el("div", { class: "bar" }, shares));
  const caption = (name) => el("div", { class: "quiet" }, name.replace("_", " "), present.length === 1 && `: ${STANDINGS[name]}`);
  const counts = present.map((name) => el("div", { class: name, title: STANDINGS[name] }, el("b", {}, standings.get(name).length), caption(name)));
  const facts = Object.entries(FACTS).map(([name, holds]) => {
    const number = data.skills.filter(holds).length;
    const top = [el("b", {}, number), el("span", { class: "quiet" }, ` of ${skills.size}`), el("div", { class: "quiet" }, name)];
    return card(top, share("yes", number));
  });
  return [card(el("div", { class: "counts" }, counts), present.map((name) => share(name, standings.get(name).length))), facts];
}

function tableRow(skill) {
  const mark = (ok) => el("span", { class: ok ? "mark yes" : "mark", "aria-label": ok ? "yes" : "no" }, ok ? "✓" : "–");
  const state = skill.tested.state;
  const faults = faultsOf(skill.id);
  const cells = [
    [el("button", {}, skill.id), faults.length > 0 && pill(faults[0].level, faults.length)],
    pill(skill.standing),
    state === "current" || state === "untested" ? mark(state === "current") : pill(state),
    ...[skill.documented, skill.enforced, skill.used].map((fact) => mark(fact.ok)),
  ];
  return el("tr", { onclick: () => select(skill.id) }, cells.map((cell) => el("td", {}, cell)));
}

function jump() {
  const chips = (title, ids, count, tone = "") =>
    ids.length > 0 && [
      el("h3", {}, title),
      el("div", { class: "chips" }, ids.map((id) => el("button", { class: tone, onclick: () => select(id) }, id, el("span", { class: "quiet" }, ` ${count(id)}`)))),
    ];
  const broken = groupBy(data.edges.filter((edge) => edge.kind === "broken"), (edge) => edge.target);
  return [
    chips("Broken edges to", [...broken.keys()].slice(0, 12), (id) => broken.get(id).length, "broken"),
    chips("Most connected", busiest.filter(degree).slice(0, 4), degree),
  ];
}

function filter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const matches = (skill) => words.every((word) => `${skill.id} ${skill.description}`.toLowerCase().includes(word));
  const shown = data.skills.filter(VIEWS[byId("show").value]).filter(matches);
  byId("rows").replaceChildren(...shown.map((skill) => tableRows.get(skill.id)));
  byId("shown").textContent = `${shown.length} of ${plural(skills.size, "skill")}`;
}

function select(id) {
  location.hash = encodeURIComponent(id);
}

function showSelected(event) {
  const named = [...skills.keys(), ...edgesTo.keys(), ...edgesFrom.keys()].find((id) => `#${encodeURIComponent(id)}` === location.hash);
  const id = named ?? busiest[0];
  if (id === undefined) return;
  for (const [other, row] of tableRows) row.setAttribute("aria-current", other === id);
  byId("detail").replaceChildren(el("div", {}, detail(id)));
  const [row, box] = [tableRows.get(id), byId("rows").closest(".scroll")];
  if (row?.isConnected && Math.abs(row.offsetTop - box.scrollTop - box.clientHeight / 2) > box.clientHeight / 2 - 30) box.scrollTop = row.offsetTop - box.clientHeight / 3;
  const top = byId("detail").getBoundingClientRect().top;
  if (event && (top < 0 || top > innerHeight / 2)) byId("detail").scrollIntoView();
}

document.title = `${data.name} · skillvow report`;
byId("name").textContent = data.name;
const counted = { skill: skills.size, edge: data.edges.length, failure: data.summary.failures, warning: data.summary.warnings };
byId("totals").textContent = Object.entries(counted).map(([noun, number]) => plural(number, noun)).join(" · ");
filled(byId("overview"), {}, overview());
filled(byId("jump"), {}, jump());
filled(byId("system"), {}, [section("Faults in the whole repository", data.findings.filter(isFault), findingRow)]);
filled(byId("show"), {}, Object.keys(VIEWS).map((name) => el("option", {}, name)));
for (const control of ["filter", "show"]) byId(control).addEventListener("input", filter);
addEventListener("hashchange", showSelected);
filter();
showSelected();
