"""The spans that would turn a contract's prose rules into checks which can be read and reviewed."""

import os

from msgspec import Struct

from skillvow.contracts.checker import ContractChecker
from skillvow.contracts.compile_model import AskModel, UnprovenError, proven_check
from skillvow.contracts.compile_spans import ContractSource
from skillvow.contracts.expressions import compile_error
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, ContractRule, Enforcement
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
    if rule.how == "derived":
        return _derived_check(checker, rule), rule.recover
    if ask is None:
        raise UnprovenError("its sentence does not compile; --judge asks a model for a check")
    return proven_check(checker, rule, ask), rule.recover


def _derived_check(checker: ContractChecker, rule: ContractRule) -> str:
    if not rule.check or compile_error(rule.check):
        raise UnprovenError("it is enforced as it is written, and no check says exactly the same")
    return rule.check
