"""The phrases that say what one file holds. Each reader takes a whole phrase, or returns None.

holdings   "a `Size:` field and a `## Steps` section with at least one item"
about      "is one of: Small, Large", said of a field or a section
"""

import re
from functools import cache

from skillvow.contracts.prose.file_requirements import (
    ExistingPath,
    FilePart,
    Filled,
    Has,
    HasValue,
    ItemKind,
    Items,
    Requirement,
    Table,
)
from skillvow.contracts.prose.file_sentence import AND, SPAN, MaskedSentence, match, splits
from skillvow.core.english import NUMERALS
from skillvow.core.outline import words

Requirements = list[Requirement] | None
MODAL = r"(?:(?:must|shall|should|will|always|also|already|each|all|ha(?:s|ve) to|needs? to|(?:is|are) required to) )*"
HAS = (
    r"(?:ha(?:s|ve)|contains?|includes?|carr(?:y|ies)|declares?|defines?|lists?|holds?|provides?|specif(?:y|ies)"
    r"|names?|states?|records?|shows?|needs?|requires?|gets?|sets?|(?:comes?|ships?) with|features?|gives?|uses?|reports?|keeps?|bears?)"
)
_BE = r"(?:is|are|be|stays?|remains?)(?: always)?"
_ARTICLE = r"(?:(?:an?|the|its|their|both|both an?|both the) )?"
_LABEL_NOUN = r"(?:header |metadata |front ?matter )?(?:fields?|lines?|labels?|keys?|propert(?:y|ies)|values?)"
_HEADING_NOUN = r"(?:sections?|headings?)"
_NOUN = rf"{_LABEL_NOUN}|{_HEADING_NOUN}|tables?|checklist|list|header|block|entry"
_NAME = rf"(?:{SPAN}|(?-i:(?:#+ )?[A-Z][\w/-]*(?: (?:of |to )?[A-Z][\w/-]*){{0,3}}:?))"
_NAMES = rf"{_NAME}(?:(?:{AND})(?:an? )?{_NAME})*"
_FILLED = r"(?:non-?empty|populated|filled(?:[ -]in| out)?|not empty|not blank|non-?blank)"
_NUMBER = rf"(\d{{1,4}}|{'|'.join(NUMERALS)})"
# A name or a value with one of these is a pattern, such as `[date]`, `YYYY-MM-DD` or `TR-NNN`.
_PATTERN = r"[\[\]<>{}*^$|\\…]|\.\.\.|NNN|YYYY|XXX|\bN\b(?!/)|X\.Y"
_NOT_A_VALUE = r"etc|others?|similar|more|empty|blank|absent|missing|omitted|unset|nothing|anything|equivalent|so on"
_NOT_A_NAME = r"every|each|all|any|no|one|some|this|that|an?|the|exactly|only|optional|never|either|required|missing"
_A_FILE = r"(?:(?:an?|the) )?(?:existing|real|readable)(?: \w+)? (?:file|document|path)"
_THAT_EXISTS = r"(?:an?|the) (?:\w+ )?(?:file|document|path)(?: path)? (?:that|which) (?:(?:actually |really |already |currently |must )?exists?|is present|is(?= in the repo| on disk))"
_PATH_IN = r"(?:the|whatever) (?:file|path|file path|document) (?:(?:given|named|listed|referenced|cited|recorded|specified|linked|referred to|pointed (?:to|at)) )?(?:in|by|on|after|under) "
_ON_DISK = r"(?: on disk| in (?:the|this) (?:repo|repository|project))?"
_EXISTING_PATH = (
    rf"(?:(?:{_BE} |holds? |contains? |gives? )?(?:an?|the) (?:valid )?(?:relative )?(?:path|link) (?:of|to)"
    r"|points? (?:to|at)|pointing (?:to|at)|names?|naming|resolves? to|resolving to|refers? to|referring to"
    rf"|references?|referencing|links? to|linking to|holding the path of|{_BE}) (?:{_A_FILE}|{_THAT_EXISTS}){_ON_DISK}"
    rf"|{_BE} (?:an? (?:valid|existing) (?:relative )?(?:file )?path(?: to (?:the|a|its)(?: \w+){{1,2}})?){_ON_DISK}"
)


