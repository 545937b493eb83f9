// A skill's text, with the verdict of `skillvow mutate` beside each instruction.

const VERDICTS = {
  caught: "a case failed without it",
  missed: "every case passed without it, so it is either untested or unneeded",
  unclear: "the runs did not settle it",
  not_run: "it was not tried",
};

function passage(lines, first, last, instruction) {
  const text = lines.slice(first - 1, last).join("\n");
  const blankAbove = text.slice(0, text.search(/\S/)).split("\n").length - 1;
  if (!text.trim()) return null;
  return el(
    "div",
    { class: `passage ${instruction?.verdict ?? ""}` },
    el("span", { class: "quiet" }, first + blankAbove),
    el("pre", {}, text.split("\n").slice(blankAbove).join("\n").trimEnd()),
    instruction && el("p", {}, pill(instruction.verdict), instruction.by.length > 0 && ` by ${instruction.by.join(", ")}`),
  );
}

// A list item's lines may hold those of the items under it, which have verdicts of their own.
function annotated(file) {
  const lines = file.text.split(/\r?\n/);
  const instructions = [...file.instructions].sort((a, b) => a.line - b.line);
  const starts = [...instructions.map((instruction) => instruction.line), lines.length + 1];
  const passages = instructions.map((instruction, number) => {
    const beforeNext = Math.max(instruction.line, starts[number + 1] - 1);
    const last = Math.min(instruction.end_line, beforeNext);
    return [passage(lines, instruction.line, last, instruction), passage(lines, last + 1, beforeNext)];
  });
  return el("div", {}, passage(lines, 1, starts[0] - 1), passages);
}

function mutationPart(files) {
  if (!files.length) return null;
  const byVerdict = groupBy(files.flatMap((file) => file.instructions), (instruction) => instruction.verdict);
  const meanings = Object.entries(VERDICTS).filter(([verdict]) => byVerdict.has(verdict));
  return [
    el("h3", {}, "Would any test notice?"),
    quiet(code("skillvow mutate"), " removed the skill's instructions and ran its cases."),
    el("div", { class: "key" }, terms(meanings.map(([verdict, meaning]) => [pill(verdict, `${byVerdict.get(verdict).length} ${spaced(verdict)}`), meaning]))),
    files.map((file) => folded([code(file.path), ", with its verdicts"], () => annotated(file))),
  ];
}
