"""Checking a skill's input and output against the schemas and rules of its contract."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct, field

from skillvow.contracts.expressions import (
    NO_ENGINE,
    CheckError,
    CheckTooLargeError,
    TooManyStepsError,
    compile_error,
    has_engine,
    holds,
    variables_of,
)
from skillvow.contracts.file_checks import FindingOrUnchecked
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import SIDES, Contract, ContractRule, Side
from skillvow.contracts.payload import Payload, read_payload
from skillvow.contracts.prose.checks import Checks, UndecidedError, Violation
from skillvow.contracts.prose.list_checks import Unchanged
from skillvow.contracts.recovery import fill_median, recovery_error
from skillvow.core.documents import KeyPath, pointer
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.findings import Finding, finding, unreadable
from skillvow.core.protocols import Judge
from skillvow.core.text import count, join_some
from skillvow.core.verdict import Unchecked
from skillvow.core.worker import OverLimitError, TimeBudget

_Fault = tuple[Side, KeyPath, str]


class NoEngine(Unchecked, frozen=True):
    """A CEL check on a machine that cannot run it. It might fail on another, so no case passes without it."""


class Evaluation(Struct):
    """The result of checking against a contract."""

    findings: list[Finding] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
    broken_soft: list[ContractRule] = field(default_factory=list)
    checks: int = 0
    """How many schemas and rules were really evaluated."""

    @property
    def violated(self) -> bool:
        """Whether the boundary or a hard rule was broken."""
        return any(fault.code in ("boundary", "hard-constraint") for fault in self.findings)

    @property
    def hit_limit(self) -> bool:
        """Whether a schema or a check was stopped for its memory or time."""
        return any(fault.code == "too-large" for fault in self.findings)

    def merge(self, other: "Evaluation") -> None:
        self.findings += other.findings
        self.unchecked += other.unchecked
        self.broken_soft += other.broken_soft
        self.checks += other.checks

    def add(self, results: Iterable[FindingOrUnchecked]) -> None:
        for result in results:
            if isinstance(result, Finding):
                self.findings.append(result)
            else:
                self.unchecked.append(result)


class ContractChecker:
    def __init__(
        self,
        contract_index: ContractIndex,
        contract: Contract,
        fix: str,
        judge: Judge | None = None,
        *,
        judge_all: bool = False,
    ) -> None:
        """`fix` is the command that each finding gives for reproducing it.

        With `judge_all`, or `[contracts] judge = "all"`, the judge is also asked about each rule that has no check.
        """
        self.contract_index = contract_index
        self.contract = contract
        self.fix = fix
        self.judge = judge
        self.judge_all = judge_all or contract_index.catalog.config.contracts.judge == "all"

    def read(self, side: Side, text: str, path: str, first_line: int = 1) -> Payload:
        """Read a payload. An input with no structure of its own is read through its producer's Output Structure."""
        if side == "input" and self.contract.input.structure is None:
            skill = self.contract_index.catalog.by_id[self.contract.skill]
            for producer in self.contract_index.producers(skill):
                if not producer.output.structure:
                    continue
                schema = self._inlined_schema(producer, "output")
                payload = read_payload(text, path, producer.output.structure, schema, first_line)
                if payload.document.data:
                    return payload
        schema = self._inlined_schema(self.contract, side)
        return read_payload(text, path, self.contract.for_side(side).structure, schema, first_line)

    def _inlined_schema(self, contract: Contract, side: Side) -> Any:
        """None if there is no schema, or if it does not compile, which `evaluate` reports."""
        try:
            schema = self.contract_index.schema(contract, side)
        except SkillvowError:
            return None
        return schema.inlined if schema else None

    def evaluate(
        self,
        input: Payload | None = None,
        output: Payload | None = None,
        changed: list[str] | None = None,
        rules: Iterable[ContractRule] | None = None,
        sides: Iterable[Side] = SIDES,
    ) -> Evaluation:
        """Evaluate `rules`, by default all of the contract's, and the schemas of `sides`.

        Soft rules and their recoveries come before hard checks and the schemas, which then see the recovered data.
        """
        evaluation = Evaluation(findings=[self._invalid_contract(error) for error in self.contract.errors])
        if rules is None:
            rules = self.contract.rules
        variables = check_variables(input, output, changed)
        budget = TimeBudget(sum(len(payload.text) for payload in (input, output) if payload))
        reported: dict[_Fault, ContractRule] = {}
        for rule in sorted(rules, key=_precedence):
            compiled = self.contract_index.compiled(self.contract, rule)
            if compiled and compiled.file_rule:
                continue
            if rule.stage == "downstream":
                result = not_checked(rule, "it binds the next step of a pipeline")
            elif compiled and not (evaluation.hit_limit or budget.is_spent):
                result = self._run_derived(rule, compiled.checks, input, output, reported)
            elif compiled:
                result = self._over_limit(rule, "the checks before it took too much memory or time")
            elif rule.check is not None and evaluation.hit_limit:
                result = not_checked(rule, "an earlier check needed too much memory or time")
            elif rule.check is not None and budget.is_spent:
                result = self._over_limit(rule, "the checks before it took too much time in all")
            elif rule.check is not None:
                result = self._run_check(rule, rule.check, variables)
            elif rule.judge or self._is_judged_without_span(rule):
                result = self._ask_judge(rule, input, output)
            else:
                result = not_checked(rule, "it has no check")
            evaluation.merge(result)
        for side in sides:
            payload = input if side == "input" else output
            if payload:
                evaluation.merge(self._validate(side, payload))
        return evaluation

    def _is_judged_without_span(self, rule: ContractRule) -> bool:
        return self.judge is not None and self.judge_all and not rule.exempt

    def _validate(self, side: Side, payload: Payload) -> Evaluation:
        evaluation = Evaluation()
        skill = self.contract.skill
        path = payload.document.path
        for fault in payload.faults:
            evaluation.findings.append(finding("schema", path, fault.line, fault.message, skill=skill, fix=self.fix))
        try:
            if schema := self.contract_index.schema(self.contract, side):
                evaluation.checks += 1
                evaluation.add(schema.violations(payload.document, skill, self.fix))
        except SkillvowError as error:
            evaluation.findings.append(self._invalid_contract(error))
        return evaluation

    def _invalid_contract(self, error: SkillvowError) -> Finding:
        return unreadable(error, self.contract.skill, "contract-invalid")

    def _run_check(self, rule: ContractRule, check: str, variables: dict[str, Any]) -> Evaluation:
        if faults := list(rule_faults(self.contract, rule)):
            return Evaluation(findings=faults)
        if not has_engine():
            return Evaluation(unchecked=[NoEngine(rule.text, NO_ENGINE)])
        if missing := variables_of(check) - variables.keys():
            return not_checked(rule, f"its check needs {join_some(sorted(missing), 4)}")
        try:
            passed = holds(check, variables)
        except CheckTooLargeError as error:
            return self._over_limit(rule, str(error))
        except TooManyStepsError as error:
            return not_checked(rule, str(error))
        except CheckError as error:
            return self._broken(rule, variables.get("output"), f" (its check failed: {error})")
        if passed:
            return Evaluation(checks=1)
        return self._broken(rule, variables.get("output"))

    def _run_derived(
        self,
        rule: ContractRule,
        checks: Checks,
        input: Payload | None,
        output: Payload | None,
        reported: dict[_Fault, ContractRule],
    ) -> Evaluation:
        """A fault is reported under the first rule that finds it, which `reported` records."""
        given: dict[Side, Payload | None] = {"input": input, "output": output}
        data = {side: payload.document.data for side, payload in given.items() if payload}
        if missing := {side for check in checks for side in check.sides()} - data.keys():
            return not_checked(rule, f"its check needs {join_some(sorted(missing))}")
        if rule.how == "covered":
            return Evaluation()
        if any(isinstance(check, Unchanged) and check.binds_next_step for check in checks):
            data = {side: self._as_own_output(payload, checks) for side, payload in given.items() if payload}
        violations: list[Violation] = []
        undecided = None
        for check in checks:
            try:
                violations += check.violations(data)
            except UndecidedError as error:
                undecided = str(error)
            except OverLimitError:
                return self._over_limit(rule, "its pattern needs too much memory or time")
        new = [each for each in violations if reported.setdefault((each.side, each.where, each.fault), rule) is rule]
        if new:
            places = list(dict.fromkeys(f"{pointer(each.where)} {each.detail}" for each in new))
            return self._broken(rule, data.get("output"), f" ({join_some(places)})")
        return not_checked(rule, undecided) if undecided else Evaluation(checks=1)

    def _as_own_output(self, payload: Payload, checks: Checks) -> Any:
        """The next step reads and writes by its own contract, which may not show this one's fields."""
        data = payload.document.data
        if any(check.field.values(data) for check in checks):
            return data
        try:
            return self.read("output", payload.text, "output.md").document.data
        except SkillvowError:
            return data

    def _over_limit(self, rule: ContractRule, reason: str) -> Evaluation:
        evaluation = not_checked(rule, reason)
        too_large = TooLargeError(f'"{rule.text}": {reason}', self.contract.path, rule.line)
        evaluation.findings.append(self._invalid_contract(too_large))
        return evaluation

    def _ask_judge(self, rule: ContractRule, input: Payload | None, output: Payload | None) -> Evaluation:
        if not self.judge:
            return not_checked(rule, "it needs a judge")
        subject = input if rule.stage == "input" else output
        if subject is None:
            return not_checked(rule, f"its judge needs the {rule.stage}")
        sections = []
        if input:
            sections.append(f"The input:\n{input.text}")
        if output and rule.stage != "input":
            sections.append(f"The output:\n{output.text}")
        judgement = self.judge.judge(rule.text, "\n\n".join(sections))
        if judgement.met is None:
            return not_checked(rule, judgement.reason)
        if judgement.met:
            return Evaluation(checks=1)
        output_data = output.document.data if output else None
        return self._broken(rule, output_data, f' (the judge: {judgement.reason} "{judgement.quote}")')

    def _broken(self, rule: ContractRule, output_data: Any, detail: str = "") -> Evaluation:
        """Report a broken rule. A soft rule's recovery may change `output_data`."""
        evaluation = Evaluation(checks=1)
        message = f'breaks "{rule.text}"{detail}'
        if rule.severity == "soft":
            evaluation.broken_soft.append(rule)
            if faults := list(rule_faults(self.contract, rule)):
                evaluation.findings += faults
            elif outcome := self._recover(rule, output_data):
                message += f"; {outcome}"
        code = f"{rule.severity}-constraint"
        contract = self.contract
        evaluation.findings.append(
            finding(code, contract.path, rule.line, message, skill=contract.skill, subject=rule.text, fix=self.fix)
        )
        return evaluation

    def _recover(self, rule: ContractRule, output_data: Any) -> str | None:
        """Apply `fill-median`, and say what it did. The other recoveries do not change the data."""
        name, *arguments = (rule.recover or "log").split()
        if name != "fill-median":
            return None
        filled = fill_median(output_data, arguments[0], self._inlined_schema(self.contract, "output"))
        if not filled:
            return "there is no median to fill in"
        return f"filled {count(filled, 'value')} with the median"


