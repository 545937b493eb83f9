import json
import os

import pytest

import skillvow

from support import codes, places, row, skill


def test_since_shows_only_what_the_change_did(bound):
    bound.write({"skills/stamp/SKILL.md": skill("stamp"), "CLAUDE.md": "Old: skill://gone\nThen `/stamp`.\n"}).commit()
    bound.git("branch", "base")
    bound.git("rm", "-rq", "skills/stamp")
    bound.edit("CLAUDE.md", "Old", "New | <b>: skill://gone\nOld").edit("tests/mail.sh", "tests-skill", "note")
    verified = skillvow.verify(
        bound.write({"skills/weigh/SKILL.md": skill("weigh", extra="status: draft\n")}), since="base"
    )
    assert places(verified, "unknown-skill-invoked") == [("CLAUDE.md", 1), ("CLAUDE.md", 3)]
    assert codes(verified) == {"unknown-skill-invoked", "untested"}
    changes = verified.changes
    assert (changes.added, changes.removed) == (["weigh"], ["stamp"])
    assert [(shift.id, shift.after) for shift in changes.standings] == [("sort-mail", "orphan")]
    assert [(each.skill, each.callers[0].path) for each in changes.affected] == [("stamp", "CLAUDE.md")]
    summary = bound.run("verify", "--since", "base", "--format", "markdown")
    assert summary.returncode == 1 and "| stamp | removed |" in summary.stdout


def test_since_starts_where_the_branches_parted_and_survives_an_old_bad_config(bound):
    bound.write({"skillvow.toml": "oops"}).commit().git("switch", "-qc", "other")
    bound.write({"skills/later/SKILL.md": skill("later")}).commit().git("switch", "-q", "main")
    verified = skillvow.verify(bound.write({"skillvow.toml": ""}), since="other")
    assert verified.findings == verified.changes.removed == []


def test_the_baseline_only_shrinks_unless_asked(bound):
    skillvow.init(bound.write({"CLAUDE.md": "skill://gone skill://lost"}))
    done = skillvow.baseline(bound.write({"CLAUDE.md": "skill://gone skill://other"}))
    assert (done.accepted, done.dropped, done.outside, skillvow.verify(bound).summary.failures) == (1, 1, 1, 1)
    assert (skillvow.baseline(bound, add=True).added, skillvow.verify(bound).summary.failures) == (1, 0)


def test_renaming_in_the_example_leaves_it_whole(studio):
    skillvow.test(path=studio)
    before = studio.commit().tree()
    assert "+name: cut-epic" in skillvow.rename("split-epic", "cut-epic", dry_run=True, path=studio).diff
    assert studio.tree() == before
    done = skillvow.rename("split-epic", "cut-epic", path=studio)
    assert codes(skillvow.verify(studio.commit())) == {"unevidenced"}
    assert {mention.path for mention in done.unsure} == {"agent.sh", ".claude/skills/cut-epic/CONTRACT.md"}
    assert len(skillvow.drift("cut-epic", path=studio).skills[0].windows) == 1
    skillvow.test(path=studio.edit("agent.sh", "split-epic", "cut-epic"))
    assert row(skillvow.verify(studio), "cut-epic").standing == "proven"


def test_mirrors_links_manifests_the_baseline_and_every_encoding_follow(repo):
    prose = "Run `/stamp`, then stamp it.\r\nSee skills/stamp/x.md, not stamps or https://example.com/stamp.\r\n"
    repo.write({f"{shelf}/stamp/SKILL.md": skill("stamp") for shelf in ("skills", ".agents/skills", "docs/ja/skills")})
    repo.write(
        {
            ".claude-plugin/plugin.json": json.dumps({"name": "p", "skills": ["./skills/stamp"]}),
            "CHANGELOG.md": "Added `/stamp`.",
        }
    )
    repo.write(
        {
            "CLAUDE.md": prose.encode("utf-16"),
            "README.md": prose,
            "app.js": "get('/stamp')",
            "agents/a.md": "---\nname: a\ndescription: Posts.\nskills: [stamp]\n---\n",
        }
    )
    skillvow.init(repo.link(".claude/skills/stamp", "../../skills/stamp"))
    skillvow.rename("stamp", "frank", path=repo)
    expected = prose.replace("/stamp`", "/frank`").replace("stamp/x", "frank/x")
    assert (repo.read("README.md"), (repo.path / "CLAUDE.md").read_bytes()) == (expected, expected.encode("utf-16"))
    assert (repo.read("CHANGELOG.md"), repo.read("app.js")) == ("Added `/stamp`.", "get('/stamp')")
    assert os.readlink(repo.path / ".claude/skills/frank") == "../../skills/frank"
    verified = skillvow.verify(repo)
    assert ([row.id for row in verified.skills], codes(verified)) == (["frank"], {"undocumented"})


def test_a_rename_that_fails_halfway_changes_nothing(studio, monkeypatch):
    before = studio.tree()
    replace = os.replace

    def full_disk(source, target):
        if target.endswith("chain.sh"):
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", full_disk)
    for new in ("cut-epic", "write-epic", "Bad Name"):
        with pytest.raises(skillvow.SkillvowError):
            skillvow.rename("split-epic", new, path=studio)
        assert studio.tree() == before


def test_a_name_that_git_would_ignore_is_refused(bound):
    before = bound.write({".gitignore": "build/\n"}).commit().tree()
    done = bound.run("rename", "sort-mail", "build")
    assert (done.returncode, bound.tree()) == (2, before)
    assert done.stderr.startswith("skills/build/SKILL.md:1: git would ignore")


def test_a_diff_that_git_cannot_make_is_not_an_empty_one(bound):
    done = bound.write({".git/index": "damaged"}).run("verify", "--since", "HEAD")
    assert done.returncode == 2 and "cannot say what changed" in done.stderr
