"""`contract check`: checking a contract against the files and changes that the user names."""

import os
from typing import Any

from msgspec import Struct

from skillvow.contracts import file_checks
from skillvow.contracts.boundary import real_path
from skillvow.contracts.checker import ContractChecker, Evaluation
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, Side
from skillvow.contracts.payload import Payload
from skillvow.core import history
from skillvow.core.payloads import read_argument
from skillvow.core.protocols import Judge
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
    checker = ContractChecker(contract_index, contract, fix, judge)

    payloads: dict[Side, Payload] = {}
    for side, file in request.payload_files.items():
        text, name = read_argument(file)
        payloads[side] = checker.read(side, text, name)
    changed = None if request.since is None else history.changed_since(root, request.since)
    rules = contract.rules
    if not request.has_payloads_or_changes:  # `--ready` alone asks only whether the skill can start
        rules = [rule for rule in rules if rule.stage == "input"]
    evaluation = checker.evaluate(payloads.get("input"), payloads.get("output"), changed, rules)

    data: dict[Side, Any] = {"input": None, "output": None}
    for side, payload in payloads.items():
        data[side] = payload.document.data
        path = real_path(root, os.path.abspath(request.payload_files[side])) or ""
        evaluation.add(file_checks.payload_fields(contract, side, path, payload.text, fix))
    if request.ready:
        evaluation.add(file_checks.readiness(root, contract))
    if changed is not None:
        evaluation.add(file_checks.trespasses(root, contract, changed, fix))
        outputs = file_checks.read_outputs(root, contract, changed)
        evaluation.add(file_checks.unkept_guarantees(contract, outputs, fix))
    return ContractCheckResult(evaluation, data)
