"""What `check` finds in contracts, without running anything."""

import re
from collections.abc import Iterator

from skillvow.checks.references import unknown_skill
from skillvow.contracts.checker import ContractChecker, rule_faults
from skillvow.contracts.compatibility import handoff_faults
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, Side
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding, unreadable
from skillvow.hosts.table import BUNDLED

_SIDES: tuple[Side, ...] = ("input", "output")
_LEFT_IN = (
    r"\[(?:(?P<sure>(?:\w+_)?SKILL_NAME)|DATE|ROLE|DESCRIPTION|"
    r"[A-Z]{2,}(?:_[A-Z]+)+|[A-Z]{2,}(?: [A-Z]+){3,})\](?![(\[])"
)


def contract_faults(contract_index: ContractIndex, other_names: set[str]) -> Iterator[Finding]:
    """`other_names` are the repository's own commands and agents, which may be neighbours too."""
    yield from (unreadable(error, skill.id) for skill, error in contract_index.unreadable.items())
    for contract in contract_index.contracts.values():
        yield from _invalid(contract_index, contract)
        yield from _conflicts(contract)
        yield from _placeholders(contract_index, contract)
        for side in _SIDES:
            yield from _examples(contract_index, contract, side)
            for name, line in contract.for_side(side).neighbours.items():
                elsewhere = name in other_names or name in BUNDLED or contract_index.catalog.is_external(name)
                if not contract_index.catalog.resolve(name) and not elsewhere:
                    verb = "receives from" if side == "input" else "hands off to"
                    yield unknown_skill(contract_index.catalog, name, contract.path, line, contract.skill, verb)
    yield from handoff_faults(contract_index)


def _invalid(contract_index: ContractIndex, contract: Contract) -> Iterator[Finding]:
    errors = list(contract.errors)
    for side in _SIDES:
        try:
            contract_index.schema(contract, side)
        except SkillvowError as error:
            errors.append(error)
    yield from (unreadable(error, contract.skill, "contract-invalid") for error in errors)
    yield from (fault for rule in contract.rules for fault in rule_faults(contract, rule))


def _conflicts(contract: Contract) -> Iterator[Finding]:
    for glob, line in (contract.forbidden | contract.read_only).items():
        if glob in contract.writes:
            message = f"{glob} is read-only here, and written at line {contract.writes[glob]}"
            yield finding("contract-conflict", contract.path, line, message, skill=contract.skill, subject=glob)


def _placeholders(contract_index: ContractIndex, contract: Contract) -> Iterator[Finding]:
    markdown, seen = contract_index.snapshot.markdown(contract.path), set()
    for match in re.finditer(_LEFT_IN, markdown.text):
        region = markdown.region(match.start())
        if match[0] not in seen and (region == "prose" or (region == "span" and match["sure"])):
            seen.add(match[0])
            line, message = markdown.line(match.start()), f"the template's {match[0]} is left in"
            yield finding("contract-placeholder", contract.path, line, message, skill=contract.skill, subject=match[0])


def _examples(contract_index: ContractIndex, contract: Contract, side: Side) -> Iterator[Finding]:
    gate = ContractChecker(contract_index, contract, "skillvow check")
    for example in contract.for_side(side).examples:
        try:
            payload = gate.read(side, example.text, contract.path, example.line)
        except SkillvowError as error:
            yield unreadable(error, contract.skill, "contract-example")
            continue
        evaluation = gate.evaluate(payload, None) if side == "input" else gate.evaluate(None, payload)
        broken = [found for found in evaluation.findings if found.code in ("schema", "hard-constraint")]
        # A rule often restates the schema, and one wrong value is one fault.
        for found in [found for found in broken if found.code == "schema"] or broken:
            line = max(found.line, example.line) if found.code == "schema" else example.line
            message = f"this valid {side} example is not: {found.message}"
            yield finding("contract-example", contract.path, line, message, skill=contract.skill, pointer=found.pointer)
