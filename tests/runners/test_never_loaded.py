"""A skill whose file is not in the workspace never loads, so no agent is started."""

import pytest

from skillvow.core.config import RunnerSettings
from skillvow.core.protocols import OfferedSkill, Task
from skillvow.runners import runner_for


@pytest.mark.parametrize("kind", ["codex", "openai"])
def test_a_missing_skill_file_is_the_skills_error(tmp_path, kind):
    settings = RunnerSettings(kind=kind, command=("false",), model="m", base_url="unused:")
    skill = OfferedSkill(name="a", description="", path="skills/a/SKILL.md")
    reply = runner_for(settings).run(Task("Go", str(tmp_path), skill=skill, invoke=True))
    assert reply.error.startswith("the skill never loaded: skills/a/SKILL.md")
    assert not reply.outside
