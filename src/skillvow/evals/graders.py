"""Expectations for the judge, and the graders of `claude plugin eval`."""

import re
from collections.abc import Iterator

from skillvow.cases.model import Case, Grader
from skillvow.core import globs
from skillvow.core.documents import mapping
from skillvow.core.protocols import Judge, Judgement
from skillvow.core.text import one_line
from skillvow.execution.executor import Run

_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
_MOST_MATERIAL = 200_000


def grade(case: Case, run: Run, prompt: str, judge: Judge | None, observes: bool) -> Iterator[tuple[str, Judgement]]:
    """Each expectation and grader, with its verdict."""
    written = "".join(f"\n\nThe file {path}:\n{change.text}" for path, change in run.changes.items() if change.content)
    calls = "".join(f"\n{call.name} {call.input[:300]}" for call in run.reply.tools)
    material = f"The request:\n{prompt}\n\nThe answer:\n{run.reply.answer}{written}" + (
        calls and f"\n\nThe tool calls:{calls}"
    )
    for expectation in case.expectations:
        yield expectation, _judged(judge, expectation, material)
    for grader in case.graders:
        try:
            yield grader.name, _graded(grader, run, judge, observes)
        except (re.error, TypeError) as error:
            yield grader.name, Judgement(None, f"this grader cannot be run here: {error}")


def _judged(judge: Judge | None, criterion: str, material: str) -> Judgement:
    if len(material) > _MOST_MATERIAL:
        return Judgement(None, "there is too much for the judge to read")
    return judge.judge(criterion, material) if judge else Judgement(None, "it needs a [judge]")


def _target(grader: Grader, run: Run) -> str | None:
    target = grader.settings.get("target") or grader.settings.get("focus") or "last_message"
    if path := mapping(target).get("path"):
        return "\n".join(change.text for name, change in run.changes.items() if globs.matches(f"**/{path}", name))
    trace = "\n".join([*(f"{call.name} {call.input}" for call in run.reply.tools), run.reply.answer])
    return {"last_message": run.reply.answer, "files": "\n".join(run.changes), "trace": trace}.get(str(target))


def _graded(grader: Grader, run: Run, judge: Judge | None, observes: bool) -> Judgement:
    settings, kind, text = grader.settings, grader.settings.get("type"), _target(grader, run)
    if kind == "llm" and text is not None:
        return (
            _judged(judge, str(settings.get("criteria") or grader.body), text)
            if text.strip()
            else Judgement(False, "there is nothing to judge")
        )
    if kind == "regex" and text is not None:
        pattern, how = str(settings.get("pattern") or grader.body), str(settings.get("match", "contains"))
        times = len(re.findall(pattern, text, sum(_FLAGS.get(flag, 0) for flag in set(str(settings.get("flags", ""))))))
        met = {"contains": times > 0, "not_contains": times == 0, f"count:{times}": True}.get(
            how, False if how.startswith("count:") else None
        )
        return Judgement(met, f"/{one_line(pattern, 60)}/ matches {times} times")
    if kind == "file_exists":
        found = any(
            globs.matches(f"**/{settings.get('path')}", path)
            for path, change in run.changes.items()
            if change.content is not None
        )
        return Judgement(
            found == settings.get("exists", True), f"{settings.get('path')} was {'' if found else 'not '}written"
        )
    if kind == "tool_used" and observes:
        tool, wanted = settings.get("tool"), str(settings.get("input_match", ""))
        inputs = [call.input for call in run.reply.tools if call.name == tool]
        if tool == "Skill" and not inputs:  # a host that has no such tool
            inputs, wanted = list(run.reply.fired), wanted.rpartition(":")[2]
        times = sum(bool(re.search(wanted, given)) for given in inputs)
        return Judgement(
            settings.get("min", 1) <= times <= settings.get("max", times), f"{tool} was used {times} times"
        )
    return Judgement(None, f"a grader of the type '{kind}' cannot be run here")
