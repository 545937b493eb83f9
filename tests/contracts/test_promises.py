import pytest

import skillvow

from support import skill

PLAN = "plans/[name]/PLAN.md"
TEMPLATE = f"Write `{PLAN}`:\n\n```markdown\n# Plan\nStatus: Ready\n\n```sh\nmake\n```\n\n## Steps\n```\n"
FIELDS = "`Status: Ready`, `## Steps`"


def needs(fields, path=PLAN):
    return f"## Inputs Required\n### Files That Must Exist\n| File | Fields |\n|-|-|\n| `{path}` | {fields} |\n\n"


def writes(fields, path=PLAN):
    return f"## Outputs Produced\n### Files Written\n| File | Fields |\n|-|-|\n| `{path}` | {fields} |\n\n"


def then(name):
    return f"## Downstream Skill Expects\n**Next skill:** /{name}\n"


def add(repo, **contracts):
    for name, contract in contracts.items():
        repo.write({f"skills/{name}/SKILL.md": skill(name), f"skills/{name}/CONTRACT.md": contract})
    return repo


def faults(result):
    found = [each for each in result.findings if each.code in ("handoff-gap", "contract-unkept")]
    return [(each.level, each.code, each.skill, each.subject) for each in found]


@pytest.fixture
def planned(repo):
    add(repo, plan=writes(FIELDS), audit=needs(FIELDS))
    repo.write({"skills/plan/SKILL.md": skill("plan", TEMPLATE)})
    repo.commit()
    return repo


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("SKILL.md", "## Steps", "## Tasks", ("contract-unkept", "plan", "## Steps")),
        ("SKILL.md", "Ready", "Draft", ("contract-unkept", "plan", "Status: Ready")),
        ("SKILL.md", "PLAN.md", "MAP.md", ("contract-unkept", "plan", "plans/*/PLAN.md")),
        ("CONTRACT.md", ", `## Steps`", "", ("handoff-gap", "audit", "plan ## Steps")),
        ("CONTRACT.md", "Ready", "Draft", ("handoff-gap", "audit", "plan Status: Ready")),
        ("CONTRACT.md", "PLAN.md", "MAP.md", ("handoff-gap", "audit", "plan plans/*/PLAN.md")),
    ],
)
def test_what_a_change_breaks_is_a_failure(planned, file, old, new, expected):
    planned.edit(f"skills/plan/{file}", old, new)
    assert ("fail", *expected) in faults(skillvow.verify(planned, since="HEAD"))
    assert ("fail", *expected) in faults(skillvow.contract_diff("HEAD", path=planned))


@pytest.mark.parametrize(("old", "new"), [("Write", "Save"), ("Ready", "[Draft | Ready]"), (TEMPLATE, "Plan it.")])
def test_a_harmless_edit_passes(planned, old, new):
    planned.edit("skills/plan/SKILL.md", old, new)
    assert faults(skillvow.verify(planned, since="HEAD")) == []


def test_a_deleted_contract_fails_unless_another_takes_over(planned):
    planned.git("rm", "-q", "skills/plan/CONTRACT.md")
    assert faults(skillvow.verify(planned, since="HEAD")) == [("fail", "handoff-gap", "audit", "plan plans/*/PLAN.md")]
    assert faults(skillvow.verify(add(planned, design=writes(FIELDS)), since="HEAD")) == []


def test_an_old_gap_stays_a_warning_and_is_not_new(planned):
    planned.edit("skills/audit/CONTRACT.md", "## Steps", "## Risks").commit()
    planned.edit("skills/audit/CONTRACT.md", "## Inputs", "# Audit\n\n## Inputs")
    assert faults(skillvow.check(planned)) == [("warn", "handoff-gap", "audit", "plan ## Risks")]
    assert faults(skillvow.verify(planned, since="HEAD")) == []


def test_the_configured_level_wins(planned):
    planned.write({"skillvow.toml": '[rules]\nhandoff-gap = "warn"\n'})
    planned.edit("skills/audit/CONTRACT.md", "## Steps", "## Risks")
    assert faults(skillvow.verify(planned, since="HEAD")) == [("warn", "handoff-gap", "audit", "plan ## Risks")]


def test_an_updater_adds_fields_only_before_the_consumer(planned):
    add(planned, review=needs("`## Steps`") + writes("`## Risks`"), audit=needs("`## Steps`, `## Risks`"))
    assert faults(skillvow.check(planned)) == []
    add(planned, audit=needs("`## Steps`, `## Risks`") + then("review"))
    assert faults(skillvow.check(planned)) == [("warn", "handoff-gap", "audit", "plan ## Risks")]


def test_each_creator_answers_but_not_one_that_adds_its_own_part(planned):
    add(planned, quick=writes("`Status: Ready`"), log=writes("`## Log`"))
    assert faults(skillvow.check(planned)) == [("warn", "handoff-gap", "audit", "quick ## Steps")]


