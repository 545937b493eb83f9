"""Sentences about files: what each compiles to, and the files that it accepts and rejects."""

import re
from pathlib import Path

import pytest

import skillvow
from skillvow.contracts.fields import FileFields
from skillvow.contracts.prose.file_requirements import CheckedFile
from skillvow.contracts.prose.file_rules import compile_file_rule
from skillvow.contracts.reader import read_contract

from support import skill

PAGE = (Path(__file__).parents[2] / "docs" / "file-rules.md").read_text(encoding="utf-8")
TABLES = re.search(r"```markdown\n(.*?)```", PAGE, re.DOTALL)[1]
PLAN = """# Plan

> **Status**: Ready
> **Size**: Small (two days)
> **Owner**: Platform
> **Source**: `notes/brief.md`

## Steps
1. Measure
   - twice
2. Cut

## Risks

| Risk | Owner |
|---|---|
| Rain | Site |

## Done
- [ ] It stands

**Size**: Large
"""


def compiled(sentence, tables=TABLES):
    contract = read_contract(f"{tables}\n### Output Guarantees\n- {sentence}\n", "CONTRACT.md", "plan", {})
    return compile_file_rule(contract, contract.rules[-1])


def problems(rule, text):
    file = CheckedFile("plans/a/PLAN.md", FileFields(text), lambda path: path == "notes/brief.md")
    return [problem for requirement in rule.check.requirements if (problem := requirement.problem(file))]


