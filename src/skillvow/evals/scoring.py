"""From a case's graded runs to its result and its findings."""

from typing import NamedTuple

from msgspec.structs import replace

from skillvow.cases.model import Case
from skillvow.core.findings import Finding
from skillvow.core.protocols import Reply
from skillvow.core.text import join_some
from skillvow.evals.graders.base import case_finding
from skillvow.evals.tiers import GradedRun, outcome_of, tiers_of, unchecked_tiers
from skillvow.evidence.ledger import Outcome
from skillvow.evidence.results import TestResult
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


def score_case(case: Case, runs: list[GradedRun], failure: Reply | None, catalog: Catalog) -> CaseScore:
    """`failure` is the reply of a run that ended in an error, if one did."""
    if failure:
        score = CaseScore(case_result(case, "error", failure.error or ""), [])
    elif case.is_trigger_query:
        score = _score_trigger_query(case, runs, catalog)
    else:
        score = _score_outputs(case, runs)
    unchecked = list(dict.fromkeys(item for run in runs for item in run.unchecked))
    result = replace(score.result, runs=len(runs), unchecked=unchecked)
    if result.outcome == "skip":
        detail = f"nothing was checked: {unchecked[0].why}" if unchecked else "nothing was checked"
        result = replace(result, detail=detail)
    return CaseScore(result, score.findings)


def fired_skills(case: Case, graded: GradedRun, catalog: Catalog) -> list[Skill]:
    return [skill for name in graded.run.reply.fired for skill in catalog.resolve(name, case.skill.source)]


def _score_trigger_query(case: Case, runs: list[GradedRun], catalog: Catalog) -> CaseScore:
    """The skill counts as triggered if it fires in at least half of the runs."""
    fired = sum(case.skill in fired_skills(case, run, catalog) for run in runs)
    triggered = fired * 2 >= len(runs)
    detail = f"fired in {fired} of {len(runs)} runs"
    if triggered == case.should_trigger:
        return CaseScore(case_result(case, "pass", detail), [])
    code = "skill-not-fired" if case.should_trigger else "skill-misfired"
    finding = case_finding(case, code, f"{detail}, on '{case.prompt[:100]}'")
    return CaseScore(case_result(case, "fail", detail), [finding])


def _score_outputs(case: Case, runs: list[GradedRun]) -> CaseScore:
    tiers = tiers_of(runs)
    findings = [finding for run in runs for finding in run.findings]
    if tiers["handoff"] == "pass":  # the tier allows a rare rejection
        findings = [finding for finding in findings if finding.code != "handoff-rejected"]
    if tiers["stability"] == "fail":
        outlines = [run.outline for run in runs]
        varying = frozenset.union(*outlines) - frozenset.intersection(*outlines)
        findings.append(case_finding(case, "outline-unstable", f"only some runs have {join_some(sorted(varying))}"))
    result = case_result(case, outcome_of(runs, tiers), "")
    return CaseScore(replace(result, tiers=tiers), findings)
