"""Gaps in handoffs and unkept guarantees, and which of them a change caused."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from skillvow.contracts.file_handoffs import FileHandoffs, PromiseFault
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.unkept import unkept_guarantees
from skillvow.core.findings import Finding, finding


def promise_faults(index: ContractIndex) -> list[Finding]:
    return [fault.finding for fault in (*FileHandoffs(index).faults(), *unkept_guarantees(index))]


def old_and_caused_faults(before: ContractIndex, after: ContractIndex) -> tuple[list[Finding], list[Finding]]:
    """Today's faults that were there before, and those that the change caused. A caused warning becomes a failure."""
    lasting_skills = before.catalog.by_id.keys() & after.catalog.by_id.keys()
    earlier = FileHandoffs(before)
    known = Counter(_identity(fault, lasting_skills) for fault in (*earlier.faults(), *unkept_guarantees(before)))
    old = []
    caused = []
    for fault in (*FileHandoffs(after).faults(earlier), *unkept_guarantees(after)):
        identity = _identity(fault, lasting_skills)
        if known[identity] > 0:
            known[identity] -= 1
            old.append(fault.finding)
        else:
            caused.append(fault.finding)
    caused += _lost_schemas(before, after)
    return old, [replace(fault, level="fail") if fault.level == "warn" else fault for fault in caused]


def _identity(fault: PromiseFault, lasting_skills: set[str]) -> tuple[str | None, ...]:
    """A name that only one commit has is left out, so that renaming a skill does not make its old gaps new."""
    names = [name if name in lasting_skills else None for name in (fault.finding.skill, fault.producer)]
    return fault.finding.code, fault.missing, *names


def _lost_schemas(before: ContractIndex, after: ContractIndex) -> Iterator[Finding]:
    """The consumers of a payload whose producer's contract was deleted, with no new producer in its place."""
    with_contract = {contract.skill for contract in after.contracts.values()}
    for skill, consumer in after.contracts.items():
        old_skill = before.catalog.by_id.get(skill.id)
        if old_skill is None or consumer.input.schema is None:
            continue
        old_producers = before.producers(old_skill)
        if {each.skill for each in after.producers(skill)} - {each.skill for each in old_producers}:
            continue
        for producer in old_producers:
            if producer.output.schema and producer.skill not in with_contract:
                message = f"takes the output of '{producer.skill}', whose contract is gone"
                line = consumer.input.schema.line()
                yield finding("handoff-gap", consumer.path, line, message, skill=skill.id, subject=producer.skill)
