"""The table of runners, and the settings that are hashed into evidence and recordings."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import skillvow
from skillvow.core import state
from skillvow.core.config_reader import read_config
from skillvow.core.runner_table import RUNNER_KINDS

from support import skill

PARROT = """\
import os

from skillvow.core.protocols import Reply
from skillvow.runners.base import BaseRunner


class ParrotRunner(BaseRunner):
    def run(self, task):
        installed = os.listdir(os.path.join(task.folder, ".parrot/skills"))
        return Reply(task.prompt, fired=tuple(installed))
"""
TABLE_START = "RUNNER_KINDS = {\n"
PARROT_LINE = '    "parrot": RunnerKind("parrot.ParrotRunner", skills_dir=".parrot/skills", observes=True),\n'

EVERY_SETTING = """\
[runner]
price = [1, 2.5]
max_tokens = 64
max_turns = 3
timeout = 30
api_key_env = "POST_KEY"
base_url = "https://models.invalid/v1"
model = "postal-1"
args = ["--quiet"]
command = ["sh", "agent.sh"]
kind = "openai"
"""
EVERY_SETTING_ENCODED = b"""\
{
  "kind": "openai",
  "command": [
    "sh",
    "agent.sh"
  ],
  "args": [
    "--quiet"
  ],
  "model": "postal-1",
  "base_url": "https://models.invalid/v1",
  "api_key_env": "POST_KEY",
  "timeout": 30.0,
  "max_turns": 3,
  "max_tokens": 64,
  "price": [
    1.0,
    2.5
  ]
}
"""


def config_from(text):
    return read_config({"skillvow.toml": text}.get)


def test_a_new_runner_takes_one_file_and_one_line(repo, tmp_path):
    package = tmp_path / "site/skillvow"
    shutil.copytree(Path(skillvow.__file__).parent, package)
    (package / "runners/parrot.py").write_text(PARROT)
    table = package / "core/runner_table.py"
    table.write_text(table.read_text().replace(TABLE_START, TABLE_START + PARROT_LINE))
    queries = [{"query": "Stamp this parcel.", "should_trigger": True}]
    files = {
        "skills/stamp/SKILL.md": skill("stamp"),
        "skills/stamp/evals/evals.json": json.dumps(queries),
        "skillvow.toml": "[runner]\nkind = 'parrot'\n",
    }
    repo.write(files).commit()

    command = [sys.executable, "-m", "skillvow", "test", "--runner", "parrot", "--runs", "1", "--format", "json"]
    environment = {**os.environ, "PYTHONPATH": str(package.parent)}
    process = subprocess.run(command, cwd=repo.path, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    assert [result["outcome"] for result in json.loads(process.stdout)["results"]] == ["pass"]


@pytest.mark.parametrize("table", ["runner", "judge"])
def test_an_unknown_kind_is_refused_with_the_choices(table):
    with pytest.raises(skillvow.SkillvowError) as caught:
        config_from(f"[{table}]\nkind = 'pigeon'\n")
    choices = ", ".join(sorted(RUNNER_KINDS))
    assert str(caught.value) == f"skillvow.toml:2: {table}.kind: invalid enum value 'pigeon'; use one of {choices}"


def test_verify_imports_no_runner(bound):
    bound.write({"skillvow.toml": "[runner]\nkind = 'claude'\n"})
    command = [sys.executable, "-X", "importtime", "-m", "skillvow", "verify"]
    imports = subprocess.run(command, cwd=bound.path, capture_output=True, text=True).stderr
    assert "skillvow.core.runner_table" in imports
    assert "skillvow.runners" not in imports


@pytest.mark.parametrize(
    ("config", "encoded"),
    [("[runner]\nkind = 'claude'\n", b'{\n  "kind": "claude"\n}\n'), (EVERY_SETTING, EVERY_SETTING_ENCODED)],
)
def test_settings_encode_as_they_were_released(config, encoded):
    assert state.encode(config_from(config).runner) == encoded
