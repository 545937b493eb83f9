import json
import shlex

import pytest

import skillvow
from skillvow.core.text import command_line

from support import skill

AGENT = '[runner]\nkind = "command"\ncommand = ["sh", "-c", "echo x > stray.txt; echo done"]\n'
CONTRACT = "## Identity & Scope\n### Domain Boundaries\n**Can Write:**\n- `out/`\n"
HANDOFF = {"s.json": '{"required": ["a"]}', "sub/-h.json": "{}"}


@pytest.mark.parametrize(("level", "verdict"), [("fail", "rejected"), ("warn", "accepted"), ("off", "accepted")])
def test_levels_decide_a_step(repo, level, verdict):
    repo.write({"skills/a/SKILL.md": skill("a"), "skills/a/CONTRACT.md": CONTRACT})
    repo.write({"skillvow.toml": f'{AGENT}[rules]\nboundary = "{level}"\n'}).commit()
    result = skillvow.run("a", path=repo)
    assert result.steps[0].verdict == verdict
    assert (repo.path / "stray.txt").exists() == (verdict == "accepted")


def test_a_write_that_git_ignores_is_delivered(repo):
    repo.write({"skills/a/SKILL.md": skill("a"), ".gitignore": "stray.txt\n", "skillvow.toml": AGENT}).commit()
    assert skillvow.run("a", path=repo).steps[0].written == ["stray.txt"]
    assert repo.read("stray.txt") == "x\n"


def test_a_step_without_its_guaranteed_files_is_rejected(studio):
    studio.write({"skillvow.toml": '[runner]\nkind = "command"\ncommand = ["echo", "I cannot do that"]\n'})
    result = skillvow.run("write-epic", input=studio.path / "briefs/holds.md", path=studio)
    assert result.steps[0].verdict == "rejected"
    assert "output-missing" in [finding.code for finding in result.findings]


@pytest.mark.parametrize(("level", "decision"), [("fail", "block"), ("warn", None)])
def test_levels_decide_whether_the_hook_blocks_a_stop(repo, level, decision):
    def send(**event):
        return json.loads(
            repo.run("hook", stdin=json.dumps({"session_id": "s", "cwd": str(repo.path), **event})).stdout or "{}"
        )

    repo.write({"skills/a/SKILL.md": skill("a"), "skills/a/CONTRACT.md": CONTRACT})
    repo.write({"skillvow.toml": f"[rules]\nboundary = {level!r}\n"}).commit()
    send(hook_event_name="PreToolUse", tool_name="Skill", tool_input={"skill": "a"})
    repo.write({"stray.txt": "x"})
    assert send(hook_event_name="Stop").get("decision") == decision


def test_levels_decide_a_handoff_however_its_path_is_written(repo):
    repo.write(HANDOFF | {"skillvow.toml": '[rules]\nschema = {"sub/**" = "warn"}\n'})
    verdict = skillvow.handoff_check(repo.path / "sub/-h.json", schema=repo.path / "s.json", path=repo)
    assert (verdict.verdict, [finding.level for finding in verdict.findings]) == ("accepted", ["warn"])


def test_a_fix_reproduces_a_finding_in_a_file_named_like_an_option(repo):
    repo.write({"s.json": HANDOFF["s.json"], "-h.json": "{}"})
    first = repo.run("handoff", "check", "--format", "json", "--strict", "--schema", "s.json", "--", "-h.json")
    fix = shlex.split(json.loads(first.stdout)["findings"][0]["fix"])
    assert "--strict" in fix
    assert repo.run(*fix[1:]).returncode == 1


def test_every_skill_of_a_pipeline_stays_a_name():
    assert command_line("run", "a", "--resume", options=["--resume"]) == "skillvow run --resume -- a --resume"


def test_a_printed_failure_is_exit_1(repo):
    repo.write({"skills/a/SKILL.md": skill("a"), "t.sh": "# tests-skill: a\ntrue"})
    repo.write({"skillvow.toml": '[rules]\ninput-untracked = "fail"\nunused = "fail"\n'})
    assert repo.run("test").returncode == 1


def test_exit_1_has_a_cause_in_a_format_that_holds_only_findings(bound):
    done = bound.write({"tests/mail.sh": "# tests-skill: sort-mail\nfalse"}).run("test", "--format", "github")
    assert done.returncode == 1 and "tests/mail.sh" in done.stdout + done.stderr
