"""From a case's graded runs to its result and its findings."""

from typing import NamedTuple

from msgspec.structs import replace

from skillvow.cases.model import Case, Scoring
from skillvow.checks.finalise import finalise
from skillvow.contracts.checker import NoEngine
from skillvow.contracts.test_settings import TrialSettings
from skillvow.core.findings import Finding, failed, ordered
from skillvow.core.protocols import Reply
from skillvow.core.text import join_some
from skillvow.evals.graders.base import case_finding
from skillvow.evals.tiers import GradedRun, outcome_of, tiers_of, unchecked_tiers
from skillvow.evals.weights import mean_score
from skillvow.evidence.ledger import Outcome
from skillvow.evidence.results import RunCheck, TestResult
from skillvow.execution.secrets import redacted
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_ABOUT_THE_OUTPUT = ("schema", "hard-constraint", "soft-constraint", "golden-mismatch", "handoff-rejected")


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
    findings = [replace(finding, case=case.id) for finding in score.findings]
    result = replace(
        score.result,
        runs=len(runs),
        passed=sum(run_outcome(case, run, catalog) == "pass" for run in runs),
        detail=_with_refusals(score.result, runs),
        unchecked=list(dict.fromkeys(item for run in runs for item in run.unchecked)),
        findings=redacted(ordered(findings), catalog.config),
    )
    return CaseScore(result, findings)


def run_outcome(case: Case, graded: GradedRun, catalog: Catalog) -> Outcome:
    """Of this run alone. A case may pass with a run that fails, as a trigger query does."""
    if graded.run.reply.error or (not case.is_trigger_query and _never_loaded(case, graded, catalog)):
        return "error"
    if case.is_trigger_query:
        return "pass" if trigger_check(case, graded, catalog).outcome == "pass" else "fail"
    if False in (graded.passed, graded.handoff):
        return "fail"
    return "pass" if graded.passed else "skip"


def trigger_check(case: Case, graded: GradedRun, catalog: Catalog) -> RunCheck:
    expected = f"{case.skill.name} {'fires' if case.should_trigger else 'does not fire'}"
    if case.forbids_all_skills:
        expected = "no skill fires"
    if graded.run.reply.error:
        return RunCheck(expected, "unchecked", "the run ended in an error")
    met = _was_triggered(case, fired_skills(case, graded, catalog)) == case.should_trigger
    return RunCheck.of(expected, met, f"{join_some(graded.run.reply.fired) or 'no skill'} fired")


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
    first_wrong = next(run.number for run in runs if run_outcome(case, run, catalog) == "fail")
    findings = [replace(finding, run=first_wrong) for finding in findings]
    return CaseScore(case_result(case, "fail" if failed(findings) else "skip", detail), findings)


def _score_outputs(case: Case, runs: list[GradedRun], catalog: Catalog, settings: TrialSettings) -> CaseScore:
    if case.scoring:
        runs = _under_scoring(runs, case.scoring)
    tiers = tiers_of(runs, settings)
    findings = _one_for_each_cause(runs)
    if tiers["handoff"] == "pass":  # the tier allows a rare rejection
        findings = [finding for finding in findings if finding.code != "handoff-rejected" or finding.level != "fail"]
    if tiers["stability"] == "fail":
        unstable = finalise(catalog, [_unstable_outline(case, runs)])
        if not _only_failures_differ(runs):
            findings += unstable
        if not failed(unstable):
            tiers["stability"] = "unchecked"
    outcome = outcome_of(runs, tiers)
    detail = _why_skipped(runs, tiers) if outcome == "skip" else _score_detail(case, runs)
    return CaseScore(replace(case_result(case, outcome, detail), tiers=tiers), findings)


def _one_for_each_cause(runs: list[GradedRun]) -> list[Finding]:
    """A fault that several runs show, perhaps in other words or on other lines, is reported for the first of them."""
    findings: list[Finding] = []
    for run in runs:
        known = set(map(_fault_of, findings))
        findings += [replace(finding, run=run.number) for finding in _causes(run) if _fault_of(finding) not in known]
    return findings


def _causes(run: GradedRun) -> list[Finding]:
    """Where the output is missing, every check of it fails for that one reason."""
    if not failed(finding for finding in run.findings if finding.code == "output-missing"):
        return run.findings
    return [finding for finding in run.findings if finding.code not in _ABOUT_THE_OUTPUT]


def _fault_of(finding: Finding) -> tuple[str | None, ...]:
    if finding.code in ("golden-mismatch", "handoff-rejected"):
        return (finding.code,)
    return (finding.code, finding.level, finding.path, finding.pointer, finding.subject or finding.message)


def _only_failures_differ(runs: list[GradedRun]) -> bool:
    """Whether the outline varies only in runs that have a failure of their own, which is then the cause."""
    return len({run.outline for run in runs if run.passed is not False or not failed(run.findings)}) == 1


def _under_scoring(runs: list[GradedRun], scoring: Scoring) -> list[GradedRun]:
    """An unmet assertion is a finding only where the score falls short."""
    scores = [run.score for run in runs if run.score]
    if not scores:
        return runs
    if scoring.averages_runs:
        reached = mean_score(scores).reaches(scoring.threshold)
        # A run that reaches the threshold is not why the mean falls short.
        runs = [run if False in run.expectations else _without_unmet(run) for run in runs]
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
    odd_one = min(runs, key=lambda run: outlines.count(run.outline))
    unstable = case_finding(case, "outline-unstable", f"only some runs have {join_some(sorted(varying))}")
    return replace(unstable, run=odd_one.number)


def _why_skipped(runs: list[GradedRun], tiers: dict[str, str]) -> str:
    unchecked = [item for run in runs if not run.is_checked_enough for item in run.unchecked]
    for item in unchecked:
        if isinstance(item, NoEngine):
            return item.why
    if unchecked and any(run.score and run.content_held for run in runs):
        return f"its score depends on what was not checked: {unchecked[0].why}"
    if unchecked:
        return f"nothing was checked: {unchecked[0].why}"
    if "pass" in tiers.values() or any(run.findings or True in run.expectations for run in runs):
        return "no check of its content held in every run"
    return "nothing was checked"
