"""Deciding how each rule without a span is enforced."""

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts.model import Contract
from skillvow.contracts.prose.file_rules import FileRule, compile_file_rule


class CompiledRule(Struct, frozen=True):
    file_rule: FileRule | None = None
    """Set for a rule about files. The file checks enforce it, and `ContractChecker` passes over it."""


def derive_rules(contract: Contract) -> dict[int, CompiledRule]:
    """Set `how` and `derived` on the contract's rules, and return what each compiled to, by its line."""
    compiled = {}
    for position, rule in enumerate(contract.rules):
        if rule.check or rule.judge or rule.exempt:
            continue
        if file_rule := compile_file_rule(contract, rule):
            compiled[rule.line] = CompiledRule(file_rule=file_rule)
            how = "covered" if file_rule.covered else "derived"
            contract.rules[position] = replace(rule, how=how, derived=file_rule.description)
    return compiled