# Each edit of PLAN, with the sentences that it breaks.
BREACHES = {
    ("Ready", "Drafted"): [
        "Status is `Ready`",
        "PLAN.md: `Status:` = `Ready`",
        "PLAN.md's `Status:` ∈ {Ready, Held}",
        "Valid values for `Status:` in PLAN.md are ready, held and done",
    ],
    ("notes/brief.md", "notes/lost.md"): [
        "The file referenced by PLAN.md's `Source:` field must exist",
        "`Source:` in PLAN.md names a file that is present on disk",
    ],
    ("## Steps", "## Stages"): [
        "PLAN.md: `## Steps` contains ≥ 1 item",
        "There's at least one bullet under `## Steps` in PLAN.md",
        "Never leave the `## Steps` section of PLAN.md without items",
    ],
    ("> **Owner**: Platform\n", ""): [
        "Every PLAN.md has an `Owner:` field",
        "Each plan must include an `Owner:` line.",
        "All plan files carry `Size:` and `Owner:` fields",
        "The plan always has the fields `Size`, `Owner` and `Source`",
        "`plans/[name]/PLAN.md` contains an **Owner:** field",
        "The `Owner:` field is required",
        "PLAN.md always ships with an `Owner:` field",
        "PLAN.md: there's an `Owner:` field",
        "Please remember to include an `Owner:` field in every plan",
        "`Owner:` is present in every plan",
        "Never omit the `Owner:` field — later steps depend on it",
        "Do not write a plan without an `Owner:` field",
        "Always include an `Owner:` field in the plan",
        "Make sure there is an `Owner:` field in every plan",
        "Give every plan an `Owner:` field",
        "A plan without an `Owner:` field is invalid",
        "Required fields in PLAN.md: `Size`, `Owner`",
        "The header of each plan names its `Owner:`",
        "No plan omits the `Owner:` field",
        "Every generated plan has a `## Steps` section and an `Owner:` field",
        "The output file has an Owner field in its header",
    ],
    (": Platform", ":"): [
        "The `Owner:` field is never empty",
        "Every plan has a non-empty `Owner:` field",
        "Never leave the `Owner:` field blank",
        "Never ship a plan with an empty `Owner:` field",
        "No plan has an empty `Owner:` field",
        "The plan's `Owner:` must be filled in",
    ],
    ("## Risks", "## Hazards"): [
        "Every plan contains a `## Risks` section",
        'Each plan has a section titled "Risks"',
        "The plan includes the sections `Steps`, `Risks`, and `Done`",
        "A `## Risks` heading appears in every PLAN.md",
        'Every plan has a `## Risks` section (may say "None" but is never omitted)',
        "Every plan has a Risks section so that reviewers can find them",
    ],
    ("Small (two days)", "Smallish"): [
        "The `Size:` field is one of: Small, Medium",
        "Every plan has a `Size:` field — one of: `Small`, `Large`",
        "`Size:` must be either `Small` or `Large`",
        "The `Size:` field of each plan is `Small`, `Medium`, or `Large`",
        "In every PLAN.md, `Size:` is one of small, medium or large",
        "Every plan has a `Size:` field whose value is `Small` or `Large`",
        "Each plan has a `Size:` field (one of Small / Large)",
        "The plan's `Size:` field can only be `Small` or `Large`",
        "Every plan declares a `Size:` of `Small` or `Large`",
        "Allowed values for `Size:` are `Small` and `Large`",
        "Only `Small` or `Large` may appear in `Size:`",
        "`Size:` accepts only `Small` or `Large`",
        "Never set `Size:` to anything but `Small` or `Large`",
        "`Size:` is `Small` or `Large`, nothing else",
        "The value of `Size:` is restricted to `Small` and `Large`",
    ],
    (": Ready", ": Draft"): [
        "The `Status:` field is set to `Ready`",
        "Every plan has `Status: Ready`",
        "`Status:` is always Ready",
        "The `Status:` line in PLAN.md reads `Ready`",
        "Each plan has a `Status:` field set to `Ready`",
        "Always set `Status:` to `Ready`",
        "Plans are written with `Status: Ready`",
    ],
    ("2. Cut\n", ""): [
        "The `## Steps` section has at least two items",
        "Every plan has a `## Steps` section with 2 or more steps",
        "`## Steps` lists between 2 and 5 items",
        "Each plan lists at least 2 items under `## Steps`",
        "The Steps section contains exactly two entries",
        "The `## Steps` section of the plan must have more than one item",
        "Every plan has a `## Steps` section containing 2–4 bullets",
    ],
    ("2. Cut\n", "2. Cut\n3. Glue\n"): [
        "The `## Steps` section has no more than 2 items",
        "The `## Steps` section must not have more than 2 items",
        "No plan has more than 2 items under `## Steps`",
    ],
    ("1. Measure\n   - twice\n2. Cut", "These are:"): ["The `## Steps` list is never empty"],
    ("| Rain | Site |\n", ""): [
        "Every plan contains a `## Risks` table with at least one row",
        "The plan contains a populated `## Risks` table (not empty)",
        "The `## Risks` table must have 1 or more rows",
        "The Risks table in PLAN.md is never empty",
        "The `## Risks` section is not empty",
        "At least one row appears in the `## Risks` table",
        "The table in PLAN.md has at least one row",
        "Never leave the `## Risks` table empty",
    ],
    ("| Risk | Owner |", "| Risk | Who |"): [
        "The `## Risks` table has the columns `Risk` and `Owner`",
        "Every plan has a `## Risks` table with columns: Risk, Owner",
        "The columns of the `## Risks` table are `Risk` and `Owner`",
        "The table under `## Risks` has `Risk` and `Owner` columns",
        "The Risks table has `Risk` and `Owner` columns",
        "The plan contains a table with the columns `Risk | Owner`",
        "The `## Risks` section is a table with columns Risk and Owner",
    ],
    ("| Site |", "| |"): [
        "Every plan has a `## Risks` table where each row has a `Risk` and an `Owner` cell",
        "Each row of the `## Risks` table has an `Owner` cell",
    ],
    ("| Site |", "| Yard |"): [
        "The `Owner` column of the `## Risks` table is one of: Site, Office",
        "Every plan has a `## Risks` table where each row has an `Owner` cell (either `Site` or `TEAM-NNN`)",
    ],
    ("- [ ] It", "- It"): [
        "Every plan has a `## Done` section with at least one checkbox item",
        "Every plan has a `## Done` checklist",
    ],
    ("notes/brief.md", "notes/gone.md"): [
        "The `Source:` field is the path of a file that exists",
        "The `Source:` field in the PLAN.md header is a valid relative path to the source brief",
        "The path given in `Source:` must resolve to a real file",
        "The file named by the `Source:` field must exist",
        "The file that `Source:` points to must exist",
        "`Source:` points to an existing file",
        "Every plan has a `Source:` field naming a file that exists in the repository",
        "The `Source:` path resolves to a readable file",
    ],
    ("## Done", "## Notes"): [
        "The plan never contains a `## Notes` section",
        "Every plan has no `## Notes` section",
        "No plan contains a `## Notes` section",
    ],
}


