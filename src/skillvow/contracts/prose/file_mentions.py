"""Where a sentence names its file, and the fields that it names without quoting them."""

import re
from collections.abc import Iterator, Sequence

from skillvow.contracts.fields import parse_field
from skillvow.contracts.model import FileRow
from skillvow.contracts.prose.file_nouns import one_glob
from skillvow.contracts.prose.file_sentence import SPAN, MaskedSentence

_FILE = rf"(?:(?:every|each|all|the) )?(?:{SPAN}|[\w./*\[\]-]+\.\w+)(?: files?)?|(?:every|each|the) [a-z]+(?: file)?"
# Each way to name the file, with the words that take its place.
_MENTIONS = (
    (rf"^(?:(?:in|for|within|inside) )?({_FILE})(?::| —| →) ", ""),
    (rf"^(?:in|for|within|inside) ({_FILE}),? ", ""),
    (rf"(?<!\S)({_FILE})'s ", "the "),
    (rf"(?<!\S)(the (?:{SPAN}|[\w-]+\.\w+)) (?={SPAN})", "the "),
    (rf" (?:in|of|within|inside) ({_FILE})(?=$|:| (?!and\b|or\b|nor\b))", ""),
    (rf" \((?:in )?({_FILE})\)", ""),
)


def without_the_file(sentence: MaskedSentence, rows: Sequence[FileRow]) -> Iterator[tuple[str, MaskedSentence]]:
    """The glob that a sentence names, and what is left: "PLAN.md: `Size:` is set" leaves "`Size:` is set"."""
    text = sentence.text
    for pattern, filler in _MENTIONS:
        for found in re.finditer(pattern, text, re.IGNORECASE):
            glob = one_glob(sentence, found[1], rows)
            rest = text[: found.start()] + filler + text[found.end() :]
            if glob and not _quotes_a_file(sentence, rest, rows):
                yield glob, sentence.reworded(rest)


def _quotes_a_file(sentence: MaskedSentence, text: str, rows: Sequence[FileRow]) -> bool:
    """A second file must not be taken for a value."""
    return any(one_glob(sentence, span, rows) for span in re.findall(SPAN, text))


def with_quoted_fields(sentence: MaskedSentence, rows: Sequence[FileRow]) -> MaskedSentence:
    """ "Status is `Ready`" means "`Status:` is `Ready`" if the table lists that field."""
    text = sentence.text
    for spelling in dict.fromkeys(name for row in rows for name in row.fields):
        field = parse_field(spelling)
        if not field or field.kind == "bare":
            continue
        title = spelling.partition(":")[0].strip("#>*` ")
        name = re.escape(title)
        # A heading needs its capital or its noun: "never omit steps" is not about `## Steps`.
        said = rf"(?i:{name})" if field.kind == "label" else rf"(?:{name}|(?i:{name})(?= section| table| heading))"
        quoted = f"`{title}:`" if field.kind == "label" else f"`## {title}`"
        if found := re.search(rf"(?:^|(?<=[Tt]he )|(?<='s )|(?<=[:,] )|(?<=under )){said}(?= (?!files?\b)|$)", text):
            text = text[: found.start()] + quoted + text[found.end() :]
    return sentence.reworded(text)
