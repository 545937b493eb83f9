"""The ways in which teams word the same thing in a contract."""

from types import SimpleNamespace

import pytest

import skillvow
from skillvow.contracts.field_lists import fields_in, is_optional
from skillvow.contracts.model import contract_view
from skillvow.contracts.reader import read_contract
from skillvow.pages.projection import is_current, page_text
from skillvow.reports.contract_text import contract_lines

WRITTEN = "## Outputs\n### Files Written\n"
MENU = WRITTEN + "| File | Fields |\n|---|---|\n| `menus/[day]/MENU.md` (the menu file) | `Cook` |\n\n"
EXPECTS = "## Downstream Skill Expects\n"


def read(text, **placeholders):
    return read_contract(text, "CONTRACT.md", "cook", placeholders)


@pytest.mark.parametrize(
    "text",
    [
        "## Immutability Rules\n- MODIFIES: nothing\n",
        "## Immutability Rules\n- **MODIFIES:** Nothing (it only reports)\n",
        "## Immutability Rules\n- Modifies nothing.\n",
        "## Immutability Rules\n- MODIFIES: no files — it reads `menus/`\n",
        "## Immutability Rules\n- MODIFIES:\n  - (none)\n",
        "## Immutability Rules\n- Does not modify any files\n",
        "## Boundaries\n**Can Write:** _none_\n",
        "## Outputs\nFiles Written: None\n",
        "## Outputs\n- **Files written**: none\n",
        "## Files Written: None\n",
        WRITTEN + "None - the answer goes to the chat.\n",
        WRITTEN + "This skill writes no files.\n",
        WRITTEN + "No files are written.\n",
        WRITTEN + "| File | Fields |\n|---|---|\n| N/A | |\n",
        WRITTEN + "| File | Fields |\n|---|---|\n| — | — |\n",
    ],
)
def test_a_contract_that_writes_nothing_allows_no_write(text):
    contract = read(text)
    assert [contract.boundary.objection(path) for path in ("a.py", ".github/a")] == ["it writes nothing"] * 2
    view = contract_view(contract)
    assert (view.writes_nothing, view.writes, view.forbidden) == (True, [], [])


@pytest.mark.parametrize(
    "text",
    [
        "## Immutability Rules\n- MODIFIES: nothing outside `menus/`\n",
        "## Immutability Rules\n- MODIFIES: nothing, except `menus/`\n",
        "## Immutability Rules\n- MODIFIES: nothing; creates `menus/`\n",
        "## Immutability Rules\n- MODIFIES: the menu `.md` file\n",
        "## Boundaries\n**Cannot Touch:** nothing\n",
        MENU + "## Immutability Rules\n- MODIFIES: nothing\n",
    ],
)
def test_other_wording_still_allows_a_write(text):
    assert read(text).boundary.objection("menus/monday/MENU.md") is None


def test_an_unbound_root_matches_no_dot_folder():
    text = "## Immutability Rules\n- MODIFIES: `<app>/**`, `menus/[day].md`\n"
    contract = read(text)
    assert contract.unbound == {"<app>": 2}
    assert contract.boundary.objection("lib/.keep") is None
    assert contract.boundary.objection(".github/a.yml") == "no pattern that it may write matches"
    assert read(text, app=".app").unbound == {}
    assert read(text, app=".app").boundary.objection(".app/a") is None
    assert read("**Cannot Touch:** `*/keys/`").boundary.objection(".ci/keys/a") == "it cannot touch .*/keys/**"


def test_an_unbound_root_is_a_warning(repo):
    skillvow.new("cook", path=repo)
    repo.write({"skills/cook/CONTRACT.md": "## Immutability Rules\n- MODIFIES: `{app}/**`\n"})
    found = [(item.code, item.level, item.line) for item in skillvow.check(repo).findings if "{app}" in item.message]
    assert found == [("contract-placeholder", "warn", 2)]


