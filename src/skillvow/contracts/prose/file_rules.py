"""Compiling a sentence about files. docs/file-rules.md lists what compiles."""

import re

from msgspec.structs import replace

from skillvow.contracts.fields import TableField, guarantees
from skillvow.contracts.model import Contract, ContractRule, Side
from skillvow.contracts.prose.file_inputs import compile_input_row
from skillvow.contracts.prose.file_mentions import with_quoted_fields, without_the_file
from skillvow.contracts.prose.file_model import FileContent, FileRule, UniqueNumber
from skillvow.contracts.prose.file_nouns import bare_noun, is_unlisted, one_glob, owner, path_glob, row_fields
from skillvow.contracts.prose.file_parts import cuts
from skillvow.contracts.prose.file_phrases import HAS, MODAL, Phrases, Requirements
from skillvow.contracts.prose.file_requirements import Filled, Has, HasValue, Items, Lacks, Requirement, Table
from skillvow.contracts.prose.file_sentence import SPAN, MaskedSentence, match, splits
from skillvow.contracts.prose.file_voices import rewordings
from skillvow.contracts.prose.file_writes import NEVER, compile_write_ban
from skillvow.core import paths
from skillvow.core.outline import words

_MAX_CHARACTERS = 400
_RECOVERIES = {"log": "log", "warn": "log", "resample": "resample", "retry": "resample", "ask": "ask"}
_REMEDY = (
    r"(?P<rule>.+?)(?:[:;,.]| [—–→]| --?) (?P<otherwise>(?:otherwise|if not|else|if missing|if violated)[,:]? )?"
    rf"(?P<verb>{'|'.join(_RECOVERIES)})(?: (?:a )?warning| it| the user)?(?: and continue)?\.?"
)
_DEMAND = r"^\W*(?:every|each|all|never|missing)\b|\b(?:should|must)\b"
_PLACE = r" (?:in|of|on|from|for(?= every| each)) "
_PRESENT = r"(?:(?:is|are|be)(?: always)? (?:present|required|mandatory|included)|appears?|exists?)"
# In a precondition, the file that follows is what shows that the skill before has run.
_HAS_RUN = rf"^{SPAN} has (?:already )?(?:been )?run,? and "


def compile_file_rule(contract: Contract, rule: ContractRule) -> FileRule | None:
    if rule.stage == "downstream" or len(rule.text) > _MAX_CHARACTERS:
        return None
    remedy = match(_REMEDY, rule.text) if rule.severity == "soft" else None
    if remedy is None:
        return _compile(contract, rule, MaskedSentence(rule.text))
    compiled = _compile(contract, rule, MaskedSentence(_as_demand(remedy["rule"])))
    # "`Status:` is `Draft`: resample" names the fault, and "should" or "otherwise" shows that a rule names the wish.
    is_demand = remedy["otherwise"] or re.search(_DEMAND, remedy["rule"], re.IGNORECASE)
    if compiled is None or not is_demand:
        return None
    return replace(compiled, recover=_RECOVERIES[remedy["verb"].lower()])


def _as_demand(text: str) -> str:
    """ "Missing `## Risks` section" asks for that section."""
    return re.sub(r"^(\W*)missing ", r"\1Never omit ", text, flags=re.IGNORECASE)


def _compile(contract: Contract, rule: ContractRule, sentence: MaskedSentence) -> FileRule | None:
    side: Side = "input" if rule.stage == "input" else "output"
    if whole := _compile_whole(contract, side, sentence):
        return whole
    if side == "input" and (row := compile_input_row(contract, sentence)):
        return row
    for cut in cuts(sentence):
        part = _compile_whole(contract, side, sentence.reworded(cut.checked))
        if part and (not cut.needs_listed_field or _has_listed_fields(contract, side, part)):
            return replace(part, rest=sentence.unmasked(cut.rest))
    for other in rewordings(sentence):
        if whole := _compile_whole(contract, side, other):
            return whole
    return _compile_by_mentions(contract, sentence) if side == "output" else None


