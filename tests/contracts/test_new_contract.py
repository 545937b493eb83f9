"""The contract that `new` writes."""

import skillvow

AGENT = """cat > /dev/null
case "$SKILLVOW_SKILL" in late-fees) cat answer.txt ;; esac
"""


def test_a_new_skill_passes_check_and_its_example_passes_its_first_case(repo):
    repo.write({"agent.sh": AGENT, "skillvow.toml": '[runner]\nkind = "command"\ncommand = ["sh", "agent.sh"]\n'})
    assert repo.run("new", "late-fees").returncode == 0
    assert repo.run("check").returncode == 0
    contract = skillvow.contract_show("late-fees", path=repo)
    example = repo.read(contract.path).rpartition("```json\n")[2].partition("```")[0]
    repo.write({"answer.txt": f"Done.\n\n```json\n{example}```\n", "short.json": '{"summary": "ok"}'}).commit()
    [result] = [result for result in repo.json("test")["results"] if result["path"].endswith("evals.json")]
    assert result["outcome"] == "pass"
    assert repo.run("contract", "check", "late-fees", "--output", "short.json").returncode == 1
