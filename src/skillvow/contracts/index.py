"""The contracts of a project, their compiled schemas, and who hands off to whom."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from skillvow.contracts.model import CONTRACT, SIDES, Contract, ContractRule, Side
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.text import command_line
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill, SkillFile

if TYPE_CHECKING:
    from skillvow.contracts.prose.derive import CompiledRule
    from skillvow.core.schemas import Schema


class SkillPair(NamedTuple):
    producer: Skill
    consumer: Skill


def contract_path(skill: Skill, file: SkillFile) -> str:
    """Where the skill's CONTRACT.md belongs, which is beside its SKILL.md.

    If SKILL.md links to a loose file such as `people/editor.md`, the contract is beside the link, since other skills
    may share that file's folder.
    """
    is_loose = paths.name(file.path).lower() != "skill.md"
    folder = paths.parent(skill.path if is_loose else file.path)
    return paths.join(folder, CONTRACT)


class ContractIndex:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.snapshot = catalog.snapshot
        self.contracts: dict[Skill, Contract] = {}
        self.unreadable: dict[Skill, SkillvowError] = {}
        self._schemas: dict[tuple[Contract, Side], Schema] = {}
        self._compiled: dict[Contract, dict[int, CompiledRule]] = {}
        for skill in catalog.skills:
            if path := self._find(skill):
                self._read(skill, path)

    def _find(self, skill: Skill) -> str | None:
        for file in skill.files:
            if file.advisory:
                continue
            path = contract_path(skill, file)
            if self.snapshot.is_file(path):
                return path
        return None

    def _read(self, skill: Skill, path: str) -> None:
        from skillvow.contracts.reader import read_contract

        placeholders = self.catalog.config.contracts.placeholders
        try:
            self.contracts[skill] = read_contract(self.snapshot.text(path), path, skill.id, placeholders)
        except SkillvowError as error:
            self.unreadable[skill] = error
            return
        self.derive(self.contracts[skill])

    def derive(self, contract: Contract) -> None:
        """Compile the prose rules of a contract that was just read, unless `[contracts] derive` is off."""
        if not contract.rules or not self.catalog.config.contracts.derive:
            return
        from skillvow.contracts.prose.derive import derive_rules

        self._compiled[contract] = derive_rules(contract, self._inlined_schemas(contract))

    def _inlined_schemas(self, contract: Contract) -> dict[Side, Any]:
        """A schema that does not compile is left out. `check` reports it."""
        schemas = {}
        for side in SIDES:
            with suppress(SkillvowError):
                if schema := self.schema(contract, side):
                    schemas[side] = schema.inlined
        return schemas

    def compiled(self, contract: Contract, rule: ContractRule) -> "CompiledRule | None":
        """What a `derived` or `covered` rule compiled to. None for any other rule."""
        if rule.how not in ("derived", "covered"):
            return None
        return self._compiled.get(contract, {}).get(rule.line)

    def of(self, skill: Skill) -> Contract | None:
        """The skill's contract, if it has one. One that cannot be read is an error."""
        if skill in self.unreadable:
            raise self.unreadable[skill]
        return self.contracts.get(skill)

    def required(self, skill: Skill) -> Contract:
        """The skill's contract. Having none is an error."""
        contract = self.of(skill)
        if contract is None:
            command = command_line("contract", "draft", skill.id)
            raise SkillvowError(f"has no {CONTRACT} beside it; `{command}` starts one", skill.source)
        return contract

    def schema(self, contract: Contract, side: Side) -> "Schema | None":
        """The compiled schema of one side, if it has one. Raises if it does not compile."""
        document = contract.for_side(side).schema
        if document is None:
            return None
        if (contract, side) not in self._schemas:
            from skillvow.core.schemas import Schema

            folder = paths.parent(contract.path)
            self._schemas[contract, side] = Schema(
                document, load=lambda name: self.snapshot.document(paths.join(folder, name)).data
            )
        return self._schemas[contract, side]

    def files(self, contract: Contract) -> list[str]:
        """The contract and the schema files that it refers to."""
        folder = paths.parent(contract.path)
        files = {contract.path}
        for side in SIDES:
            try:
                schema = self.schema(contract, side)
            except SkillvowError:
                continue
            if schema:
                files.update(paths.join(folder, name) for name in schema.files)
        return sorted(files)

    @cached_property
    def handoffs(self) -> list[SkillPair]:
        """Each producer and consumer, whichever of the two names the other."""
        pairs = []
        for skill, contract in self.contracts.items():
            for name in contract.output.neighbours:
                pairs += [SkillPair(skill, consumer) for consumer in self.catalog.resolve(name, contract.path)]
            for name in contract.input.neighbours:
                pairs += [SkillPair(producer, skill) for producer in self.catalog.resolve(name, contract.path)]
        return list(dict.fromkeys(pairs))

    @cached_property
    def _neighbours(self) -> dict[tuple[Skill, Side], list[Contract]]:
        """The contracts of the skills on each side of a skill."""
        neighbours: dict[tuple[Skill, Side], list[Contract]] = {}
        for producer, consumer in self.handoffs:
            if producer in self.contracts:
                neighbours.setdefault((consumer, "input"), []).append(self.contracts[producer])
            if consumer in self.contracts:
                neighbours.setdefault((producer, "output"), []).append(self.contracts[consumer])
        return neighbours

    def producers(self, skill: Skill) -> list[Contract]:
        return self._neighbours.get((skill, "input"), [])

    def consumers(self, skill: Skill) -> list[Contract]:
        return self._neighbours.get((skill, "output"), [])
