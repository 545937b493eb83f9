"""Reading CONTRACT.md, in either shape or a mix of both, as far as it goes."""

import re
from collections.abc import Iterator, Mapping

from skillvow.contracts.model import Contract, ContractRule, FileRow, RuleStage, Side
from skillvow.contracts.sections import Section, section_of
from skillvow.contracts.spans import SPAN, fields_in, globs_in, skills_in
from skillvow.core.errors import SkillvowError
from skillvow.core.outline import Block, blocks, label, undecorated, words
from skillvow.core.payloads import read_data
from skillvow.core.text import one_line

DRAFT_MARK = "> **Draft.**"
_BOUNDARY = ("reads", "read-only", "writes", "forbidden")
_OPTIONAL = r"(?i)\boptional|\bif (?:it )?(?:is )?(?:present|absent|exists|any)|when present|required only"


def read_contract(text: str, path: str, skill: str, placeholders: Mapping[str, str]) -> Contract:
    contract = Contract(skill, path, draft=DRAFT_MARK in text)
    reader = _Reader(contract, placeholders)
    for block in _split_at_labels(blocks(text, 1, path)):
        reader.take(block)
    if contract.writes:
        contract.writes = {row.glob: row.line for row in contract.output.files} | contract.writes
    return contract


def _split_at_labels(outline: list[Block]) -> Iterator[Block]:
    """Markdown joins a line to the paragraph or item above it. A line that starts with a label stands alone here."""
    for block in outline:
        if block.kind not in ("paragraph", "item"):
            yield block
            continue
        line = block.line
        for number, part in enumerate(re.split(r"\n(?=\*\*[^\n]{1,60}?(?::\*\*|\*\*:)|[A-Z][\w ]{1,30}:)", block.text)):
            yield Block("paragraph", line, part) if number else Block(block.kind, line, part, block.level)
            line += part.count("\n") + 1


