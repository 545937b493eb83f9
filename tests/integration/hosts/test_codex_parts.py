"""What the real Codex leaves out of a project or a plugin, as it tells the apps that ask it."""

import json
import subprocess
from pathlib import Path

import pytest

import skillvow

from support import codes, skill

pytestmark = pytest.mark.parametrize("model", ["codex"], indirect=True)


def ask(repo, method):
    """All that Codex's app server says in a trusted project, up to its answer."""
    with (Path.home() / ".codex/config.toml").open("a") as config:
        config.write(f'[projects."{repo.path}"]\ntrust_level = "trusted"\n')
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": method, "params": {"cwds": [str(repo.path)]}},
    ]
    said = ""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["timeout", "120", "codex", "app-server"], cwd=repo, text=True, **pipes) as server:
        server.stdin.writelines(json.dumps(request) + "\n" for request in requests)
        server.stdin.flush()
        for line in server.stdout:
            said += line
            if json.loads(line).get("id") == 2:
                return said
    pytest.fail(f"no answer after {said}")


@pytest.mark.parametrize(
    ("sidecar", "is_read"),
    [
        ("version: 1\ninterface:\n  display_name: NAME_MARK\n", True),
        ("display_name: NAME_MARK\n", False),
        ("interface:\n  display_name: NAME_MARK\n  short_description: Mail: sorted\n", False),
        ("interface:\n  display_name: NAME_MARK\npolicy:\n  allow_implicit_invocation: never\n", False),
    ],
)
def test_a_skills_sidecar(repo, model, sidecar, is_read):
    repo.write({".agents/skills/sort/SKILL.md": skill("sort"), ".agents/skills/sort/agents/openai.yaml": sidecar})
    assert ("NAME_MARK" in ask(repo, "skills/list")) == is_read == (not codes(skillvow.check(repo)))


@pytest.mark.parametrize(("key", "runs"), [("description", True), ("version", False), ("$schema", False)])
def test_the_keys_of_a_file_of_hooks(repo, model, key, runs):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "echo HOOK_MARK"}]}]}
    repo.write({".codex/hooks.json": json.dumps({key: "1", "hooks": hooks}), "skills/sort/SKILL.md": skill("sort")})
    assert ("HOOK_MARK" in ask(repo, "hooks/list")) == runs == (not codes(skillvow.check(repo)))


@pytest.mark.parametrize("count", [3, 4])
def test_it_keeps_three_default_prompts(repo, model, count):
    plugin = {"name": "kit", "interface": {"defaultPrompt": [f"PROMPT_MARK {number}" for number in range(count)]}}
    marketplace = {"name": "post", "plugins": [{"name": "kit", "source": "./kit"}]}
    repo.write({"kit/.codex-plugin/plugin.json": json.dumps(plugin), "kit/skills/sort/SKILL.md": skill("sort")})
    repo.write({".agents/plugins/marketplace.json": json.dumps(marketplace)})
    assert ask(repo, "plugin/list").count("PROMPT_MARK") == 3
    assert bool(codes(skillvow.check(repo))) == (count > 3)


@pytest.mark.parametrize("lacks", ["", "name", "description", "developer_instructions"])
def test_the_keys_of_an_agent(repo, model, lacks):
    agent = "".join(f'{key} = "clerk"\n' for key in ("name", "description", "developer_instructions") if key != lacks)
    repo.write({".codex/agents/clerk.toml": agent, "skills/sort/SKILL.md": skill("sort")})
    assert ("agent role" in ask(repo, "skills/list")) == bool(lacks) == bool(codes(skillvow.check(repo)))


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("", ""),
        ("kit/skills", "../skills"),
        ("kit/skills/sort", "../../skills/sort"),
        ("kit/skills/sort", "../lib/sort"),
    ],
)
def test_an_install_leaves_out_symlinks(repo, model, link, target):
    marketplace = {"name": "post", "plugins": [{"name": "kit", "source": "./kit"}]}
    repo.write(
        {
            "kit/.codex-plugin/plugin.json": '{"name": "kit"}',
            ".agents/plugins/marketplace.json": json.dumps(marketplace),
        }
    )
    for folder in ("skills", "kit/lib") if link else ("kit/skills",):
        repo.write({f"{folder}/sort/SKILL.md": skill("sort", description="SORT_MARK")})
    if link:
        repo.link(link, target)
    for arguments in (("marketplace", "add", "./"), ("add", "kit@post")):
        subprocess.run(["codex", "plugin", *arguments], cwd=repo, check=True, capture_output=True, timeout=120)
    assert ("SORT_MARK" in ask(repo, "skills/list")) == (not link) == (not codes(skillvow.check(repo)))
