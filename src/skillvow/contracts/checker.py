"""A contract held against what went in and what came out."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, field

from skillvow.contracts.expressions import CheckError, TooManyStepsError, compile_error, holds, variables_of
from skillvow.contracts.file_checks import FindingOrUnchecked
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, ContractRule, Side
from skillvow.contracts.payload import Payload, read_payload
from skillvow.contracts.recovery import fill_median, recovery_error
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding, unreadable
from skillvow.core.protocols import Judge
from skillvow.core.text import count, join_some
from skillvow.core.verdict import Unchecked


class Evaluation(Struct):
    """What holding a contract showed."""

    findings: list[Finding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
    broken_soft: list[ContractRule] = field(default_factory=list)
    checks: int = 0
    """How many schemas and rules were really evaluated."""

    @property
    def violated(self) -> bool:
        """Whether the boundary or a hard rule was broken."""
        return any(found.code in ("boundary", "hard-constraint") for found in self.findings)

    def merge(self, other: "Evaluation") -> None:
        self.add([*other.findings, *other.unchecked])
        self.broken_soft += other.broken_soft
        self.checks += other.checks

    def add(self, remarks: Iterable[FindingOrUnchecked]) -> None:
        for remark in remarks:
            if isinstance(remark, Finding):
                self.findings.append(remark)
            else:
                self.unchecked.append(remark)


class ContractChecker:
    def __init__(self, contract_index: ContractIndex, contract: Contract, fix: str, judge: Judge | None = None) -> None:
        self.contract_index, self.contract, self.fix, self.judge = contract_index, contract, fix, judge

    def _shape(self, contract: Contract, side: Side) -> Any:
        try:
            schema = self.contract_index.schema(contract, side)
        except SkillvowError:
            return None
        return schema.inlined if schema else None

    def read(self, side: Side, text: str, path: str, first_line: int = 1) -> Payload:
        """A consumer sees its input as the producer's contract reads it."""
        contract = self.contract
        if side == "input" and contract.input.structure is None:
            for producer in self.contract_index.producers(self.contract_index.catalog.by_id[contract.skill]):
                if producer.output.structure:
                    read = read_payload(
                        text, path, producer.output.structure, self._shape(producer, "output"), first_line
                    )
                    if read.document.data:
                        return read
        return read_payload(text, path, contract.for_side(side).structure, self._shape(contract, side), first_line)

    def evaluate(
        self,
        given: Payload | None = None,
        made: Payload | None = None,
        changed: list[str] | None = None,
        rules: Iterable[ContractRule] | None = None,
        sides: Iterable[Side] = ("input", "output"),
    ) -> Evaluation:
        """Soft rules and their recoveries come first, so that the schema and the hard rules see the recovered data."""
        evaluation = Evaluation(
            [unreadable(error, self.contract.skill, "contract-invalid") for error in self.contract.errors]
        )
        variables: dict[str, Any] = {} if changed is None else {"changed": changed}
        if given:
            variables["input"] = given.document.data
        if made:
            variables |= {"output": made.document.data, "text": made.text}
        chosen = list(self.contract.rules if rules is None else rules)
        for rule in sorted(chosen, key=lambda rule: rule.severity == "hard"):
            if rule.check is None and rule.judge and self.judge and rule.stage != "downstream":
                self._judged(self.judge, rule, given, made, evaluation)
            else:
                self._rule(rule, variables, evaluation)
        for side in sides:
            payload = given if side == "input" else made
            try:
                if payload and (schema := self.contract_index.schema(self.contract, side)):
                    evaluation.checks += 1
                    evaluation.add(schema.violations(payload.document, self.contract.skill, self.fix))
            except SkillvowError as error:
                evaluation.add([unreadable(error, self.contract.skill, "contract-invalid")])
        return evaluation

    def _judged(
        self, judge: Judge, rule: ContractRule, given: Payload | None, made: Payload | None, evaluation: Evaluation
    ) -> None:
        if (given if rule.stage == "input" else made) is None:
            evaluation.add([Unchecked(rule.text, f"its judge needs the {rule.stage}")])
            return
        shown = {"input": given, "output": made if rule.stage != "input" else None}
        judgement = judge.judge(rule.text, "\n\n".join(f"The {side}:\n{p.text}" for side, p in shown.items() if p))
        if judgement.met is None:
            evaluation.add([Unchecked(rule.text, judgement.reason)])
            return
        evaluation.checks += 1
        if not judgement.met:
            why = f' (the judge: {judgement.reason} "{judgement.quote}")'
            self._violated(rule, why, {"output": made.document.data if made else None}, evaluation)

    def _rule(self, rule: ContractRule, variables: dict[str, Any], evaluation: Evaluation) -> None:
        if rule.stage == "downstream":
            evaluation.add([Unchecked(rule.text, "it binds the next step of a pipeline")])
        elif rule.check is None:
            evaluation.add([Unchecked(rule.text, "it needs a judge" if rule.judge else "it has no check")])
        elif invalid := list(rule_faults(self.contract, rule)):
            evaluation.add(invalid)
        elif lacking := variables_of(rule.check) - variables.keys():
            evaluation.add([Unchecked(rule.text, f"its check needs {join_some(sorted(lacking), 4)}")])
        else:
            try:
                kept, why = holds(rule.check, variables), ""
            except TooManyStepsError as error:
                evaluation.add([Unchecked(rule.text, str(error))])
                return
            except CheckError as error:
                kept, why = False, f" (its check failed: {error})"
            evaluation.checks += 1
            if not kept:
                self._violated(rule, why, variables, evaluation)

    def _violated(self, rule: ContractRule, why: str, variables: dict[str, Any], evaluation: Evaluation) -> None:
        if rule.severity == "soft":
            evaluation.broken_soft.append(rule)
            kind, *path = (rule.recover or "log").split()
            if kind == "fill-median":
                filled = fill_median(variables.get("output"), path[0], self._shape(self.contract, "output"))
                why += (
                    f"; filled {count(filled, 'value')} with the median"
                    if filled
                    else "; there is no median to fill in"
                )
        contract, message = self.contract, f'breaks "{rule.text}"{why}'
        code = f"{rule.severity}-constraint"
        evaluation.add(
            [finding(code, contract.path, rule.line, message, skill=contract.skill, subject=rule.text, fix=self.fix)]
        )


def rule_faults(contract: Contract, rule: ContractRule) -> Iterable[Finding]:
    error = compile_error(rule.check) if rule.check else None
    for message in (error and f"the check does not compile: {error}", rule.recover and recovery_error(rule.recover)):
        if message:
            yield finding(
                "contract-invalid", contract.path, rule.line, message, skill=contract.skill, subject=rule.text
            )
