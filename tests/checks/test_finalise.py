import skillvow
from skillvow.api.opening import open_project
from skillvow.checks.finalise import finalise, select_reported
from skillvow.core.findings import finding

from support import skill

A = "skills/a/SKILL.md"
B = "skills/b/SKILL.md"


def outline(findings):
    return [(each.level, each.code, each.path) for each in findings]


def test_levels_come_from_the_config_and_comments_and_decide_the_order(repo):
    config = '[rules]\ndrift-tools = "fail"\ncost-limit = "off"\n'
    repo.write({A: skill("a", "<!-- skillvow: ignore boundary -->\nDo it.\n"), "skillvow.toml": config})
    raised = [
        finding("boundary", A, 6, "ignored"),
        finding("cost-limit", A, 1, "switched off"),
        finding("soft-constraint", A, 1, "raised twice"),
        finding("soft-constraint", A, 1, "raised twice"),
        finding("drift-tools", A, 2, "made a failure"),
    ]
    assert outline(finalise(open_project(repo).catalog, raised)) == [
        ("fail", "drift-tools", A),
        ("warn", "soft-constraint", A),
        ("note", "boundary", A),
    ]


def test_a_missing_skill_is_not_also_a_dead_link_and_a_mention(repo):
    raised = [
        finding("unknown-skill-invoked", A, 5, "invokes", subject="gone"),
        finding("unknown-skill-mentioned", A, 5, "mentions", subject="gone"),
        finding("link-unresolved", A, 5, "links to the skill", subject="../gone/SKILL.md#top"),
        finding("link-unresolved", A, 5, "links to another", subject="../other/SKILL.md"),
    ]
    assert [each.message for each in finalise(open_project(repo).catalog, raised)] == ["invokes", "links to another"]


def test_the_baseline_and_the_path_apply_only_when_asked_for(repo):
    skillvow.baseline(repo.write({A: skill("a", "[x](x.md)\n"), B: skill("b")}), add=True)
    catalog = open_project(repo.path / "skills/a").catalog
    findings = [finding("link-broken", path, 5, "dead", subject="x.md") for path in (A, B)]
    assert outline(select_reported(catalog, findings)) == [("note", "link-broken", A)]
    assert outline(select_reported(catalog, findings, baseline=False)) == [("fail", "link-broken", A)]
    assert outline(select_reported(catalog, findings, focus=False)) == [
        ("fail", "link-broken", B),
        ("note", "link-broken", A),
    ]