@pytest.mark.parametrize(
    ("cell", "fields"),
    [
        ("The header (`Cook:`, `Day: Monday`), `## Soup`", ("Cook:", "Day: Monday", "## Soup")),
        ("Header (Cook:, Day:)", ("Cook:", "Day:")),
        ("Keys (`id` and `price`)", ("id", "price")),
        ("`## Soup` (with its `### Stock`)", ("## Soup", "### Stock")),
        ("`Size:` (`Small`, `Large`)", ("Size:",)),
        ("`## Soup` (formerly `## Broth`), `## Wine` (optional)", ("## Soup",)),
        ("`## Soup` (else `## Salad`)", ()),
        ("Prices (from `prices.csv`, by `/price`)", ()),
        ("`Count` set to `[N] dishes`", ("Count",)),
    ],
)
def test_fields_of_a_cell(cell, fields):
    assert fields_in(cell) == fields


@pytest.mark.parametrize(
    ("text", "optional"),
    [
        ("Yes (absent = skip)", True),
        ("a missing one only warns", True),
        ("skipped when missing", True),
        ("may be absent", True),
        ("if the file exists", True),
        ("not optional", False),
        ("a missing one stops the run", False),
        ("`## Soup`, `## Wine` (optional)", False),
        ("`optional_extras`, `Optional:`", False),
    ],
)
def test_optional_inputs(text, optional):
    assert is_optional(text) is optional


@pytest.mark.parametrize(
    "entry",
    [
        "It will read:\n- `menus/[d]/MENU.md`, for `Cook:` and `## Soup`\n\nIt assumes:\n- `MENU.md` has `## Wine`\n",
        "**It will read:**\n- each `MENU.md`\n  - `## Soup`\n",
        "- It will read: the menu file (to find `## Soup`)\n- It assumes: the menu file has `## Wine`\n",
        "- `/serve` will read: files in `menus/`, for `## Soup`\n",
        "### It will read\n- `MENU.md`: `## Soup`\n### It assumes\n- `MENU.md` has `## Wine`\n",
    ],
)
def test_what_the_next_skill_will_read_is_guaranteed(entry):
    contract = read(MENU + EXPECTS + entry)
    assert [(row.glob, row.fields) for row in contract.output.files] == [("menus/*/MENU.md", ("Cook", "## Soup"))]
    assert contract.rules == []


def test_nothing_is_guaranteed_in_a_file_that_the_skill_does_not_write():
    contract = read(MENU + EXPECTS + "It will read:\n- `stock.md`, for `## Flour`\n")
    assert [row.glob for row in contract.output.files] == list(contract.writes) == ["menus/*/MENU.md"]


@pytest.mark.parametrize(
    "text",
    [
        "**Next skill:** /serve (then /wash)",
        "**Next skill:** `/serve`, then `/wash`",
        "**Next skill:** serve, then wash",
        "**Next skill:** /serve → /wash",
        "**Next skill:** /serve (not /bake), followed by /wash, then stop",
        "**Next skill:** varies\n\n| When | Next skill |\n|---|---|\n| after /taste | `/serve` — or `/wash` if `a/b.md` |",
        "| Skill | Why |\n|---|---|\n| serve | hot |\n| `wash` | cold |",
    ],
)
def test_next_skills(text):
    assert list(read(EXPECTS + text).output.neighbours) == ["serve", "wash"]


def test_show_marks_optional_inputs_and_unused_sections():
    text = (
        "## Inputs\n### Required Files\n- `stock.md`\n### Preconditions\n- `stock.md` helps; a missing one warns\n"
        "## Lore\nOld.\n## Testing\n### Runs\nFive.\n"
    )
    lines = list(contract_lines(contract_view(read(text))))
    assert "takes       stock.md (optional)" in lines
    assert [line for line in lines if "(line " in line] == ["not used    Lore (line 6)"]
    assert lines[-1].split()[:3] == ["5", "hard", "none"]


def test_a_page_of_the_first_release_is_current_until_the_contract_changes():
    skill = SimpleNamespace(id="cook", source="SKILL.md", description="Cooks.", status="active", provenance=None)
    text = EXPECTS + "**Next skill:** /serve, then /wash\n## Boundaries\n- MODIFIES: the `.md` file, `menus/`\n"
    today = page_text(skill, read(text), "cook.md")
    released = today.replace("serve, wash", "serve").replace("- Writes: ", "- Writes: .md, ")
    assert released != today
    assert is_current(released, skill, read(text), "cook.md")
    assert not is_current(released, skill, read(text.replace("menus", "bills")), "cook.md")
