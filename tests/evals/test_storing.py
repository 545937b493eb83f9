from types import SimpleNamespace

import pytest

import skillvow
from skillvow.api.opening import open_project
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Reply
from skillvow.evals import recordings
from skillvow.evals.batch import EvalBatch
from skillvow.evals.case_eval import CaseEval
from skillvow.evals.context import EvalContext, EvalOptions
from skillvow.evals.selection import select_tests
from skillvow.evals.store import store_report
from skillvow.runners import runner_for

from support import codes


def run_cases(project, runner, **options):
    """Run the cases of split-epic without storing them."""
    context = EvalContext(
        contract_index=project.contract_index,
        digests=project.digests,
        options=EvalOptions(**options),
        runner_settings=project.config.runner,
    )
    reports = []
    batch = EvalBatch(context, runner, on_report=reports.append)
    batch.run([CaseEval(context, case) for case in select_tests(project, ["split-epic"]).cases])
    return context, batch, reports


def scripted_runner(reply):
    return SimpleNamespace(skills_dir=None, observes=False, loads_plugins=False, run=reply)


def test_running_a_case_writes_nothing_until_its_report_is_stored(studio):
    project = open_project(studio)
    context, _, (report,) = run_cases(project, runner_for(project.config.runner), runs=1, record=True)
    assert report.result.outcome == "pass"
    assert not (studio.path / ".skillvow").exists()

    store_report(report, context, project.ledger)
    assert open_project(studio).ledger.get(report.case.path, report.case.id).outcome == "pass"
    assert len(list(studio.path.glob(".skillvow/recordings/*.json"))) == 1
    assert len(list(studio.path.glob(".skillvow/runs/observations/*/*.json"))) == 1


def test_an_outside_error_in_a_run_without_the_skill_is_no_evidence(studio):
    def reply(task):
        return Reply("Done.") if task.skill else Reply(error="rate limit", outside=True)

    _, _, (report,) = run_cases(open_project(studio), scripted_runner(reply), runs=1, ablate=True)
    assert (report.result.outcome, report.result.detail, report.is_evidence) == ("error", "rate limit", False)


def test_a_case_that_the_cost_limit_cuts_short_has_no_report(studio):
    runner = scripted_runner(lambda task: Reply("Done.", cost=0.5))
    _, batch, reports = run_cases(open_project(studio), runner, runs=5, max_cost=1)
    assert (reports, batch.cost, codes(batch)) == ([], 1, {"cost-limit"})
    assert [(result.outcome, result.detail) for result in batch.results] == [("skip", "the cost limit is reached")]


def test_a_plain_run_needs_no_recording_key(studio, monkeypatch):
    monkeypatch.delattr(recordings, "key_of")
    assert {result.outcome for result in skillvow.test(["split-epic"], path=studio, runs=1).results} == {"pass"}


@pytest.mark.parametrize(
    "option", [{"runs": -1}, {"jobs": 0}, {"max_cost": -1.0}, {"max_cost": float("nan")}, {"shard": (3, 2)}]
)
def test_a_bad_number_is_refused(studio, option):
    with pytest.raises(SkillvowError, match=next(iter(option))):
        skillvow.test(path=studio, **option)
