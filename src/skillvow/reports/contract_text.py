"""Contracts and verdicts as text."""

from collections.abc import Iterator
from typing import Any

from skillvow.contracts.diff import ContractDiff
from skillvow.contracts.model import ContractFile, ContractView, executable
from skillvow.core.documents import as_list, mapping
from skillvow.core.text import count, one_line, printable
from skillvow.core.verdict import Verdict
from skillvow.reports.terminal import finding_lines, paint, status


def contract_lines(contract: ContractView) -> Iterator[str]:
    title = f"{paint(contract.skill, 'bold')}  {printable(contract.path)}"
    if contract.draft:
        title += "  (draft)"
    yield title
    if contract.role:
        yield printable(contract.role)
        yield ""
    yield from _labelled_lines("upstream", contract.upstream)
    yield from _labelled_lines("downstream", contract.downstream)
    yield from _labelled_lines("reads", contract.reads)
    yield from _labelled_lines("writes", ["nothing"] if contract.writes_nothing else contract.writes)
    yield from _labelled_lines("forbidden", contract.forbidden)
    yield from _labelled_lines("takes", _side_summary(contract.inputs, contract.input_schema))
    yield from _labelled_lines("gives", _side_summary(contract.outputs, contract.output_schema))
    unused = [f"{section.title} (line {section.line})" for section in contract.unused_sections]
    yield from _labelled_lines("not used", unused)
    yield ""
    yield executable(contract.rules)
    for rule in contract.rules:
        yield printable(f"{rule.line:>5}  {rule.severity}  {rule.how:<7}  {one_line(rule.text, 100)}")
        if rule.derived:
            yield printable(f"{'':<22}= {' '.join(rule.derived.splitlines())}")


def _labelled_lines(label: str, values: list[str]) -> Iterator[str]:
    """One value a line, with the label in front of the first."""
    for index, value in enumerate(values):
        margin = label if index == 0 else ""
        yield f"{margin:<12}{printable(value)}"


def _side_summary(files: list[ContractFile], schema: Any) -> list[str]:
    lines = []
    for file in files:
        fields = [f"`{field}`" for field in file.fields]
        name = f"{file.glob} (optional)" if file.optional else file.glob
        lines.append("  ".join([name, *fields]))
    if schema is not None:
        required = ", ".join(str(name) for name in as_list(mapping(schema).get("required")))
        lines.append(f"a schema that requires {required}" if required else "a schema")
    return lines


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    yield from finding_lines(verdict.findings)
    for item in verdict.unchecked:
        yield paint(f"unchecked {one_line(item.text, 100)} ({item.why})", "dim")
    summary = status(verdict.verdict)
    if not verdict.complete:
        summary += f", with {len(verdict.unchecked)} unchecked"
    yield summary
    for remark in verdict.remarks:
        yield paint(remark, "dim")


def diff_lines(diff: ContractDiff) -> Iterator[str]:
    for change in diff.contracts:
        yield f"{paint(change.skill, 'bold')}: {change.change}"
        if change.change != "changed":
            continue
        for statement in change.removed:
            yield paint(f"  - {statement}", "red")
        for statement in change.added:
            yield paint(f"  + {statement}", "green")
    yield from finding_lines(diff.findings)
    broken = {finding.skill for finding in diff.findings if finding.level != "note"}
    yield f"{count(len(diff.contracts), 'contract')} changed, {count(len(broken), 'consumer')} broken"
