// A skill's drift windows. Widths are shares, so that the labels keep their size on any screen.

function plot({ windows, min_asi: threshold, baseline }) {
  const x = (number) => `${windows.length === 1 ? 55 : 14 + (82 * number) / (windows.length - 1)}%`;
  const y = (score) => 130 - score * 120;
  const grid = [0, threshold, 1].map((score, number) => [
    svg("line", { x1: 36, x2: "100%", y1: y(score), y2: y(score), class: number === 1 ? "alarm" : "" }),
    (number !== 1 || Math.abs(score - 0.5) < 0.4) && svg("text", { x: 0, y: y(score) + 4 }, score.toFixed(2)),
  ]);
  const steps = windows.slice(1).map((window, last) => svg("line", { class: "trend", x1: x(last), y1: y(windows[last].asi), x2: x(last + 1), y2: y(window.asi) }));
  const dots = windows.map((window, number) => svg("circle", { cx: x(number), cy: y(window.asi), r: number === baseline ? 7 : 4, class: isLow(window, threshold) ? "fail" : "partial" }));
  const label = `${plural(windows.length, "window")}; the last scores ${windows.at(-1).asi.toFixed(2)}`;
  return svg("svg", { class: "plot", role: "img", "aria-label": label }, grid, steps, dots);
}

const isLow = (window, threshold) => window.asi < threshold || !window.boundary;

function windowRow(window, threshold) {
  const scores = ["consistency", "tools", "criteria", "boundary"].map((name) => `${name} ${window[name]?.toFixed(2) ?? "unchecked"}`);
  const word = !window.boundary ? "broke a rule" : window.asi < threshold ? "low" : "steady";
  const outcome = pill(isLow(window, threshold) ? "fail" : "pass", `${window.asi.toFixed(2)} ${word}`);
  return el("div", {}, el("p", {}, dotted(outcome, date(window.closed), runnerName(window), window.model)), quiet(dotted(...scores)));
}

function driftPart(drift) {
  if (!drift.windows.length) return null;
  return [
    el("h3", {}, `Stability over time: now ${drift.windows.at(-1).asi.toFixed(2)}`),
    plot(drift),
    quiet(
      "Each dot is a window of runs, oldest first. It scores 1 when they agree, use the usual tools and keep the rules. ",
      drift.baseline !== null && "The large dot is the baseline. ",
      `The dashed line is ${drift.min_asi}: ${plural(drift.asi_windows, "window")} in a row below it raise an alarm, as does a broken hard rule. An alarm does not change the standing.`,
    ),
    folded(`Scores of ${plural(drift.windows.length, "window")}`, () => rows([...drift.windows].reverse(), (window) => windowRow(window, drift.min_asi))),
  ];
}
