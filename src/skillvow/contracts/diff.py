"""What changed in each contract, and which consumers that breaks."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from skillvow.contracts.compatibility import handoff_faults
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import SIDES, Contract, ContractRule, Side
from skillvow.contracts.promises import old_and_caused_faults
from skillvow.core.documents import as_list
from skillvow.core.findings import Finding


class ContractChange(Struct, frozen=True):
    skill: str
    path: str
    change: Literal["added", "removed", "changed"]
    removed: list[str]
    added: list[str]


class ContractDiff(Struct, frozen=True, tag_field="schema", tag="skillvow.contract-diff.v1"):
    contracts: list[ContractChange]
    findings: list[Finding]


def changes(before: ContractIndex, after: ContractIndex) -> Iterator[ContractChange]:
    old_contracts = {contract.skill: contract for contract in before.contracts.values()}
    new_contracts = {contract.skill: contract for contract in after.contracts.values()}
    for skill in sorted(old_contracts.keys() | new_contracts.keys()):
        old = old_contracts.get(skill)
        new = new_contracts.get(skill)
        removed = _statements_only_in(old, new)
        added = _statements_only_in(new, old)
        if new and not old:
            yield ContractChange(skill=skill, path=new.path, change="added", removed=removed, added=added)
        elif old and not new:
            yield ContractChange(skill=skill, path=old.path, change="removed", removed=removed, added=added)
        elif new and (removed or added):
            yield ContractChange(skill=skill, path=new.path, change="changed", removed=removed, added=added)


def newly_broken(before: ContractIndex, after: ContractIndex) -> list[Finding]:
    """The faults that were not there before. Lines are not compared, since any edit moves them."""
    old_faults = {(fault.skill, fault.message) for fault in handoff_faults(before)}
    _, caused = old_and_caused_faults(before, after)
    return caused + [fault for fault in handoff_faults(after) if (fault.skill, fault.message) not in old_faults]


def _statements_only_in(contract: Contract | None, other: Contract | None) -> list[str]:
    shared = set(_statements(other))
    return [statement for statement in dict.fromkeys(_statements(contract)) if statement not in shared]


def _statements(contract: Contract | None) -> Iterator[str]:
    """The contract as one-line statements, which do not depend on its layout."""
    if contract is None:
        return
    if contract.role:
        yield f"role: {contract.role}"
    lists = {
        "upstream": contract.input.neighbours,
        "downstream": contract.output.neighbours,
        "reads": contract.reads,
        "read-only": contract.read_only,
        "writes": contract.writes,
        "forbidden": contract.forbidden,
    }
    for title, entries in lists.items():
        for entry in entries:
            yield f"{title}: {entry}"
    for side in SIDES:
        yield from _side_statements(contract, side)
    for rule in contract.rules:
        yield _rule_statement(rule)


def _side_statements(contract: Contract, side: Side) -> Iterator[str]:
    contract_side = contract.for_side(side)
    for row in contract_side.files:
        yield f"{side} {row.glob}"
        if row.optional:
            yield f"{side} {row.glob} is optional"
        for field in row.fields:
            if side == "output" and field not in contract.listed_fields.get(row.glob, []):
                yield f"downstream will read {row.glob}: {field}"
            elif field:
                yield f"{side} {row.glob}: {field}"
    title = "input structure" if side == "input" else "structure"
    for line in (contract_side.structure or "").split("\n"):
        if line.startswith("#") or (side == "input" and line.strip()):
            yield f"{title}: {line.strip()}"
    if contract_side.schema:
        yield from _schema_statements(contract_side.schema.data, f"{side} schema ")


def _schema_statements(value: Any, prefix: str) -> Iterator[str]:
    """One statement for each leaf and each item of a list, such as `input schema /required: "title"`."""
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _schema_statements(item, f"{prefix}/{key}")
    else:
        for item in as_list(value):
            yield f"{prefix}: {msgspec.json.encode(item).decode()}"


def _rule_statement(rule: ContractRule) -> str:
    statement = f"{rule.severity} rule: {rule.text}"
    if rule.check:
        statement += f" `check: {rule.check}`"
    if rule.judge:
        statement += " `judge`"
    if rule.exempt:
        statement += " `unchecked`"
    if rule.recover:
        statement += f" `recover: {rule.recover}`"
    return statement