def _compile_by_mentions(contract: Contract, sentence: MaskedSentence) -> FileRule | None:
    """Reads a sentence that names its file in an unusual place, or a listed field without quotes."""
    rows = contract.output.files
    if contract.output.schema is not None:
        return None
    quoted = with_quoted_fields(sentence, rows)
    readings: list[tuple[str | None, MaskedSentence]] = list(without_the_file(sentence, rows))
    if quoted.text != sentence.text:
        readings += [(None, quoted), *without_the_file(quoted, rows)]
    for glob, rest in readings:
        for other in (rest, *rewordings(rest)):
            if content := _Clauses(contract, "output", other, named_glob=glob).read():
                return _content_rule(contract, "output", content)
    return None


def _has_listed_fields(contract: Contract, side: Side, rule: FileRule) -> bool:
    if not isinstance(rule.check, FileContent):
        return False
    present = tuple(Has(each.part) for each in rule.check.requirements if each.part)
    return _is_in_table(contract, side, replace(rule.check, requirements=present))


def _unique_number(contract: Contract, sentence: MaskedSentence) -> FileRule | None:
    """ "Never reuse a note number that exists in the folder", of files such as `note-NNN-[slug].md`."""
    found = match(
        rf"{NEVER} reuses? an? (\w+) number(?: \((?:N+|{SPAN})\))? (?:that (?:already )?exists|already used)"
        r" in (?:the|its) (?:\w+ )?(?:folder|directory)",
        sentence.text,
    )
    glob = one_glob(sentence, found[1], contract.output.files) if found else None
    numbered = match(r"([a-z]+[-_])\*(?:[-_]\*)?\.\w+", paths.name(glob)) if glob else None
    return FileRule(UniqueNumber(glob, numbered[1])) if glob and numbered else None


def _compile_whole(contract: Contract, side: Side, sentence: MaskedSentence) -> FileRule | None:
    if side == "output" and (ban := compile_write_ban(contract, sentence) or _unique_number(contract, sentence)):
        return ban
    content = _Clauses(contract, side, sentence).read()
    return _content_rule(contract, side, content) if content else None


def _content_rule(contract: Contract, side: Side, content: FileContent) -> FileRule:
    return FileRule(content, "the file table" if _is_in_table(contract, side, content) else None)


