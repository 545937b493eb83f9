"""The manual says what the product does."""

import re
import runpy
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


def test_the_page_of_codes_is_up_to_date():
    page_text = runpy.run_path(str(TOP / "scripts/findings_page.py"))["page_text"]
    assert page("findings.md") == page_text(), "run `python scripts/findings_page.py`"
    assert sorted(re.findall(r"(?m)^\| `(.+?)`", page("findings.md"))) == sorted(RULES)


def test_every_config_key_and_public_name_is_described():
    tables = msgspec.json.schema(Config)["$defs"]
    keys = {key for name, table in tables.items() if name != "Conditions" for key in table["properties"]}
    assert [key for key in keys if not re.search(rf"`\[?{key}\]?`", page("config.md"))] == []
    assert [name for name in skillvow.__all__ if not getattr(skillvow, name).__doc__] == []
    assert [name for name in skillvow.__all__ if f"`{name}`" not in page("formats.md")] == []


def anchors(file):
    titles = re.findall(r"(?m)^#+ (.*)", file.read_text(encoding="utf-8"))
    return [title.lower().replace("`", "").replace(" ", "-") for title in titles]


def test_links_between_pages_lead_somewhere():
    for file in (TOP / "README.md", TOP / "CONTRIBUTING.md", *(TOP / "docs").rglob("*.md")):
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", file.read_text(encoding="utf-8"))
        for path, fragment in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", prose):
            target = file.parent / path
            assert target.exists(), (file, path)
            if fragment:
                assert fragment in anchors(target), (file, fragment)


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
