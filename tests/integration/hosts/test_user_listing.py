"""`list --user` says what the real Claude Code shows its model."""

import json
import subprocess

import pytest

import skillvow

from support import Repo, skill

pytestmark = pytest.mark.parametrize("model", ["claude"], indirect=True)


def described(name, marker, padding=0):
    return skill(name, description=f"MARK-{marker}-END {'x' * padding}".strip())


def request_of_claude(repo, model):
    model.script = [("say", "ok")]
    subprocess.run(["claude", "-p", "hi"], cwd=repo, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    return model.requests[0]


def markers_we_list(repo):
    (listing,) = skillvow.list_skills(repo, host="claude", user=True).hosts
    texts = ((repo.path / row.path).read_text() for row in listing.skills if row.listed)
    return {text.partition("MARK-")[2].partition("-END")[0] for text in texts}


def markers_in(request):
    return {piece.partition("-END")[0] for piece in request.split("MARK-")[1:]}


def test_shadowing_settings_and_plugin_versions(repo, model, tmp_path):
    home = Repo(tmp_path / "home/.claude")
    for name, version in (("kit", "1.0.0"), ("kit", "2.0.0"), ("off", "1.0.0"), ("unset", "1.0.0")):
        root = f"plugins/cache/shop/{name}/{version}"
        manifest = json.dumps({"name": name, "version": version})
        hello = described("hello", f"{name}-{version}")
        home.write({f"{root}/.claude-plugin/plugin.json": manifest, f"{root}/skills/hello/SKILL.md": hello})
    names = ("kit", "off", "unset")
    installs = {
        f"{name}@shop": [
            {"scope": "user", "version": "1.0.0", "installPath": f"{home.path}/plugins/cache/shop/{name}/1.0.0"}
        ]
        for name in names
    }
    entries = [{"name": name, "source": f"./{name}"} for name in names]
    shop = {
        "source": {"source": "github", "repo": "example/shop"},
        "installLocation": f"{home.path}/plugins/marketplaces/shop",
        "lastUpdated": "2026-01-01T00:00:00.000Z",
    }
    overrides = {"gone": "off", "manual": "user-invocable-only", "bare": "name-only", "kit:hello": "off"}
    json_files = {
        "plugins/installed_plugins.json": {"version": 2, "plugins": installs},
        "plugins/known_marketplaces.json": {"shop": shop},
        "plugins/marketplaces/shop/.claude-plugin/marketplace.json": {
            "name": "shop",
            "owner": {"name": "Example"},
            "plugins": entries,
        },
        "settings.json": {"enabledPlugins": {"kit@shop": True, "off@shop": False}, "skillOverrides": overrides},
    }
    home.write({path: json.dumps(data) for path, data in json_files.items()})
    home.write({"skills/memo/SKILL.md": described("memo", "personal-memo")})
    own = ("memo", "plain", "gone", "manual", "bare")
    repo.write({f".claude/skills/{name}/SKILL.md": described(name, name) for name in own}).commit()

    theirs = markers_in(request_of_claude(repo, model))
    assert markers_we_list(repo) == theirs
    assert {"personal-memo", "plain", "kit-1.0.0"} <= theirs
    assert theirs.isdisjoint({"memo", "gone", "off-1.0.0", "kit-2.0.0"})


def test_about_as_many_descriptions_fit_the_budget(repo, model):
    repo.write({f".claude/skills/s{n:02}/SKILL.md": described(f"s{n:02}", n, padding=980) for n in range(40)}).commit()
    theirs = markers_in(request_of_claude(repo, model))
    assert 0 < len(theirs) < 40
    assert len(markers_we_list(repo) ^ theirs) <= 1
