// Faults, debts and notes. Every count on the page is taken from these lists.

const { faults, debts, notes, rules } = data.findings;
const LEVELS = { fail: "failure", warn: "warning", note: "note" };
const faultsBySkill = groupBy(faults.flat(), (finding) => finding.skill);
const faultsOf = (id) => faultsBySkill.get(id) ?? [];
const atLevel = (findings, level) => findings.filter((finding) => finding.level === level);
const failingDebts = atLevel(debts.flat(), "fail");
const countAt = (findings, level) => plural(atLevel(findings, level).length, LEVELS[level]);
const ofSkill = (groups, id) => groups.map((group) => group.filter((finding) => finding.skill === id)).filter((group) => group.length);
const place = (finding) => el("code", { class: "place" }, `${finding.path}:${finding.line}`);
const command = (finding) => finding.fix !== data.findings.by_hand && el("code", { class: "command" }, finding.fix);
const whereabouts = (finding) => el("p", {}, dotted(place(finding), finding.skill && link(finding.skill)));
const placeRow = (finding) => el("div", {}, el("p", {}, withCode(finding.message)), whereabouts(finding));

function fixLine(finding) {
  const run = command(finding);
  return el("p", { class: "fix" }, el("b", {}, "Fix "), withCode(rules[finding.code].remedy), run && [el("br", {}), el("b", {}, "Run "), run]);
}

function causeRow([first, ...others], isLinked = false) {
  return el(
    "div",
    { class: `cause ${first.level}` },
    el("p", { class: "message" }, pill(first.level, others.length ? countAt([first, ...others], first.level) : LEVELS[first.level]), " ", isLinked && first.skill && [link(first.skill), ": "], withCode(first.message)),
    el("p", {}, dotted(place(first), el("span", { class: "quiet rule" }, first.code))),
    fixLine(first),
    others.length > 0 && folded(`${plural(others.length, "more place")} with this cause`, () => rows(others, placeRow, 20)),
  );
}

function codeRow(group, noun) {
  const [first] = group;
  const summary = [el("b", {}, first.code), " ", pill(first.level, plural(group.length, noun)), " ", withCode(rules[first.code].meaning)];
  const row = (finding) => filled(placeRow(finding), {}, [command(finding)]);
  return folded(summary, () => [el("p", { class: "fix" }, el("b", {}, "Fix "), withCode(rules[first.code].remedy)), rows(group, row, 10)]);
}

function faultsCard() {
  if (!faults.length) return [el("h2", {}, "No faults"), quiet("skillvow found nothing broken.", debts.length > 0 && " What the skills still lack is listed below.")];
  const all = faults.flat();
  const causes = all.length > faults.length && `, from ${plural(faults.length, "cause")}`;
  return [
    el("h2", {}, "Fix first"),
    quiet(`${countAt(all, "fail")} and ${countAt(all, "warn")}`, causes, ", worst first. A failure is broken; a warning is likely a mistake."),
    failingDebts.length > 0 && quiet(code("skillvow verify"), ` also fails on ${plural(failingDebts.length, "debt")}, listed under Debts.`),
    rows(faults, (cause) => causeRow(cause, true), 5),
  ];
}

function debtsCard() {
  if (!debts.length) return [];
  const failing = failingDebts.length;
  return [
    el("h2", {}, "Debts"),
    quiet("What skills lack, such as a test. ", failing > 0 && [`Of these, ${failing.toLocaleString("en")} fail `, code("skillvow verify"), "."]),
    rows(debts, (group) => codeRow(group, group[0].level === "fail" ? "failing debt" : "debt"), Infinity),
  ];
}

function notesCard() {
  if (!notes.length) return [];
  return [el("h2", {}, "Notes"), quiet("For information. They fail nothing."), rows(notes, (group) => codeRow(group, "note"), Infinity)];
}

function totals() {
  const total = (tone, number, noun) => el("span", { class: number ? `total ${tone}` : "total" }, plural(number, noun));
  const levels = ["fail", "warn"].map((level) => total(level, atLevel(faults.flat(), level).length, LEVELS[level]));
  const failing = failingDebts.length;
  const owed = filled(total("", debts.flat().length, "debt"), {}, [failing > 0 && el("span", { class: "fail" }, `, ${failing.toLocaleString("en")} failing`)]);
  return [levels, owed, total("", notes.flat().length, "note"), total("", skills.size, "skill")];
}
