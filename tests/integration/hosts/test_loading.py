"""`skillvow list` agrees with each real host's own listing, on every odd skill and odd place."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import load_samples as samples
import pytest

from skillvow.hosts.table import HOSTS

from support import Repo, skill


def output(repo, *command):
    """Through a file, because some hosts exit before a pipe has taken all of a long listing."""
    with tempfile.TemporaryFile("w+") as file:
        subprocess.run(command, cwd=repo, stdin=subprocess.DEVNULL, stdout=file, timeout=240, check=True)
        file.seek(0)
        return file.read()


def claude(repo, model):
    """Claude Code's own list leaves out skills that the model gets, so this reads the request."""
    model.script = [("say", "ok")]
    output(repo, "claude", "-p", "Hello")
    return set(re.findall(r"\\n- ([\w.-]+)", model.requests[0]))


def codex(repo, model):
    return set(re.findall(r"([\w.-]+)/SKILL\.md\)", output(repo, "codex", "debug", "prompt-input")))


def gemini(repo, model):
    return set(re.findall(r"Location: .*/([\w.-]+)/SKILL\.md", output(repo, "gemini", "skills", "list", "--all")))


def copilot(repo, model):
    return {Path(row["path"]).name for row in json.loads(output(repo, "copilot", "skill", "list", "--json"))}


def opencode(repo, model):
    return {Path(row["location"]).parent.name for row in json.loads(output(repo, "opencode", "debug", "skill"))}


LISTINGS = {
    "claude": (claude, "listed"),
    "codex": (codex, "listed"),
    "gemini": (gemini, "listed"),
    "copilot": (copilot, "loaded"),
    "opencode": (opencode, "loaded"),
}
"""How to ask each host, and the field of `skillvow list` that its answer stands for."""


@pytest.mark.parametrize("model", samples.HOSTS, indirect=True)
def test_list_agrees_with_the_host(repo, model, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    samples.write(repo, model.host)
    ask, field = LISTINGS[model.host]

    theirs = ask(repo, model) & samples.folders_with(model.host, "yu-")
    assert theirs == samples.folders_with(model.host, "y" if field == "listed" else "yu")

    (ours,) = repo.json("list", "--host", model.host)["hosts"]
    assert {Path(row["path"]).parent.name for row in ours["skills"] if row[field]} == theirs


@pytest.mark.parametrize("model", samples.HOSTS, indirect=True)
def test_the_table_has_the_personal_folders_that_the_host_reads(repo, model, tmp_path):
    folders = sorted({folder for host in HOSTS.values() for folder in host.home_dirs})
    names = {f"personal-{number}": folder for number, folder in enumerate(folders)}
    Repo(tmp_path / "home").write({f"{folder}/{name}/SKILL.md": skill(name) for name, folder in names.items()})
    ask, _ = LISTINGS[model.host]
    assert {names[name] for name in ask(repo, model) if name in names} == set(HOSTS[model.host].home_dirs)
