import os

import pytest

import skillvow

from support import codes

STEPS = ["write-epic", "split-epic", "build-story"]
STORIES = "epics/holds/stories.md"


def run(repo, **options):
    done = skillvow.run(STEPS, input=repo.path / "briefs/holds.md", path=repo, **options)
    return done, [(step.verdict, step.attempts) for step in done.steps]


def when_splitting(command):
    return f"if [ $SKILLVOW_SKILL = split-epic ]; then {command}; fi"


def rewritten(expression):
    return f"sed '{expression}' {STORIES} > new; mv new {STORIES}"


def test_a_rejected_step_is_discarded_and_resume_goes_on_from_it(scripted):
    done, steps = run(scripted.behave(when_splitting("rm epics/holds/EPIC.md")))
    assert steps == [("accepted", 1), ("rejected", 1)] and "boundary" in codes(done)
    assert os.listdir(scripted.path / "epics/holds") == ["EPIC.md"]
    assert run(scripted.behave(""), resume=True)[1] == [("accepted", 0), ("accepted", 1), ("accepted", 1)]
    assert scripted.calls.read_text().split().count("write-epic") == 1
    assert scripted.read("src/LOAN-HOLDS-3.txt")


def test_a_missing_input_never_reaches_the_agent(scripted):
    assert run(scripted.edit("briefs/holds.md", "Owner", "From"))[1] == [("rejected", 0)]
    assert not scripted.calls.exists()


def test_a_soft_rule_is_resampled_twice_at_most(scripted):
    done, steps = run(scripted.behave(when_splitting(rewritten("s/^A member who has changed.*/Leaves./"))))
    assert steps[1] == ("accepted", 3) and codes(done) == {"soft-constraint"}


def test_ask_passes_the_users_answer_on(scripted):
    scripted.edit(
        ".claude/skills/split-epic/CONTRACT.md", "characters. `recover: resample", "characters. `recover: ask"
    )
    scripted.behave(
        when_splitting(
            f'echo "$prompt" | grep -q "Say more" || {{ {rewritten("s/^A member who has changed.*/Leaves./")}; }}'
        )
    )
    done, steps = run(scripted, ask=lambda rule: "Say more")
    assert steps[1] == ("accepted", 2) and not done.findings


def test_the_next_step_gets_the_filled_in_value(scripted):
    lines = (
        when_splitting(rewritten("/^low$/d"))
        + '\n[ $SKILLVOW_SKILL != build-story ] || [ $(echo "$prompt" | grep -c \'"medium"\') = 2 ]'
    )
    assert run(scripted.behave(lines))[1][2] == ("accepted", 1)


def test_a_file_that_the_user_changed_meanwhile_is_never_overwritten(scripted):
    done, steps = run(scripted.behave(when_splitting(f'echo mine > "{scripted.path}/{STORIES}"')))
    assert steps[1][0] == "rejected" and codes(done) == {"edit-conflict"}
    assert scripted.read(STORIES) == "mine\n" and "LOAN-HOLDS" in scripted.read(f".skillvow/runs/kept/{STORIES}")


@pytest.mark.parametrize("moves", range(7))
def test_a_step_that_was_cut_short_is_completed(scripted, monkeypatch, moves):
    replace, left = os.replace, [moves]

    def dying(source, target):
        if "journal" in source and "journal" not in target and (left[0] < moves or "/src/" in target):
            left[0] -= 1
            if left[0] < 0:
                raise KeyboardInterrupt
        replace(source, target)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(os, "replace", dying)
        run(scripted)
    assert run(scripted, resume=True)[1] == [("accepted", 0)] * 3
    assert len(list((scripted.path / "src").rglob("*.txt"))) == 6


def test_one_skill_can_be_named_by_a_string(scripted):
    result = skillvow.run("write-epic", input=scripted.path / "briefs/holds.md", path=scripted)
    assert [(step.skill, step.verdict) for step in result.steps] == [("write-epic", "accepted")]


def test_an_unknown_runner_is_an_error(scripted):
    with pytest.raises(skillvow.SkillvowError, match="there is no runner 'pigeon'"):
        skillvow.run("write-epic", runner="pigeon", path=scripted)


def test_resume_is_suggested_when_the_run_failed(scripted):
    printed = scripted.behave("exit 1").run("run", "write-epic", "--input", "briefs/holds.md").stdout
    assert "skillvow run write-epic --input briefs/holds.md --resume" in printed.splitlines()[-1]


def test_resume_is_not_suggested_when_an_input_file_is_missing(scripted):
    (scripted.path / "briefs/holds.md").unlink()
    printed = scripted.commit().run("run", "write-epic").stdout
    assert "input-missing" in printed and "--resume" not in printed
