"""The type check of a pipeline: does each producer guarantee what its consumer needs?"""

from collections.abc import Iterator

from skillvow.contracts.fields import guarantees, parse_field
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, FileRow
from skillvow.contracts.subtyping import doubts
from skillvow.core import globs
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding


def handoff_faults(contract_index: ContractIndex) -> Iterator[Finding]:
    for giver, taker in contract_index.handoffs:
        if (producer := contract_index.contracts.get(giver)) and (consumer := contract_index.contracts.get(taker)):
            yield from _between_schemas(contract_index, producer, consumer)
            yield from _between_tables(producer, consumer)


def _between_schemas(contract_index: ContractIndex, producer: Contract, consumer: Contract) -> Iterator[Finding]:
    try:
        given, needed = contract_index.schema(producer, "output"), contract_index.schema(consumer, "input")
    except SkillvowError:
        return  # reported as contract-invalid
    if not given or not needed:
        return
    for doubt in doubts(given.inlined, needed.inlined):
        what = f"`{doubt.field}`" if doubt.field else "the value"
        code, lead = ("handoff-mismatch", "") if doubt.certain else ("handoff-unchecked", "unchecked: ")
        message = f"{lead}in the output of '{producer.skill}', {what} {doubt.problem}"
        line, subject = needed.document.line(*doubt.where), f"{producer.skill} {doubt.field}"
        yield finding(code, consumer.path, line, message, skill=consumer.skill, subject=subject)


def _contains(glob: str, other: str) -> bool:
    return globs.matches(glob, other.replace("**", "\1/\1").replace("*", "\1"))


def feeding_rows(producer: Contract, consumer: Contract, needed: FileRow) -> list[FileRow]:
    """The producer's rows for the files that the consumer's row means."""
    rows = [row for row in producer.output.files if row.fields or row.prose]
    if same := [row for row in rows if row.glob == needed.glob]:
        return same
    taken = {row.glob for row in consumer.input.files}
    wider = [row for row in rows if globs.stem(row.glob) and _contains(row.glob, needed.glob)]
    return wider or [row for row in rows if row.glob not in taken and _contains(needed.glob, row.glob)]


def _between_tables(producer: Contract, consumer: Contract) -> Iterator[Finding]:
    for needed in consumer.input.files:
        rows = feeding_rows(producer, consumer, needed)
        given = [field for row in rows for field in map(parse_field, row.fields) if field]
        for written in needed.fields if rows else ():
            field = parse_field(written)
            if any(written in row.fields for row in rows) or (field and any(guarantees(g, field) for g in given)):
                continue
            code, lead = ("handoff-gap", "") if field else ("handoff-unchecked", "unchecked: ")
            message = (
                f"{lead}needs `{written}` in {needed.glob}, which '{producer.skill}' writes and does not guarantee"
            )
            subject = f"{producer.skill} {written}"
            yield finding(code, consumer.path, needed.line, message, skill=consumer.skill, subject=subject)
