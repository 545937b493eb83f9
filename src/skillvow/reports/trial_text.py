"""`test` as text."""

from collections.abc import Iterator

from skillvow.core.text import count
from skillvow.evals.results import TestPlan, TestRunResult
from skillvow.reports.comparison_text import comparison_lines
from skillvow.reports.evidence_text import result_lines
from skillvow.reports.terminal import paint


def test_lines(run: TestRunResult) -> Iterator[str]:
    *lines, totals = result_lines(run.results, run.findings)
    yield from lines
    for skill in run.skills:
        name = paint(skill.id, "bold")
        if skill.ready:
            yield f"{name} is {paint('ready', 'green')}"
        if ablation := skill.ablation:
            rates = f"{ablation.with_skill:.0%} of runs pass with it and {ablation.without_skill:.0%} without"
            yield f"{name}: {rates}; lift {ablation.lift:+.2f} (95%: {ablation.low:+.2f} to {ablation.high:+.2f})"
        if skill.comparison:
            yield from comparison_lines(name, skill.comparison)
    if run.cost:
        yield f"It cost ${run.cost:.2f}."
    yield totals


def plan_lines(plan: TestPlan, *, has_extra_runs: bool) -> Iterator[str]:
    *lines, totals = result_lines(plan.results, plan.findings, dry_run=True)
    yield from lines
    if plan.total_runs:
        extra = ", besides those of --ablate or --downstream" if has_extra_runs else ""
        yield f"{count(plan.total_runs, 'run')} in all{extra}."
    yield totals
