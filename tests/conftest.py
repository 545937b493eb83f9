import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from support import TOP, WORKFLOW, Repo, skill

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("GIT_")]:
    del os.environ[name]
for role in ("AUTHOR", "COMMITTER"):
    os.environ |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.com"}
for name in ("GITHUB_STEP_SUMMARY", "GITHUB_EVENT_NAME"):
    os.environ.pop(name, None)
os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
os.environ["SKILLVOW_SEMANTIC"] = "off"
os.environ["NO_PROXY"] = ",".join(filter(None, ["127.0.0.1", os.environ.get("NO_PROXY")]))
os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]


@pytest.fixture
def repo(tmp_path):
    made = Repo(tmp_path / "the repo")
    made.git("init", "--quiet", "--initial-branch", "main")
    return made


@pytest.fixture
def bound(repo):
    """One skill that a test names, AGENTS.md invokes and CI gates."""
    files = {
        "skills/sort-mail/SKILL.md": skill("sort-mail"),
        "tests/mail.sh": "# tests-skill: sort-mail\ntrue\n",
        "AGENTS.md": "Follow skill://sort-mail.\n",
        ".github/workflows/ci.yml": WORKFLOW,
    }
    return repo.write(files).commit()


@pytest.fixture
def studio(repo):
    shutil.copytree(TOP / "examples/studio", repo.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".skillvow"))
    return repo.commit()


@pytest.fixture
def semantic(monkeypatch):
    """The real models, downloaded on first use."""
    monkeypatch.delenv("SKILLVOW_SEMANTIC")


@pytest.fixture
def scripted(studio):
    """The example, with a function that adds shell lines to the end of its scripted agent."""
    studio.calls = studio.path.parent / "calls"
    agent = studio.read("agent.sh") + f'echo "$SKILLVOW_SKILL" >> "{studio.calls}"\n'
    studio.behave = lambda lines: studio.write({"agent.sh": f"{agent}{lines}\n"})
    return studio.behave("").commit()
