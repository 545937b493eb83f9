"""Storing what a case showed: its ledger entry, its recording, its kept runs and its drift observations."""

from msgspec.structs import replace

from skillvow.core.errors import SkillvowError
from skillvow.drift_monitor.observations import observe
from skillvow.evals import recordings
from skillvow.evals.case_eval import CaseEval, CaseReport
from skillvow.evals.context import EvalContext
from skillvow.evals.kept_runs import keep_runs
from skillvow.evals.scoring import fired_skills
from skillvow.evals.transcripts import first_failure, transcripts_of
from skillvow.evidence.digests import METHOD
from skillvow.evidence.ledger import Ledger, LedgerEntry, now
from skillvow.evidence.results import FailedRun


def store_report(report: CaseReport, context: EvalContext, ledger: Ledger, tag: str = "") -> None:
    if not report.is_evidence:
        return
    entry = _ledger_entry(report, context)
    if not _is_outranked(entry, ledger.get(entry.path, entry.case)):
        ledger.put(entry)
    if report.recording:
        recordings.save(context.contract_index.snapshot, report.recording)
    if context.runner_settings and context.options.observes_drift:
        _store_observations(report, context, context.runner_settings.kind, tag)


def keep_report(report: CaseReport, context: EvalContext) -> FailedRun | None:
    """Keep the runs for `show`, even those that are no evidence. Returns the first failing run of a case that failed."""
    runs = transcripts_of(report, context)
    failure = first_failure(runs) if report.result.outcome in ("fail", "error") else None
    try:
        if runs:
            keep_runs(context.contract_index.snapshot.root, runs)
    except SkillvowError:  # such as a full disk, which must not cost the results of paid runs
        return failure and replace(failure, command=None)
    return failure


def keep_unfinished(case_eval: CaseEval, context: EvalContext) -> None:
    """Keep the finished runs of a case that a cost limit or Ctrl-C cut short."""
    if runs := [graded for graded in case_eval.runs if not graded.run.reply.outside]:
        keep_report(replace(case_eval.report(), runs=runs), context)


def _ledger_entry(report: CaseReport, context: EvalContext) -> LedgerEntry:
    case = report.case
    return LedgerEntry(
        version=1,
        path=case.path,
        case=case.id,
        skills=_skills_shown(report, context),
        outcome=report.result.outcome,
        time=now(),
        command=("skillvow", "test", case.skill.id),
        digest=report.digest,
        basis="digests",
        inputs=dict(sorted(report.inputs.items())),
        mode="replay" if context.options.replay else "live",
        runner=context.runner_kind,
        runs=len(report.runs),
        tiers=dict(report.result.tiers),
        only_forbids=report.result.outcome == "pass" and _only_forbids(report),
    )


def _only_forbids(report: CaseReport) -> bool:
    if report.case.is_trigger_query:
        return not report.case.should_trigger
    return not all(graded.content_held for graded in report.runs)


def _skills_shown(report: CaseReport, context: EvalContext) -> tuple[str, ...]:
    """A pass vouches only for the skills that the case names, or that were seen to fire."""
    case = report.case
    if case.names_skills or report.result.outcome != "pass":
        return tuple(skill.id for skill in case.skills)
    fired = {skill for graded in report.runs for skill in fired_skills(case, graded, context.contract_index.catalog)}
    return tuple(skill.id for skill in case.skills if skill in fired)


def _is_outranked(entry: LedgerEntry, stored: LedgerEntry | None) -> bool:
    """A replay never replaces a live failure, or a live entry that says the same.

    Nor does the pass of a recording under `sha256-v1` replace an entry that knows more of the inputs.
    """
    if entry.mode != "replay" or stored is None:
        return False
    if entry.outcome == "pass" and entry.digest != METHOD and stored.digest == METHOD:
        return True
    if stored.mode != "live":
        return False
    return stored.outcome in ("fail", "error") or replace(entry, time=stored.time, mode="live") == stored


def _store_observations(report: CaseReport, context: EvalContext, runner_kind: str, tag: str) -> None:
    for graded in report.runs:
        if graded.output:
            observe(
                context.digests, report.case.skill, report.prompt, graded.run.reply, graded.output, runner_kind, tag=tag
            )
