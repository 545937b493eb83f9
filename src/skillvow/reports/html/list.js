// The list of skills and its filters. It is one tab stop, and the arrow keys move within it.

const standings = groupBy(data.skills, (skill) => skill.standing);
const present = Object.keys(STANDINGS).filter((standing) => standings.has(standing));
const faultCount = (skill, level) => atLevel(faultsOf(skill.id), level).length;
const indebted = new Set(failingDebts.map((debt) => debt.skill));
const VIEWS = {
  "All skills": () => true,
  "With a failure": (skill) => faultCount(skill, "fail") > 0,
  "With a warning": (skill) => faultCount(skill, "warn") > 0,
  "With a failing debt": (skill) => indebted.has(skill.id),
  Unused: (skill) => !skill.used.ok,
  ...Object.fromEntries(present.map((standing) => [`Standing: ${spaced(standing)}`, (skill) => skill.standing === standing])),
};
const worstFirst = [...data.skills].sort((a, b) => faultCount(b, "fail") - faultCount(a, "fail") || faultCount(b, "warn") - faultCount(a, "warn"));
const listRows = new Map(data.skills.map((skill) => [skill.id, listRow(skill)]));

function listRow(skill) {
  const counts = ["fail", "warn"].map((level) => faultCount(skill, level) > 0 && pill(level, countAt(faultsOf(skill.id), level)));
  return el("a", { href: hashOf(skill.id), tabindex: -1 }, el("b", {}, skill.id), counts, el("span", { class: "standing" }, spaced(skill.standing)));
}

function standingsKey() {
  return terms(present.map((name) => [pill(name, `${standings.get(name).length.toLocaleString("en")} ${spaced(name)}`), STANDINGS[name]]));
}

const tabStop = () => byId("rows").querySelector("[tabindex='0']");

function moveTabStop(row) {
  tabStop()?.setAttribute("tabindex", -1);
  row?.setAttribute("tabindex", 0);
}

function filter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const matches = (skill) => words.every((word) => `${skill.id} ${skill.description}`.toLowerCase().includes(word));
  const shown = worstFirst.filter(VIEWS[byId("show").value]).filter(matches).map((skill) => listRows.get(skill.id));
  moveTabStop(null);
  byId("rows").replaceChildren();
  filled(byId("rows"), {}, shown);
  moveTabStop(shown.find((row) => row.ariaCurrent === "true") ?? shown[0]);
  byId("shown").textContent = `${shown.length.toLocaleString("en")} of ${plural(skills.size, "skill")}`;
}

function markSelected(id) {
  for (const [other, row] of listRows) row.ariaCurrent = other === id ? "true" : null;
  const [row, box] = [listRows.get(id), byId("rows")];
  if (!row?.isConnected) return;
  moveTabStop(row);
  const top = row.offsetTop - box.scrollTop;
  if (top < 0 || top + row.offsetHeight > box.clientHeight) box.scrollTop = row.offsetTop - box.clientHeight / 3;
}

function rowAfterKey({ key, target }) {
  const list = byId("rows");
  return { ArrowDown: target.nextSibling, ArrowUp: target.previousSibling, Home: list.firstChild, End: list.lastChild }[key];
}