class Phrases:
    def __init__(self, sentence: MaskedSentence) -> None:
        self._sentence = sentence
        self.holdings = cache(self._holdings)  # a list is cut at each "and" in turn, so its ends are read often

    def _holdings(self, text: str) -> Requirements:
        """What follows "has"."""
        if whole := self._holding(text):
            return whole
        for left, right in splits(AND, text):
            first = self._holding(left)
            if first and (rest := self.holdings(right)):
                return first + rest
        return None

    def _holding(self, text: str) -> Requirements:
        if table := match(r"a (?:markdown )?table (?:with|having|that has) (.+)", text):
            return self._columns(None, table[1]) or _rows_of_any_table(table[1])
        if re.search(r"\bcolumns?\b", text) and (columns := self._columns(None, text)):
            return columns
        for amount, place in splits(r" (?:under|in|inside) ", text):
            part = self.part(place)
            if part and (items := self._contents(part, amount)):
                return items
        if whole := self.listed(text):
            return whole
        for head, tail in splits(r"(?<=[\w§]): | — |, | \(| ", text):
            held = self.listed(head)
            part = self.part(re.sub(rf"\b{_FILLED} ", "", head))
            if text[len(head) :].startswith(" ("):
                tail = tail.removesuffix(")")
            if held and part and (more := self._qualifier(part, tail)):
                return held + more
        return None

    def listed(self, text: str) -> Requirements:
        """Names with one noun for all: "the sections `A` and `B`", "a non-empty `Owner:` field", "`Status: Ready`"."""
        before = rf"(?:(?:following )?(?P<before>{_NOUN})(?: called| named| titled| headed|:)? )?"
        names = rf"(?P<names>{_NAMES})(?: (?P<after>{_NOUN}))?"
        place = r"(?: in (?:its|the) (?:header|front ?matter))?"
        found = match(rf"(?:these )?{_ARTICLE}(?P<filled>{_FILLED} )?{before}{names}{place}", text)
        if not found:
            return None
        noun = (found["before"] or found["after"] or "").lower()
        requirements: list[Requirement] = []
        for name in re.split(rf"(?:{AND})(?:an? )?", found["names"]):
            named = self._named(name, noun, is_filled=bool(found["filled"]))
            if named is None:
                return None
            requirements += named
        return requirements

    def _named(self, name: str, noun: str, *, is_filled: bool) -> Requirements:
        quoted = self._sentence.quoted(name)
        title = (quoted or name).replace("**", "")
        if re.search(rf"{_PATTERN}|\w\.\w", title) or not words(title) or match(_NOT_A_NAME, name):
            return None
        is_section = title.startswith("#") or match(rf"{_HEADING_NOUN}|tables?|checklist", noun)
        label, colon, value = title.partition(":")
        if is_section:
            return _section(FilePart("heading", title.strip("#: ")), noun, is_filled=is_filled)
        if not colon and (not noun or match(r"lines?|values?|list|block|entry", noun)):
            return None
        part = FilePart("label" if colon else "bare", label.strip())
        if value.strip():
            return [HasValue(part, (value.strip(),))]
        return [Filled(part) if is_filled else Has(part)]

    def part(self, text: str) -> FilePart | None:
        """The one field or section that the text names, with no value."""
        text = re.sub(r"^(?:the )?value (?:of|in|for) |(?<=§) path$", "", text, flags=re.IGNORECASE)
        held = self.listed(re.sub(r"^(?:each|every) (?=§)", "", text, flags=re.IGNORECASE))
        if not held or len(held) > 1 or isinstance(held[0], HasValue | Filled):
            return None
        return held[0].part

    def existing_path(self, text: str) -> Requirements:
        """ "The file named in `Source:` must exist"."""
        found = match(
            rf"{_PATH_IN}(.+?) {MODAL}(?:exists?{_ON_DISK}|(?:is|be) (?:present )?on disk|{_EXISTING_PATH})", text
        )
        part = self.part(found[1]) if found else None
        return [ExistingPath(part)] if part and part.kind != "heading" else None

    def _qualifier(self, part: FilePart, text: str) -> Requirements:
        """What follows a name: "with at least one item", "set to `Ready`", "whose value is ..."."""
        if clause := match(r"(?:that|which|whose value|and it|and its value|it) (.+)", text):
            return self.about(part, clause[1])
        value = match(r"(?:with (?:an? |the )?value(?: of)?|of|reading|saying|valued|with) (.+)", text)
        if value and (one_of := self._value(part, value[1])):
            return one_of
        if contents := match(r"(?:with|containing|listing|holding|having|of) (.+)", text):
            return self._contents(part, contents[1])
        if cells := match(r"(?:where|in which) (.+)", text):
            return self._cells(part, cells[1])
        if match(
            rf"(?:always )?(?:fixed (?:to|at|as)|set to|equal to|one of|either|limited to|restricted to)\b.+|{_FILLED}",
            text,
        ):
            return self.about(part, f"is {text}")
        if match(_EXISTING_PATH, text):
            return [ExistingPath(part)]
        if " or " in text and text.startswith("§"):
            return self._value(part, text)
        return self._contents(part, text)

    def about(self, part: FilePart, text: str) -> Requirements:
        """What a sentence says of a field or a section, from its verb on."""
        if whole := self._predicate(part, re.sub(rf"^{MODAL}", "", text, flags=re.IGNORECASE)):
            return whole
        for left, right in splits(r",? and ", text):
            first = self._predicate(part, re.sub(rf"^{MODAL}", "", left, flags=re.IGNORECASE))
            if first and (rest := self.about(part, right) or self.about(part, f"is {right}")):
                return first + rest
        return None

    def _predicate(self, part: FilePart, text: str) -> Requirements:
        never = r"(?:(?:is|are) (?:never|not)|(?:not|never|cannot|may not|may never) be)(?: left)?"
        if match(rf"{_BE} (?:present|required|mandatory|included)|{never} (?:omitted|missing|out)|appears?", text):
            return [Has(part)]
        if match(r"exists?", text) and part.kind == "heading":  # a field that "exists" may mean the file that it names
            return [Has(part)]
        if match(rf"{_BE} {_FILLED}|{never} (?:empty|blank)|ha(?:s|ve) a value", text):
            return [Filled(part)]
        if match(_EXISTING_PATH, text):
            return [ExistingPath(part)]
        if table := match(rf"(?:{_BE}|{HAS}) a table(?: (.+))?", text):
            said = self._qualifier(part, table[1]) if table[1] else []
            return None if said is None else [Table(FilePart("heading", part.title)), *said]
        if (contents := match(rf"{HAS} (.+)", text)) and (items := self._contents(part, contents[1])):
            return items
        verb = rf"(?:(?:can|may) only be|{_BE}|reads?|says?|equals?|takes?|holds?|(?:ha(?:s|ve)|contains?)(?= (?:the value|one of|either)))"
        if value := match(rf"{verb}:? (.+)", text):
            return self._value(part, value[1])
        return None

    def _value(self, part: FilePart, text: str) -> Requirements:
        values = self._values(text)
        return [HasValue(part, values)] if values else None

    def _values(self, text: str, *, allows_ids: bool = False) -> tuple[str, ...] | None:
        text = re.sub(
            r"^(?:(?:always|set to|equal to|fixed (?:to|at|as)|exactly|only|the (?:literal )?(?:value|string|word)|the literal) )+",
            "",
            text,
        )
        choice = r"(?:one of|either|(?:limited|restricted) to)(?: the following| these| the)?(?: values| options)?(?::| —)? (.+)"
        listed = match(choice, text)
        if not listed and re.search(r" and |, (?!.*\bor )", text):
            return None
        names = re.split(r",? (?:or|and) |, | [|/] ", (listed[1] if listed else text).strip("{}[]"))
        values = [self._literal(name, allows_lower_case=bool(listed), allows_ids=allows_ids) for name in names]
        if not all(values) or (listed and len(values) == 1):
            return None
        return tuple(value for value in values if value)

    def _literal(self, text: str, *, allows_lower_case: bool, allows_ids: bool) -> str | None:
        """`Ready` is a value, and so is a capitalised word. "a date" describes one."""
        if quoted := self._sentence.quoted(text):
            literal = re.sub(r"-N{3,}\b", "", quoted) if allows_ids else quoted
            return None if re.search(rf"{_PATTERN}|:$|^#", literal) else quoted
        if match(_NOT_A_VALUE, text) or re.search(_PATTERN, text):
            return None
        if allows_lower_case and re.fullmatch(r"[\w/-]+", text):
            return text
        is_format = match(
            r"(?:ISO|RFC|UTC|UUID|URL|JSON|YAML|SemVer|ASCII|Markdown|Title Case|\w+Case)\b.*|\d+-\d+", text
        )
        if re.fullmatch(r"[A-Z\d][\w/-]*(?: [A-Z][\w/-]*){0,2}", text) and not is_format:
            return text
        return None

    def _contents(self, part: FilePart, text: str) -> Requirements:
        """What a section holds: "at least two rows", "the columns A and B", or both."""
        if part.kind == "label":
            return None
        section = FilePart("heading", part.title)
        if table := match(r"a table (?:with|of) (.+)", text):
            text = table[1]
        if match(r"a (?:markdown )?table", text):
            return [Table(section)]
        if whole := _items(section, text) or self._columns(section, text):
            return whole
        for left, right in splits(r",? and ", text):
            first = _items(section, left) or self._columns(section, left)
            if first and (rest := _items(section, right) or self._columns(section, right)):
                return first + rest
        return None

    def _columns(self, part: FilePart | None, text: str) -> Requirements:
        found = match(r"(?:the following |the |these |an? )?(?:columns?(?: for| named)?:? (.+)|(.+) columns?)", text)
        names = self._column_names(found[1] or found[2]) if found else None
        return [Table(part, names)] if names else None

    def _cells(self, part: FilePart, text: str) -> Requirements:
        """What each row holds: "an `Id` and a `State` cell (either `Open` or `Shut`)"."""
        choice = r"(?: \(((?:either|one of)\b.+)\))?"
        found = match(rf"(?:each|every) row {MODAL}{HAS} (?:an? )?(?:{_FILLED} )?(.+) (cells?|columns?){choice}", text)
        names = self._column_names(found[1]) if found else None
        if not found or not names:
            return None
        if not found[3]:
            return [Table(part, names, is_filled=True)]
        values = self._values(found[3], allows_ids=True)
        if not values or found[2].endswith("s"):  # after "cells", the choice may be meant for all of them
            return None
        return [Table(part, names, is_filled=True, values=values)]

    def column_values(self, column: str, table: str, text: str) -> Requirements:
        """What a sentence says of one column, as in "the `State` column of the `## Bugs` table is one of ..."."""
        names = self._column_names(column)
        part = self.part(table)
        said = match(rf"{MODAL}{_BE} (.+)", text)
        values = self._values(said[1], allows_ids=True) if said else None
        if not (names and part and values) or len(names) > 1:
            return None
        return [Table(part, names, values=values)]

    def _column_names(self, text: str) -> tuple[str, ...] | None:
        names = re.split(rf"(?:{AND})(?:an? )?| \| ", text)
        if not all(match(_NAME, name) for name in names):
            return None
        columns = tuple(self._sentence.quoted(name) or name for name in names)
        if len(columns) == 1 and "|" in columns[0]:
            return tuple(column.strip() for column in columns[0].strip("| ").split("|"))
        return columns


