// The panel for the selected skill.

const findingRow = (finding) => [
  pill(finding.level),
  el("div", {}, finding.message, el("br", {}), el("code", {}, `${finding.path}:${finding.line} · ${finding.code}`)),
];

const inferredRow = (handoff) => [
  pill("unchecked", "inferred"),
  el("div", {}, `${handoff.writer} → ${handoff.reader}`, el("br", {}), el("code", {}, [handoff.written, ...handoff.headings].join(" · "))),
];

function plot(windows) {
  const x = (number) => 44 + (windows.length === 1 ? 0.5 : number / (windows.length - 1)) * 560;
  const y = (score) => 112 - score * 100;
  const grid = [0, 0.75, 1].map((score) => [
    svg("line", { x1: 34, x2: 614, y1: y(score), y2: y(score), class: score === 0.75 ? "alarm" : "" }),
    svg("text", { x: 0, y: y(score) + 4 }, score.toFixed(2)),
  ]);
  const dots = windows.map((window, number) =>
    svg(
      "circle",
      { cx: x(number), cy: y(window.asi), r: 4, class: window.asi < 0.75 || !window.boundary ? "fail" : "partial" },
      svg("title", {}, `${window.closed}: ${window.asi.toFixed(2)} ${window.model}`),
    ),
  );
  const line = svg("polyline", { points: windows.map((window, number) => `${x(number)},${y(window.asi)}`).join(" ") });
  const label = `${plural(windows.length, "window")} of five runs; the last scores ${windows.at(-1).asi.toFixed(2)}`;
  return svg("svg", { class: "plot", viewBox: "0 0 620 134", role: "img", "aria-label": label }, grid, line, dots, svg("text", { x: 34, y: 130 }, label));
}

function contractParts(contract) {
  const lists = { Reads: contract.reads, Writes: contract.writes, "Cannot touch": contract.forbidden };
  const bounds = Object.entries(lists).filter(([, globs]) => globs.length);
  const executable = contract.rules.filter((rule) => rule.check || rule.judge).length;
  const held = (rule) => (rule.check ? pill("pass", "check") : rule.judge ? pill("partial", "judge") : pill("unchecked", "prose"));
  return [
    section(contract.draft ? "Contract (draft)" : "Contract", bounds, ([title, globs]) => [
      el("span", { class: "label" }, title),
      el("code", {}, globs.join(", ")),
    ]),
    section(`Rules: ${executable} of ${contract.rules.length} are executable`, contract.rules, (rule) => [
      held(rule),
      el("div", {}, rule.text, rule.severity === "soft" && el("span", { class: "quiet" }, " (soft)")),
    ]),
  ];
}

function testRow(test) {
  const tiers = Object.entries(test.tiers ?? {}).map(([tier, outcome]) => [" ", pill(outcome, tier)]);
  return [pill(test.state), el("div", {}, el("code", {}, test.case ? `case ${test.case}` : test.path), tiers)];
}

function detail(id) {
  const skill = skills.get(id);
  const kind = skill?.standing ?? (nodeClass(id) === "surface" ? "surface" : "invalid");
  const title = el("div", { class: "title" }, el("h2", {}, id), skill ? pill(kind) : pill(kind, kind === "surface" ? "invocation surface" : "does not exist"));
  if (!skill) {
    const places = [...(edgesTo.get(id) ?? []), ...(edgesFrom.get(id) ?? [])].filter((edge) => edge.kind === "broken").flatMap((edge) => edge.places);
    return [title, el("h3", {}, "Graph"), graph(id), section("Broken references", places, (place) => el("code", {}, place))];
  }
  return [
    title,
    el("p", { class: "description" }, skill.description),
    el("code", { class: "quiet" }, skill.path),
    el("h3", {}, "Graph"),
    graph(id),
    section("Tests", skill.tested.tests.map((test, number) => ({ ...test, tiers: skill.tiers[number] })), testRow),
    skill.windows.length > 0 && [el("h3", {}, "Stability index"), plot(skill.windows)],
    section("Findings", [...(findingsOf.get(id) ?? [])].sort((a, b) => isFault(b) - isFault(a)), findingRow),
    section("Handoffs inferred from prose", skill.inferred_handoffs, inferredRow),
    skill.contract && contractParts(skill.contract),
  ];
}
