"""Contracts and verdicts as text."""

from collections.abc import Iterator

from skillvow.contracts.diff import ContractDiff
from skillvow.contracts.model import ContractView, executable
from skillvow.core.documents import as_list, mapping
from skillvow.core.text import count, one_line, printable
from skillvow.core.verdict import Verdict
from skillvow.reports.terminal import finding_lines, paint, status


def contract_lines(contract: ContractView) -> Iterator[str]:
    yield f"{paint(contract.skill, 'bold')}  {printable(contract.path)}{'  (draft)' if contract.draft else ''}"
    yield from [printable(contract.role), ""] if contract.role else []
    rows = {key: getattr(contract, key) for key in ("upstream", "downstream", "reads", "writes", "forbidden")}
    for key, files, schema in (
        ("takes", contract.inputs, contract.input_schema),
        ("gives", contract.outputs, contract.output_schema),
    ):
        rows[key] = [file.glob + "".join(f"  `{field}`" for field in file.fields) for file in files]
        if schema is not None:
            required = ", ".join(map(str, as_list(mapping(schema).get("required"))))
            rows[key].append(f"a schema{' that requires ' if required else ''}{required}")
    for key, values in rows.items():
        for number, value in enumerate(values):
            yield f"{'' if number else key:<12}{printable(value)}"
    yield from ("", executable(contract.rules))
    for rule in contract.rules:
        how = "check" if rule.check else "judge" if rule.judge else "prose"
        yield printable(f"{rule.line:>5}  {rule.severity}  {how}  {one_line(rule.text, 100)}")


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    yield from finding_lines(verdict.findings)
    yield from (paint(f"unchecked {one_line(item.text, 100)} ({item.why})", "dim") for item in verdict.unchecked)
    yield status(verdict.verdict) + ("" if verdict.complete else f", with {len(verdict.unchecked)} unchecked")
    yield from (paint(remark, "dim") for remark in verdict.remarks)


def diff_lines(diff: ContractDiff) -> Iterator[str]:
    for change in diff.contracts:
        yield f"{paint(change.skill, 'bold')}: {change.change}"
        if change.change == "changed":
            yield from (paint(f"  - {statement}", "red") for statement in change.removed)
            yield from (paint(f"  + {statement}", "green") for statement in change.added)
    yield from finding_lines(diff.findings)
    broken = {finding.skill for finding in diff.findings if finding.level != "note"}
    yield f"{count(len(diff.contracts), 'contract')} changed, {count(len(broken), 'consumer')} broken"
