"""The type check of a pipeline: does each producer guarantee what its consumer needs?"""

from collections.abc import Iterator

from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, FileRow
from skillvow.contracts.subtyping import doubts
from skillvow.contracts.writers import matching_rows
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding


def handoff_faults(contract_index: ContractIndex) -> Iterator[Finding]:
    """The faults between the schemas of declared neighbours. `file_handoffs` checks the file tables."""
    for pair in contract_index.handoffs:
        producer = contract_index.contracts.get(pair.producer)
        consumer = contract_index.contracts.get(pair.consumer)
        if producer and consumer:
            yield from _schema_faults(contract_index, producer, consumer)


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


def feeding_rows(producer: Contract, consumer: Contract, input_row: FileRow) -> list[FileRow]:
    """The producer's rows that guarantee something about the files that the consumer's row means."""
    return matching_rows([row for row in producer.output.files if row.fields or row.prose], consumer, input_row)