def _section(part: FilePart, noun: str, *, is_filled: bool) -> list[Requirement]:
    if noun.startswith("table"):
        return [Items(part, "row", 1) if is_filled else Table(part)]
    if noun == "checklist":
        return [Items(part, "checkbox", 1)]
    return [Filled(part) if is_filled else Has(part)]


def _rows_of_any_table(text: str) -> Requirements:
    found = match(r"(.+?) (?:data )?rows?", text)
    bounds = _bounds(found[1]) if found else None
    return [Table(None, least_rows=bounds[0])] if bounds and bounds[1] is None else None


def _items(section: FilePart, text: str) -> Requirements:
    for amount, noun in splits(" ", text):
        bounds = _bounds(amount)
        kind = _item_kind(section, noun)
        if bounds and kind:
            return [Items(section, kind, *bounds)]
    return None


def _item_kind(section: FilePart, noun: str) -> ItemKind | None:
    if match(r"(?:data |table |body )?rows?", noun):
        return "row"
    if match(r"check ?box(?:es| items?)?|checklist (?:items?|entry|entries)", noun):
        return "checkbox"
    if match(r"(?:list |bullet |listed )?(?:items?|entry|entries)|bullets?|bullet points?", noun):
        return "item"
    # A section names its own items, as in "`## Steps` has at least one step".
    plurals = {noun, f"{noun}s", re.sub(r"y$", "ies", noun), re.sub(r"on$", "a", noun)}
    title = words(section.title)
    return "item" if plurals & {title, title.rpartition(" ")[2]} else None


