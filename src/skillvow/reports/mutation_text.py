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
    reused = f", and {result.reused} from before" if result.reused else ""
    yield f"{', '.join(parts)}; {_score_text(result.score)}; {count(result.runs, 'run')}{reused}"


def _score_text(score: float | None) -> str:
    """
    >>> _score_text(1.0), _score_text(0.004), _score_text(None)
    ('score 1.00', 'score 0.004', 'no score')
    """
    if score is None:
        return "no score"
    return f"score {score:.2f}" if score == round(score, 2) else f"score {score:g}"


def _line(instruction: MutatedInstruction) -> str:
    verdict = paint(instruction.verdict.ljust(9), _COLOURS[instruction.verdict])
    line = printable(f"{instruction.path}:{instruction.line}  {one_line(instruction.text, 80)}")
    by = paint(f"  by {', '.join(instruction.by)}", "dim") if instruction.by else ""
    return f"{verdict}{line}{by}"
