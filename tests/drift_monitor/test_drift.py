import pytest

import skillvow
from skillvow.api.opening import open_project
from skillvow.core import files, state
from skillvow.drift_monitor.observations import Observation, folder_of, unique_name

from support import codes


def window(repo, texts=("same",) * 5, tools=(), vague=None, violated=False, model="m"):
    folder = folder_of(open_project(repo).catalog.get("sort-mail"))
    for text in texts:
        observation = Observation(1, "in", text, [], list(tools), vague, violated, [], "digest", model, "command")
        files.write(str(repo.path), f"{folder}/{unique_name()}.json", state.encode(observation))
    return skillvow.drift(path=repo)


@pytest.mark.parametrize(
    ("second", "asi", "alarms"),
    [
        ({"tools": "ab", "vague": 0}, 1, set()),
        ({"tools": "abc", "vague": 1}, 0.9, {"drift-tools"}),
        ({"tools": "", "vague": 2}, 0.8, {"drift-criteria"}),
        ({"tools": "ab", "violated": True}, 0.7333, {"drift-boundary"}),
    ],
)
def test_components_and_their_alarms(bound, second, asi, alarms):
    window(bound, tools="ab")
    drift = window(bound, **second)
    assert (drift.skills[0].windows[1].asi, codes(drift)) == (asi, alarms)


def test_slow_alarms_take_three_windows_and_a_rebase_clears_them(bound):
    window(bound)
    assert [codes(window(bound, texts="abcde", model="other")) for _ in range(3)] == [
        set(),
        set(),
        {"drift-asi", "drift-consistency"},
    ]
    assert "the model (m → other)" in skillvow.drift(path=bound).findings[0].message
    before = {name: content for name, content in bound.tree().items() if name.startswith(".skillvow/drift")}
    assert not skillvow.drift(path=bound, rebase=True).findings
    assert before.items() < bound.tree().items()


def test_only_closed_windows_reach_git_and_they_hold_no_text(studio):
    skillvow.test(["split-epic"], runs=7, path=studio)
    (tracked,) = studio.commit().git("ls-files", ".skillvow/drift", ".skillvow/runs").split()
    assert "LOAN" not in studio.read(tracked)
    studio.write({"log.md": "My notes.\n"})
    for _ in range(2):
        assert studio.run("drift", "--log", "log.md").returncode == 0
    assert studio.read("log.md").startswith("My notes.") and studio.read("log.md").count("| baseline |") == 1