def rule_faults(contract: Contract, rule: ContractRule) -> Iterator[Finding]:
    """What is wrong with the rule's own `check:` and `recover:`."""
    messages = []
    if rule.check and (error := compile_error(rule.check)):
        messages.append(f"the check does not compile: {error}")
    if rule.recover and (error := recovery_error(rule.recover)):
        messages.append(error)
    for message in messages:
        yield finding("contract-invalid", contract.path, rule.line, message, skill=contract.skill, subject=rule.text)


def _precedence(rule: ContractRule) -> int:
    """Where derived rules overlap, a hard constraint wins over a soft one, and that over a validation rule."""
    if rule.severity == "soft":
        return 1
    if rule.how == "derived" and rule.kind != "validation rule":
        return 0
    return 2


def check_variables(input: Payload | None, output: Payload | None, changed: list[str] | None) -> dict[str, Any]:
    """The variables that a check can read. One that is not known is left out."""
    variables: dict[str, Any] = {}
    if changed is not None:
        variables["changed"] = changed
    if input:
        variables["input"] = input.document.data
    if output:
        variables["output"] = output.document.data
        variables["text"] = output.text
    return variables


def not_checked(rule: ContractRule, reason: str) -> Evaluation:
    return Evaluation(unchecked=[Unchecked(rule.text, reason)])
