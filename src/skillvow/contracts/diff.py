"""What changed in each contract, and which consumers that breaks."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from skillvow.contracts.compatibility import handoff_faults
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, contract_view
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


def _statements(contract: Contract | None) -> dict[str, None]:
    """The contract as one-line statements, which do not depend on its layout."""
    if contract is None:
        return {}
    model = contract_view(contract)
    found = [f"role: {model.role}"] if model.role else []
    for key in ("upstream", "downstream", "reads", "writes", "forbidden"):
        found += [f"{key}: {name}" for name in getattr(model, key)]
    for key, rows in (("input", model.inputs), ("output", model.outputs)):
        found += [f"{key} {row.glob}{field and ': '}{field}" for row in rows for field in ("", *row.fields)]
        found += _leaves(getattr(model, f"{key}_schema"), f"{key} schema ")
    found += [f"structure: {line}" for line in (contract.output.structure or "").split("\n") if line.startswith("#")]
    for rule in model.rules:
        extras = (
            rule.check and f"check: {rule.check}",
            rule.judge and "judge",
            rule.recover and f"recover: {rule.recover}",
        )
        found.append(f"{rule.severity} rule: {rule.text}" + "".join(f" `{extra}`" for extra in extras if extra))
    return dict.fromkeys(found)


def _leaves(value: Any, where: str) -> Iterator[str]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _leaves(item, f"{where}/{key}")
    elif value is not None:
        yield from (
            f"{where}: {msgspec.json.encode(item).decode()}" for item in (value if isinstance(value, list) else [value])
        )


def changes(before: ContractIndex, after: ContractIndex) -> Iterator[ContractChange]:
    old, new = (
        {contract.skill: contract for contract in contract_index.contracts.values()}
        for contract_index in (before, after)
    )
    for skill in sorted(old.keys() | new.keys()):
        was, now = _statements(old.get(skill)), _statements(new.get(skill))
        if was != now or (skill in old) != (skill in new):
            change: Literal["added", "removed", "changed"] = (
                "added" if skill not in old else "changed" if skill in new else "removed"
            )
            path = (new.get(skill) or old[skill]).path
            yield ContractChange(
                skill, path, change, [s for s in was if s not in now], [s for s in now if s not in was]
            )


def newly_broken(before: ContractIndex, after: ContractIndex) -> list[Finding]:
    known = {(found.skill, found.message) for found in handoff_faults(before)}
    return [found for found in handoff_faults(after) if (found.skill, found.message) not in known]
