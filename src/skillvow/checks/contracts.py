"""Faults in contracts that show without running anything.

The contract checker is slow to import and most repositories have no contract, so it is imported where it is used.
"""

import re
from collections.abc import Iterable, Iterator

from skillvow.checks.references import unknown_skill_message
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, Side
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.findings import CHECK_COMMAND, Finding, finding, unreadable
from skillvow.core.markdown import Markdown
from skillvow.hosts.table import BUNDLED
from skillvow.project import Project
from skillvow.references.surfaces import other_names
from skillvow.skills.catalog import Catalog

_SIDES: tuple[Side, ...] = ("input", "output")
_NEIGHBOUR_VERBS: dict[Side, str] = {"input": "receives from", "output": "hands off to"}
_PLACEHOLDER = r"""(?x)
    \[(?:
        (?P<skill_name>(?:\w+_)?SKILL_NAME)
        | DATE | ROLE | DESCRIPTION
        | [A-Z]{2,}(?:_[A-Z]+)+         # [OUTPUT_PATH]
        | [A-Z]{2,}(?:[ ][A-Z]+){3,}    # [SAY WHAT IT DOES]
    )\]
    (?![(\[])                           # not the text of a link
"""


def check(project: Project) -> Iterable[Finding]:
    index = project.contract_index
    if not index.contracts and not index.unreadable:
        return
    from skillvow.contracts.compatibility import handoff_faults

    non_skills = other_names(project.catalog, project.graph.surfaces)
    for skill, error in index.unreadable.items():
        yield unreadable(error, skill.id)
    for contract in index.contracts.values():
        yield from _compile_errors(index, contract)
        yield from _conflicts(contract)
        yield from _placeholders(project.snapshot.markdown(contract.path), contract)
        yield from _unbound_roots(contract)
        yield from _broken_examples(index, contract)
        for side in _SIDES:
            yield from _unknown_neighbours(project.catalog, contract, side, non_skills)
    yield from handoff_faults(index)


def _compile_errors(index: ContractIndex, contract: Contract) -> Iterator[Finding]:
    from skillvow.contracts.checker import rule_faults
    from skillvow.contracts.expressions import NO_ENGINE, has_engine

    for error in contract.errors:
        yield unreadable(error, contract.skill, "contract-invalid")
    for side in _SIDES:
        try:
            index.schema(contract, side)
        except SkillvowError as error:
            yield unreadable(error, contract.skill, "contract-invalid")
    for rule in contract.rules:
        yield from rule_faults(contract, rule)
    check_lines = [rule.line for rule in contract.rules if rule.check]
    if check_lines and not has_engine():
        yield finding("cel-unchecked", contract.path, min(check_lines), NO_ENGINE, skill=contract.skill)


def _conflicts(contract: Contract) -> Iterator[Finding]:
    for glob, line in (contract.forbidden | contract.read_only).items():
        if glob in contract.writes:
            message = f"{glob} is read-only here, and written at line {contract.writes[glob]}"
            yield finding("contract-conflict", contract.path, line, message, skill=contract.skill, subject=glob)


def _placeholders(markdown: Markdown, contract: Contract) -> Iterator[Finding]:
    reported = set()
    for match in re.finditer(_PLACEHOLDER, markdown.text):
        placeholder = match[0]
        if placeholder in reported or not _is_left_over(markdown, match):
            continue
        reported.add(placeholder)
        line = markdown.line(match.start())
        message = f"the template's {placeholder} is left in"
        yield finding("contract-placeholder", contract.path, line, message, skill=contract.skill, subject=placeholder)


def _unbound_roots(contract: Contract) -> Iterator[Finding]:
    for placeholder, line in contract.unbound.items():
        message = (
            f"{placeholder} starts a path and is not bound, so it matches any name but a dot-folder; "
            f'set "{placeholder[1:-1].strip()}" under [contracts.placeholders] in skillvow.toml'
        )
        yield finding("contract-placeholder", contract.path, line, message, skill=contract.skill, subject=placeholder)


def _is_left_over(markdown: Markdown, match: re.Match[str]) -> bool:
    """In a code span, `logs/[DATE].md` is a pattern that is meant to stay. Only `[SKILL_NAME]` never is."""
    region = markdown.region(match.start())
    if region == "span":
        return match["skill_name"] is not None
    return region == "prose"


def _broken_examples(index: ContractIndex, contract: Contract) -> Iterator[Finding]:
    from skillvow.contracts.checker import ContractChecker
    from skillvow.core.worker import TimeBudget

    checker = ContractChecker(index, contract, CHECK_COMMAND)
    examples = [(side, example) for side in _SIDES for example in contract.for_side(side).examples]
    budget = TimeBudget()
    for side, example in examples:
        if budget.is_spent:
            error = TooLargeError("the examples before this one took too much time in all", contract.path, example.line)
            yield unreadable(error, contract.skill)
            return
        try:
            payload = checker.read(side, example.text, contract.path, example.line)
        except SkillvowError as error:
            yield unreadable(error, contract.skill, "contract-example")
            continue
        evaluation = checker.evaluate(payload, None) if side == "input" else checker.evaluate(None, payload)
        if evaluation.hit_limit:  # each further example would take as long
            yield from (fault for fault in evaluation.findings if fault.code == "too-large")
            return
        for fault in _schema_faults_or_broken_rules(evaluation.findings):
            line = max(fault.line, example.line) if fault.code == "schema" else example.line
            message = f"this valid {side} example is not: {fault.message}"
            yield finding("contract-example", contract.path, line, message, skill=contract.skill, pointer=fault.pointer)


def _schema_faults_or_broken_rules(findings: list[Finding]) -> list[Finding]:
    """A rule often restates the schema, so broken rules are reported only when the schema holds."""
    schema_faults = [fault for fault in findings if fault.code == "schema"]
    return schema_faults or [fault for fault in findings if fault.code == "hard-constraint"]


def _unknown_neighbours(catalog: Catalog, contract: Contract, side: Side, non_skills: set[str]) -> Iterator[Finding]:
    """`non_skills` are the names of the repository's commands and agents, which may be neighbours too."""
    for name, line in contract.for_side(side).neighbours.items():
        if catalog.resolve(name) or name in non_skills or name in BUNDLED or catalog.is_external(name):
            continue
        message = unknown_skill_message(catalog, _NEIGHBOUR_VERBS[side], name)
        yield finding("unknown-skill-invoked", contract.path, line, message, skill=contract.skill, subject=name)
