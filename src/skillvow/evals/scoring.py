"""From a case's graded runs to its result and its findings."""

from typing import NamedTuple

from msgspec.structs import replace

from skillvow.cases.model import Case, Scoring
from skillvow.checks.finalise import finalise
from skillvow.contracts.test_settings import TrialSettings
from skillvow.core.findings import Finding, failed, ordered
from skillvow.core.protocols import Reply
from skillvow.core.text import join_some
from skillvow.evals.graders.base import case_finding
from skillvow.evals.tiers import GradedRun, outcome_of, tiers_of, unchecked_tiers
from skillvow.evals.weights import mean_score
from skillvow.evidence.ledger import Outcome
from skillvow.evidence.results import TestResult
from skillvow.execution.secrets import redacted
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill


class CaseScore(NamedTuple):
    result: TestResult
    findings: list[Finding]


def case_result(case: Case, outcome: Outcome, detail: str) -> TestResult:
    """A result with no runs, and every tier unchecked."""
    return TestResult(
        skill=case.skill.id, test=case.id, path=case.path, outcome=outcome, tiers=unchecked_tiers(), detail=detail
    )


def score_case(
    case: Case, runs: list[GradedRun], failure: Reply | None, catalog: Catalog, settings: TrialSettings
) -> CaseScore:
    """`failure` is the reply of a run that ended in an error, if one did."""
    if failure:
        score = CaseScore(case_result(case, "error", failure.error or ""), [])
    elif case.is_trigger_query:
        score = _score_trigger_query(case, runs, catalog)
    elif any(_never_loaded(case, run, catalog) for run in runs):
        score = CaseScore(case_result(case, "error", "the agent was asked to use the skill, and never loaded it"), [])
    else:
        score = _score_outputs(case, runs, catalog, settings)
    result = replace(
        score.result,
        runs=len(runs),
        detail=_with_refusals(score.result, runs),
        unchecked=list(dict.fromkeys(item for run in runs for item in run.unchecked)),
        findings=redacted(ordered(score.findings), catalog.config),
    )
    return CaseScore(result, score.findings)


def _with_refusals(result: TestResult, runs: list[GradedRun]) -> str:
    """A tool that the host refused may be why a case did not pass."""
    refused = sorted({name for graded in runs for name in graded.run.reply.refused})
    if not refused or result.outcome == "pass":
        return result.detail
    return "; ".join(filter(None, [result.detail, f"the host refused calls of {join_some(refused)}"]))


def _never_loaded(case: Case, graded: GradedRun, catalog: Catalog) -> bool:
    """A skill with `user-invocable: false` is started by asking the agent for it, and the agent may not comply."""
    was_asked_for = case.invoke and case.skill.frontmatter.flag("user-invocable") is False
    return was_asked_for and graded.observes and case.skill not in fired_skills(case, graded, catalog)


def fired_skills(case: Case, graded: GradedRun, catalog: Catalog) -> list[Skill]:
    return [skill for name in graded.run.reply.fired for skill in catalog.resolve(name, case.skill.source)]


def run_passed(case: Case, graded: GradedRun, catalog: Catalog) -> bool | None:
    """Whether one run passes, also of a trigger query. None if it was not checked."""
    if case.is_trigger_query and not graded.run.reply.error:
        return _was_triggered(case, fired_skills(case, graded, catalog)) == case.should_trigger
    return graded.passed


def _was_triggered(case: Case, fired: list[Skill]) -> bool:
    if case.forbids_all_skills:
        return bool(fired)
    if case.should_trigger and any(skill.name in case.alternatives for skill in fired):
        return True
    return case.skill in fired


def _score_trigger_query(case: Case, runs: list[GradedRun], catalog: Catalog) -> CaseScore:
    """The skill counts as triggered if it fires in at least half of the runs."""
    fired = sum(_was_triggered(case, fired_skills(case, run, catalog)) for run in runs)
    triggered = fired * 2 >= len(runs)
    detail = f"fired in {fired} of {len(runs)} runs"
    if triggered == case.should_trigger:
        return CaseScore(case_result(case, "pass", detail), [])
    code = "skill-not-fired" if case.should_trigger else "skill-misfired"
    findings = finalise(catalog, [case_finding(case, code, f"{detail}, on '{case.prompt[:100]}'")])
    return CaseScore(case_result(case, "fail" if failed(findings) else "skip", detail), findings)


def _score_outputs(case: Case, runs: list[GradedRun], catalog: Catalog, settings: TrialSettings) -> CaseScore:
    if case.scoring:
        runs = _under_scoring(runs, case.scoring)
    tiers = tiers_of(runs, settings)
    findings = [finding for run in runs for finding in run.findings]
    if tiers["handoff"] == "pass":  # the tier allows a rare rejection
        findings = [finding for finding in findings if finding.code != "handoff-rejected" or finding.level != "fail"]
    if tiers["stability"] == "fail":
        unstable = finalise(catalog, [_unstable_outline(case, runs)])
        findings += unstable
        if not failed(unstable):
            tiers["stability"] = "unchecked"
    outcome = outcome_of(runs, tiers)
    detail = _why_skipped(runs, tiers) if outcome == "skip" else _score_detail(case, runs)
    return CaseScore(replace(case_result(case, outcome, detail), tiers=tiers), findings)


def _under_scoring(runs: list[GradedRun], scoring: Scoring) -> list[GradedRun]:
    """An unmet assertion is a finding only where the score falls short."""
    scores = [run.score for run in runs if run.score]
    if not scores:
        return runs
    if scoring.averages_runs:
        reached = mean_score(scores).reaches(scoring.threshold)
        runs = [replace(run, expectations=[reached]) for run in runs]
    return [run if False in run.expectations else _without_unmet(run) for run in runs]


def _without_unmet(run: GradedRun) -> GradedRun:
    return replace(run, findings=[finding for finding in run.findings if finding.code != "expectation-unmet"])


def _score_detail(case: Case, runs: list[GradedRun]) -> str:
    scores = [run.score for run in runs if run.score]
    if not case.scoring or not scores:
        return ""
    score = mean_score(scores) if case.scoring.averages_runs else min(scores)
    if score.lowest == 1:
        return ""
    return f"it scored {score.lowest:.2f}, and needs {case.scoring.threshold:g}"


def _unstable_outline(case: Case, runs: list[GradedRun]) -> Finding:
    outlines = [run.outline for run in runs]
    varying = frozenset.union(*outlines) - frozenset.intersection(*outlines)
    return case_finding(case, "outline-unstable", f"only some runs have {join_some(sorted(varying))}")


def _why_skipped(runs: list[GradedRun], tiers: dict[str, str]) -> str:
    unchecked = [item for run in runs if not run.is_checked_enough for item in run.unchecked]
    if unchecked and any(run.score and run.content_held for run in runs):
        return f"its score depends on what was not checked: {unchecked[0].why}"
    if unchecked:
        return f"nothing was checked: {unchecked[0].why}"
    if "pass" in tiers.values() or any(run.findings or True in run.expectations for run in runs):
        return "no check of its content held in every run"
    return "nothing was checked"
