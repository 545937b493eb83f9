"""What a skill's text does with a path that it names: write it, update it or read it."""

import re
from enum import Enum, auto

from skillvow.core.markdown import SHELL_LANGUAGES
from skillvow.references.instructions import Source
from skillvow.references.layout import indent_of

_MAX_WORDS_AFTER_VERB = 8
_MAX_WORDS_INTO_ITEM = 3
_MAX_SENTENCE = 300
_MAX_LINES_BACK = 60
_WRITE_VERB = (
    r"(?i)(?<!\bthe )(?<!\ba )\b(?:writ(?:e|es|ing|ten)|(?:creat|sav|generat|produc)(?:e|es|ed|ing)"
    r"|(?:append|output|record)(?:s|ed)?)\b"
)
_NEGATION = r"(?i)\b(?:not|never|no|without|instead of|legacy|don't)\b"
_OTHER_ROLE = r"(?i)\b(?:see|per|using|with|by|from|template|when|if|read|load|update|edit)\b|\. "
_UPDATE_VERB = r"(?i:\b(?:updat(?:e|es|ing)|edit(?:s|ing)?|adds?|sets?|modif(?:y|ies))\b)"
_OR_CREATES = r"(?i)\b(?:creat|writ)(?:e|es|ing)(?: or | and |/)$"
_READ_VERB = (
    r"(?i:\b(?:read(?:s|ing)?|load(?:s|ing)?|glob|grep|scans?|check(?:s|ing)?|consults?|opens?|parses?"
    r"|look (?:for|in|at)|search(?:es)?|inputs?|review)\b)"
)
_VERB = rf"(?P<write>(?i:{_WRITE_VERB.removeprefix('(?i)')}))|(?P<update>{_UPDATE_VERB})|(?P<read>{_READ_VERB})"
_EXAMPLE = r"(?i)\be\.g\.|\bfor example\b|\bsuch as\b"
_CITES = r"(?i)[\s>*_]*sources?[*_]*:[\s*_`]*"
_EXISTS = r"(?i)[`*\s]*(?:(?:file|directory|folder) )?(?:already )?(?:exists?|is missing|does(?: not|n't) exist)\b"
_CREATE_IT = r"(?i)\b(?:creat(?:e|ing)|write|generate|initiali[sz]e) (?:it|one|the file)\b"
_PASSIVE_WRITE = r"(?i)[`*\s]*(?:is|are|will be|gets) (?:\w+ly )?(?:written|created|generated|saved|produced)\b"
_OPTIONAL = r"(?i)\b(?:if|optional|when|exists?|missing|any)\b"
_ITEM = r"\s*(?:>\s*)?(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?"
_HEADING = r"#{1,6}\s"
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)[.?!][*\"]*\s"
_PATH_LIKE = r"`[^`]*`|\S*/\S*"
_SHELL_WRITE = r"(?:>|\btee(?: -a)?|\s-o|\s--out[\w-]*)[ =]*[\"']?$"
_SHELL_READ = r"(?:\b(?:cat|ls|grep|jq|head|tail)\b[^|;&]*|\s-f\s+[\"']?)$"


class Role(Enum):
    WRITE = auto()
    UPDATE = auto()
    """It changes a file that something else must have created."""
    READ = auto()
    UNKNOWN = auto()
    """The text has no verb for it."""
    CANCELLED = auto()
    """It is negated, or only an example."""


def role_at(source: Source, index: int, start: int, end: int) -> Role:
    """The role of the path between two columns of the line with this index."""
    line = source.lines[index]
    before = line[max(start - _MAX_SENTENCE, 0) : start]
    after = line[end : end + _MAX_SENTENCE]
    if not source.prose[index]:
        return _role_in_fence(source, index, before)
    if re.search(_CREATE_IT, after) or re.match(_PASSIVE_WRITE, after):
        return Role.WRITE
    sentence = _sentence_before(source, index, before)
    if re.search(_EXAMPLE, sentence):
        return Role.CANCELLED
    if re.match(_EXISTS, after):
        return Role.READ
    if role := _role_after(sentence):
        return role
    if re.fullmatch(_CITES, before):
        return Role.UNKNOWN
    role = _inherited_role(source, index, before)
    words_before = re.findall(r"\w+", re.sub(f"^{_ITEM}", "", sentence))
    if role is Role.WRITE and len(words_before) > _MAX_WORDS_INTO_ITEM:
        return Role.UNKNOWN
    return role


def is_optional(line: str) -> bool:
    """Whether the line allows for the file that it reads to be absent."""
    return bool(re.search(_OPTIONAL, re.sub(_PATH_LIKE, "", line[:_MAX_SENTENCE])))


def ends_with_write(text: str) -> bool:
    """Whether a path that follows this text is written, as after "Save the plan to"."""
    verbs = list(re.finditer(_WRITE_VERB, text))
    if not verbs:
        return False
    between = re.sub(r"\([^()]*\)", "", text[verbs[-1].end() :])
    word_before = " ".join(text[: verbs[-1].start()].split()[-1:])
    if re.search(_NEGATION, f"{word_before} {between}") or re.search(_OTHER_ROLE, between):
        return False
    return len(re.findall(r"\w+", between)) <= _MAX_WORDS_AFTER_VERB


def _role_in_fence(source: Source, index: int, before: str) -> Role:
    language = next((fence.language for fence in source.fences if fence.start <= index <= fence.end), "")
    if language not in SHELL_LANGUAGES:
        return Role.WRITE if ends_with_write(before) else Role.UNKNOWN
    if re.search(_SHELL_WRITE, before):
        return Role.WRITE
    return Role.READ if re.search(_SHELL_READ, before) else Role.UNKNOWN


def _sentence_before(source: Source, index: int, before: str) -> str:
    """The sentence up to the path, with wrapped lines joined and other paths left out. A table cell is a sentence."""
    if _is_table_row(source.prose[index]):
        before = before.rpartition("|")[2]
    else:
        while len(before) < _MAX_SENTENCE and _continues(source, index):
            index -= 1
            before = f"{source.prose[index][-_MAX_SENTENCE:]} {before.lstrip()}"
    return str(re.split(_SENTENCE_END, re.sub(_PATH_LIKE, " ", before))[-1])


def _continues(source: Source, index: int) -> bool:
    """Whether the line goes on with the sentence of the line above."""
    if index == 0 or re.match(rf"{_ITEM}|{_HEADING}|\*\*", source.prose[index]):
        return False
    above = source.prose[index - 1]
    return bool(above.strip()) and not re.match(_HEADING, above) and not _is_table_row(above)


def _role_after(text: str) -> Role | None:
    """The role that the last verb of the text gives to a path after it. None if the text has no verb."""
    verbs = list(re.finditer(_VERB, text))
    if not verbs:
        return None
    verb = verbs[-1]
    word_before = " ".join(text[: verb.start()].split()[-1:])
    if re.search(_NEGATION, f"{word_before} {text[verb.end() :]}"):
        return Role.CANCELLED
    if verb["write"]:
        return Role.WRITE if ends_with_write(text) else Role.UNKNOWN
    if verb["update"] and re.search(_OR_CREATES, text[: verb.start()]):
        return Role.WRITE
    return Role.UPDATE if verb["update"] else Role.READ


def _inherited_role(source: Source, index: int, before: str) -> Role:
    """The role from the column's header, else from the lead-in, else from the heading."""
    above = source.prose[max(index - _MAX_LINES_BACK, 0) : index][::-1]
    line = source.prose[index]
    contexts = [_column_header(above, before) if _is_table_row(line) else "", _lead_in(above, line)]
    if not re.match(_HEADING, line):
        contexts.append(next((each for each in above if re.match(_HEADING, each)), ""))
    for context in contexts:
        sentence = re.split(_SENTENCE_END, re.sub(_PATH_LIKE, " ", context[-_MAX_SENTENCE:]))[-1]
        if role := _role_after(sentence):
            return role
    return Role.UNKNOWN


def _column_header(above: list[str], before: str) -> str:
    header = ""
    for line in above:
        if not _is_table_row(line):
            break
        header = line
    cells = header.split("|")
    column = before.count("|")
    return cells[column] if column < len(cells) else ""


def _lead_in(above: list[str], line: str) -> str:
    """The parent list item, or the line that ends with a colon and leads to this one."""
    indent = indent_of(line)
    for earlier in above:
        if not earlier.strip() or _is_table_row(earlier):
            continue
        if re.match(_ITEM, earlier):
            if indent_of(earlier) < indent:
                return earlier
        elif not indent_of(earlier):
            return earlier if earlier.rstrip("* ").endswith(":") else ""
    return ""


def _is_table_row(line: str) -> bool:
    return line.lstrip().startswith("|")
