import json
import os

import pytest

import skillvow

from support import Repo, codes, places, row, skill


def listed(path):
    return {skill.id: skill.path for skill in skillvow.check(path).skills}


def test_mirrors_links_and_translations_are_one_skill(repo):
    repo.write({".claude/skills/a/SKILL.md": skill("a", "[x](x.md)"), ".claude/skills/a/x.md": "x"})
    repo.write({"docs/ja-JP/skills/a/SKILL.md": "no frontmatter [x](x.md)", "AGENTS.md": "skill://a"})
    repo.link(".agents/skills", "../.claude/skills")
    verified = skillvow.verify(repo)
    assert listed(repo) == {"a": ".claude/skills/a/SKILL.md"}
    assert codes(verified, "note") == {"frontmatter-missing"}
    assert row(verified, "a").standing == "orphan"


def test_one_id_in_two_plugins_or_parents_is_two_skills(repo):
    for owner in ("red", "blue"):
        repo.write({f"{owner}/.claude-plugin/plugin.json": json.dumps({"name": owner})})
        repo.write({f"{owner}/skills/start/SKILL.md": skill("start", f"Start {owner}.")})
        repo.write({f"skills/{owner}/SKILL.md": skill(owner), f"skills/{owner}/step/SKILL.md": skill("step")})
    assert set(listed(repo)) == {"red", "blue", "red:start", "blue:start", "red:step", "blue:step"}
    assert not codes(skillvow.check(repo), "fail")


def test_what_is_left_out(repo):
    for folder in ("node_modules/x", "tests/repo", "lib/fixtures", "ignored", "vendor", "other"):
        repo.write({f"{folder}/skills/{folder[:3]}/SKILL.md": "broken"})
    repo.write({".gitignore": "ignored/", "other/skillvow.toml": "", "skills/test/SKILL.md": skill("test")})
    repo.write({"AGENTS.md": "Follow skill://ven."})
    assert list(listed(repo)) == ["test"]
    assert not codes(skillvow.check(repo))
    assert list(listed(repo.path / "other")) == ["oth"]
    assert list(listed(repo.path / "ignored")) == ["ign"]


def test_a_root_skill_takes_its_name_and_owns_only_what_it_links(repo):
    repo.write({"SKILL.md": skill("solo", "[a](a.md)"), "a.md": "[gone](gone.md)", "b.md": "[gone](gone.md)"})
    assert listed(repo) == {"solo": "SKILL.md"}
    assert places(skillvow.check(repo), "link-broken") == [("a.md", 1)]


def test_a_path_narrows_findings_and_references_still_resolve(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "skill://b skill://gone"), "skills/b/SKILL.md": "broken"})
    for path in ("skills/a", "skills/a/SKILL.md"):
        checked = skillvow.check(repo.path / path)
        assert [finding.subject for finding in checked.findings] == ["gone"]
        assert [listed.id for listed in checked.skills] == ["a"]


def test_no_git_and_no_skills(tmp_path, repo):
    assert list(listed(Repo(tmp_path / "plain").write({"skills/a/SKILL.md": skill("a")}))) == ["a"]
    assert skillvow.verify(repo).skills == []
    assert repo.run("verify").returncode == 0
    assert repo.write({"skills/a/SKILL.md": skill("a")}).json("check", env={"PATH": ""})["skills"]


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda file: file.write_bytes(skill("bad", "caf\xe9").encode("latin-1")), "file-unreadable"),
        (lambda file: file.write_bytes(skill("bad").encode("utf-16")), "file-unreadable"),
        (lambda file: file.write_text(skill("bad", "x" * 5_000_000)), "too-large"),
        (lambda file: file.write_text("../../elsewhere/SKILL.md"), "skill-not-loaded"),
        (lambda file: file.symlink_to("SKILL.md"), "skill-not-loaded"),
        (lambda file: file.symlink_to("gone.md"), "skill-not-loaded"),
        (lambda file: file.symlink_to("../../../outside.md"), "skill-not-loaded"),
        (os.mkfifo, "file-unreadable"),
    ],
)
def test_a_bad_file_is_one_finding_and_the_rest_is_judged(bound, make, code):
    (bound.path.parent / "outside.md").write_text(skill("bad"))
    file = bound.write({"skills/bad/SKILL.md": ""}).commit().path / "skills/bad/SKILL.md"
    file.unlink()
    make(file)
    assert [(f.code, f.path) for f in skillvow.check(bound).findings] == [(code, "skills/bad/SKILL.md")]
    verified = skillvow.verify(bound)
    assert (row(verified, "bad").standing, row(verified, "sort-mail").standing) == ("invalid", "partial")


def test_a_path_to_a_link_brings_the_real_folders_findings(repo):
    repo.write({"shared/a/SKILL.md": "broken", "shared/b/SKILL.md": "broken"}).link(
        ".claude/skills/a", "../../shared/a"
    )
    assert places(skillvow.check(repo.path / ".claude"), "frontmatter-missing") == [("shared/a/SKILL.md", 1)]


def test_a_translation_on_the_same_shelf(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "[x](gone.md)"), "skills/zh-CN/a/SKILL.md": skill("a")})
    assert (listed(repo), codes(skillvow.check(repo))) == ({"a": "skills/a/SKILL.md"}, {"link-broken"})


def test_a_manifest_that_picks_from_groups_leaves_the_rest_out_on_purpose(repo):
    repo.write({"skills/kept/a/SKILL.md": skill("a"), "skills/retired/b/SKILL.md": skill("b"), "AGENTS.md": ""})
    assert len(places(skillvow.check(repo.write({".claude-plugin/plugin.json": "{}"})), "skill-not-loaded")) == 2
    repo.write(
        {
            ".claude-plugin/plugin.json": '{"skills": ["./skills/kept/a"]}',
            "p/.codex-plugin/plugin.json": '{"skills": "./skills/"}',
        }
    )
    verified = skillvow.verify(repo)
    assert [(row.standing, row.used.ok) for row in verified.skills] == [("orphan", True), ("orphan", False)]


def test_a_linked_page_whose_name_ends_in_skill_does_not_make_its_folder_a_skill(repo):
    repo.write({"docs/mail-skill.md": skill("mail"), "docs/other.md": "[Gone](references/gone.md)\n"})
    repo.link(".claude/skills/mail/SKILL.md", "../../../docs/mail-skill.md")
    assert [found.code for found in skillvow.check(repo).findings] == []
