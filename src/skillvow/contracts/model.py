"""One model for both shapes of CONTRACT.md."""

from typing import Any, Literal

from msgspec import Struct, field

from skillvow.contracts.boundary import EVERYTHING, Boundary
from skillvow.core.documents import Document
from skillvow.core.errors import SkillvowError
from skillvow.core.outline import Block

CONTRACT = "CONTRACT.md"
Side = Literal["input", "output"]
SIDES: tuple[Side, ...] = ("input", "output")
RuleStage = Literal["input", "output", "downstream"]
RuleKind = Literal[
    "hard constraint", "soft constraint", "validation rule", "guarantee", "precondition", "immutability", "downstream"
]
Enforcement = Literal["check", "judge", "derived", "covered", "none"]


class ContractRule(Struct, frozen=True):
    text: str
    severity: Literal["hard", "soft"]
    line: int
    check: str | None
    recover: str | None
    judge: bool
    stage: RuleStage
    """What the rule is about. A `downstream` rule is checked on the next step of a pipeline."""
    how: Enforcement = "none"
    """By its own `check` or `judge` span, `derived` from its sentence, `covered` by another part, or not at all."""
    derived: str | None = None
    """What a derived rule became, or what covers a covered one, as `contract show` prints it."""
    exempt: bool = False
    """Whether it has an `unchecked` span, so that nothing is derived from its sentence."""
    kind: RuleKind = "hard constraint"
    """The kind of section that it stands in."""


class FileRow(Struct, frozen=True):
    """A row of a file table: which files, and the fields that they must have."""

    glob: str
    fields: tuple[str, ...]
    line: int
    prose: str = ""
    """What the row asks for, if it describes that in words and lists no field."""
    optional: bool = False


class ContractSide(Struct):
    """What a contract says about a skill's input, or about its output."""

    files: list[FileRow] = field(default_factory=list)
    schema: Document | None = None
    examples: list[Block] = field(default_factory=list)
    structure: str | None = None
    neighbours: dict[str, int] = field(default_factory=dict)
    """Each skill, with the line that first names it."""
    later_neighbours: set[str] = field(default_factory=set)
    """Those of them that only a table names, or that follow "then"."""


class UnusedSection(Struct, frozen=True):
    """A section of a contract that nothing was read from."""

    title: str
    line: int


class Contract(Struct, eq=False):
    skill: str
    path: str
    role: str = ""
    draft: bool = False
    input: ContractSide = field(default_factory=ContractSide)
    output: ContractSide = field(default_factory=ContractSide)
    reads: dict[str, int] = field(default_factory=dict)
    """Each glob, with the line that first names it."""
    read_only: dict[str, int] = field(default_factory=dict)
    writes: dict[str, int] = field(default_factory=dict)
    forbidden: dict[str, int] = field(default_factory=dict)
    rules: list[ContractRule] = field(default_factory=list)
    errors: list[SkillvowError] = field(default_factory=list)
    testing: str = ""
    """The Markdown of its sections on testing, with their headings."""
    drift: str = ""
    """The Markdown of its sections on drift, with their headings."""
    unbound: dict[str, int] = field(default_factory=dict)
    """Each placeholder that starts a path and has no value, with the line that first has it."""
    unused_sections: list[UnusedSection] = field(default_factory=list)
    listed_fields: dict[str, list[str]] = field(default_factory=dict)
    """For each output's glob, the fields that the table of written files lists."""
    expected_fields: dict[str, list[str]] = field(default_factory=dict)
    """For each output's glob, the fields under "It will read". The rows of `output` have both kinds."""

    @property
    def writes_nothing(self) -> bool:
        return EVERYTHING in self.forbidden and not self.writes

    @property
    def named_forbidden(self) -> list[str]:
        """What it cannot touch, without the pattern that stands for "writes nothing"."""
        return [glob for glob in self.forbidden if glob != EVERYTHING or self.writes]

    def for_side(self, side: Side) -> ContractSide:
        return self.input if side == "input" else self.output

    @property
    def boundary(self) -> Boundary:
        return Boundary(list(self.reads), list(self.writes), list(self.forbidden))


class ContractFile(Struct, frozen=True):
    glob: str
    fields: tuple[str, ...]
    optional: bool = False


class ContractView(Struct, frozen=True, tag_field="schema", tag="skillvow.contract.v1"):
    skill: str
    path: str
    draft: bool
    role: str
    upstream: list[str]
    downstream: list[str]
    reads: list[str]
    writes: list[str]
    forbidden: list[str]
    inputs: list[ContractFile]
    outputs: list[ContractFile]
    input_schema: Any
    output_schema: Any
    rules: list[ContractRule]
    writes_nothing: bool = False
    unused_sections: list[UnusedSection] = field(default_factory=list)


def contract_view(contract: Contract) -> ContractView:
    return ContractView(
        skill=contract.skill,
        path=contract.path,
        draft=contract.draft,
        role=contract.role,
        upstream=list(contract.input.neighbours),
        downstream=list(contract.output.neighbours),
        reads=list(contract.reads),
        writes=list(contract.writes),
        forbidden=contract.named_forbidden,
        inputs=[ContractFile(row.glob, row.fields, row.optional) for row in contract.input.files],
        outputs=[ContractFile(row.glob, row.fields) for row in contract.output.files],
        input_schema=contract.input.schema.data if contract.input.schema else None,
        output_schema=contract.output.schema.data if contract.output.schema else None,
        rules=contract.rules,
        writes_nothing=contract.writes_nothing,
        unused_sections=contract.unused_sections,
    )


def executable(rules: list[ContractRule]) -> str:
    """A summary such as "4 of 5 rules are executable, 2 derived, 1 by a judge"."""
    ways = [rule.how for rule in rules]
    summary = f"{len(ways) - ways.count('none')} of {len(ways)} rules are executable"
    labels: dict[Enforcement, str] = {"derived": "derived", "covered": "covered", "judge": "by a judge"}
    for how, label in labels.items():
        if how in ways:
            summary += f", {ways.count(how)} {label}"
    return summary
