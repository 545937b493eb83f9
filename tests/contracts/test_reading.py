import pytest

import skillvow
from skillvow.contracts.expressions import CheckError, TooManyStepsError, compile_error, holds
from skillvow.contracts.fields import FileFields, parse_field
from skillvow.contracts.model import contract_view
from skillvow.contracts.payload import read_payload
from skillvow.contracts.reader import read_contract

from support import skill

LOOSE = """# mail

## 🎯 ROLE IN PIPELINE (short)
Sorts
the mail.

#### inputs consumed
#### Files that must exist — all of them
| File | Required Fields | Read-Only? |
|---|---|---|
| `in/<day>/bag-NNN.md` | `Owner:`, `## Items` (or `## Things`) | Yes |
| `log.md` (if present) | any text | No |

## Immutability Rules
- READS but does NOT modify: `rates.yaml`, `rates.base`, `/weigh`
- **MODIFIES**: `<out>/` (see `docs/how.md`)
- Does NOT modify: `keys/`
- Only ever appends.

## Soft constraints
### Wording rules
- ⚠️ **Short** `check: size(text) < 9`
  - `recover: resample`

**Next skill:** /stamp (then /post)
"""


def test_a_loosely_written_contract():
    model = contract_view(read_contract(LOOSE, "CONTRACT.md", "mail", {"out": "sorted"}))
    assert (model.role, model.downstream) == ("Sorts the mail.", ["stamp", "post"])
    assert (model.reads, model.writes, model.forbidden) == (
        ["in/*/bag-*.md", "rates.yaml"],
        ["log.md", "sorted/**"],
        ["keys/**"],
    )
    assert model.inputs[0].fields == ("Owner:", "## Items")
    rules = [(rule.text, rule.severity, rule.check, rule.recover) for rule in model.rules]
    assert rules == [("Only ever appends.", "hard", None, None), ("Short", "soft", "size(text) < 9", "resample")]


STRUCTURE = "# Plan for [KEY]\n## [STEP_ID]: [STEP_TITLE]\n### Checks\n### Hours\n## [STEP_ID+1]: [NEXT]\n"
STEP = {"step_id": {}, "title": {}, "checks": {"type": "array"}, "hours": {"type": "integer"}}
SCHEMA = {"properties": {"key": {}, "steps": {"type": "array", "items": {"properties": STEP}}}}
PLAN = "# Plan for É\n\n## 1: Mix: well\n\n### Checks\n1. Smooth\n2. Cold\n\n### Hours\n2\n\n## 2: Bake\n\n### Checks\n(none)\n"
DATA = {
    "key": "É",
    "steps": [
        {"step_id": "1", "title": "Mix: well", "checks": ["Smooth", "Cold"], "hours": 2},
        {"step_id": "2", "title": "Bake", "checks": []},
    ],
}


@pytest.mark.parametrize(
    "text",
    [
        PLAN,
        f"Sure: here it is.\n\n````markdown\n{PLAN}````\nMore?",
        PLAN.replace("1. ", "- [x] ").replace("2. ", "- [ ] ").replace("### Checks", "### **checks:**"),
        PLAN.replace("\n2\n\n", "\n**2**\n---\n"),
        PLAN.replace("# ", "## "),
        PLAN.replace("### Hours\n", "**Hours:** "),
    ],
)
def test_markdown_as_a_model_writes_it(text):
    document = read_payload(text, "a.md", STRUCTURE, SCHEMA).document
    assert document.data == DATA
    assert "Cold" in text.split("\n")[document.line("steps", 0, "checks", 1) - 1]


def test_a_step_whose_heading_misses_the_pattern_is_not_dropped():
    assert read_payload(PLAN.replace("2: Bake", "Bake"), "a.md", STRUCTURE, SCHEMA).document.data["steps"][1] == {
        "checks": []
    }


@pytest.mark.parametrize(
    "text", ["---\nkey: NO\n---\nText", "Here:\n```yaml\nkey: NO\n```", "## Title\n\nkey: NO\n", '\n{"key": "NO"}']
)
def test_markdown_that_carries_data(text):
    document = read_payload(text, "a.md", None, SCHEMA).document
    assert document.data == {"key": "NO"}
    assert "key" in text.split("\n")[document.line("key") - 1]


def test_a_payload_that_does_not_parse_names_its_line():
    with pytest.raises(skillvow.SkillvowError, match=r"^a\.md:4: "):
        read_payload("Here:\n```yaml\na: 1\nb: c: d\n```", "a.md", None, SCHEMA)


@pytest.mark.parametrize(
    "line",
    ["> **Owner**: Desk", "- **Owner:** Desk (east)", "---\nowner: desk\n---", "| a | b |\n|-|-|\n| Owner | Desk |"],
)
def test_a_label_however_it_is_decorated(line):
    assert [FileFields(line).lacks(parse_field(field)) is None for field in ("Owner", "Owner: Desk", "Owner: Van")] == [
        True,
        True,
        False,
    ]


def test_checks_run_up_to_the_engines_budget():
    output = {"items": [{"n": n, "tags": ["a", "b"]} for n in range(2_000)], "big": 10**30}
    assert holds(
        "indexed(output.items).all(e, e.value.n == e.index && e.value.tags.exists(t, t == 'b'))", {"output": output}
    )
    assert holds(
        "unique(output.items.filter(i, i.n > 5).map(i, i.n)) && output.items.exists_one(i, i.n == 1999)",
        {"output": output},
    )
    assert not holds("!output.items.exists(i, i.n == 1999)", {"output": output})
    assert holds("!has(output.gone) || output.gone.all(x, x)", {"output": output})
    with pytest.raises(TooManyStepsError):
        holds("output.all(n, n >= 0)", {"output": list(range(12_000))})
    with pytest.raises(CheckError):
        holds("output.gone.all(x, x)", {"output": output})


def test_an_error_message_that_the_engine_cuts_inside_a_character():
    assert compile_error("'\\\ufffd\ufffd' + \ufffd")


def test_skills_that_link_to_loose_files_do_not_share_a_contract(repo):
    for name in ("a", "b"):
        repo.write({f"people/{name}.md": skill(name)}).link(
            f".gemini/skills/{name}/SKILL.md", f"../../../people/{name}.md"
        )
        assert skillvow.contract_draft(name, path=repo).path == f".gemini/skills/{name}/CONTRACT.md"
    assert [skillvow.contract_show(name, path=repo).role for name in ("a", "b")] == ["Handles a.", "Handles b."]
