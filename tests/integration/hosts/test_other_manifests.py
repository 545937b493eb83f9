"""`manifest-invalid` fails a manifest for Gemini CLI or Copilot exactly when that host refuses it."""

import json
import subprocess

import pytest

import skillvow

from support import codes, skill

ENTRY = {"name": "kit", "source": "./"}
MARKETPLACE = {"name": "post", "owner": {"name": "Post"}, "plugins": [ENTRY]}


def is_refused(repo, *command):
    return subprocess.run(command, cwd=repo, input="y\n", capture_output=True, text=True, timeout=120).returncode != 0


@pytest.mark.parametrize("model", ["gemini"], indirect=True)
@pytest.mark.parametrize(
    ("manifest", "is_broken"),
    [
        ({"name": "kit", "version": "1.0.0", "author": "Post"}, False),
        ({"name": "kit"}, True),
        ({"name": "post_kit", "version": "1.0.0"}, True),
    ],
)
def test_an_extension(repo, model, manifest, is_broken):
    repo.write({"gemini-extension.json": json.dumps(manifest), "skills/sort/SKILL.md": skill("sort")})
    theirs = is_refused(repo, "gemini", "extensions", "install", str(repo.path), "--consent")
    assert theirs == is_broken == bool(codes(skillvow.check(repo), "fail"))


@pytest.mark.parametrize("model", ["copilot"], indirect=True)
@pytest.mark.parametrize(
    ("manifest", "is_broken"),
    [
        (MARKETPLACE, False),
        ({"name": "post", "plugins": [ENTRY]}, True),
        (MARKETPLACE | {"name": "Post Office"}, True),
        (MARKETPLACE | {"plugins": [ENTRY | {"author": "Post"}]}, True),
        (MARKETPLACE | {"plugins": [{"name": "kit"}]}, True),
    ],
)
def test_a_marketplace(repo, model, manifest, is_broken):
    repo.write({".github/plugin/marketplace.json": json.dumps(manifest), "skills/sort/SKILL.md": skill("sort")})
    theirs = is_refused(repo, "copilot", "plugin", "marketplace", "add", str(repo.path))
    assert theirs == is_broken == bool(codes(skillvow.check(repo), "fail"))
