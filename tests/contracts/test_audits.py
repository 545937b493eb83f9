import pytest

import skillvow

from support import codes, places, skill

WRITE, SPLIT, BUILD = (f".claude/skills/{name}/CONTRACT.md" for name in ("write-epic", "split-epic", "build-story"))
NEEDS = "## Inputs Required\n### Files That Must Exist\n| File | Fields |\n|-|-|\n| `epics/<e>/EPIC.md` | `{}` |\n\n## Hard Constraints"


@pytest.mark.parametrize(
    ("path", "old", "new", "code", "at"),
    [
        (BUILD, '"minItems": 1', '"minItems": "one"', "contract-invalid", '"one"'),
        (BUILD, '"required": ["stories"],', '"required": ["stories"]', "contract-invalid", '  "properties": {'),
        (WRITE, "epic.schema.json", "https://example.com/s.json", "contract-invalid", "$ref"),
        (WRITE, "size(changed) == 1", '__import__("os")', "contract-invalid", "__import__"),
        (SPLIT, "recover: ask", "recover: aks", "contract-invalid", "aks"),
        (SPLIT, "epic_id: LOAN-RENEW", "epic_id: 7", "contract-example", "epic_id: 7"),
        (WRITE, "`briefs/[slug].md`", "`epics/[e]/EPIC.md`", "contract-conflict", "Owner:"),
        (WRITE, "one epic.\n", "[ONE_THING].\n", "contract-placeholder", "ONE_THING"),
        (WRITE, "/split-epic", "/split-epics", "unknown-skill-invoked", "Next skill"),
        (BUILD, '"title", ', '"title", "complexity_estimate", ', "handoff-mismatch", "complexity_estimate"),
        (SPLIT, "## Hard Constraints", NEEDS.format("## Risks"), "handoff-gap", "## Risks"),
    ],
)
def test_each_audit_points_at_its_line(studio, path, old, new, code, at):
    (found,) = skillvow.check(studio.edit(path, old, new)).findings
    assert (found.code, found.path) == (code, path)
    assert at in studio.read(path).split("\n")[found.line - 1]


def test_diff_names_the_change_and_the_consumer(studio):
    diff = skillvow.contract_diff("HEAD", path=studio.edit(SPLIT, '"story_id", "title", ', '"story_id", '))
    assert [(change.skill, len(change.removed), change.added) for change in diff.contracts] == [("split-epic", 1, [])]
    assert [path for path, _ in places(diff, "handoff-mismatch")] == [BUILD]
    assert studio.run("contract", "diff", "no-such-ref").returncode == 2


def test_ready(studio):
    def ready():
        return skillvow.contract_check("write-epic", ready=True, path=studio)

    studio.write({"briefs/later.md": "Not begun."})
    assert ready().verdict == "accepted"
    studio.edit("briefs/holds.md", "## Goal", "## Aim")
    assert places(ready(), "field-missing") == [("briefs/holds.md", 1)]
    studio.git("rm", "-rf", "briefs")
    (studio.path / "briefs/later.md").unlink()
    assert codes(ready()) == {"input-missing"}


def test_a_symlink_does_not_widen_the_boundary(studio):
    studio.write({"src/tests/a.py": "", ".skillvow/x": ""}).link("src/out", "../briefs")
    assert places(skillvow.contract_check("build-story", since="HEAD", path=studio), "boundary") == [("src/out", 1)]


def test_a_draft_holds_what_the_skill_names_and_reads_back(repo):
    body = "Read `in/[day].md`. Never write `keys/`.\nThen write to `out/<day>.md`, by `rates.base`.\n\n## Next steps\nRun `/b`.\n"
    repo.write({"skills/a/SKILL.md": skill("a", body), "skills/b/SKILL.md": skill("b")})
    skillvow.contract_draft("a", path=repo)
    model = skillvow.contract_show("a", path=repo)
    assert (model.draft, model.reads, model.writes, model.downstream) == (
        True,
        ["in/*.md", "keys/**"],
        ["out/*.md"],
        ["b"],
    )
    assert model.rules == skillvow.check(repo).findings == []
    assert repo.run("contract", "draft", "a").returncode == 2


def test_a_payload_that_a_file_table_names_needs_its_fields(studio):
    studio.edit("briefs/holds.md", "## Goal", "## Aim").write({"other.md": studio.read("briefs/holds.md")})
    assert codes(skillvow.contract_check("write-epic", input=studio.path / "briefs/holds.md", path=studio)) == {
        "field-missing"
    }
    elsewhere = skillvow.contract_check("write-epic", input=studio.path / "other.md", path=studio)
    assert "the input's fields" in [item.text for item in elsewhere.unchecked]