@pytest.mark.parametrize(("sentence", "edit"), [(each, edit) for edit, group in BREACHES.items() for each in group])
def test_a_sentence_accepts_the_plan_and_rejects_its_breach(sentence, edit):
    rule = compiled(sentence)
    assert rule.check.glob == "plans/*/PLAN.md"
    assert problems(rule, PLAN) == []
    assert problems(rule, PLAN.replace(*edit))


@pytest.mark.parametrize(
    "sentence",
    [
        "Every plan has a `Risk:` field if the brief asks for one",
        "Every large plan has a `Risk:` field",
        "OTHER.md: `Status:` is `Ready`",
        "PLAN.md: `Status:` is `Ready` for small jobs",
        "`Status:` is `Ready` in PLAN.md or `INDEX.md`",
        "Never leave the `## Steps` section of PLAN.md without tested items",
        "Never omit steps",
        "`plans/legacy/` is off limits for large edits",
        "Some plans have a `Risk:` field",
        "No large plan has a `Risk:` field",
        "No plan contains `TODO:`",
        "No plan has an empty `Risk:` field or a long one",
        "There is a `Risk:` field in most plans",
        "Make sure that `Size:` is `Small` when time is short",
        "Leave `plans/legacy/` alone until it is archived",
        "Nothing is written to `plans/legacy/` without approval",
        "Never add or delete files under `plans/legacy/`",
        "The file that `Source:` points to must exist and be current",
        "Every plan may have a `Risk:` field",
        "Every plan has an optional `Risk:` field",
        "Every plan has a `Risk:` field or a `## Risks` section",
        "Every plan has a `Risk:` field — at `minimal`, `N/A`",
        "Every plan has a `Risk:` field, so long as it is large",
        "Every plan has a `Risk:` field because it helps, except for drafts",
        "Every plan has a `Risk:` field (optional)",
        "Every plan has a `Date:` field matching the brief's",
        "The `Status:` field is not `Draft`",
        "The `Status:` field is never `Draft`",
        "The `Status:` field is `Ready` only after approval",
        "The `Date:` field is set to today",
        "The `Date:` field is ISO-8601",
        "The `Size:` field is one of: small, large, etc.",
        "The `Size:` field is one of the agreed sizes",
        "The `Title:` field is short, clear, or catchy",
        "The `Owner:` field is unique",
        "The `Source:` field exists",
        "The `## Steps` section has at least one item per requirement",
        "The `## Steps` section has at least 20 words",
        "The `## Steps` section has at least one risky step",
        "The brief has a `Size:` field",
        "Never write a plan without asking",
        "Never overwrite an existing PLAN.md",
        "Files under `plans/legacy/` must not be created or deleted",
        "Every plan has the sections `Steps` and `Risks`, nothing else",
        "Never delete `plans/legacy/`",
        "Never modify `src/` without approval",
        "Never modify the input's goal",
        "Never write files outside `plans/`",
        "Never create empty files",
        "Never write code",
    ],
)
def test_a_sentence_that_cannot_be_read_whole_stays_unchecked(sentence):
    assert compiled(sentence) is None


