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


def assert_shown(shown, printed):
    """The output is as shown. A line of `...` stands for any lines."""
    lines = [r"(?:.*\n)*" if line == "..." else re.escape(line) + " *\n" for line in shown.splitlines()]
    assert re.fullmatch("".join(lines), printed), printed


def run_console(block, folder):
    """Runs each `$` line, compares what it prints, and returns the folder that the reader is then in."""
    for step in re.split(r"(?m)^\$ ", block)[1:]:
        command, _, shown = step.partition("\n")
        if command.startswith("cd "):
            folder = folder / command.removeprefix("cd ")
            continue
        done = subprocess.run(
            ["sh", "-c", command], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        assert_shown(shown, done.stdout)
        assert done.returncode == (1 if re.search(r"passed, [1-9] failed", shown) else 0), command
    return folder


def apply_diff(block, file):
    lines = block.splitlines(keepends=True)
    before = "".join(line[1:] for line in lines if line[0] != "+")
    after = "".join(line[1:] for line in lines if line[0] != "-")
    text = file.read_text(encoding="utf-8")
    assert text.count(before) == 1, block
    file.write_text(text.replace(before, after), encoding="utf-8")


def follow(text, folder):
    """Does what a page says. A block that is no console changes the last file named in the paragraph above it."""
    for prose, language, block in re.findall(r"(?ms)(.*?)^```(\w+)\n(.*?)^```\n", text):
        if language == "console":
            folder = run_console(block, folder)
            continue
        file = folder / re.findall(r"`(\S+\.(?:md|json))`", prose.strip().split("\n\n")[-1])[-1]
        if language == "diff":
            apply_diff(block, file)
        else:
            file.write_text(block, encoding="utf-8")


@pytest.mark.parametrize("name", ["docs/tutorial.md", "examples/studio/README.md"])
def test_a_walkthrough_runs_and_prints_what_it_shows(name, tmp_path):
    shutil.copytree(TOP / "examples", tmp_path / "checkout/examples")
    follow((TOP / name).read_text(encoding="utf-8"), tmp_path / "checkout")
    assert (tmp_path / "studio/.skillvow/runs/mutation").is_dir()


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
