"""Compiling the sentences of one contract that are about its input and output as data."""

from msgspec import Struct
from msgspec.structs import replace

from skillvow.contracts.model import ContractRule, Side
from skillvow.contracts.prose.checks import Check, Checks, Limit, Present
from skillvow.contracts.prose.nouns import Nouns
from skillvow.contracts.prose.parser import TooAmbiguousError
from skillvow.contracts.prose.sentences import read, read_soft, split_remedy
from skillvow.contracts.prose.tokens import tokenize

_MAX_CHARACTERS = 400


class PayloadRule(Struct, frozen=True):
    checks: Checks | None = None
    """None for a sentence that was not read."""
    recover: str | None = None
    binds_next_step: bool = False


def compile_payload_rule(rule: ContractRule, nouns: Nouns) -> PayloadRule:
    if len(rule.text) > _MAX_CHARACTERS or not tokenize(rule.text):
        return PayloadRule()
    try:
        return _compile(rule, nouns)
    except TooAmbiguousError:
        return PayloadRule()


def _compile(rule: ContractRule, nouns: Nouns) -> PayloadRule:
    tokens = tokenize(rule.text)
    side: Side = "input" if rule.stage == "input" else "output"
    if rule.stage == "downstream":
        return PayloadRule(read("frozen", tokens, nouns, side))
    if rule.severity == "hard":
        if frozen := read("frozen_for_next", tokens, nouns, side):
            return PayloadRule(frozen, binds_next_step=True)
        checks = read("demand", tokens, nouns, side)
        if checks is None and rule.kind == "guarantee":
            checks = read("received", tokens, nouns, side)
        return PayloadRule(checks)
    wording, remedy = split_remedy(tokens, nouns)
    checks = read_soft(wording, remedy, nouns, side)
    if remedy is None or remedy.name != "fill-median":
        return PayloadRule(checks, remedy.name if remedy else None)
    missing = [check.field for check in checks or () if isinstance(check, Present)]
    if len(missing) != 1 or missing[0].side != "output":
        return PayloadRule()
    path = ".".join(key for key in missing[0].path if key is not None)
    return PayloadRule(checks, f"fill-median {path}")


def with_margin(check: Check, stated: list[Check]) -> Check:
    """A soft "exceeds the estimate" starts where a validation rule's "the estimate ± 1" ends."""
    if not isinstance(check, Limit) or check.base is None or check.amount:
        return check
    for other in stated:
        if isinstance(other, Limit) and replace(other, amount=0, is_percent=False) == check:
            return other
    return check
