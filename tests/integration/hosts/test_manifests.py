"""`manifest-invalid` fails a plugin exactly when the real host finds fault with it."""

import json
import re
import subprocess

import manifest_samples as samples
import pytest

import skillvow


def plugin_command(host, repo, *arguments):
    command = [host, "plugin", *arguments]
    return subprocess.run(command, cwd=repo, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)


def refused_by_claude(repo, names, home):
    """The plugins that `validate` fails, and those that have errors once they are enabled."""
    report = plugin_command("claude", repo, "validate", ".").stdout
    errors = report.partition("✘ Found")[2].partition("⚠")[0]
    invalid = {list(names)[int(index)] for index in re.findall(r"❯ plugins[.\[](\d+)", errors)}

    assert plugin_command("claude", repo, "marketplace", "add", "./").returncode == 0
    # This is what `install` writes. Running it for each plugin would take minutes.
    installed = {
        f"{name}@local": [{"scope": "user", "installPath": str(repo.path / "plugins" / name), "version": "1"}]
        for name in names
    }
    (home / ".claude/plugins/installed_plugins.json").write_text(json.dumps({"version": 2, "plugins": installed}))
    settings = home / ".claude/settings.json"
    settings.write_text(
        json.dumps(json.loads(settings.read_text()) | {"enabledPlugins": dict.fromkeys(installed, True)})
    )
    listed = {row["id"]: row for row in json.loads(plugin_command("claude", repo, "list", "--json").stdout)}
    return invalid | {name for name in names if listed[f"{name}@local"].get("errors")}


def refused_by_codex(repo, names):
    """One bad entry spoils a whole marketplace, so each is installed from a marketplace of its own."""
    repo.write(samples.files("codex", {"first": {}}))
    assert plugin_command("codex", repo, "marketplace", "add", "./").returncode == 0
    for name, sample in names.items():
        repo.write(samples.files("codex", {name: sample}))
        if plugin_command("codex", repo, "add", f"{name}@local").returncode:
            yield name


def test_the_host_refuses_the_same_manifests(repo, model, tmp_path):
    names = samples.named(model.host)
    repo.write(samples.files(model.host, names)).commit()
    ours = samples.refused(skillvow.check(repo), names)
    if model.host == "claude":
        theirs = refused_by_claude(repo, names, tmp_path / "home")
    else:
        theirs = refused_by_codex(repo, names)
    assert ours == sorted(theirs) == sorted(name for name in names if name.startswith("broken"))


@pytest.mark.parametrize("model", ["claude"], indirect=True)
@pytest.mark.parametrize(("wanted", "installs"), [("~0.0.6", True), ("^0.0.6", False)])
def test_the_range_of_a_dependency(repo, model, wanted, installs):
    manifests = {"kit": {"dependencies": [{"name": "post", "version": wanted}]}, "post": {"version": "0.0.7"}}
    entries = [{"name": name, "source": f"./{name}"} for name in manifests]
    marketplace = {"name": "local", "owner": {"name": "Acme"}, "plugins": entries}
    repo.write({".claude-plugin/marketplace.json": json.dumps(marketplace)})
    for name, keys in manifests.items():
        repo.write({f"{name}/.claude-plugin/plugin.json": json.dumps({"name": name} | keys)})
    plugin_command("claude", repo.commit(), "marketplace", "add", "./")
    plugin_command("claude", repo, "install", "post@local")
    theirs = plugin_command("claude", repo, "install", "kit@local").returncode == 0
    assert theirs == installs == (not skillvow.check(repo).findings)
