// The kept runs of a case, two at a time.

const MOST_CHARACTERS = 4000;
const caseKey = (item) => JSON.stringify([item.path, item.case]);
const runsByCase = groupBy(data.runs ?? [], caseKey);
const hasFailed = (run) => run.outcome === "fail" || run.outcome === "error";
const runName = (run) => `${run.superseded ? "An earlier test's run" : "Run"} ${run.run} of ${run.runs}: ${OUTCOMES[run.outcome]}`;
const part = (title, ...children) => [el("h4", {}, title), children];

function longText(text) {
  const block = el("pre", {}, text.slice(0, MOST_CHARACTERS) || "(empty)");
  const expand = (event) => {
    block.textContent = text;
    filled(block, { tabindex: 0 }, []).focus();
    event.target.remove();
  };
  return [block, text.length > MOST_CHARACTERS && el("button", { class: "more", onclick: expand }, `Show all ${plural(text.length, "character")}`)];
}

const checkRow = (check) => [
  el("p", {}, pill(check.outcome, OUTCOMES[check.outcome]), " ", check.expected),
  check.actual && quiet(check.outcome === "unchecked" ? "Because: " : "Got: ", check.actual),
];
const toolRow = (call) => folded([call.name, " ", call.failed && pill("fail", "failed")], () => [longText(call.input), call.result && part("Result", longText(call.result))]);

function turnParts(turn, number, turns) {
  const suffix = turns.length > 1 ? `, turn ${number + 1}` : "";
  return [
    part(`Answer${suffix}`, longText(turn.answer)),
    folded(`Prompt${suffix}`, () => longText(turn.prompt)),
    turn.messages.length > 0 && folded(`${plural(turn.messages.length, "message")} before the answer`, () => turn.messages.map(longText)),
    turn.tools.length > 0 && folded(plural(turn.tools.length, "tool call"), () => rows(turn.tools, toolRow)),
  ];
}

function transcript(run) {
  const checks = [...run.checks].sort((a, b) => (b.outcome === "fail") - (a.outcome === "fail"));
  const spent = [run.tokens && plural(run.tokens, "token"), run.cost !== null && `$${run.cost.toFixed(4)}`, run.seconds !== null && `${run.seconds.toFixed(1)} s`];
  return [
    quiet(dotted(date(run.time), runnerName(run), run.model, run.replayed && "replayed", ...spent)),
    run.error && part("Error", longText(run.error)),
    checks.length > 0 && part("Checks", rows(checks, checkRow, 5)),
    run.turns.map(turnParts),
    run.fired.length > 0 && part("Skills fired", el("p", {}, dotted(...run.fired.map(link)))),
    run.refused.length > 0 && part("Refused permissions", longText(run.refused.join("\n"))),
    run.files.length > 0 && part("Files", rows(run.files, (file) => folded([`${file.change} `, code(file.path)], () => longText(file.diff)))),
  ];
}

function runColumn(runs, first) {
  const choice = el("select", { "aria-label": "Which run to show" }, runs.map((run) => el("option", {}, runName(run))));
  const body = el("div", {}, transcript(first));
  choice.selectedIndex = runs.indexOf(first);
  choice.addEventListener("input", () => body.replaceChildren(el("div", {}, transcript(runs[choice.selectedIndex]))));
  return el("div", { class: "run" }, choice, body);
}

// A failing run stands beside one that did not fail, where there is one.
function runsPart(test) {
  const runs = runsByCase.get(caseKey(test));
  if (!runs) return null;
  const left = runs.find(hasFailed) ?? runs[0];
  const others = runs.filter((run) => run !== left);
  const pair = [left, others.find((run) => !hasFailed(run)) ?? others[0]].filter(Boolean);
  const latest = runs.filter((run) => !run.superseded);
  const passed = latest.filter((run) => run.outcome === "pass").length;
  const holder = folded(`Transcripts: ${passed} of ${plural(latest.length, "kept run")} passed`, () => el("div", { class: "runs" }, pair.map((run) => runColumn(runs, run))));
  holder.open = test.state === "failing";
  return holder;
}
