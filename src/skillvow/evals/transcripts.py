"""From a graded run to the run that is kept. Keys are removed before anything is cut, since half a key is not recognised."""

import codecs
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from skillvow.core.config import Config
from skillvow.core.protocols import Reply
from skillvow.core.text import command_line, count, one_line, storable
from skillvow.evals.case_eval import CaseReport
from skillvow.evals.context import EvalContext
from skillvow.evals.graders.workspace_texts import hunks
from skillvow.evals.kept_runs import MAX_CASE_BYTES, KeptFile, KeptRun, KeptTurn
from skillvow.evals.scoring import run_outcome, trigger_check
from skillvow.evals.tiers import GradedRun
from skillvow.evidence.ledger import now
from skillvow.evidence.results import FailedRun, RunCheck
from skillvow.execution.executor import Run
from skillvow.execution.reply_limits import cut
from skillvow.execution.secrets import redacted
from skillvow.execution.workspace import FileChange

_MAX_RUN_BYTES = MAX_CASE_BYTES // 8
_TEXT_LENGTHS = (200_000, 50_000, 10_000, 2_000, 500)
"""Each is tried as the most that one text may keep, until the run is small enough."""
_MAX_ITEMS = 100
_MAX_ACTUAL_LENGTH = 400
_MAX_COMPARED_LINES = 10_000
_EXCERPT_LINES = 6
_EXCERPT_WIDTH = 200


def transcripts_of(report: CaseReport, context: EvalContext) -> list[KeptRun]:
    case = report.case
    catalog = context.contract_index.catalog
    time = now()
    kept = []
    for graded in report.runs:
        reply = graded.run.reply
        run = KeptRun(
            skill=case.skill.id,
            case=case.id,
            path=case.path,
            run=graded.number,
            runs=max(other.number for other in report.runs),
            outcome=run_outcome(case, graded, catalog),
            time=time,
            replayed=context.options.replay,
            runner=context.runner_kind,
            model=reply.model,
            turns=_turns([report.prompt, *case.follow_ups], reply),
            fired=list(reply.fired),
            refused=list(reply.refused),
            files=[_file(path, graded.run, catalog.config) for path in graded.run.changes],
            checks=[trigger_check(case, graded, catalog)] if case.is_trigger_query else _checks(graded, report),
            error=reply.error,
            tokens=reply.tokens,
            cost=reply.cost,
            seconds=reply.seconds,
        )
        kept.append(_small_enough(redacted(run, catalog.config)))
    return kept


def first_failure(runs: list[KeptRun]) -> FailedRun | None:
    run = next((run for run in runs if run.failed), None)
    if run is None:
        return None
    lines = [one_line(line, _EXCERPT_WIDTH) for line in run.turns[-1].answer.splitlines() if line.strip()]
    if len(lines) > _EXCERPT_LINES:
        lines[_EXCERPT_LINES - 1 :] = [f"… {count(len(lines) - _EXCERPT_LINES + 1, 'more line')}"]
    checks = [check for check in run.checks if check.outcome == "fail"]
    if run.error:
        checks = [RunCheck("the run ends with no error", "fail", one_line(run.error, _MAX_ACTUAL_LENGTH))]
    command = command_line("show", run.skill, run.case, options=("--run", str(run.run)))
    return FailedRun(run.run, checks, "\n".join(lines), command)


def _checks(graded: GradedRun, report: CaseReport) -> list[RunCheck]:
    scoring = report.case.scoring
    if not scoring or not graded.score:
        return graded.checks
    score = f"{graded.score.lowest:.2f}"
    expected = f"a score of at least {scoring.threshold:g}"
    if scoring.averages_runs:
        expected += ", as the mean of all runs"
        score += " in this run"
    return [RunCheck.of(expected, graded.score.reaches(scoring.threshold), score), *graded.checks]


def _turns(prompts: list[str], reply: Reply) -> list[KeptTurn]:
    return [
        KeptTurn(prompt=prompt, tools=list(turn.tools), messages=list(turn.messages[:-1]), answer=turn.answer)
        for prompt, turn in zip(prompts, reply.turns or (reply,), strict=False)
    ]


def _file(path: str, run: Run, config: Config) -> KeptFile:
    change = run.changes[path]
    old_texts = run.before if run.before is not None else run.end.old_texts
    is_new = path in (run.end.created or ()) or (run.before is not None and path not in run.before)
    is_deleted = change.content is None and not change.link
    if is_deleted:
        file = partial(KeptFile, path=path, change="deleted")
    elif is_new:
        file = partial(KeptFile, path=path, change="added")
    else:
        file = partial(KeptFile, path=path, change="changed")
    if change.link:
        return file(diff="(it is now a link)")
    old = "" if is_new else (old_texts or {}).get(path)
    new = change.text
    if _is_binary(change) or "\0" in (old or ""):
        return file(diff=f"(binary, {count(len(change.content or b''), 'byte')})")
    old, new = redacted((old, new), config)
    if old is None or (old and new and max(old.count("\n"), new.count("\n")) > _MAX_COMPARED_LINES):
        return file(diff="\n".join(["(not compared with the old text)", *hunks("", new)[1:]]))
    return file(diff="\n".join(hunks(old, new)))


def _is_binary(change: FileChange) -> bool:
    """Zero bytes are text only after a byte-order mark. Many binary formats start as UTF-16 without one would."""
    content = change.content or b""
    has_mark = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    return "\0" in change.text if has_mark else b"\0" in content


def _small_enough(run: KeptRun) -> KeptRun:
    checks = [replace(check, actual=one_line(check.actual, _MAX_ACTUAL_LENGTH)) for check in run.checks]
    data = msgspec.to_builtins(replace(run, checks=checks))
    for length in _TEXT_LENGTHS:
        shortened = _with_texts_cut(data, length)
        if len(msgspec.json.encode(shortened)) <= _MAX_RUN_BYTES:
            return msgspec.convert(shortened, KeptRun)
    run = msgspec.convert(shortened, KeptRun)
    turns = [replace(turn, tools=turn.tools[:_MAX_ITEMS], messages=turn.messages[:_MAX_ITEMS]) for turn in run.turns]
    shorter = replace(run, turns=turns, files=run.files[:_MAX_ITEMS])
    return replace(shorter, left_out=_item_count(run) - _item_count(shorter))


def _item_count(run: KeptRun) -> int:
    return len(run.files) + sum(len(turn.tools) + len(turn.messages) for turn in run.turns)


def _with_texts_cut(value: Any, length: int) -> Any:
    if isinstance(value, dict):
        return {key: _with_texts_cut(item, length) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_texts_cut(item, length) for item in value]
    return storable(cut(value, length)) if isinstance(value, str) else value
