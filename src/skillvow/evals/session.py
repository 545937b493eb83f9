"""One `skillvow test`: run the selected files and cases, store what they show, and say which skills are ready."""

from contextlib import nullcontext
from functools import partial

from msgspec.structs import replace

from skillvow.cases.model import Case
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import ordered
from skillvow.core.protocols import Runner
from skillvow.core.snapshot import Snapshot
from skillvow.drift_monitor.killed_tests import observing
from skillvow.drift_monitor.windows import close_windows, trend_of
from skillvow.evals.ablation import lift_of
from skillvow.evals.against.comparer import Comparer
from skillvow.evals.batch import EvalBatch, Progress
from skillvow.evals.case_eval import CaseEval, CaseReport
from skillvow.evals.context import EvalContext
from skillvow.evals.plan import why_unobservable
from skillvow.evals.results import SkillReadiness, TestRunResult
from skillvow.evals.scoring import case_result
from skillvow.evals.selection import SelectedTests
from skillvow.evals.store import keep_report, keep_unfinished, store_report
from skillvow.evals.tiers import TIERS
from skillvow.evidence.ledger import Ledger
from skillvow.evidence.results import FailedRun, TestResult
from skillvow.evidence.running import run_file, untracked_inputs
from skillvow.skills.model import Skill

NO_RUNNER = (
    "no runner is chosen: pass --runner claude, codex, gemini, copilot or opencode, or set [runner] in skillvow.toml"
)


def run_tests(
    selected: SelectedTests,
    context: EvalContext,
    runner: Runner | None,
    ledger: Ledger,
    progress: Progress | None,
    comparer: Comparer | None = None,
) -> tuple[TestRunResult, list[SkillvowError]]:
    """The result, and an error for each case that turned out to be broken, as when it lacks a fixture."""
    snapshot = context.contract_index.snapshot
    digests = context.digests

    not_run = []
    errors = []
    case_evals = []
    for case in selected.cases:
        if reason := _reason_to_skip(case, context, runner):
            not_run.append(case_result(case, "skip", reason))
            continue
        try:
            case_evals.append(CaseEval(context, case))
        except SkillvowError as error:
            not_run.append(case_result(case, "error", error.message))
            errors.append(error if error.path else SkillvowError(error.message, case.path, case.line))
    file_jobs = [
        partial(run_file, snapshot, test, digests.take(test.inputs(digests)), ledger) for test in selected.files
    ]
    findings = []
    for test in (*selected.files, *(case_eval.test for case_eval in case_evals)):
        findings += untracked_inputs(test, digests)

    skills = _sorted_by_id({case.skill for case in selected.cases})
    failures: dict[tuple[str, str], FailedRun | None] = {}
    is_live = bool(case_evals) and context.options.observes_drift
    with observing(snapshot, skills) if is_live else nullcontext("") as tag:

        def store(report: CaseReport) -> None:
            store_report(report, context, ledger, tag)
            failures[report.case.path, report.case.id] = keep_report(report, context)

        batch = EvalBatch(context, runner, on_report=store)
        batch.run(case_evals, file_jobs, progress)
        for case_eval in case_evals:
            if (case_eval.case.path, case_eval.case.id) not in failures:
                keep_unfinished(case_eval, context)
        if not batch.interrupted and context.options.observes_drift:
            for skill in skills:
                close_windows(snapshot, skill, context.similarity, download=False)

    results = _in_selected_order([*not_run, *batch.results], selected)
    results = [replace(result, failure=failures.get((result.path, result.test))) for result in results]
    result = TestRunResult(
        findings=ordered([*findings, *batch.findings]),
        skills=[_readiness(skill, results, case_evals, snapshot) for skill in _tested_skills(selected)],
        results=results,
        cost=None if batch.cost is None else round(batch.cost, 6),
        interrupted=batch.interrupted,
    )
    if comparer:
        comparer.run(batch, case_evals, runner, progress)
        result = _with_comparisons(result, comparer)
    return result, errors


def _with_comparisons(result: TestRunResult, comparer: Comparer) -> TestRunResult:
    comparisons = {skill.id: comparison for skill, comparison in comparer.comparisons.items()}
    return replace(
        result,
        findings=ordered([*result.findings, *comparer.findings]),
        skills=[replace(skill, comparison=comparisons.get(skill.id)) for skill in result.skills],
        cost=None if comparer.cost is None else round(comparer.cost, 6),
        interrupted=comparer.interrupted,
    )


def _reason_to_skip(case: Case, context: EvalContext, runner: Runner | None) -> str | None:
    if case.skip_reason:
        return case.skip_reason
    if runner is None and not context.options.replay:
        return NO_RUNNER
    return why_unobservable(case, context.runner_settings)


def _in_selected_order(results: list[TestResult], selected: SelectedTests) -> list[TestResult]:
    keys = [(test.path, test.path) for test in selected.files]
    keys += [(case.path, case.id) for case in selected.cases]
    positions = {key: position for position, key in enumerate(keys)}
    return sorted(results, key=lambda result: positions[result.path, result.test])


def _tested_skills(selected: SelectedTests) -> list[Skill]:
    skills = {skill for test in selected.files for skill in test.skills}
    return _sorted_by_id(skills | {case.skill for case in selected.cases})


def _sorted_by_id(skills: set[Skill]) -> list[Skill]:
    return sorted(skills, key=lambda skill: skill.id)


def _readiness(
    skill: Skill, results: list[TestResult], case_evals: list[CaseEval], snapshot: Snapshot
) -> SkillReadiness:
    own_results = [result for result in results if result.skill == skill.id]
    own_evals = [case_eval for case_eval in case_evals if case_eval.case.skill is skill]
    return SkillReadiness(skill.id, _is_ready(skill, own_results, snapshot), lift_of(own_evals))


def _is_ready(skill: Skill, results: list[TestResult], snapshot: Snapshot) -> bool:
    """Nothing fails, each tier passes in some case, and the last drift window's index is high enough."""
    if any(result.outcome in ("fail", "error") for result in results):
        return False
    passed_tiers = {tier for result in results for tier, outcome in result.tiers.items() if outcome == "pass"}
    if not passed_tiers.issuperset(TIERS):
        return False
    trend = trend_of(snapshot, skill)
    return bool(trend.windows) and trend.windows[-1].asi >= trend.min_asi
