"""Deciding how each rule without a span is enforced."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts.model import Contract, ContractRule, Side
from skillvow.contracts.prose.checks import Checks
from skillvow.contracts.prose.file_model import FileRule
from skillvow.contracts.prose.file_rules import compile_file_rule
from skillvow.contracts.prose.nouns import Nouns
from skillvow.contracts.prose.payload_rules import PayloadRule, compile_payload_rule, with_margin
from skillvow.contracts.prose.schema_fields import TooManyFieldsError, field_tree


class CompiledRule(Struct, frozen=True):
    file_rule: FileRule | None = None
    """Set for a rule about files. The file checks enforce it, and `ContractChecker` passes over it."""
    checks: Checks = ()


def derive_rules(contract: Contract, schemas: Mapping[Side, Any]) -> dict[int, CompiledRule]:
    """Set `how` and `derived` on the contract's rules, and return what each compiled to, by its line."""
    try:
        nouns = Nouns({side: field_tree(side, schema) for side, schema in schemas.items()}, contract.skill)
    except TooManyFieldsError:
        nouns = Nouns({}, contract.skill)
    readings = {rule: _read(rule, nouns) for rule in contract.rules}
    validations = [
        check for rule in readings if rule.kind == "validation rule" for check in readings[rule].checks or ()
    ]
    compiled = {}
    for position, rule in enumerate(contract.rules):
        reading = readings[rule]
        updated = replace(rule, recover=rule.recover or reading.recover)
        has_span = rule.check or rule.judge or rule.exempt
        if not has_span and reading.checks is not None:
            checks = reading.checks
            if rule.severity == "soft":
                checks = tuple(with_margin(check, validations) for check in checks)
            compiled[rule.line] = CompiledRule(checks=checks)
            updated = _described(updated, checks)
            if reading.binds_next_step:
                updated = replace(updated, stage="downstream")
        elif not has_span and (file_rule := compile_file_rule(contract, rule)):
            compiled[rule.line] = CompiledRule(file_rule=file_rule)
            updated = replace(updated, how="covered" if file_rule.covered else "derived", derived=file_rule.description)
        contract.rules[position] = updated
    return compiled


def _read(rule: ContractRule, nouns: Nouns) -> PayloadRule:
    """With no schema, there is only a soft rule's remedy to read."""
    has_span = rule.check or rule.judge
    if rule.exempt or (rule.severity == "hard" and (has_span or not nouns.roots)):
        return PayloadRule()
    return compile_payload_rule(rule, nouns)


def _described(rule: ContractRule, checks: Checks) -> ContractRule:
    """A soft rule is derived even where the schema says the same, so that its remedy is applied."""
    description = "; ".join(check.describe() for check in checks)
    if rule.severity == "hard" and all(check.is_in_schema() for check in checks):
        return replace(rule, how="covered", derived=f"the schema: {description}")
    return replace(rule, how="derived", derived=description)
