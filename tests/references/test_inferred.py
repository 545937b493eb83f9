"""Handoffs inferred from prose, as `explain`, `report` and `contract draft` show them."""

import os

import pytest

import skillvow
from skillvow.references.patterns import PathPattern

from support import skill

PLAN = "Write `port/[trip]/plan.md`:\n\n```markdown\n# Plan\n## Safe Harbours\n## Crew\n```\n"
SAIL = "Read `port/*/plan.md`.\n\nPick from its `## Safe Harbours`.\n"


@pytest.fixture
def port(repo):
    repo.write({"skills/plan/SKILL.md": skill("plan", PLAN), "skills/sail/SKILL.md": skill("sail", SAIL)})
    return repo


def test_explain_and_the_report_mark_a_handoff_as_inferred(port):
    (handoff,) = skillvow.explain("sail", path=port).inferred_handoffs
    assert (handoff.writer, handoff.read_at, handoff.optional) == ("plan", "skills/sail/SKILL.md:5", False)
    text = port.run("explain", "plan").stdout
    assert "Handoffs (inferred from prose)\n  plan -> sail  port/[trip]/plan.md (## Safe Harbours)" in text
    skillvow.report(port.path / "report.html", path=port)
    assert '"headings":["## Safe Harbours"]' in port.read("report.html")


def test_drafts_have_file_tables_that_are_enforced(port):
    assert "| `port/[trip]/plan.md` | `## Safe Harbours` |" in skillvow.contract_draft("plan", path=port).text
    assert "| `port/*/plan.md` | `## Safe Harbours` |" in skillvow.contract_draft("sail", path=port).text
    assert skillvow.check(port).findings == []
    port.edit("skills/plan/SKILL.md", "## Safe Harbours", "## Ports")
    assert [found.code for found in skillvow.check(port).findings] == ["contract-unkept"]


@pytest.mark.parametrize(
    ("text", "is_write"),
    [
        ("Save it to **port/x/plan.md**.", True),
        ("| Step | Output |\n|---|---|\n| 1 | `port/x/plan.md` |", True),
        ("## Outputs\n\n- `./port/<trip name>/plan.md`", True),
        ("If `port/x/plan.md` is missing, create it.", True),
        ("```bash\nplan | tee ${PROJECT_ROOT}/port/x/plan.md\n```", True),
        ("Do not write `port/x/plan.md`.", False),
        ("Update `port/x/plan.md`.", False),
        ("Write a note using `port/x/plan.md`.", False),
        ("Create `port/x/`.", False),
        ("Write to https://example.com/port/x/plan.md", False),
    ],
)
def test_what_counts_as_a_write(port, text, is_write):
    port.write({"skills/plan/SKILL.md": skill("plan", text)})
    assert bool(skillvow.explain("sail", path=port).inferred_handoffs) is is_write


@pytest.mark.parametrize("written", ["*/*-plan.md", "*/*/*-plan.md"])
def test_a_write_below_an_unknown_folder_may_provide_a_deeper_read(written):
    assert PathPattern(written).may_provide(PathPattern("port/north/2/trip-plan.md"))


def test_the_twin_that_is_named_does_not_depend_on_the_hash_seed(repo):
    repo.write({"skills/seal/SKILL.md": skill("seal", "Read `post/desk/letter-rates.md`.")})
    repo.write({"skills/sort/SKILL.md": skill("sort", "Write `post/desk/parcel-rates.md`.")})
    repo.write({"skills/weigh/SKILL.md": skill("weigh", "Write `post/desk/letter-zones.md`.")})
    [output] = {repo.run("check", env=os.environ | {"PYTHONHASHSEED": str(seed)}).stdout for seed in range(6)}
    assert "'sort' writes post/desk/parcel-rates.md" in output
