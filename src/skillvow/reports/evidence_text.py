"""Test results as text."""

from collections import Counter
from collections.abc import Iterator

from skillvow.core.findings import Finding
from skillvow.core.text import count, printable
from skillvow.evidence.results import TestResult
from skillvow.reports.terminal import finding_lines, paint, status


def result_lines(results: list[TestResult], findings: list[Finding]) -> Iterator[str]:
    shared = Counter(
        (result.outcome, result.detail) for result in results if not result.runs and "would" not in result.detail[:5]
    )
    for result in results:
        if result.detail and shared[result.outcome, result.detail] > 1 and result.outcome != "fail":
            continue
        tiers = " ".join(
            f"{tier}:{status(outcome)}" for tier, outcome in result.tiers.items() if outcome != "unchecked"
        )
        remarks = filter(None, (result.detail, result.unchecked and f"{len(result.unchecked)} unchecked"))
        detail = "; ".join(map(str, remarks))
        name = printable(f"{result.skill}  {result.test}")
        yield "  ".join(filter(None, (status(result.outcome, 5), name, tiers, detail and paint(detail, "dim"))))
    for (outcome, detail), times in shared.items():
        if times > 1 and detail and outcome != "fail":
            yield f"{status(outcome, 5)}  {count(times, 'test')}: {printable(detail)}"
    yield from finding_lines(findings)
    outcomes = Counter(result.outcome for result in results)
    if not results:
        yield "No test was selected. A test names a skill with `# tests-skill: ID`, or is a case in its evals/evals.json."
    yield f"{outcomes['pass']} passed, {outcomes['fail'] + outcomes['error']} failed, {outcomes['skip']} skipped"
