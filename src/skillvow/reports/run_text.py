"""A kept run as text, and the short form of it that `test` prints for a failure."""

import json
from collections.abc import Iterator, Sequence

from skillvow.core.protocols import ToolCall
from skillvow.core.text import command_line, count, join_some, one_line, printable
from skillvow.evals.kept_runs import KeptFile, KeptRun, KeptTurn, OtherRun
from skillvow.evidence.results import FailedRun, RunCheck, TestResult
from skillvow.reports.terminal import next_line, paint, section, status

_MAX_FAILURES = 10
_MAX_FAILED_CHECKS = 3
_TEXT_LINES = 40
_RESULT_LINES = 6
_LINE_LENGTH = 400
_VALUE_LENGTH = 160
_RULE_WIDTH = 72
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan", "(": "dim"}


def failure_lines(results: Sequence[TestResult]) -> Iterator[str]:
    """A block for the first failing run of each case."""
    failures = [(result, result.failure) for result in results if result.failure]
    for result, failure in failures[:_MAX_FAILURES]:
        yield ""
        yield _rule(f"{result.skill}  {result.test}  run {failure.run} failed")
        yield from _failure_block(failure)
    if len(failures) > _MAX_FAILURES:
        yield ""
        yield f"{count(len(failures) - _MAX_FAILURES, 'more case')} failed; `skillvow show SKILL CASE` shows one."
    if failures:
        yield ""


def _rule(title: str) -> str:
    return paint(f"── {title} ".ljust(_RULE_WIDTH, "─"), "bold")


def _failure_block(failure: FailedRun) -> Iterator[str]:
    for check in failure.checks[:_MAX_FAILED_CHECKS]:
        yield f"expected  {printable(one_line(check.expected, _VALUE_LENGTH))}"
        yield f"got       {paint(one_line(check.actual, _VALUE_LENGTH), 'red')}"
    if len(failure.checks) > _MAX_FAILED_CHECKS:
        yield paint(f"          and {count(len(failure.checks) - _MAX_FAILED_CHECKS, 'more check')} failed", "dim")
    for position, line in enumerate(failure.excerpt.splitlines() or [""]):
        text = f"{paint('│', 'dim')} {printable(line)}" if line else paint("(empty)", "dim")
        yield f"{'' if position else 'answer':10}{text}"
    if failure.command:
        yield f"more      {paint(failure.command, 'cyan')}"
    else:
        yield paint("The run is not kept, since .skillvow/runs/cases cannot be written.", "yellow")


def run_lines(run: KeptRun, others: Sequence[OtherRun], *, everything: bool) -> Iterator[str]:
    """The verdict comes first and the checks last, where a terminal leaves the reader."""
    yield f"{status(run.outcome)}  {paint(f'{run.skill}  {run.case}', 'bold')}  run {run.run} of {run.runs}"
    yield paint(" · ".join(_facts(run)), "dim")
    if run.superseded:
        yield paint("This is the last failure. No run of this case has failed in a later test.", "yellow")
    for number, turn in enumerate(run.turns, 1):
        yield from _turn_lines(turn, f", turn {number}" if len(run.turns) > 1 else "", everything)
    if run.fired:
        yield from section([f"  {printable(', '.join(run.fired))}"], "Skills fired")
    if run.refused:
        yield from section([f"  {paint(', '.join(run.refused), 'yellow')}"], "Refused by the host")
    yield from section((line for file in run.files for line in _file_lines(file, everything)), "Files")
    if run.error:
        yield from section(_quoted(run.error, _TEXT_LINES, everything), "Error")
    checks = sorted(run.checks, key=lambda check: ("pass", "unchecked", "warn", "fail").index(check.outcome))
    yield from section((line for check in checks for line in _check_lines(check, everything)), "Checks")
    if run.left_out:
        yield from ("", paint(f"{run.left_out:,} more files, calls and messages were too many to keep.", "dim"))
    yield from _other_lines(run, others)


def _facts(run: KeptRun) -> list[str]:
    facts = [run.time, run.runner, run.model, "replayed" if run.replayed else ""]
    if run.seconds is not None:
        facts.append(f"{run.seconds:.1f} s")
    if run.tokens:
        facts.append(count(run.tokens, "token"))
    if run.cost is not None:
        facts.append(f"${run.cost:.4f}")
    return [fact for fact in facts if fact]


def _turn_lines(turn: KeptTurn, suffix: str, everything: bool) -> Iterator[str]:
    yield from section(_quoted(turn.prompt, _TEXT_LINES, everything), f"Prompt{suffix}")
    yield from section((line for call in turn.tools for line in _call_lines(call, everything)), f"Tool calls{suffix}")
    if turn.messages:
        yield from section(_quoted("\n\n".join(turn.messages), _TEXT_LINES, everything), f"Said on the way{suffix}")
    yield from section(_quoted(turn.answer, _TEXT_LINES, everything), f"Answer{suffix}")


def _call_lines(call: ToolCall, everything: bool) -> Iterator[str]:
    arguments = call.input if everything else one_line(_arguments(call.input), _VALUE_LENGTH)
    heading = f"  {paint(call.name, 'cyan')} {printable(arguments)}"
    if call.failed:
        heading += f"  {paint('failed', 'red')}"
    yield heading
    if call.result and call.result.strip():
        yield from (f"  {line}" for line in _quoted(call.result, _RESULT_LINES, everything))


def _arguments(text: str) -> str:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return text
    if not isinstance(data, dict):
        return text
    return ", ".join(f"{key}: {value}" for key, value in data.items())


def _file_lines(file: KeptFile, everything: bool) -> Iterator[str]:
    yield f"  {file.change} {paint(file.path, 'bold')}"
    for line in _shown_lines(file.diff, _TEXT_LINES, everything) if file.diff else []:
        style = _DIFF_STYLES.get(line[:1])
        yield f"    {paint(line, style) if style else printable(line)}"


def _check_lines(check: RunCheck, everything: bool) -> Iterator[str]:
    line = f"  {status(check.outcome, 9)}  {printable(one_line(check.expected))}"
    if check.outcome == "unchecked":
        yield f"{line}  {paint(f'({check.actual})', 'dim')}"
        return
    yield line
    is_failure = check.outcome == "fail"
    if actual := one_line(check.actual, None if everything or is_failure else _RULE_WIDTH):
        yield f"{'':13}{paint(f'got {actual}', 'red' if is_failure else 'dim')}"


def _other_lines(run: KeptRun, others: Sequence[OtherRun]) -> Iterator[str]:
    failed = [other for other in others if other.outcome in ("fail", "error")]
    if not failed:
        return
    names = [f"run {other.run}" if other.case == run.case else f"{other.case} run {other.run}" for other in failed]
    later = [other for other in failed if (other.case, other.run) > (run.case, run.run)]
    following = min(later or failed, key=lambda other: (other.case, other.run))
    command = command_line("show", run.skill, following.case, options=("--run", str(following.run)))
    yield from ("", next_line(command, f"failing: {join_some(names)}"))


def _quoted(text: str, most: int, everything: bool) -> list[str]:
    """Each line has a bar before it, so that none can pass for one of ours."""
    if not text.strip():
        return [paint("  (empty)", "dim")]
    return [f"  {paint('│', 'dim')} {printable(line)}".rstrip() for line in _shown_lines(text, most, everything)]


def _shown_lines(text: str, most: int, everything: bool) -> list[str]:
    lines = text.strip("\n").replace("\r\n", "\n").expandtabs(4).split("\n")
    if everything:
        return lines
    if len(lines) > most + 1:
        lines[most // 2 : -(most // 2)] = [f"({len(lines) - most:,} more lines; --all prints them)"]
    return [line if len(line) <= _LINE_LENGTH else f"{line[:_LINE_LENGTH]}… (--all prints more)" for line in lines]
