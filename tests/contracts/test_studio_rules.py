"""Each check of the example's fullest contract, broken on purpose."""

import pytest

import skillvow

SKILL = ".claude/skills/split-epic"
EPIC, STORIES = f"{SKILL}/evals/epic.md", f"{SKILL}/evals/stories.md"
VIOLATIONS = {
    "The epic's id is": (EPIC, "LOAN-HOLDS", "holds"),
    "The epic goal is": (EPIC, "epic_goal: ", "epic_goal: Holds # "),
    "There are 1 to 20": (EPIC, "  - A member", "  - x\n" * 20 + "  - A member"),
    "The target complexity": (EPIC, "medium", "vast"),
    "If provided": (EPIC, "count: 3", "count: 0"),
    "No two stories": (STORIES, "HOLDS-3:", "HOLDS-2:"),
    "Story ids count up": (STORIES, "HOLDS-3:", "HOLDS-7:"),
    "No story has more": (STORIES, "3. The desk", "3. a\n4. b\n5. c\n6. The desk"),
    "Stories hold no code": (STORIES, "joins the queue", "calls queue.join()"),
    "A story id is": (STORIES, "## LOAN-HOLDS-3", "## third"),
    "Every story has at least": (STORIES, "3. The desk keeps the book for 7 days\n", ""),
    "The count is at most one below": (EPIC, "count: 3", "count: 5"),
    "No story waits": (STORIES, "(none)", "- LOAN-HOLDS-2"),
    "The count is at most one above": (EPIC, "count: 3", "count: 1"),
    "Each story's description": (STORIES, "A member who has changed their mind leaves the queue.", "Leaves."),
    "Every story has an estimate": (STORIES, "### Complexity Estimate\nlow\n", ""),
    "A dependency names": (STORIES, "(none)", "- LOAN-HOLDS-9"),
    "The stories carry": (STORIES, "for LOAN-HOLDS", "for LOAN-FINES"),
}


def held(studio, **more):
    return skillvow.contract_check(
        "split-epic", input=studio.path / EPIC, output=studio.path / STORIES, path=studio, **more
    )


def test_the_example_is_sound_and_every_rule_is_executable(studio):
    assert skillvow.check(studio).findings == []
    assert held(studio).findings == []
    rules = skillvow.contract_show("split-epic", path=studio).rules
    assert all(rule.how != "none" for rule in rules)
    covered = (*VIOLATIONS, "The epic's file")
    assert all(rule.text.startswith(covered) for rule in rules if not rule.judge and rule.stage != "downstream")


@pytest.mark.parametrize("start", VIOLATIONS)
def test_a_violation_quotes_its_rule(studio, start):
    (rule,) = [rule for rule in skillvow.contract_show("split-epic", path=studio).rules if rule.text.startswith(start)]
    verdict = held(studio.edit(*VIOLATIONS[start]))
    (found,) = [finding for finding in verdict.findings if rule.text in finding.message]
    assert (found.code, found.line) == (f"{rule.severity}-constraint", rule.line)
    assert verdict.verdict == ("rejected" if rule.severity == "hard" else "accepted")


def test_changing_the_epic_breaks_its_rule_and_the_boundary(studio):
    verdict = held(studio.write({"epics/holds/EPIC.md": "x"}), since="HEAD")
    assert {finding.code for finding in verdict.findings} == {"hard-constraint", "boundary"}


def test_the_lower_median_is_filled_in(studio):
    verdict = held(studio.edit(*VIOLATIONS["Every story has an estimate"]))
    assert [story["complexity_estimate"] for story in verdict.data["output"]["stories"]] == ["medium", "medium", "high"]


def test_a_rule_without_its_variables_or_judge_is_unchecked(studio):
    verdict = skillvow.contract_check("split-epic", output=studio.path / STORIES, path=studio, strict=True)
    assert verdict.verdict == "rejected" and not verdict.findings
    assert {"its check needs input", "it needs a judge"} <= {item.why for item in verdict.unchecked}