@pytest.mark.parametrize(
    ("sentence", "description"),
    [
        ("Never modify `plans/legacy/`", "never writes plans/legacy/**"),
        ("Files under `plans/legacy/` are never edited", "never writes plans/legacy/**"),
        ("Does not write to `src/` or `plans/old/` under any circumstances", "never writes src/**, plans/old/**"),
        ("Files matching `plans/*.csv` must not be created or edited", "never writes plans/*.csv"),
        ("`plans/legacy/` is off limits for writes", "never writes plans/legacy/**"),
        ("Read-only: `plans/legacy/`", "never writes plans/legacy/**"),
        ("Leave `plans/legacy/` alone", "never writes plans/legacy/**"),
        ("Nothing is written to `plans/legacy/` by this skill", "never writes plans/legacy/**"),
        ("Writing to `plans/legacy/` is forbidden", "never writes plans/legacy/**"),
        ("Under no circumstances edit `plans/legacy/`", "never writes plans/legacy/**"),
        ("Never touch anything in `src/`", "the boundary (never writes src/**)"),
        ("The brief must not be modified", "the boundary (never writes notes/brief.md)"),
        ("Never modifies source code", "the boundary (it may write only plans/*/PLAN.md)"),
        ("Don't edit the input file", "never writes the input file"),
        ("Treat the input as read-only", "never writes the input file"),
        ("The input brief stays unchanged", "never writes the input file"),
    ],
)
def test_a_ban_on_writing(sentence, description):
    assert compiled(sentence).description == description


def test_a_noun_that_could_mean_two_files_does_not_resolve():
    tables = TABLES + "| `archive/[name]/PLAN.md` | `Status: Old` |\n"
    assert compiled("Every PLAN.md has a `Size:` field", tables) is None
    assert compiled("The `Status:` field is required", tables) is None
    assert compiled("The `## Steps` section has at least one item", tables).check.glob == "plans/*/PLAN.md"


@pytest.mark.parametrize(("sentence", "how"), re.findall(r"(?m)^\|[^|]+\| (.+) \| (derived|covered|none) \|$", PAGE))
def test_the_examples_of_the_page(sentence, how):
    rule = compiled(sentence)
    if how == "none":
        assert rule is None
    else:
        assert rule.covered == (how == "covered")


@pytest.mark.parametrize(
    ("sentence", "recover"),
    [
        ("Every plan should have a `## Risks` section; otherwise resample", "resample"),
        ("Missing `## Risks` section: log a warning", "log"),
        ("The `Size:` field is `Large`: ask the user", None),
    ],
)
def test_the_remedy_of_a_soft_rule(sentence, recover):
    contract = read_contract(f"{TABLES}\n## Soft Constraints\n- {sentence}\n", "CONTRACT.md", "plan", {})
    rule = compile_file_rule(contract, contract.rules[-1])
    assert (rule and rule.recover) == recover


SIZE_RULE = "The `Size:` field is one of: Small, Medium"
BRIEF = "Owner: Sam\nState: Agreed\n\n## Goal\nA shed.\n"


@pytest.fixture
def planner(repo):
    rules = f"""
### Output Guarantees
- {SIZE_RULE}
- The `Source:` field is the path of a file that exists
- The input file is read-only

### Preconditions
- The brief has `State: Agreed`

## Immutability Rules
- MODIFIES: `plans/**`
"""
    files = {
        "skills/plan/SKILL.md": skill("plan"),
        "skills/plan/CONTRACT.md": TABLES + rules,
        "notes/brief.md": BRIEF,
        "plans/request.md": "A shed.\n",
    }
    return repo.write(files).commit()


def places(result):
    return [(finding.code, finding.path, finding.line) for finding in result.findings]


def test_a_breach_is_reported_at_its_file_and_line(planner):
    planner.write({"plans/a/PLAN.md": PLAN, "plans/b/PLAN.md": PLAN.replace("Small", "Huge")})
    result = skillvow.contract_check("plan", since="HEAD", path=planner)
    assert places(result) == [("hard-constraint", "plans/b/PLAN.md", 4)]


