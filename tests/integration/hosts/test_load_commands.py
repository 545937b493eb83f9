import subprocess

import pytest

import skillvow

from support import skill

pytestmark = pytest.mark.parametrize("model", ["claude"], indirect=True)


@pytest.mark.parametrize("allowed", ["Read", "Bash", "'*'", "Bash(python3 *)", "Bash(node *)"])
def test_a_command_is_reported_when_claude_code_refuses_to_run_it(repo, model, allowed):
    body = "The sum is !`python3 sum.py`\n"
    repo.write({".claude/skills/sum/SKILL.md": skill("sum", body, extra=f"allowed-tools: {allowed}\n")})
    repo.write({"sum.py": "print('SUM', 40 + 2)\n"}).commit()
    model.script = [("say", "Done.")]
    command = ["claude", "-p", "--setting-sources", "project", "--permission-mode", "default"]
    subprocess.run(command, input="/sum", cwd=repo, capture_output=True, text=True, timeout=120)
    has_run = any("SUM 42" in request for request in model.requests)
    is_reported = any(found.level == "warn" for found in skillvow.check(repo).findings)
    assert is_reported != has_run


@pytest.mark.parametrize("folder", ["out", "<TARGET>/out"])
def test_a_command_with_a_blank_stops_the_skill(repo, model, folder):
    body = f"!`mkdir -p {folder}`\n\nBODY_MARK\n"
    repo.write({".claude/skills/make/SKILL.md": skill("make", body, extra="allowed-tools: Bash\n")}).commit()
    model.script = [("say", "Done.")]
    subprocess.run(["claude", "-p"], input="/make", cwd=repo, capture_output=True, text=True, timeout=120)
    has_loaded = any("BODY_MARK" in request for request in model.requests)
    assert has_loaded == (folder == "out") == (not skillvow.check(repo).findings)
