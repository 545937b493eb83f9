"""Test results as text."""

from collections import Counter
from collections.abc import Iterator

from skillvow.core.findings import Finding
from skillvow.core.text import count, printable
from skillvow.evidence.results import TestResult
from skillvow.reports.run_text import failure_lines
from skillvow.reports.terminal import finding_line, paint, status

_STATUS_WIDTH = 5


def result_lines(results: list[TestResult], findings: list[Finding], *, dry_run: bool = False) -> Iterator[str]:
    """Tests that did not run for the same reason share a line. A dry run is a plan, so it lists every test."""
    shared_reasons = {} if dry_run else _shared_reasons(results)
    for result in results:
        if result.runs or (result.outcome, result.detail) not in shared_reasons:
            yield _result_line(result)
    for (outcome, detail), tests in shared_reasons.items():
        yield f"{status(outcome, _STATUS_WIDTH)}  {count(tests, 'test')}: {printable(detail)}"
    yield from failure_lines(results)
    yield from map(_finding_line, findings)
    if not results:
        yield "No test was selected. A test names a skill with `# tests-skill: ID`, or is a case in its evals/evals.json."
    outcomes = Counter(result.outcome for result in results)
    yield f"{outcomes['pass']} passed, {outcomes['fail'] + outcomes['error']} failed, {outcomes['skip']} skipped"


def _finding_line(finding: Finding) -> str:
    if finding.run is None:
        return finding_line(finding)
    return f"{finding_line(finding)} {paint(f'({finding.case}, run {finding.run})', 'dim')}"


def _shared_reasons(results: list[TestResult]) -> dict[tuple[str, str], int]:
    """Each outcome and detail that several tests without runs have, and how many have it. Failures are never merged."""
    reasons = Counter(
        (result.outcome, result.detail)
        for result in results
        if result.detail and not result.runs and result.outcome != "fail"
    )
    return {reason: tests for reason, tests in reasons.items() if tests > 1}


def _result_line(result: TestResult) -> str:
    columns = [status(result.outcome, _STATUS_WIDTH), printable(f"{result.skill}  {result.test}")]
    if result.runs:
        columns.append(f"{result.passed} of {result.runs} passed")
    tiers = [f"{tier}:{status(outcome)}" for tier, outcome in result.tiers.items() if outcome != "unchecked"]
    if tiers:
        columns.append(" ".join(tiers))
    remarks = []
    if result.detail:
        remarks.append(result.detail)
    if result.unchecked:
        remarks.append(f"{len(result.unchecked)} unchecked")
    if remarks:
        columns.append(paint("; ".join(remarks), "dim"))
    return "  ".join(columns)
