"""The fields that a cell of a file table lists, and whether the row's file may be missing."""

import re

from skillvow.contracts.spans import CODE_SPAN, is_file_name, split_remarks

_HEADING_OR_LABEL = r"#+ .+|\**[\w -]+:.*"
_PLAIN_FIELD = r"#+ .+|[\w ]+:(?: \w+)?"
# A remark with one of these gives an alternative, an example or a condition, so nothing in it is required.
_HEDGE = (
    r"(?i)\b(?:or|else|either|if|when|unless|optional\w*|may|not?|never|without|except|expected|formerly|was|see|"
    r"default\w*|fallback|such as|like|example|one of)\b|\be\.g\."
)
_BEFORE_VALUE = r"\b(?:set to|equal to|defaults to|one of:?|instead of|but not)\s+$"
_WAIVES_FIELD = r"(?i)\((?:optional|if (?:any|present)|else `)"
_IS_OPTIONAL = r"(?: (?:section|heading|field|line|table))? (?:is|are) optional\b"
_OPTIONAL_FIELD = rf"`[^`#:]*[#:][^`]*`(?:\s*\((?:optional|if (?:any|present))\)|{_IS_OPTIONAL})"
_ABSENT = r"(?:absent|absence|missing|not[ ](?:found|present)|does[ ]not[ ]exist)"
_CARRIES_ON = r"(?:skip\w*|warn\w*|ignor\w*|tolerated|fine|ok|created?)"
_OPTIONAL = rf"""(?ix)
    (?<!not[ ])(?<!never[ ])\boptional
    | \b(?:if|when|where)[ ](?:(?:it|one|(?:the[ ]|that[ ])?file)[ ])?(?:is[ ])?(?:present|exists|available|any)\b
    | required[ ]only | \bnot[ ]required | \bmay[ ](?:be[ ]{_ABSENT}|not[ ]exist) | \bneed[ ]not[ ]exist
    | \b{_ABSENT}(?:[ ](?:one|file))?[\s=:,→>—–-]+(?:(?:is|it|only|just|means|then|a)[ ])*{_CARRIES_ON}\b
    | (?<!not[ ])(?<!never[ ])\b{_CARRIES_ON}[ ](?:\w+[ ]){{0,3}}(?:if|when)[ ](?:it[ ])?(?:is[ ])?{_ABSENT}
    | \bwhen[ ]no[ ]argument
"""


def fields_in(text: str) -> tuple[str, ...]:
    """The cell's code spans, or with none, what is plainly a heading or a label. Those in parentheses count too.

    >>> fields_in("Header (`Owner:`, `Tier`), `State:` (`Open`, `Shut`), `## Notes` (optional)")
    ('Owner:', 'Tier', 'State:')
    """
    fields: list[str] = []
    pieces = split_remarks(text)
    has_spans = any(_span_fields(piece) for piece in pieces if not piece.startswith("("))
    before = ""
    for piece in pieces:
        if not piece.startswith("("):
            fields += _span_fields(piece) if has_spans else _plain_fields(piece)
        elif not re.match(_WAIVES_FIELD, piece):
            fields += _remark_fields(piece[1:].removesuffix(")"), before)
        elif fields and before.rstrip().endswith(f"`{fields[-1]}`"):
            fields.pop()
        before = piece
    return tuple(dict.fromkeys(fields))


def _span_fields(text: str) -> list[str]:
    fields = []
    for span in CODE_SPAN.finditer(text):
        code = span["code"].strip()
        is_value = re.search(_BEFORE_VALUE, text[max(span.start() - 20, 0) : span.start()])
        is_folder_or_skill = code.startswith("/") or code.endswith("/")
        is_waived = re.fullmatch(_HEADING_OR_LABEL, code) and re.match(_IS_OPTIONAL, text[span.end() :])
        if is_value or is_waived or is_folder_or_skill:
            continue
        is_placeholder = re.fullmatch(r"\[\w+\]", code)
        if not is_placeholder and not is_file_name(code):
            fields.append(code)
    return fields


def _plain_fields(text: str) -> list[str]:
    parts = [part.strip() for part in text.split(",")]
    return [part for part in parts if re.fullmatch(_PLAIN_FIELD, part)]


def _remark_fields(remark: str, before: str) -> list[str]:
    """The fields in parentheses. After a label, as in "`State:` (`Open`)", a bare word is one of its values."""
    prose = CODE_SPAN.sub("", remark)
    if re.search(_HEDGE, prose):
        return []
    if prose == remark:
        return [field for field in _plain_fields(remark) if field.startswith("#") or field[0].isupper()]
    follows_label = bool(re.search(r"`[^`#]+`(?: field| line)?\s*$", before[-100:]))
    is_list = bool(re.fullmatch(r"(?:[\s,;+&:]|and|including|fields?|keys?|columns?)*", prose))
    fields = []
    for field in _span_fields(remark):
        is_name = not follows_label and (is_list or field[:1].isupper())
        if is_name or re.fullmatch(_HEADING_OR_LABEL, field):
            fields.append(field)
    return fields


def is_optional(text: str) -> bool:
    """Whether the text says that a file may be missing. "`## Notes` (optional)" says so of a field.

    >>> is_optional("absent = skip"), is_optional("a missing one warns"), is_optional("a missing one stops the run")
    (True, True, False)
    """
    about_file = CODE_SPAN.sub("", re.sub(_OPTIONAL_FIELD, "", text))
    return bool(re.search(_OPTIONAL, about_file))
