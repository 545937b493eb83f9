"""Reading CONTRACT.md, in either shape or a mix of both. What the reader does not know, it skips."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from skillvow.contracts.boundary import EVERYTHING, starts_with_any_name
from skillvow.contracts.expectations import ExpectedRead, add_guarantees
from skillvow.contracts.fences import FenceReader
from skillvow.contracts.field_lists import fields_in, is_optional
from skillvow.contracts.model import Contract, ContractRule, FileRow, Side, UnusedSection
from skillvow.contracts.position import Position
from skillvow.contracts.rule_bullet import parse_rule_bullet
from skillvow.contracts.sections import BOUNDARY_SECTIONS, RULE_SECTIONS, Section, parse_title
from skillvow.contracts.spans import globs_in, later_skills_in, says_nothing, skills_in, skills_in_cell, unbound_roots
from skillvow.core.errors import SkillvowError
from skillvow.core.outline import Block, Label, blocks, parse_label, words
from skillvow.core.text import one_line

DRAFT_MARK = "> **Draft.**"
_BREAK_BEFORE_LABEL = r"\n(?=\*\*[^\n]{1,60}?(?::\*\*|\*\*:)|[A-Z][\w ]{1,30}:)"
_ALL_BOLD = r"\W*?\*\*([^*]+)\*\*:?"
_ACCESS_VERB = r"(?i)\W*(reads(?: but does not modify)?|modifies|does not modify)\b"
_WILL_READ = (
    r"(?i)[\W_]*(?:it|they|(?:the )?(?:next|downstream) skill|`?/[\w:-]+`?) (?:will read|reads?(?=\W*:))\b[*_: ]*"
)
_ANY_FILE = r"(?i)\W*(?:anything|any files?)(?: at all| on disk| under any circumstances?)?\W*"
_NICKNAME = r"\(the (\w[\w ]* file)\)"
_NOT_READ_ONLY = r"\W*(?i:no|partial\w*|mutable|false)\b|\s*[❌✗]"
_PATH_COLUMN = r"^(?:file|path)"


def read_contract(text: str, path: str, skill: str, placeholders: Mapping[str, str]) -> Contract:
    contract = Contract(skill, path, draft=DRAFT_MARK in text)
    reader = _ContractReader(contract, placeholders)
    outline = blocks(text, 1, path)
    for block in _split_at_labels(outline):
        reader.read(block)
    contract.testing = _text_of(Section.TESTING, text, outline)
    contract.drift = _text_of(Section.DRIFT, text, outline)
    if contract.writes:
        # A contract that limits its writes may still write the outputs that it names.
        outputs = {row.glob: row.line for row in contract.output.files}
        contract.writes = outputs | contract.writes
    reader.finish()
    return contract


def _text_of(section: Section, text: str, outline: list[Block]) -> str:
    """The Markdown of every section of that kind, each with its heading and its subsections."""
    lines = text.split("\n")
    headings = [block for block in outline if block.kind == "heading"]
    kept: list[str] = []
    end = 0
    for index, heading in enumerate(headings):
        title = None if _is_document_title(heading) else parse_title(heading.text)
        if title and title.section is section and heading.line > end:
            ends = (later.line - 1 for later in headings[index + 1 :] if later.level <= heading.level)
            end = next(ends, len(lines))
            kept += lines[heading.line - 1 : end]
    return "\n".join(kept)


def _split_at_labels(outline: list[Block]) -> Iterator[Block]:
    """Markdown joins a line to the paragraph or item above it. A line that starts with a label stands alone here."""
    for block in outline:
        if block.kind not in ("paragraph", "item"):
            yield block
            continue
        first, *others = re.split(_BREAK_BEFORE_LABEL, block.text)
        yield Block(block.kind, block.line, first, block.level)
        line = block.line + first.count("\n") + 1
        for text in others:
            yield Block("paragraph", line, text)
            line += text.count("\n") + 1


class _ContractReader:
    """Fills a contract block by block."""

    def __init__(self, contract: Contract, placeholders: Mapping[str, str]) -> None:
        self._contract = contract
        self._placeholders = placeholders
        self._position = Position()
        self._fences = FenceReader(contract)
        self._columns: list[str] = []
        self._unread_heading: Block | None = None
        """The heading above, if it opens no section and no label below it has."""
        self._no_writes_line: int | None = None
        self._expected_reads: list[ExpectedRead] = []
        self._will_read: Block | None = None
        """The "It will read" whose list is open."""
        self._nicknames: dict[str, str] = {}

    def finish(self) -> None:
        """Apply what depends on more than one section, now that all are read."""
        contract = self._contract
        if self._no_writes_line and not contract.writes and not contract.output.files:
            contract.forbidden.setdefault(EVERYTHING, self._no_writes_line)
        for row in contract.output.files:
            contract.listed_fields.setdefault(row.glob, []).extend(row.fields)
        for expected in self._expected_reads:
            add_guarantees(contract, expected, self._placeholders, self._nicknames)
        for rule in contract.rules:
            if rule.stage == "input":
                self._mark_optional_input(rule.text)

    def _mark_optional_input(self, precondition: str) -> None:
        """A precondition may waive the file that it starts with: "`a.md` gives the rules; a missing one warns"."""
        globs = list(globs_in(precondition, self._placeholders))
        if len(globs) != 1 or re.search(r"\bmust\b", precondition) or not is_optional(precondition):
            return
        rows = self._contract.input.files
        rows[:] = [replace(row, optional=True) if row.glob in globs else row for row in rows]

    def _track_use(self, block: Block) -> None:
        """Record an unknown heading as unused once it has contents. `_mark_heading_used` undoes that."""
        if block.kind == "heading":
            is_unread = self._position.heading_section is Section.OTHER and block.level > 1
            self._unread_heading = block if is_unread else None
        elif self._unread_heading:
            section = UnusedSection(one_line(self._unread_heading.text), self._unread_heading.line)
            if section not in self._contract.unused_sections[-1:]:
                self._contract.unused_sections.append(section)

    def _mark_heading_used(self) -> None:
        if self._unread_heading and parse_title(self._unread_heading.text):
            return  # a glossary's "**Hard constraint:**" defines a word
        unused = self._contract.unused_sections
        if self._unread_heading and unused and unused[-1].line == self._unread_heading.line:
            unused.pop()
        self._unread_heading = None

    def read(self, block: Block) -> None:
        if block.kind == "heading":
            self._read_heading(block)
        elif block.kind == "fence":
            self._fences.read(block, self._position.section, self._position.side)
        elif block.kind == "row":
            self._read_row(block)
        else:
            if self._position.ends_labelled_item(block):
                self._position.close_label()
            if text := self._take_label(block):
                self._read_text(block, text)
        self._track_use(block)

    # Headings and labels, which say where we are.

    def _read_heading(self, heading: Block) -> None:
        self._position.close_label()
        self._will_read = None
        title = None if _is_document_title(heading) else parse_title(heading.text)
        if title is None:
            if re.match(_WILL_READ, heading.text):
                self._will_read = heading
            self._position.leave_sections(heading.level)
            return
        self._fences.start_section()
        self._position.enter_section(heading, title)
        # The heading itself may name a neighbour: `## Next skill: /review`.
        if title.section is Section.NEIGHBOURS and title.side and (label := parse_label(heading.text)):
            self._add_neighbours(heading, label.value, title.side)
        elif _lists_writes(title.section, title.side) and says_nothing(heading.text.partition(":")[2]):
            self._no_writes_line = heading.line

    def _take_label(self, block: Block) -> str:
        """Open the section that the block's label names, if any, and return the text that is left to read."""
        is_rule = block.kind == "item" and self._position.section in RULE_SECTIONS
        label = None if is_rule else self._label_of(block.text)
        if label is None:
            return block.text
        title = parse_title(label.name)
        if title and _lists_writes(title.section, title.side) and says_nothing(label.value):
            self._no_writes_line = block.line
            self._mark_heading_used()
        if title and _label_opens_section(block.text, title.section):
            self._mark_heading_used()
            self._position.open_label(block, label.name, title)
            return label.value
        if block.kind == "paragraph":
            self._position.label = None
            if self._position.heading_section is Section.NEIGHBOURS:
                return ""  # `Timing: after /review` names no neighbour
        return block.text

    def _label_of(self, text: str) -> Label | None:
        if bold := re.fullmatch(_ALL_BOLD, text):
            return Label(bold[1].rstrip(":"), "")
        if label := parse_label(text):
            return label
        if self._position.heading_section is Section.IMMUTABILITY and (verb := re.match(_ACCESS_VERB, text)):
            return Label(verb[1], text[verb.end() :])
        return None

    # Paragraphs and list items.

    def _read_text(self, block: Block, text: str) -> None:
        section = self._position.section
        side = self._position.side
        forbids_all = section is Section.FORBIDDEN and re.fullmatch(_ANY_FILE, text)
        if forbids_all or (_lists_writes(section, side) and says_nothing(text)):
            self._no_writes_line = block.line
        elif section is Section.EXPECTATIONS:
            self._read_expectation(block, text)
        elif section is Section.ROLE:
            self._contract.role = self._contract.role or one_line(text)
        elif section in BOUNDARY_SECTIONS:
            self._read_boundary(text, block.line)
        elif section is Section.NEIGHBOURS and side:
            self._add_neighbours(block, text, side)
        elif section is Section.LOCATION and side != "input":
            for glob in self._globs(text, block.line):
                self._contract.output.files.append(FileRow(glob, (), block.line))
            self._position.label = None
        elif block.kind == "item" and section is Section.FILES and side:
            path, description = _split_after_first_span(text)
            self._add_files(side, block.line, path=path, description=description, optional=is_optional(description))
        elif block.kind == "item" and section in (*RULE_SECTIONS, Section.IMMUTABILITY):
            self._add_rule(block, text)

    def _read_expectation(self, block: Block, text: str) -> None:
        """Collect what follows "It will read", on its line or in the list below it."""
        opening = self._will_read
        if match := re.match(_WILL_READ, text):
            self._will_read = block
            self._expected_reads.append(ExpectedRead(text[match.end() :], block.line))
        elif opening is None or not _is_listed_below(block, opening):
            self._will_read = None
        elif self._expected_reads and self._lists_only_fields(text):  # they belong to the file above
            self._expected_reads[-1].text += f", {text}"
        else:
            self._expected_reads.append(ExpectedRead(text, block.line))

    def _lists_only_fields(self, text: str) -> bool:
        return text.startswith("`") and not any(globs_in(text, self._placeholders))

    def _globs(self, text: str, line: int) -> list[str]:
        """The paths that a line lists. A placeholder that leaves the start of one open is noted."""
        for placeholder in unbound_roots(text, self._placeholders):
            self._contract.unbound.setdefault(placeholder, line)
        return list(globs_in(text, self._placeholders))

    def _read_boundary(self, text: str, line: int) -> None:
        access = self._position.section
        # Under Immutability Rules, the bullet `- READS: x` means that x is not modified.
        is_immutability_bullet = (
            self._position.heading_section is Section.IMMUTABILITY and self._position.label_depth is not None
        )
        if access is Section.READS and is_immutability_bullet:
            access = Section.READ_ONLY
        for glob in self._globs(text, line):
            self._add_to_boundary(glob, access, line)
            if starts_with_any_name(glob) and "/" in glob and glob.removesuffix("**") in text:
                self._add_to_boundary(f".{glob}", access, line)  # a `*` that the author wrote covers dot-folders too

    def _add_to_boundary(self, glob: str, access: Section, line: int) -> None:
        if access is Section.WRITES:
            self._contract.writes.setdefault(glob, line)
        elif access is Section.FORBIDDEN:
            self._contract.forbidden.setdefault(glob, line)
        else:
            self._contract.reads.setdefault(glob, line)
        if access is Section.READ_ONLY:
            self._contract.read_only.setdefault(glob, line)

    def _add_neighbours(self, block: Block, text: str, side: Side) -> None:
        # Without a label, text that does not start in lower case is a sentence and not a list of names.
        if self._position.label is None and not re.match(r"\W*[a-z]", text):
            return
        for name in skills_in(text):
            self._contract.for_side(side).neighbours.setdefault(name, block.line)
        if side == "output":
            self._add_later_neighbours(later_skills_in(text), side, block.line)
        if block.kind == "paragraph":
            self._position.label = None

    def _add_later_neighbours(self, names: list[str], side: Side, line: int) -> None:
        contract_side = self._contract.for_side(side)
        for name in names:
            if name not in contract_side.neighbours:
                contract_side.neighbours[name] = line
                contract_side.later_neighbours.add(name)

    def _add_rule(self, item: Block, text: str) -> None:
        rules = self._contract.rules
        bullet = parse_rule_bullet(text)
        line = item.line
        if not bullet.wording and item.level > 0 and rules:  # the check stands in a bullet of its own, below its rule
            rule_above = rules.pop()
            bullet = bullet.completing(rule_above)
            line = rule_above.line
        wording = bullet.wording or bullet.check
        if not wording:
            return
        recoveries = list(dict.fromkeys(filter(None, bullet.recoveries)))
        if len(recoveries) > 1:
            self._report("a second `recover:` for one rule; keep one", item.line)
        rule = ContractRule(
            text=wording,
            severity="soft" if self._position.section is Section.SOFT_RULES else "hard",
            line=line,
            check=bullet.check or None,
            recover=next(iter(recoveries), None),
            judge=bullet.judge,
            stage=self._position.rule_stage(),
            how=bullet.how,
            exempt=bullet.exempt,
            kind=self._position.rule_kind(),
        )
        rules.append(rule)

    def _report(self, message: str, line: int) -> None:
        self._contract.errors.append(SkillvowError(message, self._contract.path, line))

    # Tables.

    def _read_row(self, row: Block) -> None:
        side = self._position.side
        if row.is_header_row:
            self._columns = [words(cell) for cell in row.cells]
        elif _lists_writes(self._position.section, side) and says_nothing(row.cells[0]):
            self._no_writes_line = row.line
        elif side and self._position.section in (Section.NEIGHBOURS, Section.EXPECTATIONS):
            cell = self._cell(row, r"\b(?:skills?|commands?|consumers?)$|^(?:next|downstream|upstream)(?: steps?)?$")
            self._add_later_neighbours(skills_in_cell(cell), side, row.line)
        elif self._position.section in BOUNDARY_SECTIONS:
            self._read_boundary(row.cells[0], row.line)
        elif side and self._is_in_file_table():
            self._add_files(
                side,
                row.line,
                path=self._cell(row, _PATH_COLUMN, default=row.cells[0]),
                description=self._cell(row, "field|section"),
                optional=is_optional(" | ".join(row.cells)),
                read_only_cell=self._cell(row, "read only"),
            )

    def _is_in_file_table(self) -> bool:
        if self._position.section is Section.SIDE:
            return bool(re.match(_PATH_COLUMN, self._columns[0]))
        return self._position.section is Section.FILES

    def _cell(self, row: Block, column_pattern: str, default: str = "") -> str:
        """The cell in the first column that matches, joined with those of later columns of the same name."""
        name = next((column for column in self._columns if re.search(column_pattern, column)), None)
        if name is None:
            return default
        return ", ".join(cell for column, cell in zip(self._columns, row.cells, strict=False) if column == name)

    def _add_files(
        self, side: Side, line: int, *, path: str, description: str, optional: bool, read_only_cell: str = ""
    ) -> None:
        fields = fields_in(description)
        prose = one_line(description) if words(description) and not fields else ""
        for glob in self._globs(path, line):
            if nickname := re.search(_NICKNAME, path):
                self._nicknames.setdefault(words(nickname[1]), glob)
            row = FileRow(glob=glob, fields=fields, line=line, prose=prose, optional=optional)
            self._contract.for_side(side).files.append(row)
            self._add_to_boundary(glob, _file_access(side, read_only_cell), line)