class _Clauses:
    """Finds which file a sentence is about. `Phrases` reads what it says of that file."""

    def __init__(self, contract: Contract, side: Side, sentence: MaskedSentence, named_glob: str | None = None) -> None:
        self._named_glob = named_glob  # set when the file's name has been cut out of the sentence
        self._side = side
        self._rows = contract.for_side(side).files
        self._has_schema = contract.for_side(side).schema is not None
        self._sentence = sentence
        self._phrases = Phrases(sentence)

    def read(self) -> FileContent | None:
        text = self._sentence.text
        if not self._rows:
            return None
        if self._side == "input":
            text = re.sub(_HAS_RUN, "", text)
        text = re.sub(r"(?<=table) \(not empty\)$", " that is not empty", text)
        if self._named_glob and (content := self._content(None, self._verb_phrase(text))):
            return content
        return self._file_first(text) or self._command(text) or self._part_first(text)

    def _file_first(self, text: str) -> FileContent | None:
        """ "Every PLAN.md has ...", "The plan's `Size:` is ...", "In every plan, `Size:` is ..."."""
        if found := match(r"(?:in|for) (.+?), (.+)", text):
            return self._content(found[1], self._statement(found[2]))
        if found := match(r"no (.+?) (?:omits|lacks|is missing|is written without) (.+)", text):
            return self._content(f"every {found[1]}", self._phrases.holdings(found[2]))
        for noun, rest in splits(r"(?:'s|(?<=s)')? ", text):
            if self._glob(noun) is None:
                continue
            if self._side == "input" and match(rf"{MODAL}(?:exists?|(?:is|be) present)(?: on disk)?", rest):
                return self._content(noun, [])
            if content := self._content(noun, self._verb_phrase(rest) or self._statement(rest)):
                return content
        return None

    def _verb_phrase(self, text: str) -> Requirements:
        """What follows the file's name."""
        text = re.sub(rf"^{MODAL}(?:exists?|(?:is|be) (?:present|written)),? and ", "", text)
        if found := match(rf"{NEVER} (?:omits?|lacks?) (.+)", text):
            return self._phrases.holdings(found[1])
        if found := match(rf"(?:{NEVER} {HAS}|{MODAL}{HAS} no) (.+)", text):
            part = self._phrases.part(found[1])
            is_plain = not re.search(r"table|checklist|header|front", found[1])
            # "Never contains `TODO:`" is about that text anywhere, and not only about a field.
            is_text = part and part.kind == "label" and not re.search(r"field|line|label|key", found[1])
            return [Lacks(part)] if part and is_plain and not is_text else None
        verb = rf"{MODAL}(?:{HAS}|(?:is|are|be) (?:written with|marked|created with))(?: always)?:?"
        if (found := match(rf"{verb} (.+)", text)) and (held := self._phrases.holdings(found[1])):
            return held
        for left, right in splits(rf",? and (?={verb} )", text):
            found = match(rf"{verb} (.+)", left)
            first = self._phrases.holdings(found[1]) if found else None
            if first and (rest := self._verb_phrase(right)):
                return first + rest
        return None

    def _command(self, text: str) -> FileContent | None:
        """ "Never omit the `Size:` field", "Always include `## Steps` in every plan"."""
        for pattern, read in (
            (rf"{NEVER} (?:omits?|leaves? out|drops?|forgets?) (.+)", self._phrases.holdings),
            (r"(?:always |must )?(?:includes?|adds?|sets?) (.+)", self._phrases.holdings),
            (rf"{NEVER} leaves? (.+?) (?:empty|blank)", self._filled),
        ):
            if found := match(pattern, text):
                if content := self._content(None, read(found[1])):
                    return content
                for phrase, noun in splits(_PLACE, found[1]):
                    if content := self._content(noun, read(phrase)):
                        return content
        if found := match(rf"{NEVER} (?:writes?|produces?|creates?|emits?) (.+?) without (.+)", text):
            return self._content(found[1], self._phrases.holdings(found[2]))
        if found := match(r"(?:always )?sets? (.+?) to (.+)", text):
            return self._content(None, self._statement(f"{found[1]} is set to {found[2]}"))
        return None

    def _filled(self, text: str) -> Requirements:
        part = self._phrases.part(text)
        return [*(self._phrases.listed(text) or []), Filled(part)] if part else None

    def _part_first(self, text: str) -> FileContent | None:
        """ "The `Size:` field is ...", "The `Size:` field of every plan is ...", "`Size:` is ... in every plan"."""
        if content := self._content(None, self._statement(text)):
            return content
        for before, after in splits(_PLACE, text):
            for noun, rest in [*splits(" ", after), (after, "")]:
                if match(rf"(?:or|and) (?:{SPAN}|[A-Z]\w*$).*", rest):
                    continue  # in "is `Ready` in PLAN.md or `INDEX.md`", the second file is no value
                noun = re.sub(r"(?:'s)? (?:header|front ?matter)$", "", noun)
                if self._glob(noun) and (content := self._content(noun, self._statement(f"{before} {rest}".strip()))):
                    return content
        return None

    def _statement(self, text: str) -> Requirements:
        """A field or a section, then what is said of it."""
        if path := self._phrases.existing_path(text):
            return path
        if found := match(rf"(?:each|every) row (?:of|in) (.+?) ({MODAL}{HAS} .+)", text):
            return self._phrases.holdings(f"{found[1]} where each row {found[2]}")
        if found := match(r"(?:the|each|every) (.+?) (?:column|cell) (?:of|in) (.+? table) (.+)", text):
            return self._phrases.column_values(found[1], found[2], found[3])
        for subject, rest in splits(" ", text):
            held = self._phrases.listed(subject)
            if held and match(rf"{MODAL}{_PRESENT}", rest) and not _may_mean_a_path(held, rest):
                return held
            part = self._phrases.part(subject)
            if part and (said := self._phrases.about(part, rest)):
                is_list = part.kind == "heading" and subject.endswith(" list")
                if is_list and said == [Filled(part)]:
                    return [Items(part, "item", 1)]
                return (held or []) + said
        return None

    def _glob(self, noun: str) -> str | None:
        """With a schema, "each story" is an item of the payload. Only "each story file" or a path is a file."""
        is_plainly_a_file = match(r".*\bfiles?", noun) or path_glob(self._sentence, bare_noun(noun))
        if self._has_schema and not is_plainly_a_file:
            return None
        return one_glob(self._sentence, noun, self._rows)

    def _content(self, noun: str | None, requirements: Requirements) -> FileContent | None:
        if requirements is None:
            return None
        if self._named_glob:
            return None if noun else FileContent(self._named_glob, _without_implied(requirements))
        glob = self._glob(noun) if noun else self._owner(requirements)
        if glob is None:
            return None if noun else self._content_of_some_output(requirements)
        is_every = self._side == "output" or bool(noun and match(r"(?:every|each|all) .+", noun))
        return FileContent(glob, _without_implied(requirements), is_every)

    def _content_of_some_output(self, requirements: list[Requirement]) -> FileContent | None:
        """No row lists the field, so the written files must show which output has it."""
        parts = [requirement.part for requirement in requirements if requirement.part]
        if self._side == "input" or self._has_schema or len(parts) < len(requirements):
            return None
        if any(isinstance(each, Lacks) for each in requirements):
            return None
        if not all(is_unlisted(part.field, self._rows) for part in parts):
            return None
        first, *others = dict.fromkeys(row.glob for row in self._rows)
        return FileContent(first, _without_implied(requirements), other_globs=tuple(others))

    def _owner(self, requirements: list[Requirement]) -> str | None:
        parts = [requirement.part for requirement in requirements if requirement.part]
        if self._has_schema and any(part.kind == "bare" for part in parts):
            return None
        owners = {owner(part.field, self._rows) for part in parts}
        return owners.pop() if len(owners) == 1 else None


