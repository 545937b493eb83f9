"""The contracts of a project, their compiled schemas, and who hands off to whom."""

from functools import cached_property
from typing import TYPE_CHECKING

from skillvow.contracts.model import CONTRACT, Contract, Side
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.text import command_line
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill, SkillFile

if TYPE_CHECKING:
    from skillvow.core.schemas import Schema


def contract_path(skill: Skill, file: SkillFile) -> str:
    """Beside the SKILL.md. Where that is a link to a loose file, beside the link, since others share the file's folder."""
    is_loose = paths.name(file.path).lower() != "skill.md"
    return paths.join(paths.parent(skill.path if is_loose else file.path), CONTRACT)


class ContractIndex:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.snapshot = catalog, catalog.snapshot
        self.contracts: dict[Skill, Contract] = {}
        self.unreadable: dict[Skill, SkillvowError] = {}
        self._schemas: dict[tuple[Contract, Side], Schema] = {}
        for skill in catalog.skills:
            beside = (contract_path(skill, file) for file in skill.files if not file.advisory)
            if path := next(filter(self.snapshot.is_file, beside), None):
                self._read(skill, path)

    def _read(self, skill: Skill, path: str) -> None:
        from skillvow.contracts.reader import read_contract

        placeholders = self.catalog.config.contracts.placeholders
        try:
            self.contracts[skill] = read_contract(self.snapshot.text(path), path, skill.id, placeholders)
        except SkillvowError as error:
            self.unreadable[skill] = error

    def of(self, skill: Skill) -> Contract | None:
        """The skill's contract, if it has one. One that cannot be read is an error."""
        if skill in self.unreadable:
            raise self.unreadable[skill]
        return self.contracts.get(skill)

    def required(self, skill: Skill) -> Contract:
        if (contract := self.of(skill)) is None:
            raise SkillvowError(
                f"has no {CONTRACT} beside it; `{command_line('contract', 'draft', skill.id)}` starts one", skill.source
            )
        return contract

    def schema(self, contract: Contract, side: Side) -> "Schema | None":
        """Raises if it does not compile."""
        if (document := contract.for_side(side).schema) is None:
            return None
        if (contract, side) not in self._schemas:
            from skillvow.core.schemas import Schema

            folder = paths.parent(contract.path)
            self._schemas[contract, side] = Schema(
                document, lambda name: self.snapshot.document(paths.join(folder, name)).data
            )
        return self._schemas[contract, side]

    def files(self, contract: Contract) -> list[str]:
        """The contract and the schema files that it refers to."""
        found = {contract.path}
        for side in ("input", "output"):
            try:
                schema = self.schema(contract, side)
            except SkillvowError:
                continue
            found.update(paths.join(paths.parent(contract.path), name) for name in (schema.files if schema else ()))
        return sorted(found)

    @cached_property
    def handoffs(self) -> list[tuple[Skill, Skill]]:
        """Each producer and consumer, whichever of the two names the other."""
        pairs = []
        for skill, contract in self.contracts.items():
            for name in contract.output.neighbours:
                pairs += [(skill, other) for other in self.catalog.resolve(name, contract.path)]
            for name in contract.input.neighbours:
                pairs += [(other, skill) for other in self.catalog.resolve(name, contract.path)]
        return list(dict.fromkeys(pairs))

    @cached_property
    def _neighbours(self) -> dict[tuple[Skill, Side], list[Contract]]:
        found: dict[tuple[Skill, Side], list[Contract]] = {}
        for giver, taker in self.handoffs:
            found.setdefault((taker, "input"), []).extend(filter(None, [self.contracts.get(giver)]))
            found.setdefault((giver, "output"), []).extend(filter(None, [self.contracts.get(taker)]))
        return found

    def producers(self, skill: Skill) -> list[Contract]:
        return self._neighbours.get((skill, "input"), [])

    def consumers(self, skill: Skill) -> list[Contract]:
        return self._neighbours.get((skill, "output"), [])
