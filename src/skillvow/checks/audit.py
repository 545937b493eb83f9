"""Running every static check that the table of rules names."""

from importlib import import_module

from msgspec import Struct

from skillvow.checks.finalise import finalise
from skillvow.core.findings import Finding, Summary
from skillvow.core.rules import RULES
from skillvow.project import Project


class ListedSkill(Struct, frozen=True):
    id: str
    path: str


class CheckResult(Struct, frozen=True, tag_field="schema", tag="skillvow.check.v1"):
    skills: list[ListedSkill]
    findings: list[Finding]
    summary: Summary
    repaired: list[str]


def check_names() -> list[str]:
    """The modules of this package that have a `check(project)`, in the order of their first mention in the table.

    The order matters only when two checks report one fault: the later finding is the one that is kept.
    """
    return list(dict.fromkeys(name for rule in RULES.values() for name in rule.checks))


def audit(project: Project) -> list[Finding]:
    """The findings of every check, before the baseline."""
    findings: list[Finding] = []
    for name in check_names():
        findings.extend(import_module(f"skillvow.checks.{name}").check(project))
    return finalise(project.catalog, findings)
