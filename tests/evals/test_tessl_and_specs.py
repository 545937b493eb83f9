import json

import pytest

import skillvow
from skillvow.api.opening import open_project
from skillvow.cases.model import Fixture

from support import places, row, skill

SCENARIO = "skills/post/evals/one"
CHECKLIST = [{"name": "Stamp", "description": "Adds a stamp", "max_score": 30}, {"criterion": "Is brief"}]
SPEC = """# Skill Test Spec: /post

## Static Assertions

- [ ] Has a name

### Case 1: A parcel

**Fixture:**
- One parcel
  - of 2 kg

**Input:** `/post to Oslo` (full mode)

**Expected behavior:**
1. Weighs it

**Assertions:**
- [ ] Asks for the address
- [x] Adds a stamp

---

### Case 2: Nothing to send
**Input:** `/post`
**Expected behavior:** It stops.

### Case 3: Two modes

**Assertions (fast):**
- [ ] Flies

**Assertions (slow):**
- [ ] Sails

## Protocol Compliance

- [ ] Is polite
"""


def scenario(folder=SCENARIO, **criteria):
    return {
        f"{folder}/task.md": "Send inputs/letter.txt\n",
        f"{folder}/criteria.json": json.dumps({"checklist": CHECKLIST, **criteria}, indent=1),
    }


@pytest.fixture
def post(repo):
    return repo.write({"skills/post/SKILL.md": skill("post"), "skills/sort-mail/SKILL.md": skill("sort-mail")})


def test_a_scenario_is_one_weighted_case_in_an_empty_workspace(post):
    post.write(
        {**scenario(), f"{SCENARIO}/inputs/letter.txt": "Hi", f"{SCENARIO}/scenario.json": '{"include": ["./inputs"]}'}
    )
    [case] = open_project(post).cases.valid
    assert (case.format, case.id, case.prompt, case.empty_workspace) == ("tessl", "one", "Send inputs/letter.txt", True)
    assert [(each.criterion, each.weight) for each in case.assertions] == [("Stamp: Adds a stamp", 30), ("Is brief", 1)]
    assert case.fixtures == (Fixture(f"{SCENARIO}/inputs", "inputs"),)
    assert f"{SCENARIO}/task.md" in case.sources


@pytest.mark.parametrize(
    ("context", "names"), [("Uses sort-mail.", ["sort-mail"]), ("They post it.", ["post", "sort-mail"])]
)
def test_a_tiles_scenario_is_for_the_skills_that_it_names_or_else_all(post, context, names):
    post.write(
        {**scenario("evals/one", context=context), "tile.json": "{}", ".claude/skills/own/SKILL.md": skill("own")}
    )
    [case] = open_project(post).cases.valid
    assert [each.id for each in case.skills] == names and case.invoke == (len(names) == 1)


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("criteria.json", '{"checklist": [\n{"max_score": 1}]}', 2),
        ("criteria.json", '{"checklist": [{"name": "a",\n"max_score": "x"}]}', 2),
        ("criteria.json", "[]", 1),
        ("scenario.json", '{\n"include": ["../../x"]}', 2),
    ],
)
def test_a_malformed_scenario_is_reported_at_its_line(post, name, text, line):
    post.write({**scenario(), f"{SCENARIO}/{name}": text})
    assert places(skillvow.check(post), "case-invalid") == [(f"{SCENARIO}/{name}", line)]


def test_a_scenario_that_starts_from_another_repository_is_skipped(post):
    post.write({**scenario(), f"{SCENARIO}/scenario.json": '{"fixture": {"type": "commit", "ref": "abc"}}'})
    assert open_project(post).cases.valid[0].skip_reason == "it needs a fixture of type 'commit'"


@pytest.mark.parametrize(
    "spec", [SPEC, SPEC.replace("/post", "$post").replace("Test Spec", "Spec"), SPEC.replace("\n", "\r\n")]
)
def test_a_spec_has_a_case_for_each_heading(post, spec):
    first, second, third = open_project(post.write({"qa/post.md": spec})).cases.valid
    assert (first.id, first.line, first.skill.id) == ("Case 1: A parcel", 7, "post")
    assert first.prompt == "to Oslo\n\nTake this to be the state of the project:\n- One parcel\n  - of 2 kg"
    assert [each.criterion for each in first.assertions] == ["Asks for the address", "Adds a stamp"]
    assert (second.prompt, [each.criterion for each in second.assertions]) == ("", ["It stops."])
    assert first.skip_reason is None and "several runs" in third.skip_reason


def test_a_template_or_a_quoted_spec_is_no_spec(post):
    post.write({"specs/template.md": SPEC.replace("/post", "/[name]"), "specs/how.md": f"````\n{SPEC}````\n"})
    assert row(skillvow.verify(post), "post").tested.state == "untested"
