"""One model for both shapes of CONTRACT.md."""

from typing import Any, Literal

from msgspec import Struct, field

from skillvow.contracts.boundary import Boundary
from skillvow.core.documents import Document
from skillvow.core.errors import SkillvowError
from skillvow.core.outline import Block

CONTRACT = "CONTRACT.md"
Side = Literal["input", "output"]
RuleStage = Literal["input", "output", "downstream"]


class ContractRule(Struct, frozen=True):
    text: str
    severity: Literal["hard", "soft"]
    line: int
    check: str | None
    recover: str | None
    judge: bool
    stage: RuleStage
    """`downstream` binds the next step of a pipeline."""


class FileRow(Struct, frozen=True):
    glob: str
    fields: tuple[str, ...]
    line: int
    prose: str = ""
    """What the row asks for in words only."""
    optional: bool = False


class ContractSide(Struct):
    """What a skill takes, or what it gives."""

    files: list[FileRow] = field(default_factory=list)
    schema: Document | None = None
    examples: list[Block] = field(default_factory=list)
    structure: str | None = None
    neighbours: dict[str, int] = field(default_factory=dict)
    """Each skill, with the line that first names it."""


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

    def for_side(self, side: Side) -> ContractSide:
        return self.input if side == "input" else self.output

    @property
    def boundary(self) -> Boundary:
        return Boundary(list(self.reads), list(self.writes), list(self.forbidden))


class ContractFile(Struct, frozen=True):
    glob: str
    fields: tuple[str, ...]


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


def contract_view(contract: Contract) -> ContractView:
    takes, gives = contract.input, contract.output
    return ContractView(
        contract.skill,
        contract.path,
        contract.draft,
        contract.role,
        list(takes.neighbours),
        list(gives.neighbours),
        list(contract.reads),
        list(contract.writes),
        list(contract.forbidden),
        [ContractFile(row.glob, row.fields) for row in takes.files],
        [ContractFile(row.glob, row.fields) for row in gives.files],
        takes.schema.data if takes.schema else None,
        gives.schema.data if gives.schema else None,
        contract.rules,
    )


def executable(rules: list[ContractRule]) -> str:
    judged = sum(rule.judge and not rule.check for rule in rules)
    checks = sum(bool(rule.check) for rule in rules)
    return f"{checks + judged} of {len(rules)} rules are executable" + (f", {judged} by a judge" if judged else "")
