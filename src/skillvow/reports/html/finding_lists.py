"""The findings as the page lists them. Each is in exactly one group, so the page counts what it lists."""

from msgspec import Struct

from skillvow.core.findings import CHECK_COMMAND, Finding
from skillvow.core.rules import RULES
from skillvow.reports.causes import by_level_and_code, ranked_causes
from skillvow.standing.result import split_by_kind


class RuleText(Struct, frozen=True):
    meaning: str
    remedy: str


class FindingLists(Struct, frozen=True):
    faults: list[list[Finding]]
    """By cause, with what to fix first at the top."""
    debts: list[list[Finding]]
    """By level and code, as the notes are."""
    notes: list[list[Finding]]
    rules: dict[str, RuleText]
    by_hand: str = CHECK_COMMAND
    """The `fix` that only repeats a finding, so that the page leaves it out."""


def finding_lists(findings: list[Finding]) -> FindingLists:
    kinds = split_by_kind(findings)
    rules = {finding.code: RULES[finding.code] for finding in findings}
    return FindingLists(
        faults=_in_turns(kinds.faults),
        debts=by_level_and_code(kinds.debts),
        notes=by_level_and_code(kinds.notes),
        rules={code: RuleText(rule.meaning, rule.remedy) for code, rule in rules.items()},
    )


def _in_turns(faults: list[Finding]) -> list[list[Finding]]:
    """Failures first. Within a level the codes take turns, so that a common fault does not hide a rare one."""
    turns = [(turn, cause) for causes in ranked_causes(faults) for turn, cause in enumerate(causes)]
    return [cause for _, cause in sorted(turns, key=lambda pair: (pair[1][0].level, pair[0]))]
