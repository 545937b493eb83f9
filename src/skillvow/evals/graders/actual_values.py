"""Each check of a run in words: what it expected, and what it found."""

import json
from collections.abc import Iterator
from typing import Any

from skillvow.contracts.expressions import fields_of
from skillvow.contracts.model import Contract, ContractRule
from skillvow.core.findings import Finding, failed
from skillvow.evals.graders.base import Grade, RunToGrade
from skillvow.evidence.results import RunCheck

_EXPECTED = {
    "output-missing": "the output that the contract guarantees",
    "boundary": "writes only inside the boundary",
    "schema": "the shape that the contract gives",
}
"""The likeliest cause of other failures comes first."""


def check_of(expected: str, grade: Grade) -> RunCheck:
    reasons = [*(finding.message for finding in grade.findings), *(item.why for item in grade.unchecked)]
    return RunCheck.of(expected, grade.met, grade.actual or "; ".join(reasons))


def contract_checks(contract: Contract, grade: Grade, subject: RunToGrade) -> Iterator[RunCheck]:
    """One for each rule about the output, and one for each other kind of fault, such as a write outside the boundary."""
    rules = [rule for rule in contract.rules if rule.stage == "output"]
    texts = {rule.text for rule in rules}
    faults: dict[str, list[Finding]] = {code: [] for code in _EXPECTED}
    for finding in grade.findings:
        if finding.level == "fail" and finding.subject not in texts:
            faults.setdefault(finding.code, []).append(finding)
    faults = {code: findings for code, findings in faults.items() if findings}
    for code, findings in faults.items():
        yield check_of(_EXPECTED.get(code, f"no {code}"), Grade(False, findings))
    if subject.output.has_declared_shape and subject.output.payloads and not faults.keys() - {"boundary"}:
        yield RunCheck(_EXPECTED["schema"], "pass")
    for rule in rules:
        yield _rule_check(rule, grade, subject)
    yield from (RunCheck(item.text, "unchecked", item.why) for item in grade.unchecked if item.text not in texts)


def _rule_check(rule: ContractRule, grade: Grade, subject: RunToGrade) -> RunCheck:
    findings = [finding for finding in grade.findings if finding.subject == rule.text]
    values = values_read(rule.check, subject) if rule.check else ""
    if findings:
        return RunCheck(rule.text, "fail" if failed(findings) else "warn", values or findings[0].message)
    if unchecked := [item for item in grade.unchecked if item.text == rule.text]:
        return check_of(rule.text, Grade(None, unchecked=unchecked[:1]))
    if not subject.output.payloads:
        return RunCheck(rule.text, "unchecked", "the output cannot be read")
    return RunCheck(rule.text, "pass", values)


def values_read(expression: str, subject: RunToGrade) -> str:
    """The value of each variable or field that a CEL check reads, such as `output.points = 13`."""
    values = []
    for payload in subject.output.payloads:
        variables = {"text": payload.text, "output": payload.document.data, "changed": list(subject.run.changes)}
        if subject.input:
            variables["input"] = subject.input.document.data
        values += [_value_at(keys, variables) for keys in fields_of(expression)]
    return "; ".join(dict.fromkeys(values))


def _value_at(keys: tuple[str, ...], value: Any) -> str:
    for depth, key in enumerate(keys):
        if not isinstance(value, dict):
            keys = keys[:depth]
            break
        if key not in value:
            return f"{'.'.join(keys[: depth + 1])} is missing"
        value = value[key]
    if isinstance(value, str):  # not as JSON, whose escapes would keep a key from being recognised and removed
        return f'{".".join(keys)} = "{value.strip()}"'
    return f"{'.'.join(keys)} = {json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)}"
