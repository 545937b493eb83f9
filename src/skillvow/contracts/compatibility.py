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
    for pair in contract_index.handoffs:
        producer = contract_index.contracts.get(pair.producer)
        consumer = contract_index.contracts.get(pair.consumer)
        if producer and consumer:
            yield from _schema_faults(contract_index, producer, consumer)
            yield from _file_table_faults(producer, consumer)


def _schema_faults(contract_index: ContractIndex, producer: Contract, consumer: Contract) -> Iterator[Finding]:
    try:
        output_schema = contract_index.schema(producer, "output")
        input_schema = contract_index.schema(consumer, "input")
    except SkillvowError:
        return  # reported as contract-invalid
    if output_schema is None or input_schema is None:
        return
    for doubt in doubts(output_schema.inlined, input_schema.inlined):
        field = f"`{doubt.field}`" if doubt.field else "the value"
        code = "handoff-mismatch"
        message = f"in the output of '{producer.skill}', {field} {doubt.problem}"
        if not doubt.certain:
            code = "handoff-unchecked"
            message = f"unchecked: {message}"
        line = input_schema.document.line(*doubt.where)
        subject = f"{producer.skill} {doubt.field}"
        yield finding(code, consumer.path, line, message, skill=consumer.skill, subject=subject)


def _file_table_faults(producer: Contract, consumer: Contract) -> Iterator[Finding]:
    for input_row in consumer.input.files:
        output_rows = feeding_rows(producer, consumer, input_row)
        if not output_rows:
            continue
        promised = [field for row in output_rows for field in row.fields]
        for field in input_row.fields:
            if _is_promised(field, promised):
                continue
            code = "handoff-gap"
            message = f"needs `{field}` in {input_row.glob}, which '{producer.skill}' writes and does not guarantee"
            if parse_field(field) is None:
                code = "handoff-unchecked"
                message = f"unchecked: {message}"
            subject = f"{producer.skill} {field}"
            yield finding(code, consumer.path, input_row.line, message, skill=consumer.skill, subject=subject)


def _is_promised(field: str, promised: list[str]) -> bool:
    if field in promised:
        return True
    needed = parse_field(field)
    if needed is None:
        return False
    return any(promise and guarantees(promise, needed) for promise in map(parse_field, promised))


def feeding_rows(producer: Contract, consumer: Contract, input_row: FileRow) -> list[FileRow]:
    """The producer's rows for the files that the consumer's row means.

    Rows with the same glob come first, then wider ones, then narrower ones that the consumer has no other row for.
    """
    rows = [row for row in producer.output.files if row.fields or row.prose]
    if same := [row for row in rows if row.glob == input_row.glob]:
        return same
    if wider := [row for row in rows if globs.stem(row.glob) and _contains(row.glob, input_row.glob)]:
        return wider
    input_globs = {row.glob for row in consumer.input.files}
    return [row for row in rows if row.glob not in input_globs and _contains(input_row.glob, row.glob)]


def _contains(outer: str, inner: str) -> bool:
    """Whether one glob covers another, as `docs/**` covers `docs/*.md`."""
    # Each wildcard becomes a character that no file name has, so that only another wildcard matches it.
    sample_path = inner.replace("**", "\1/\1").replace("*", "\1")
    return globs.matches(outer, sample_path)
