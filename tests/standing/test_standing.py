import skillvow

from support import codes, places, row, skill


def test_from_partial_to_proven_to_stale(bound):
    assert row(skillvow.verify(bound), "sort-mail").standing == "partial"
    skillvow.docs(bound)
    skillvow.test(path=bound)
    assert codes(skillvow.verify(bound)) == {"undocumented"}
    assert row(skillvow.verify(bound.commit()), "sort-mail").standing == "proven"
    verified = skillvow.verify(bound.edit("skills/sort-mail/SKILL.md", "Handles", "Sorts"))
    assert row(verified, "sort-mail").tested.tests[0].changed == ("skills/sort-mail/",)
    assert codes(verified) == {"unevidenced", "page-outdated"}


def test_status_and_provenance(bound):
    extra = "metadata:\n  renma.status: Archived\n  provenance.origin: elsewhere\n"
    verified = skillvow.verify(bound.write({"skills/old/SKILL.md": skill("old", extra=extra)}))
    old = row(verified, "old")
    assert (old.status, old.standing, old.provenance) == ("archived", "not_required", {"origin": "elsewhere"})
    assert not [finding for finding in verified.findings if finding.skill == "old"]


def test_pages_are_stable_escaped_and_never_over_a_hand_written_one(bound):
    bound.write({"skills/b/SKILL.md": skill("b", description="a <b> | c"), "docs/skills/sort-mail.md": "Mine."})
    assert skillvow.docs(bound).kept == ["docs/skills/sort-mail.md"]
    assert bound.read("docs/skills/sort-mail.md") == "Mine."
    assert "a &lt;b&gt; \\| c" in bound.read("docs/skills/b.md")
    assert skillvow.docs(bound).written == []


def test_the_baseline_accepts_a_count_and_keeps_the_standing(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "skill://gone\n")})
    assert skillvow.init(repo).baselined == 3
    verified = skillvow.verify(repo.edit("skills/a/SKILL.md", "skill://", "\nskill://"))
    assert verified.summary.failures == 0
    assert row(verified, "a").standing == "invalid"
    assert row(verified, "a").enforced.ok
    assert skillvow.verify(repo, baseline=False).summary.failures == 3
    assert skillvow.check(repo.edit("skills/a/SKILL.md", "gone\n", "gone\nskill://gone\n")).summary.failures == 1
    assert skillvow.init(repo).written == []


def test_a_failing_test_cannot_be_baselined(bound):
    skillvow.test(path=bound.edit("tests/mail.sh", "true", "false"))
    skillvow.init(bound, source="https://example.com/skillvow.git")
    assert places(skillvow.verify(bound), "failing")
    assert skillvow.verify(bound).summary.failures == 1
    assert "git+https://example.com/skillvow.git" in bound.read(".github/workflows/skillvow.yml")


def test_explain(studio):
    explained = skillvow.explain("split-epic", path=studio)
    assert "write-epic" in {call.skill for call in explained.callers}
    assert "build-story" in {call.skill for call in explained.calls}
    assert skillvow.explain("untested").level == "fail"


def test_a_ledger_that_git_ignores_is_named_as_the_cause(bound):
    skillvow.test(path=bound.write({".gitignore": ".skillvow/\n"}))
    assert bound.run("verify").stdout.splitlines()[-1].startswith("Next: git check-ignore -v .skillvow/evidence")
    assert "state-ignored" not in codes(skillvow.verify(bound.write({".gitignore": ""})))
