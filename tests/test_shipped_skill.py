# tests-skill: skillvow
import re
import shlex

import skillvow

from support import TOP


def test_every_command_in_its_table_works_on_the_example(studio):
    table = [line for line in (TOP / "skills/skillvow/SKILL.md").read_text().splitlines() if line.startswith("|")]
    commands = re.findall(r"`skillvow ([^`]+)`", "\n".join(table))
    assert len(commands) > 10
    for command in commands:
        if "draft" in command:
            (studio.path / ".claude/skills/late-fees/CONTRACT.md").unlink()
        assert studio.run(*shlex.split(command)).returncode == 0, command


def test_its_sample_contract_holds_what_it_says(repo):
    sample = (TOP / "skills/skillvow/references/contracts.md").read_text().split("````")[1].removeprefix("markdown\n")
    skillvow.new("late-fees", path=repo)
    repo.write({"skills/late-fees/CONTRACT.md": sample, "out.json": '{"fees": [{"member": 1}, {"member": 1}]}'})
    assert skillvow.check(repo).findings == []
    verdict = skillvow.contract_check("late-fees", output=repo.path / "out.json", path=repo)
    assert [finding.code for finding in verdict.findings] == ["hard-constraint", "soft-constraint"]
