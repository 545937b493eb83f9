import json

import pytest
from msgspec.structs import replace

import skillvow
from skillvow.api.opening import open_project
from skillvow.contracts.test_settings import DEFAULT_SETTINGS, read_settings
from skillvow.core import files, state
from skillvow.core.protocols import Reply, ToolCall
from skillvow.drift_monitor.documents import documents_read
from skillvow.drift_monitor.observations import Observation, folder_of, unique_name

from support import codes, skill

WEIGHTS = {"weights": {"consistency": 0.4, "tools": 0.1, "criteria": 0.2, "boundary": 0.3}}


@pytest.mark.parametrize(
    ("testing", "drift", "expected"),
    [
        ("Repeat each case three times.", "", {"runs": 3}),
        (
            "| Setting | Value |\n|---|---|\n| Runs | 7 |\n| Golden similarity | 0.9 |",
            "",
            {"runs": 7, "min_similarity": 0.9},
        ),
        ("The next skill takes at least 80% of them.", "", {"acceptance": 0.8, "acceptance_is_inclusive": True}),
        ("Downstream takes over 80%.", "", {"acceptance": 0.8}),
        ("Do 3 runs. Compare all 4 runs. Similarity must reach 1.5.", "Windows of 5000 runs.", {}),
        (
            "",
            "Page us when ASI is under 0.6 two windows in a row.",
            {"min_asi": 0.6, "asi_windows": 2, "consistency_windows": 2},
        ),
        (
            "",
            "- Consistency\n  - Baseline: 0.9\n  - Alert below 70%",
            {"baseline_consistency": 0.9, "min_consistency": 0.7},
        ),
        ("", "Window size: 3", {"window_size": 3}),
        ("", "ASI = 0.4*consistency + 0.1*tools + 0.2*criteria + 0.3*boundary", WEIGHTS),
        ("", "Weights: consistency 40%, tools 10%, criteria 20%, boundaries 30%.", WEIGHTS),
        (
            "",
            "| Part | Weight |\n|-|-|\n| Consistency | .4 |\n| Tools | .1 |\n| Criteria | .2 |\n| Boundary | .3 |",
            WEIGHTS,
        ),
        ("", "Weights: consistency 90%, tools 90%.", {}),
    ],
)
def test_wordings(testing, drift, expected):
    assert read_settings(testing, drift) == replace(DEFAULT_SETTINGS, **expected)


@pytest.fixture
def memo(repo):
    contract = "## Testing\nRun it 3 times.\n## Drift\nWindow size: 2\n\nBaseline: consistency >= 0.9\n"
    cases = json.dumps({"evals": [{"id": 1, "prompt": "Go.", "checks": ["true"]}]})
    own = {"SKILL.md": skill("memo"), "CONTRACT.md": contract, "evals/evals.json": cases}
    return repo.write({f"skills/memo/{name}": text for name, text in own.items()} | {"docs/a.md": "A"}).commit()


def window(repo, texts="aa", documents=None, prompt="in", **options):
    folder = folder_of(open_project(repo).catalog.get("memo"))
    for text in texts:
        observation = Observation(1, prompt, text, [], [], None, False, [], "digest", "m", "command", documents)
        files.write(str(repo.path), f"{folder}/{unique_name()}.json", state.encode(observation))
    return skillvow.drift(path=repo, **options)


@pytest.mark.parametrize(("runs", "expected"), [(None, "3 runs"), (2, "2 runs")])
def test_the_contract_gives_the_runs_unless_the_flag_does(memo, runs, expected):
    assert expected in skillvow.test(path=memo, runs=runs, dry_run=True).results[0].detail


def test_an_inconsistent_window_is_no_baseline(memo):
    assert window(memo, "xy").skills[0].baseline is None
    assert window(memo).skills[0].baseline == 1
    assert window(memo, "xy", rebase=True).skills[0].baseline == 1


@pytest.mark.parametrize(
    ("before", "prompt", "score", "alarms"),
    [(["a"], "in", 0.6, {"drift-tools"}), (None, "in", 1, set()), (["a"], "other", 1, set())],
)
def test_documents_are_compared_where_both_windows_know_them(memo, before, prompt, score, alarms):
    window(memo, documents=before)
    drift = window(memo, documents=["b"], prompt=prompt)
    assert (drift.skills[0].windows[1].tools, codes(drift)) == (score, alarms)


@pytest.mark.parametrize(
    "arguments", [{"file_path": "/w/docs/a.md"}, {"path": "docs/a.md"}, {"command": "cat docs/a.md"}]
)
def test_a_read_is_seen_in_a_call(memo, arguments):
    project = open_project(memo)
    reply = Reply(tools=(ToolCall("Read", json.dumps(arguments)),))
    assert documents_read(reply, project.catalog.get("memo"), project.digests) == ["docs/a.md"]


def test_with_no_stated_threshold_the_first_window_stands_in_until_one_is_fit(memo):
    for contract in memo.path.rglob("CONTRACT.md"):
        contract.unlink()
    assert window(memo, "vwxyz").skills[0].baseline == 0
    assert window(memo, "xxxxx").skills[0].baseline == 1