class _Reader:
    def __init__(self, contract: Contract, placeholders: Mapping[str, str]) -> None:
        self.contract, self.placeholders = contract, placeholders
        self.section: Section = "other"
        self.section_level = self.side_level = 0
        self.side: Side | None = None
        self.labelled: tuple[Section, Side | None] | None = None
        """What the last label opened, which holds until the next label or heading."""
        self.label_level = -1
        self.columns: list[str] = []

    def take(self, block: Block) -> None:
        if block.kind == "heading":
            self.heading(block)
            return
        if block.kind == "item" and block.level <= self.label_level:
            self.labelled, self.label_level = None, -1
        text = self.after_label(block)
        section, side = self.labelled or (self.section, None)
        side = side or self.side
        if block.kind == "fence":
            self.fence(block, section, side)
        elif block.kind == "row":
            self.row(block, section, side)
        elif text:
            self.prose(block, text, section, side)

    def heading(self, block: Block) -> None:
        self.labelled, self.label_level = None, -1
        is_title = (
            block.level == 1 and "contract" in block.text.lower() and not re.match(r"(?i)\W*(?:in|out)put", block.text)
        )
        known = None if is_title else section_of(block.text)
        if known is None:
            if block.level <= self.section_level or self.section in ("role", "half"):
                self.section = "other"
            if block.level < self.side_level:
                self.side = None
            return
        section, side = known
        if side and (section == "half" or side != self.side):
            self.side, self.side_level = side, block.level
        elif not side and block.level <= self.side_level and section not in ("schema", "examples"):
            self.side = self.side if "validation" in block.text.lower() else None
        under_soft = self.section == "soft" and block.level > self.section_level and "hard" not in block.text.lower()
        if not (under_soft and section == "hard"):
            self.section, self.section_level = section, block.level
        if section == "neighbour" and (labelled := label(block.text)):
            self.prose(block, labelled[1], section, side)

    def after_label(self, block: Block) -> str:
        """The block's text, without a label that opens a section."""
        if block.kind not in ("paragraph", "item"):
            return block.text
        text = block.text
        bold = re.fullmatch(r"\W*?\*\*([^*]+)\*\*:?", text)
        in_rules = block.kind == "item" and (self.labelled or (self.section,))[0] in ("hard", "soft", "binds-next")
        named = (bold[1].rstrip(":"), "") if bold else label(text)
        if not named and self.section == "immutability":
            verb = re.match(r"(?i)\W*(reads(?: but does not modify)?|modifies|does not modify)\b", text)
            named = (verb[1], text[verb.end() :]) if verb else None
        if named is None or in_rules:
            return text
        known = section_of(named[0])
        if known and known[0] != "half" and (bold or "**" in text[:4] or known[0] in (*_BOUNDARY, "neighbour")):
            self.labelled, self.label_level = known, block.level if block.kind == "item" else -1
            return named[1]
        if block.kind == "paragraph":
            self.labelled = None
            return "" if self.section == "neighbour" else text
        return text

    def prose(self, block: Block, text: str, section: Section, side: Side | None) -> None:
        contract, line = self.contract, block.line
        if section == "role":
            contract.role = contract.role or one_line(text)
        elif section in _BOUNDARY:
            for glob in globs_in(text, self.placeholders):
                self.bound(glob, "read-only" if section == "reads" and self.is_immutability else section, line)
        elif section == "neighbour" and side:
            if self.labelled is None and not re.match(r"\W*[a-z]", text):
                return
            for name in skills_in(text):
                contract.for_side(side).neighbours.setdefault(name, line)
            if block.kind == "paragraph":
                self.labelled = None
        elif section == "location" and side != "input":
            contract.output.files += [FileRow(glob, (), line) for glob in globs_in(text, self.placeholders)]
            self.labelled = None
        elif block.kind == "item" and section == "files" and side:
            first, _, rest = re.sub(r"(`[^`]+`)", r"\1\0", text, count=1).partition("\0")
            self.file(first, rest, None, line, side)
        elif block.kind == "item" and section in ("hard", "soft", "binds-next", "immutability"):
            self.rule(block, text, section, side)

    @property
    def is_immutability(self) -> bool:
        return self.section == "immutability" and self.labelled is not None and self.label_level >= 0

    def bound(self, glob: str, section: str, line: int) -> None:
        contract = self.contract
        kept = {"writes": contract.writes, "forbidden": contract.forbidden}.get(section, contract.reads)
        kept.setdefault(glob, line)
        if section == "read-only":
            contract.read_only.setdefault(glob, line)

    def rule(self, block: Block, text: str, section: Section, side: Side | None) -> None:
        parts: dict[str, str] = {}

        def lifted(span: re.Match[str]) -> str:
            key, _, value = span[2].strip().partition(":")
            if key not in ("check", "recover", "judge") or (key != "judge" and not _):
                return span[0]
            value = " ".join(map(str.strip, value.strip().split("\n")))
            parts[key] = f"({parts[key]}) && ({value})" if key == "check" and key in parts else value
            return ""

        wording = re.sub(r"^[^\w`\"'(\[/]+", "", undecorated(SPAN.sub(lifted, text)).replace("**", ""))
        rules, line = self.contract.rules, block.line
        if not wording and rules and block.level:  # the check stands in a bullet of its own, below its rule
            above = rules.pop()
            wording, line = above.text, above.line
            parts = {
                "check": above.check or "",
                "recover": above.recover or "",
                **({"judge": ""} if above.judge else {}),
            } | parts
        stage: RuleStage = "downstream" if section == "binds-next" else "output"
        if side == "input" and self.labelled is None:
            stage = "input"
        check, recover = parts.get("check") or None, parts.get("recover") or None
        if wording or check:
            rules.append(
                ContractRule(
                    wording or check or "",
                    "soft" if section == "soft" else "hard",
                    line,
                    check,
                    recover,
                    "judge" in parts,
                    stage,
                )
            )

    def row(self, block: Block, section: Section, side: Side | None) -> None:
        if block.level:
            self.columns = [words(cell) for cell in block.cells]
        elif section in _BOUNDARY:
            self.prose(block, block.cells[0], section, side)
        elif side and (section == "files" or (section == "half" and re.match("file|path", self.columns[0]))):
            cells = list(zip(self.columns, block.cells, strict=False))
            path = next((cell for name, cell in cells if re.match("file|path", name)), block.cells[0])
            fields = next((cell for name, cell in cells if re.search("field|section", name)), "")
            read_only = next((cell for name, cell in cells if "read only" in name), None)
            self.file(path, fields, read_only, block.line, side, " ".join(block.cells))

    def file(self, path: str, asked: str, read_only: str | None, line: int, side: Side, whole: str = "") -> None:
        fields = fields_in(asked)
        prose = "" if fields or not words(asked) else one_line(asked)
        for glob in globs_in(path, self.placeholders):
            optional = bool(re.search(_OPTIONAL, whole or asked))
            self.contract.for_side(side).files.append(FileRow(glob, fields, line, prose, optional))
            if side == "output" or re.match(r"\W*(?i:no|partial\w*|mutable|false)\b|\s*[❌✗]", read_only or ""):
                self.bound(glob, "writes", line)
            else:
                self.bound(glob, "read-only" if (read_only or "").strip() else "reads", line)

    def fence(self, block: Block, section: Section, side: Side | None) -> None:
        if side is None:
            return
        half = self.contract.for_side(side)
        is_schema = section == "half" and block.info == "json" and '"type"' in block.text
        if (section == "schema" or is_schema) and half.schema is None and block.text.strip():
            try:
                half.schema = read_data(block.text, self.contract.path, block.line, block.info)
            except SkillvowError as error:
                self.contract.errors.append(error)
        elif section == "structure" and half.structure is None:
            half.structure = block.text
        elif section == "examples":
            half.examples.append(block)