def _may_mean_a_path(held: list[Requirement], verb: str) -> bool:
    """ "`Source:` exists" may be about the field, or about the file that it names."""
    return "exist" in verb and any(each.part and each.part.kind != "heading" for each in held)


def _without_implied(requirements: list[Requirement]) -> tuple[Requirement, ...]:
    """A field that must have a value must be there, so that need not be said too."""
    requirements = [_in_rows(each) if Table(each.part) in requirements else each for each in requirements]
    detailed = {each.part.field.name for each in requirements if each.part and not isinstance(each, Has)}
    kept = [each for each in requirements if not (isinstance(each, Has) and each.part.field.name in detailed)]
    return tuple(dict.fromkeys(kept))


def _in_rows(requirement: Requirement) -> Requirement:
    """Said of a table, "not empty" and "two entries" are about its rows."""
    if isinstance(requirement, Filled):
        return Items(requirement.part, "row", 1)
    if isinstance(requirement, Items) and requirement.kind == "item":
        return replace(requirement, kind="row")
    return requirement


def _is_in_table(contract: Contract, side: Side, content: FileContent) -> bool:
    """Whether the file table asks for all that the sentence does. Of its input files, it asks only that one will do."""
    rows = [row for row in contract.for_side(side).files if row.glob == content.glob]
    if side == "input":
        rows = [row for row in rows if not row.optional]
        if content.is_every or (content.requirements and "*" in content.glob):
            return False
    listed = [field for row in rows for field in row_fields(row) if field.kind != "bare"]
    return bool(rows) and all(_is_listed(requirement, listed) for requirement in content.requirements)


def _is_listed(requirement: Requirement, listed: list[TableField]) -> bool:
    if isinstance(requirement, Has):
        needed = requirement.part.field
    elif isinstance(requirement, HasValue) and len(requirement.values) == 1:
        needed = TableField("label", requirement.part.field.name, words(requirement.values[0]))
    else:
        return False
    return any(guarantees(field, needed) for field in listed)
