"""Preconditions that repeat a row of the input table. They add no check of their own."""

from skillvow.contracts.fields import parse_field
from skillvow.contracts.model import Contract, FileRow
from skillvow.contracts.prose.file_model import FileRule, InputRow
from skillvow.contracts.prose.file_nouns import one_glob, row_fields
from skillvow.contracts.prose.file_sentence import SPAN, MaskedSentence, match

_USED = r"(?:supplies|provides|gives|is (?:read|used|loaded))(?: (?!and\b|must\b)\w+){0,4} (?:when|if) (?:present|it exists)"
_IF_MISSING = (
    r"(?:a missing one|its absence) (?:only )?(?:warns|is (?:skipped|ignored))"
    r"(?: and (?:never|does not) (?:stops?|blocks?) the (?:skill|run))?"
)


def compile_input_row(contract: Contract, sentence: MaskedSentence) -> FileRule | None:
    for read in (_optional, _format, _validated):
        if rule := read(contract.input.files, sentence):
            return rule
    return None


def _optional(rows: list[FileRow], sentence: MaskedSentence) -> FileRule | None:
    """ "The style guide is optional"."""
    found = match(
        rf"(.+?) (?:is optional|may be (?:absent|missing)|{_USED})(?:(?:;|,| —) {_IF_MISSING})?", sentence.text
    )
    named = _named_rows(rows, sentence, found[1]) if found else []
    if not named or not all(row.optional for row in named):
        return None
    return FileRule(InputRow(named[0].glob, optional=True), "the file table")


def _format(rows: list[FileRow], sentence: MaskedSentence) -> FileRule | None:
    """ "The brief was produced by `/intake` (or follows the same format)"."""
    found = match(
        rf"(.+?)(?: being \w+)? (?:was|is|has been) (?:produced|written|created|generated) by {SPAN}"
        r",? \(?or (?:follows|has|matches) (?:the same|its) (?:format|template|structure)\)?",
        sentence.text,
    )
    named = _named_rows(rows, sentence, found[1]) if found else []
    if not any(row_fields(row) and not row.optional for row in named):
        return None
    return FileRule(InputRow(named[0].glob), "the file table", rest="the format beyond the fields of the table")


def _validated(rows: list[FileRow], sentence: MaskedSentence) -> FileRule | None:
    """ "The target order must have `State: Paid` (validated by `/billing`)", where one row asks for just that."""
    found = match(
        rf"(the (?:target |input )?\w+(?: file)?) (?:must have|has) ({SPAN})"
        rf" \(((?:validated|checked|verified|set) by {SPAN}[^()]*)\)",
        sentence.text,
    )
    field = parse_field(sentence.quoted(found[2]) or "") if found else None
    if not found or not field or not field.value:
        return None
    named = _named_rows(rows, sentence, found[1])
    if not named and match(r"the (?:target|input) .+", found[1]):
        named = rows
    asking = [row for row in named if field in row_fields(row) and not row.optional]
    if len(asking) != 1:
        return None
    return FileRule(InputRow(asking[0].glob), "the file table", rest=sentence.unmasked(found[3]))


def _named_rows(rows: list[FileRow], sentence: MaskedSentence, noun: str) -> list[FileRow]:
    glob = one_glob(sentence, noun, rows)
    return [row for row in rows if row.glob == glob]
