"""The manual says what the product does."""

import re
import shutil
import subprocess

import click
import msgspec
import pytest

import skillvow
from skillvow.cli.root import skillvow as root
from skillvow.core.config import Config
from skillvow.core.rules import RULES

from support import TOP


def page(name):
    return (TOP / "docs" / name).read_text(encoding="utf-8")


def test_the_tutorial_runs_and_prints_what_it_shows(tmp_path):
    shutil.copytree(TOP / "examples", tmp_path / "checkout/examples")
    steps = re.findall(r"(?ms)^```sh\n(.*?)^```\n\n```text\n(.*?)^```", page("tutorial.md"))
    assert len(steps) == page("tutorial.md").count("```sh")
    script = "echo NEXT-STEP\n".join(commands for commands, _ in steps)
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path / "checkout", capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    for (_, shown), printed in zip(steps, done.stdout.split("NEXT-STEP"), strict=True):
        assert [line for line in shown.splitlines() if line not in printed] == [], printed


def test_every_code_has_its_entry_and_every_entry_its_code():
    rows = [line for line in page("findings.md").splitlines() if line.startswith("| `")]
    assert rows == [f"| `{code}` | {rule.level} | {rule.meaning} | {rule.remedy} |" for code, rule in RULES.items()]


def test_every_config_key_and_public_name_is_described():
    tables = msgspec.json.schema(Config)["$defs"]
    keys = {key for name, table in tables.items() if name != "Conditions" for key in table["properties"]}
    assert [key for key in keys if not re.search(rf"`\[?{key}\]?`", page("config.md"))] == []
    assert [
        name
        for name in skillvow.__all__
        if not getattr(skillvow, name).__doc__ or f"`{name}`" not in page("formats.md")
    ] == []


def test_links_between_pages_lead_somewhere():
    for file in (TOP / "README.md", TOP / "CONTRIBUTING.md", *(TOP / "docs").glob("*.md")):
        for path, fragment in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", file.read_text(encoding="utf-8")):
            assert (file.parent / path).exists(), (file, path)
            if fragment:
                titles = re.findall(r"(?m)^#+ (.*)", (file.parent / path).read_text(encoding="utf-8"))
                assert fragment in [title.lower().replace("`", "").replace(" ", "-") for title in titles], (
                    file,
                    fragment,
                )


def commands(command, *names):
    yield pytest.param(command, id=" ".join(names))
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(None, name), *names, name)


@pytest.mark.parametrize("command", list(commands(root, "skillvow")))
def test_every_command_has_an_example(command):
    assert re.search(r"Examples?:\n.*skillvow ", command.help)


def test_bash_completes_commands_and_skills(studio):
    complete = 'eval "$(skillvow completion bash)"; COMP_WORDS=($0); COMP_CWORD=$1; _skillvow_completion skillvow; echo "${COMPREPLY[@]}"'
    for typed, expected in (("skillvow ren", "rename"), ("skillvow contract show sp", "split-epic")):
        done = subprocess.run(
            ["bash", "-c", complete, typed, str(typed.count(" "))], cwd=studio, capture_output=True, text=True
        )
        assert done.stdout.split() == [expected]
