"""A repeated, lost or malformed heading rejects a payload, and a contract drops nothing that it says twice."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skillvow
from skillvow.contracts.payload import read_payload
from skillvow.contracts.reader import read_contract

from support import skill

STRUCTURE = "# Plan for [KEY]\n## [ID]: [TITLE]\n### Goal\n### Checks\n### Size\n### Hours\n"
STEP = {
    "id": {},
    "title": {},
    "goal": {"type": "string"},
    "checks": {"type": "array"},
    "size": {"enum": ["small", "large"]},
    "hours": {"type": "integer"},
}
SCHEMA = {"properties": {"key": {}, "steps": {"type": "array", "items": {"properties": STEP}}}}
PLAN = "# Plan for X\n\n## 1: Mix\n\n### Checks\n- Smooth\n\n### Size\nsmall\n"
PHRASES = st.sampled_from(["Stir it well", "Cold", "No lumps are left"])
STEPS = st.tuples(
    PHRASES, st.lists(PHRASES, min_size=1, max_size=3), st.sampled_from(["small", "large"]), st.integers(0, 9)
)
DAMAGE = {
    "repeat": lambda line: f"{line}\n{line}",
    "repeat with a value": lambda line: f"{line}\nlarge\n\n{line}",
    "drop": lambda line: "",
    "no space": lambda line: line.replace("# ", "#"),
    "no marks": lambda line: line.lstrip("# "),
    "escaped": lambda line: "\\" + line,
    "deeper": lambda line: "##" + line,
    "one deeper": lambda line: "#" + line,
    "shallower": lambda line: line[1:],
    "no colon": lambda line: line.replace(":", ""),
    "bold": lambda line: f"**{line.lstrip('# ')}**",
    "html": lambda line: f"<h3>{line.lstrip('# ')}</h3>",
    "no text": lambda line: line.split()[0],
    "typo": lambda line: line.replace("### ", "### x"),
}


def read(text):
    return read_payload(text, "a.md", STRUCTURE, SCHEMA)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(STEPS, min_size=1, max_size=3), st.sampled_from(sorted(DAMAGE)), st.booleans())
def test_a_damaged_heading_never_gives_other_data_without_a_fault(steps, damage, chat):
    """The schema requires nothing, so the reader alone has to notice."""
    text = "# Plan for X\n"
    for number, (goal, checks, size, hours) in enumerate(steps):
        bullets = "".join(f"- {check}\n" for check in checks)
        text += f"\n## {number}: Work\n\n### Goal\n{goal}\n\n### Checks\n{bullets}\n### Size\n{size}\n\n### Hours\n{hours}\n"
    if chat:
        text = f"Here it is.\n\n{text}\n---\n\nAnything else?\n"
    whole = read(text)
    assert not whole.faults
    assert [step["hours"] for step in whole.document.data["steps"]] == [step[3] for step in steps]
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if line.startswith("#"):
            damaged = "\n".join([*lines[:index], DAMAGE[damage](line), *lines[index + 1 :]])
            payload = read(damaged)
            assert payload.faults or payload.document.data == whole.document.data, damaged


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (PLAN + "\n**Size:** large\n", 11),
        ("# Plan for X\n\n## 1: Mix\nSize: small\nSize: large\n", 5),
        (PLAN.replace("\n\n### Size", "\n**Size**"), 7),
        (PLAN.replace("### Size", "<h3>Size</h3>"), 8),
        (PLAN.replace("### Size", "###"), 8),
        ("---\nkey: Y\n---\n" + PLAN, 4),
        (PLAN.replace("- Smooth", "| a | A |\n|-|-|\n| 1 | 2 |"), 6),
    ],
)
def test_other_repeats(text, line):
    assert [fault.line for fault in read(text).faults] == [line]


@pytest.mark.parametrize(
    "text",
    [
        "---\nkey: X\n---\n" + PLAN,
        PLAN.replace("- Smooth\n", "- Smooth\n\n```\n### Size\n```\n\n---\n"),
        PLAN.replace("- Smooth\n", "- Smooth\n  Hours: any\n\n```html\n<h3>Size</h3>\n```\n"),
        PLAN + "\nIt is one bowl.\n\n## Notes\nNone so far.\n",
    ],
)
def test_what_is_tolerated(text):
    assert not read(text).faults


def test_a_fault_rejects_a_payload_that_has_no_schema(repo):
    contract = f"## Output Structure\n```markdown\n{STRUCTURE}```\n"
    repo.write({"skills/a/SKILL.md": skill("a"), "skills/a/CONTRACT.md": contract, "a.md": PLAN + "### Size\nlarge\n"})
    verdict = skillvow.contract_check("a", output=str(repo.path / "a.md"), path=repo)
    assert [(finding.code, finding.line) for finding in verdict.findings] == [("schema", 10)]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('## Output Schema\n```json\n{}\n```\n## Output Schema\n```json\n{"required": ["a"]}\n```', [6]),
        ('## Output Schema\n```json\n{}\n```\nSuch as:\n```json\n{"a": 1}\n```', []),
        ("## Output Structure\n```\n# A\n```\n## Output Structure\n```\n# B\n```", [6]),
        ("## Soft rules\n- Short `recover: ask` `recover: log`", [2]),
        ("## Soft rules\n- Short `recover: ask`\n  - `recover: log`", [3]),
    ],
)
def test_a_contract_that_says_it_twice(text, lines):
    assert [error.line for error in read_contract(text, "CONTRACT.md", "a", {}).errors] == lines


def test_a_check_below_a_rule_adds_to_the_rules_own():
    contract = read_contract("## Rules\n- Short `check: a`\n  - `check: b`", "CONTRACT.md", "a", {})
    assert contract.rules[0].check == "(a) && (b)"
