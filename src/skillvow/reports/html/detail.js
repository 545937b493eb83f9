// The panel for the selected skill.

const TEST_STATES = {
  current: ["passing", "Its tests passed, and nothing has changed since."],
  failing: ["failing", "A test failed on its last run."],
  stale: ["stale", "Its files changed after a test ran."],
  not_run: ["not run", "A test has no run that checked anything."],
  unrunnable: ["no runner", "No runner drives one of its tests."],
  untested: ["none", "No test checks what it does."],
};
const TIERS = {
  schema: "every run meets the schema, the hard rules and the case's checks",
  golden: "the output is close to the approved example",
  stability: "all runs have the same headings or keys",
  handoff: "the next skill's contract accepts the output",
};
const OUTCOMES = { pass: "passed", fail: "failed", skip: "skipped", error: "could not run", unchecked: "unchecked" };
const RULE_CHECKS = { none: "unchecked", judge: "by a judge" };

const statePill = (state) => pill(state, TEST_STATES[state][0]);
const yesOrNo = (ok) => pill(ok ? "pass" : "unchecked", ok ? "yes" : "no");

const inferredRow = (handoff) =>
  el("div", {}, el("p", {}, pill("unchecked", "inferred"), " ", link(handoff.writer), " → ", link(handoff.reader)), code([handoff.written, ...handoff.headings].join(" · ")));

function facts({ tested, documented, enforced, used }) {
  const unenforced = enforced.gates.length ? "The config switches off a rule that the gate needs." : "No CI gate verifies a change to it.";
  return terms([
    ["Tests", [statePill(tested.state), " ", TEST_STATES[tested.state][1]]],
    ["Documented", [yesOrNo(documented.ok), documented.ok ? " Its page is " : " Git tracks no page at ", code(documented.page)]],
    ["Enforced", [yesOrNo(enforced.ok), " ", enforced.ok ? ["CI verifies it in ", code(enforced.gates.join(", "))] : unenforced]],
    ["Used", [yesOrNo(used.ok), used.ok ? " Something invokes or lists it." : " Nothing that is in use invokes it."]],
  ]);
}

function contractSide(files, schema, neighbours, direction) {
  const lines = [
    ...files.map((file) => el("p", {}, code(file.glob), file.optional && " (optional)", file.fields.length > 0 && ` with ${file.fields.join(", ")}`)),
    ...(neighbours.length ? [el("p", {}, direction, dotted(...neighbours.map(link)))] : []),
    ...(schema ? [folded("Schema", () => el("pre", {}, JSON.stringify(schema, null, 2)))] : []),
  ];
  return lines.length ? lines : quiet("Not stated.");
}

function contractParts(contract) {
  const bounds = Object.entries({ "May read": contract.reads, "May write": contract.writes, "Cannot touch": contract.forbidden });
  const checked = contract.rules.filter((rule) => rule.how !== "none").length;
  const ruleRow = (rule) =>
    el("p", {}, pill(rule.how === "none" ? "unchecked" : "partial", RULE_CHECKS[rule.how] ?? "by code"), " ", withCode(rule.text), rule.severity === "soft" && el("span", { class: "quiet" }, " (soft: only warns)"));
  return [
    el("h3", {}, contract.draft ? "Contract (draft)" : "Contract"),
    terms([
      ["Role", contract.role ? withCode(contract.role) : quiet("Not stated.")],
      ["Inputs", contractSide(contract.inputs, contract.input_schema, contract.upstream, "From ")],
      ["Outputs", contractSide(contract.outputs, contract.output_schema, contract.downstream, "To ")],
      ...bounds.map(([title, globs]) => globs.length > 0 && [title, code(globs.join(", "))]),
    ]),
    section(`Rules: ${checked} of ${contract.rules.length} can be checked on a run`, contract.rules, ruleRow),
  ];
}

function testRow(test) {
  const tiers = Object.entries(test.tiers ?? {}).map(([tier, outcome]) => [pill(outcome, `${tier} ${OUTCOMES[outcome]}`), " "]);
  const lastRun = test.time && dotted(`${OUTCOMES[test.outcome] ?? test.outcome} on ${date(test.time)}`, test.runs && plural(test.runs, "run"), runnerName(test), test.mode === "replay" && "replayed");
  return el(
    "div",
    {},
    el("p", {}, statePill(test.state), " ", el("b", {}, test.case ?? test.path)),
    (test.case || lastRun) && quiet(dotted(test.case && code(test.path), lastRun)),
    test.changed.length > 0 && quiet("Changed since: ", code(test.changed.join(", "))),
    el("p", {}, tiers),
    runsPart(test),
  );
}

function testsPart(tests) {
  const failingFirst = [...tests].sort((a, b) => (b.state === "failing") - (a.state === "failing"));
  const meanings = [...Object.entries(TIERS), ["unchecked", "there was nothing to go on, which is no pass"]];
  const hint = !data.runs && tests.some((test) => test.case && test.state === "failing") && quiet(code("skillvow report --runs"), " adds what the agent did in each run.");
  return [section("Tests", failingFirst, testRow), hint, tests.some((test) => test.tiers) && el("div", { class: "key" }, terms(meanings))];
}

const heading = (text, ...beside) => el("div", { class: "title" }, el("h2", { tabindex: -1 }, text), beside);

function nonSkill(id) {
  if (!edgesFrom.has(id) && !edgesTo.has(id)) {
    return [heading("No such skill"), el("p", {}, "This report has no skill called ", code(id), ". It may have been renamed or removed.")];
  }
  return [heading(id, edgesFrom.has(id) ? pill("surface", "a file that invokes skills") : pill("invalid", "does not exist")), graphPart(id)];
}

function detail(id) {
  const skill = skills.get(id);
  if (!skill) return nonSkill(id);
  return [
    heading(id, pill(skill.standing), el("span", { class: "quiet" }, STANDINGS[skill.standing])),
    el("p", { class: "description" }, skill.description),
    quiet(code(skill.path)),
    section("Faults", ofSkill(faults, id), causeRow),
    el("h3", {}, "The four facts"),
    facts(skill),
    testsPart(skill.tests),
    mutationPart(skill.mutated),
    driftPart(skill.drift),
    graphPart(id),
    section("Handoffs inferred from prose", skill.inferred_handoffs, inferredRow),
    skill.contract && contractParts(skill.contract),
    section("Debts", ofSkill(debts, id), causeRow),
    section("Notes", ofSkill(notes, id), causeRow),
  ];
}