def test_a_wide_glob_means_the_files_that_fit_best(repo):
    add(repo, epic=writes("`Status:`", "e/[x]/EPIC.md"), build=needs("`Status:`, `## Tests`", "e/**/*.md"))
    story = writes("`Status:`, `## Tests`", "e/[x]/story-NNN.md").rstrip() + "\n| `e/[x]/EPIC.md` | `## Stories` |\n"
    add(repo, story=needs("`Status:`", "e/[x]/EPIC.md") + story)
    assert faults(skillvow.check(repo)) == []


def test_a_next_skill_that_needs_none_of_the_files(repo):
    add(repo, plan=writes(FIELDS, "out/map.md") + then("build"), build=needs(FIELDS))
    assert faults(skillvow.check(repo)) == [("warn", "handoff-gap", "build", "plan plans/*/PLAN.md")]
    repo.write({"plans/a/PLAN.md": "# Plan\n"})
    assert faults(skillvow.check(repo)) == []


def test_a_gate_with_several_next_skills_hands_nothing_over(repo):
    gate = writes("`## Verdict`", "gates/last.md") + then("build, /audit")
    assert faults(skillvow.check(add(repo, gate=gate, build=needs(FIELDS), audit=needs(FIELDS)))) == []


def test_an_id_that_is_promised_as_a_pattern_is_unchecked(repo):
    add(repo, plan=writes("`REQ-[area]-NNN`"), audit=needs("`REQ-ID`"))
    assert [each.code for each in skillvow.check(repo).findings] == ["handoff-unchecked"]


def test_a_template_in_a_file_of_its_own(repo):
    add(repo, plan=writes(FIELDS)).write({"skills/plan/templates/plan.md": "# Plan\nStatus: Ready\n\n## Tasks\n"})
    assert faults(skillvow.check(repo)) == [("warn", "contract-unkept", "plan", "## Steps")]


def test_the_diff_shows_optional_inputs_and_the_input_structure(planned):
    add(
        planned,
        audit=needs(FIELDS).replace("PLAN.md`", "PLAN.md` (optional)")
        + "### Input Structure\n```markdown\n## Goal\n```\n",
    )
    (change,) = skillvow.contract_diff("HEAD", path=planned).contracts
    assert {"input plans/*/PLAN.md is optional", "input structure: ## Goal"} <= set(change.added)


def will_read(fields):
    return f"{then('audit')}\nIt will read:\n- `{PLAN}`: {fields}\n"


@pytest.mark.parametrize(
    ("contract", "missing"),
    [
        (writes("`Status: Ready`") + will_read(FIELDS), ["## Steps"]),
        (writes("`Status: Draft`, `## Steps`") + will_read(FIELDS), ["Status: Ready"]),
        (writes("free text") + will_read(FIELDS), ["Status: Ready", "## Steps"]),
        (writes(FIELDS) + will_read("`## Steps`"), []),
    ],
)
def test_a_field_dropped_from_the_table_alone_is_withdrawn(repo, contract, missing):
    add(repo, plan=writes(FIELDS) + will_read(FIELDS), audit=needs(FIELDS)).commit()
    add(repo, plan=contract)
    expected = {("fail", "handoff-gap", "audit", f"plan {field}") for field in missing}
    diff = skillvow.contract_diff("HEAD", path=repo)
    assert set(faults(skillvow.verify(repo, since="HEAD"))) == set(faults(diff)) == expected
    assert bool(diff.contracts) == bool(missing)


def test_a_field_moved_to_it_will_read_is_still_guaranteed(repo):
    add(repo, plan=writes(FIELDS) + then("audit"), audit=needs(FIELDS)).commit()
    add(repo, plan=writes("`Status: Ready`") + will_read("`## Steps`"))
    assert faults(skillvow.verify(repo, since="HEAD")) == []


@pytest.mark.parametrize("remark", ["`## Links` is optional", "the `Owner:` line is optional"])
def test_an_optional_field_does_not_make_its_file_optional(repo, remark):
    add(repo, plan=writes(FIELDS), audit=needs(f"{FIELDS}; {remark}"))
    assert faults(skillvow.check(repo)) == []
    assert [each.level for each in skillvow.contract_check("audit", ready=True, path=repo).findings] == ["fail"]


def test_the_diff_shows_a_rule_that_is_switched_off(repo):
    rule = "\n## Hard Constraints\n- Never modify `notes/`"
    add(repo, plan=writes(FIELDS) + rule).commit()
    add(repo, plan=writes(FIELDS) + rule + " `unchecked`")
    (change,) = skillvow.contract_diff("HEAD", path=repo).contracts
    assert change.added == ["hard rule: Never modify `notes/` `unchecked`"]