def _is_document_title(heading: Block) -> bool:
    """`# Rules engine contract` is the file's title, but `# Input contract` opens a section."""
    names_side = re.match(r"(?i)\W*(?:in|out)put", heading.text)
    return heading.level == 1 and "contract" in heading.text.lower() and not names_side


def _label_opens_section(text: str, section: Section) -> bool:
    """A bold label can open a section. A plain one opens only a list of paths or of neighbours."""
    if section is Section.SIDE:
        return False
    if section in BOUNDARY_SECTIONS or section is Section.NEIGHBOURS:
        return True
    return "**" in text[:4] or bool(re.fullmatch(_ALL_BOLD, text))


def _split_after_first_span(text: str) -> tuple[str, str]:
    span = re.search(r"`[^`]+`", text)
    if span is None:
        return text, ""
    return text[: span.end()], text[span.end() :]


def _lists_writes(section: Section, side: Side | None) -> bool:
    return section is Section.WRITES or (section is Section.FILES and side == "output")


def _is_listed_below(block: Block, opening: Block) -> bool:
    return block.kind == "item" and (opening.kind != "item" or block.level > opening.level)


def _file_access(side: Side, read_only_cell: str) -> Section:
    """The part of the boundary that a row of a file table adds its path to."""
    if side == "output" or re.match(_NOT_READ_ONLY, read_only_cell):
        return Section.WRITES
    if read_only_cell.strip():
        return Section.READ_ONLY
    return Section.READS
