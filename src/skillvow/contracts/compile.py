"""The spans that would turn a contract's prose rules into checks which can be read and reviewed."""

import os

from msgspec import Struct

from skillvow.contracts.checker import ContractChecker
from skillvow.contracts.compile_cel import as_cel
from skillvow.contracts.compile_model import AskModel, UnprovenError, proven_check
from skillvow.contracts.compile_spans import ContractSource
from skillvow.contracts.expressions import NO_ENGINE, compile_error, has_engine
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, ContractRule, Enforcement
from skillvow.contracts.prose.checks import Checks
from skillvow.core import files, limits
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import CHECK_COMMAND


class RuleProposal(Struct, frozen=True):
    line: int
    text: str
    how: Enforcement
    """How the rule was enforced before. Spans for a rule at `none` come from the model."""
    spans: str | None = None
    """The Markdown to add to the rule's bullet."""
    why: str | None = None
    """Why there are no spans."""


class ContractCompilation(Struct, frozen=True, tag_field="schema", tag="skillvow.contract-compile.v1"):
    skill: str
    path: str
    rules: list[RuleProposal]
    """Each rule that has no `check`, `judge` or `unchecked` span of its own."""
    written: bool


def compile_contract(
    index: ContractIndex, contract: Contract, ask: AskModel | None, write: bool
) -> ContractCompilation:
    original = _read_bytes(index, contract)
    source = ContractSource(original, contract, index.catalog.config.contracts.placeholders)
    checker = ContractChecker(index, contract, CHECK_COMMAND)
    proposals = []
    for position, rule in enumerate(contract.rules):
        if rule.how in ("check", "judge") or rule.exempt:
            continue
        try:
            check, recover = _span_arguments(checker, rule, ask)
        except UnprovenError as error:
            proposals.append(RuleProposal(rule.line, rule.text, rule.how, why=str(error)))
            continue
        spans = source.add(position, check, recover)
        why = None if spans else "its bullet cannot hold this check as a span"
        proposals.append(RuleProposal(line=rule.line, text=rule.text, how=rule.how, spans=spans, why=why))
    written = write and source.data != original
    if written:
        if _read_bytes(index, contract) != original:
            raise SkillvowError("changed while the command ran, so nothing was written", contract.path)
        # A contract that is a symlink stays one.
        file = os.path.realpath(files.inside(index.snapshot.root, contract.path))
        files.write_file(file, source.data, contract.path)
    return ContractCompilation(contract.skill, contract.path, proposals, written)


def _read_bytes(index: ContractIndex, contract: Contract) -> bytes:
    return files.read_bytes(files.inside(index.snapshot.root, contract.path), contract.path, limits.SOURCE_BYTES)


def _span_arguments(checker: ContractChecker, rule: ContractRule, ask: AskModel | None) -> tuple[str, str | None]:
    """The check and the recovery that state the rule. Raises `UnprovenError` if there are none."""
    if rule.how == "covered":
        raise UnprovenError(f"it is covered already: {rule.derived}")
    if not has_engine():
        raise UnprovenError(NO_ENGINE)
    if rule.how == "derived":
        return _derived_check(checker, rule), rule.recover
    if ask is None:
        raise UnprovenError("its sentence does not compile; --judge asks a model for a check")
    return proven_check(checker, rule, ask), rule.recover


def _derived_check(checker: ContractChecker, rule: ContractRule) -> str:
    checks = _checks_of(checker, rule)
    expression = as_cel(checks)
    if expression is None or compile_error(expression):
        raise UnprovenError("it is enforced as it is written, and no check says exactly the same")
    for other in checker.contract.rules:
        if other is not rule and _order_matters(checker, rule, other):
            raise UnprovenError(f"a span would change how it overlaps with the rule at line {other.line}")
    return expression


def _checks_of(checker: ContractChecker, rule: ContractRule) -> Checks:
    compiled = checker.contract_index.compiled(checker.contract, rule)
    return compiled.checks if compiled and rule.how == "derived" else ()


def _order_matters(checker: ContractChecker, rule: ContractRule, other: ContractRule) -> bool:
    """Derived rules report one fault once, so a soft one can make a warning of a hard one. Spans each report it."""
    if "soft" not in (rule.severity, other.severity):
        return False
    fields = {check.field for check in _checks_of(checker, rule)}
    if any(check.field in fields for check in _checks_of(checker, other)):
        return True
    recovery = other.recover or ""
    return recovery.startswith("fill-median") and any(
        recovery.endswith(str(field.path[-1])) for field in fields if field.path
    )
