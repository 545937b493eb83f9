"""`contract check`: checking a contract against the files and changes that the user names."""

import os
from functools import partial
from typing import Any

from msgspec import Struct

from skillvow.contracts import file_checks
from skillvow.contracts.boundary import real_path
from skillvow.contracts.checker import ContractChecker, Evaluation
from skillvow.contracts.file_checks import is_file
from skillvow.contracts.file_rule_checks import FileRuleChecker, Work
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, ContractRule, Side
from skillvow.contracts.payload import Payload
from skillvow.core import history
from skillvow.core.documents import Document
from skillvow.core.payloads import read_argument
from skillvow.core.protocols import Judge
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import command_line


class ContractCheckRequest(Struct, frozen=True, kw_only=True):
    payload_files: dict[Side, str]
    """The file for `--input`, then the one for `--output`, where they are given."""
    since: str | None
    ready: bool
    judge: bool = False
    strict: bool = False

    @property
    def has_payloads_or_changes(self) -> bool:
        return bool(self.payload_files) or self.since is not None

    def command(self, skill: str) -> str:
        """The command that repeats this check."""
        flags = []
        for side, file in self.payload_files.items():
            flags += [f"--{side}", file]
        if self.since is not None:
            flags += ["--since", self.since]
        if self.ready:
            flags.append("--ready")
        if self.judge:
            flags.append("--judge")
        if self.strict:
            flags.append("--strict")
        return command_line("contract", "check", skill, *flags)


class ContractCheckResult(Struct, frozen=True):
    evaluation: Evaluation
    data: dict[Side, Any]
    """Each payload as data, after any recovery. None for one that was not given."""


def check_contract(
    contract_index: ContractIndex, contract: Contract, request: ContractCheckRequest, judge: Judge | None
) -> ContractCheckResult:
    root = contract_index.snapshot.root
    fix = request.command(contract.skill)
    checker = ContractChecker(contract_index, contract, fix, judge, judge_all=request.judge)

    payloads: dict[Side, Payload] = {}
    for side, file in request.payload_files.items():
        text, name = read_argument(file)
        payloads[side] = checker.read(side, text, name)
    changed = None if request.since is None else history.changed_since(root, request.since)
    outputs = file_checks.read_outputs(root, contract, changed or [])
    rules = contract.rules
    if not request.has_payloads_or_changes:  # `--ready` alone asks only whether the skill can start
        rules = [rule for rule in rules if rule.stage == "input"]
    judged = [rule for rule in rules if judge and changed and _is_for_the_judge(rule)]
    others = [rule for rule in rules if rule not in judged]
    evaluation = checker.evaluate(payloads.get("input"), payloads.get("output"), changed, others)
    if changed and judged:
        written = _written_files(root, changed, outputs, payloads.get("output"))
        judgements = checker.evaluate(payloads.get("input"), written, changed, judged, sides=())
        judgements.findings = [fault for fault in judgements.findings if fault not in evaluation.findings]
        evaluation.merge(judgements)

    file_rules = FileRuleChecker(contract_index, contract, fix)
    given = _given_file(root, request, payloads, "input")
    evaluation.merge(file_rules.preconditions(given, reads_disk=request.ready))
    if request.has_payloads_or_changes:
        named_output = _given_file(root, request, payloads, "output")
        existed = partial(_existed_at, contract_index.snapshot, request.since)
        work = Work(
            texts=outputs | named_output,
            changed=changed,
            inputs=[path for path in given if existed(path)],
            exists=lambda path: is_file(root, path),
            existed=existed,
            stand_in=next(iter(named_output), None),
        )
        evaluation.merge(file_rules.guarantees(work))

    data: dict[Side, Any] = {"input": None, "output": None}
    for side, payload in payloads.items():
        data[side] = payload.document.data
        path = real_path(root, os.path.abspath(request.payload_files[side])) or ""
        evaluation.add(file_checks.payload_fields(contract, side, path, payload.text, fix))
    if request.ready:
        evaluation.add(file_checks.readiness(root, contract))
    if changed is not None:
        evaluation.add(file_checks.trespasses(root, contract, changed, fix))
        evaluation.add(file_checks.unkept_guarantees(contract, outputs, fix))
    return ContractCheckResult(evaluation, data)


def _given_file(root: str, request: ContractCheckRequest, payloads: dict[Side, Payload], side: Side) -> dict[str, str]:
    """The text of `--input` or `--output`, by its path in the repository or else by the name that it was given."""
    if side not in payloads:
        return {}
    payload = payloads[side]
    path = real_path(root, os.path.abspath(request.payload_files[side]))
    return {path or payload.document.path: payload.text}


def _existed_at(today: Snapshot, commit: str | None, path: str) -> bool:
    """An input that is newer than the commit counts as changed, whoever wrote it, so it shows nothing."""
    if not commit:
        return False
    with history.snapshot_at(today, commit) as earlier:
        return earlier.is_file(path)


def _is_for_the_judge(rule: ContractRule) -> bool:
    return rule.stage == "output" and rule.how in ("judge", "none")


def _written_files(root: str, changed: list[str], outputs: dict[str, str], output: Payload | None) -> Payload:
    """What the judge reads of the changes: the contract's outputs, or if there are none, every changed file."""
    texts = outputs or {path: file_checks.read_file(root, path) for path in changed if is_file(root, path)}
    sections = [output.text] if output else []
    sections.append(f"The files that changed: {', '.join(changed)}")
    sections += [f"The file {path}:\n{text}" for path, text in texts.items()]
    return Payload("\n\n".join(sections), output.document if output else Document(None, changed[0]))