@pytest.mark.parametrize(
    ("plan", "index", "faults", "is_checked"),
    [
        (PLAN, "# Plans", [], True),
        (PLAN.replace("Small", "Huge"), "# Plans", [("hard-constraint", "plans/a/PLAN.md", 4)], True),
        (PLAN.replace("Size", "Area"), "# Plans", [("hard-constraint", "plans/a/PLAN.md", 1)], True),
        (PLAN, "Size: 12 plans", [], False),
        (None, "# Plans", [], False),
    ],
)
def test_a_field_that_no_row_lists_belongs_to_the_output_that_has_it(repo, plan, index, faults, is_checked):
    contract = f"{TABLES}| `plans/index.md` | |\n\n### Output Guarantees\n- {SIZE_RULE}\n"
    repo.write({"skills/plan/SKILL.md": skill("plan"), "skills/plan/CONTRACT.md": contract}).commit()
    repo.write({"plans/index.md": index} | ({"plans/a/PLAN.md": plan} if plan else {}))
    result = skillvow.contract_check("plan", since="HEAD", path=repo)
    assert places(result) == faults
    assert (SIZE_RULE not in [each.text for each in result.unchecked]) == is_checked


def test_a_rule_with_no_file_to_look_at_is_unchecked(planner):
    result = skillvow.contract_check("plan", since="HEAD", path=planner)
    assert SIZE_RULE in [unchecked.text for unchecked in result.unchecked]


def test_a_named_output_stands_for_the_only_one(planner):
    planner.write({"draft.md": PLAN.replace("notes/brief", "notes/gone")})
    result = skillvow.contract_check("plan", output=planner.path / "draft.md", path=planner)
    assert places(result) == [("hard-constraint", "draft.md", 6)]


def test_ready_checks_the_preconditions(planner):
    assert places(skillvow.contract_check("plan", ready=True, path=planner)) == []
    planner.edit("notes/brief.md", "Agreed", "Open")
    result = skillvow.contract_check("plan", ready=True, path=planner)
    assert places(result) == [("hard-constraint", "notes/brief.md", 2)]


def test_the_input_is_read_only_inside_a_writable_folder(planner):
    planner.write({"plans/request.md": "A barn.\n", "plans/new.md": "A hut.\n"})
    result = skillvow.contract_check("plan", input=planner.path / "plans/request.md", since="HEAD", path=planner)
    assert places(result) == [("hard-constraint", "plans/request.md", 1)]
    assert (
        places(skillvow.contract_check("plan", input=planner.path / "plans/new.md", since="HEAD", path=planner)) == []
    )


def test_a_run_that_rewrites_its_input_is_rejected(planner):
    agent = "mkdir plans/a; cp plan.md plans/a/PLAN.md; echo more >> plans/request.md"
    config = f'[runner]\nkind = "command"\ncommand = ["sh", "-c", "{agent}"]\n'
    planner.write({"plan.md": PLAN, "skillvow.toml": config}).commit()
    result = planner.json("run", "plan", "--input", planner.path / "plans/request.md")
    assert [(each["code"], each["path"]) for each in result["findings"]] == [("hard-constraint", "plans/request.md")]
    assert planner.read("plans/request.md") == "A shed.\n"


@pytest.mark.parametrize(
    ("sentence", "edit", "rest"),
    [
        ("Every plan has a `## Done` section describing the result", ("## Done", "## End"), "describing the result"),
        (
            "The `Status:` field is either `Ready` or `Held` (if the brief is `Open`)",
            ("Ready", "Draft"),
            "`Held` if the brief is `Open`",
        ),
        ("Every plan has an `Owner:` field. It comes from the brief", ("**Owner**", "By"), "It comes from the brief"),
        (
            "The PLAN.md `## Risks` table has a row per risk including `Risk` name and `Owner`",
            ("| Owner", "| Who"),
            "a row per risk",
        ),
    ],
)
def test_a_sentence_that_is_checked_in_part_names_its_rest(sentence, edit, rest):
    rule = compiled(sentence)
    assert problems(rule, PLAN) == []
    assert problems(rule, PLAN.replace(*edit))
    assert rule.description.endswith(f"; not checked: {rest}")


