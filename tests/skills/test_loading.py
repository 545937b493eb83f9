from pathlib import Path
from typing import get_args

import load_samples as samples
import pytest

import skillvow
from skillvow.core.config import HostName
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.behaviour import Effect, Oddity
from skillvow.hosts.table import BY_FOLDER, HOSTS, Host
from skillvow.skills.catalog import Catalog
from skillvow.skills.loading import loading

from support import skill

CLAUDE = ".claude/skills/a/SKILL.md"
CODEX = ".agents/skills/a/SKILL.md"
USER_ONLY = "disable-model-invocation: true\n"
LISTED = (True, True, None)


def answer(repo, host):
    """Whether the host loads and lists the repository's one skill, and why not."""
    (only,) = Catalog(Snapshot.open(str(repo.path))).skills
    result = loading(only, host)
    return result.loaded, result.listed, result.why


@pytest.mark.parametrize(
    ("host", "path", "text", "expected"),
    [
        ("claude", CLAUDE, skill("a"), LISTED),
        ("claude", CLAUDE, "\ufeff" + skill("a"), LISTED),
        ("codex", CODEX, "\ufeff" + skill("a"), (False, False, "starts with a byte-order mark")),
        ("claude", CLAUDE, skill("a", extra="name: a\n"), LISTED),
        ("codex", CODEX, skill("a", extra="name: a\n"), (False, False, "has a key twice")),
        ("codex", CODEX, skill("a", description="Does: this"), LISTED),
        ("codex", CODEX, skill("a", description='"Open'), (False, False, "has frontmatter that is not YAML")),
        ("claude", CLAUDE, skill("a", extra=USER_ONLY), (True, False, "sets `disable-model-invocation: true`")),
        ("codex", CODEX, skill("a", extra=USER_ONLY), LISTED),
        (
            "claude",
            CLAUDE,
            skill("a", extra=USER_ONLY + "user-invocable: false\n"),
            (False, False, "sets `disable-model-invocation: true` and `user-invocable: false`"),
        ),
        ("opencode", ".opencode/skills/a/SKILL.md", "---\nname: a\n---\n", (True, False, "has no `description`")),
        ("codex", CLAUDE, skill("a"), (False, False, "is in no folder that Codex reads")),
        (
            "claude",
            ".claude/skills/a/skill.md",
            skill("a"),
            (False, False, "is named skill.md; hosts look for SKILL.md only"),
        ),
    ],
)
def test_what_a_host_does_with_a_skill(repo, host, path, text, expected):
    assert answer(repo.write({path: text}), HOSTS[host]) == expected


@pytest.mark.parametrize("host", samples.HOSTS)
def test_odd_skills_and_odd_places(repo, host):
    catalog = Catalog(Snapshot.open(str(samples.write(repo, host).path)))
    answers = {Path(each.path).parent.name: loading(each, HOSTS[host]) for each in catalog.skills}
    unseen = {"ignored"}  # The catalog holds only what git does not ignore.
    assert {name for name, result in answers.items() if result.listed} == samples.folders_with(host, "y") - unseen
    assert {name for name, result in answers.items() if result.loaded} == samples.folders_with(host, "yu") - unseen
    assert all(result.why for result in answers.values() if not result.listed)


def test_a_subprojects_skill_loads_once_the_agent_works_there(repo):
    repo.write({f"web/{CLAUDE}": skill("a")})
    (only,) = Catalog(Snapshot.open(str(repo.path))).skills
    result = loading(only, HOSTS["claude"])
    assert (result.loaded, result.can_load) == (False, True)


def test_each_host_is_judged_by_its_own_mirror(repo):
    repo.write({CLAUDE: skill("a"), CODEX: "No frontmatter.\n"})
    assert answer(repo, HOSTS["claude"]) == LISTED
    assert answer(repo, HOSTS["codex"]) == (False, False, "has no frontmatter")


def test_one_good_copy_is_enough(repo):
    repo.write({"shared/a/SKILL.md": skill("a")}).link(CODEX, "../../../shared/a/SKILL.md")
    assert answer(repo, HOSTS["codex"]) == (False, False, "is a symlink to a file")
    repo.link(".codex/skills/a", "../../shared/a")
    assert answer(repo, HOSTS["codex"]) == LISTED


def test_a_group_hides_a_skill_only_from_hosts_that_look_one_level_deep(repo):
    repo.write({".claude-plugin/plugin.json": "{}", ".codex-plugin/plugin.json": "{}"})
    repo.write({"skills/group/a/SKILL.md": skill("a")})
    why = "is nested too deep: Claude Code looks only at skills/<name>/SKILL.md"
    assert answer(repo, HOSTS["claude"]) == (False, False, why)
    assert answer(repo, HOSTS["codex"]) == LISTED


def test_the_config_can_give_a_skill_a_host(repo):
    repo.write({"skills/a/SKILL.md": skill("a"), "skillvow.toml": 'hosts = ["codex"]\n'})
    assert answer(repo, HOSTS["codex"]) == LISTED


def test_a_file_that_cannot_be_read_does_not_count_as_loaded(repo):
    repo.write({CLAUDE: ""})
    (repo.path / CLAUDE).write_bytes(skill("a").encode("utf-16"))
    assert answer(repo, HOSTS["claude"]) == (False, False, "is saved as UTF-16, and hosts read UTF-8")


def test_a_new_host_is_one_row_of_the_table(repo, monkeypatch):
    acme = Host(
        title="Acme",
        folders=(".acme",),
        project_dirs=(".acme/skills",),
        home_dirs=(),
        nests=False,
        effects={Oddity.BOM: Effect.DROPS, Oddity.DOLLAR_DIGIT: Effect.INSERTS_ARGUMENT},
        listing_budget=5,
    )
    monkeypatch.setitem(BY_FOLDER, ".acme", acme)  # The table derives this index when it is imported.
    repo.write({".acme/skills/a/SKILL.md": "\ufeff" + skill("a", "It costs $2.\n")})
    messages = {finding.code: finding.message for finding in skillvow.check(repo).findings}
    assert answer(repo, acme) == (False, False, "starts with a byte-order mark")
    assert messages["skill-not-loaded"] == "starts with a byte-order mark; Acme drops this skill"
    assert (
        messages["host-quirk"]
        == "`$2` is not escaped; Acme replaces it with an argument. Write `US$2`, or `$2.00` where that fits"
    )
    assert "Acme lists about 5" in messages["listing-overflow"]


def test_the_config_accepts_exactly_the_hosts_of_the_table():
    assert set(get_args(HostName)) == set(HOSTS)
