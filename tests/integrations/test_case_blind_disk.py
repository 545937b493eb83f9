import json

import pytest

from support import skill


@pytest.mark.parametrize("ignores_case", [False, True])
def test_a_forbidden_folder_in_another_case(repo, ignores_case):
    repo.write({".claude/skills/a/SKILL.md": skill("a")})
    repo.write({".claude/skills/a/CONTRACT.md": "**Cannot Touch:**\n- `secret/`\n"}).commit()
    other_case = repo.path / ".GIT"
    if ignores_case and not other_case.exists():
        other_case.symlink_to(".git")  # both spellings lead to one folder, as on such a disk

    def call(tool, **given):
        event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(repo.path)}
        return repo.run("hook", stdin=json.dumps(event | {"tool_name": tool, "tool_input": given})).stdout

    call("Skill", skill="a")
    assert "deny" in call("Write", file_path="secret/x")
    assert ("deny" in call("Write", file_path="Secret/x")) == other_case.exists()