@pytest.mark.parametrize(
    "sentence",
    [
        "Every plan has a `## Risks` section listing the risks, if there are any",
        "Every plan has a `## Risks` section stating the risks (or a note)",
        "Every plan has a `## Risks` section stating the risks for large jobs",
        "Every plan has no `## Risks` section naming a person",
        "The `Size:` field is either `Small` or `Large` (if the brief is `Agreed`)",
        "The `Status:` field is either `Ready` or `Held` (when the mode is `full`)",
        "Every plan has an `Owner:` field. It comes from the brief; when that has none, it is omitted",
        "Every plan has an `Owner:` field. Drafts have none",
        "The skill updates the index but never writes files",
    ],
)
def test_a_rest_that_could_excuse_a_breach_stops_the_whole_sentence(sentence):
    assert compiled(sentence) is None


NOTES = """## Inputs Required
### Files That Must Exist
| File | Required Fields |
|---|---|
| `brief.md` | `State: Agreed` |
| `style.md` (optional) | `Tone:` |

### Preconditions
- `style.md` is optional
- `other.md` is optional
- The brief was produced by `/intake` (or follows the same format)
- The brief must have `State: Agreed` (validated by `/review`)
- The brief must have `State: Paid` (validated by `/review`)

## Outputs Produced
### Files Written
| File | Guaranteed Fields |
|---|---|
| `notes/[topic]/note-NNN-[slug].md` | `By:` |

### Output Guarantees
- Never reuse a note number that already exists in the folder
- Every note has a `## Why` section stating the reason
"""
NOTE = "By: Sam\n\n## Why\nRain.\n"


@pytest.fixture
def noter(repo):
    files = {"skills/note/SKILL.md": skill("note"), "skills/note/CONTRACT.md": NOTES, "notes/a/note-001-x.md": NOTE}
    return repo.write(files | {"brief.md": BRIEF}).commit()


def test_a_precondition_is_covered_only_where_the_input_table_says_the_same(noter):
    rules = skillvow.contract_show("note", path=noter).rules
    assert [rule.how for rule in rules[:5]] == ["covered", "none", "covered", "covered", "none"]
    noter.edit("brief.md", "Agreed", "Open")
    assert places(skillvow.contract_check("note", ready=True, path=noter)) == [("field-missing", "brief.md", 2)]


def test_a_number_is_unique_in_its_folder_and_a_rest_is_unchecked(noter):
    noter.write({"notes/a/note-002-y.md": NOTE, "notes/b/note-001-y.md": NOTE})
    result = skillvow.contract_check("note", since="HEAD", path=noter)
    assert places(result) == []
    assert "Every note has a `## Why` section stating the reason" in [each.text for each in result.unchecked]
    noter.write({"notes/a/note-1-z.md": NOTE})
    result = skillvow.contract_check("note", since="HEAD", path=noter)
    assert places(result) == [("hard-constraint", "notes/a/note-1-z.md", 1)]


def test_editing_a_file_whose_number_was_shared_before_reuses_no_number(noter):
    noter.write({"notes/a/note-1-z.md": NOTE}).commit()
    noter.edit("notes/a/note-1-z.md", "Rain", "Snow")
    assert places(skillvow.contract_check("note", since="HEAD", path=noter)) == []


@pytest.mark.parametrize(("amount", "compiles"), [("at least3", False), ("up totwo", False), (">=3", True)])
def test_only_a_sign_may_touch_its_number(amount, compiles):
    assert bool(compiled(f"The `## Steps` section has {amount} items")) == compiles