def _bounds(text: str) -> tuple[int, int | None] | None:
    """The least and the most that an amount allows.

    >>> _bounds("more than two"), _bounds("3-5"), _bounds("three")
    ((3, None), (3, 5), None)
    """
    least = r"(?:(?:at least|a minimum of|minimum|no (?:fewer|less) than) |(?:≥|>=) ?)"
    most = r"(?:(?:at most|a maximum of|no more than|up to) |(?:≤|<=) ?)"
    both = rf"(?:between |from )?{_NUMBER}(?: and | to |[–-]){_NUMBER}|{least}{_NUMBER},? (?:and|but) {most}{_NUMBER}"
    numbers = [_number(number) for number in re.findall(rf"\b{_NUMBER}\b", text.lower())]
    if match(both, text):
        return numbers[0], numbers[1]
    if match(rf"{least}{_NUMBER}|{_NUMBER}(?: or more|\+)", text):
        return numbers[0], None
    if match(rf"more than {_NUMBER}", text):
        return numbers[0] + 1, None
    if match(rf"{most}{_NUMBER}|{_NUMBER} or (?:fewer|less)", text):
        return 0, numbers[0]
    if match(rf"(?:fewer|less) than {_NUMBER}", text):
        return 0, numbers[0] - 1
    if match(rf"exactly {_NUMBER}", text):
        return numbers[0], numbers[0]
    return None


def _number(text: str) -> int:
    return int(text) if text.isdigit() else NUMERALS.index(text)
