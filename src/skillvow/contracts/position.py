"""Which section and side of CONTRACT.md a block stands in, by the headings and labels above it."""

from skillvow.contracts.model import RuleKind, RuleStage, Side
from skillvow.contracts.sections import Section, SectionTitle, rule_kind
from skillvow.core.outline import Block


class Position:
    def __init__(self) -> None:
        self.heading_section = Section.OTHER
        self._section_level = 0
        self._section_name = ""
        self._label_name = ""
        self._side: Side | None = None
        self._side_level = 0
        self.label: SectionTitle | None = None
        """What a label such as `**Can Write:**` opened. It overrides the heading until the next label or heading."""
        self.label_depth: int | None = None
        """How deep the list item with that label is nested, or None if the label stood in a paragraph."""

    @property
    def section(self) -> Section:
        return self.label.section if self.label else self.heading_section

    @property
    def side(self) -> Side | None:
        if self.label and self.label.side:
            return self.label.side
        return self._side

    def enter_section(self, heading: Block, title: SectionTitle) -> None:
        self._update_side(heading, title)
        if not self._continues_soft_rules(heading, title):
            self.heading_section = title.section
            self._section_level = heading.level
            self._section_name = heading.text

    def open_label(self, block: Block, name: str, title: SectionTitle) -> None:
        self.label = title
        self._label_name = name
        self.label_depth = block.level if block.kind == "item" else None

    def leave_sections(self, level: int) -> None:
        """Close what a heading that we do not know ends."""
        if level <= self._section_level or self.heading_section in (Section.ROLE, Section.SIDE):
            self.heading_section = Section.OTHER
        if level < self._side_level:
            self._side = None

    def _update_side(self, heading: Block, title: SectionTitle) -> None:
        if title.side is not None:
            if title.section is Section.SIDE or title.side != self._side:
                self._side = title.side
                self._side_level = heading.level
            return
        is_nested = heading.level > self._side_level
        keeps_side = title.section in (Section.SCHEMA, Section.EXAMPLES) or "validation" in heading.text.lower()
        if not is_nested and not keeps_side:
            self._side = None

    def _continues_soft_rules(self, heading: Block, title: SectionTitle) -> bool:
        """`### Wording rules` below `## Soft constraints` is soft too, unless it says "hard"."""
        is_below_soft = self.heading_section is Section.SOFT_RULES and heading.level > self._section_level
        return is_below_soft and title.section is Section.HARD_RULES and "hard" not in heading.text.lower()

    def ends_labelled_item(self, block: Block) -> bool:
        return block.kind == "item" and self.label_depth is not None and block.level <= self.label_depth

    def close_label(self) -> None:
        self.label = None
        self.label_depth = None

    def rule_kind(self) -> RuleKind:
        if self.section is Section.SOFT_RULES:
            return "soft constraint"
        return rule_kind(self._label_name if self.label else self._section_name)

    def rule_stage(self) -> RuleStage:
        if self._side == "input" and self.label is None:
            return "input"
        if self.section is Section.DOWNSTREAM_RULES:
            return "downstream"
        return "output"
