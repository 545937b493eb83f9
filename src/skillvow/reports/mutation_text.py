"""`mutate` as text."""

from collections import Counter
from collections.abc import Iterator

from skillvow.core.text import count, one_line, printable
from skillvow.evals.mutation.results import MutatedInstruction, MutationResult
from skillvow.reports.terminal import finding_lines, paint

_COLOURS = {"caught": "green", "missed": "yellow", "unclear": "yellow"}


def mutation_lines(result: MutationResult) -> Iterator[str]:
    verdicts = Counter(instruction.verdict for instruction in result.instructions)
    yield from (_line(instruction) for instruction in result.instructions if instruction.verdict != "not_run")
    yield from finding_lines(result.findings)
    if verdicts["missed"]:
        yield "A missed instruction is either untested or unneeded: add a check that needs it, or delete it."
    if verdicts["unclear"]:
        yield "An instruction is unclear when no case passes or fails steadily enough to tell."
    if result.stopped:
        yield f"Stopped: {printable(result.stopped)}"
    if result.stopped and result.runs + result.reused:
        yield "The same command goes on from here."
    if result.cost:
        yield f"It cost ${result.cost:.2f}."
    instructions = f"{paint(result.skill, 'bold')}: {count(len(result.instructions), 'instruction')}"
    if result.planned:
        yield f"{instructions}; would make {result.planned.low} to {result.planned.high} runs from a fresh start"
        return
    parts = [instructions, *(f"{number} {verdict.replace('_', ' ')}" for verdict, number in sorted(verdicts.items()))]
    score = "no score" if result.score is None else f"score {result.score:.2f}"
    reused = f", and {result.reused} from before" if result.reused else ""
    yield f"{', '.join(parts)}; {score}; {count(result.runs, 'run')}{reused}"


def _line(instruction: MutatedInstruction) -> str:
    verdict = paint(instruction.verdict.ljust(9), _COLOURS[instruction.verdict])
    line = printable(f"{instruction.path}:{instruction.line}  {one_line(instruction.text, 80)}")
    by = paint(f"  by {', '.join(instruction.by)}", "dim") if instruction.by else ""
    return f"{verdict}{line}{by}"
