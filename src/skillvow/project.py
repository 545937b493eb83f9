"""Everything that is derived from one snapshot, each part at most once and only when it is asked for."""

from functools import cached_property

from skillvow.cases.discovery import bind_case, find_cases
from skillvow.cases.model import Case
from skillvow.contracts.index import ContractIndex
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.snapshot import Snapshot
from skillvow.evidence.bindings import BoundTest, file_tests
from skillvow.evidence.digests import Digests
from skillvow.evidence.ledger import Ledger
from skillvow.pages.site import SkillPages
from skillvow.references.graph import ReferenceGraph
from skillvow.routing.table import TriggerTable, find_tables, read_table
from skillvow.skills.catalog import Catalog


class Project:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.config = snapshot, snapshot.config
        self.catalog = Catalog(snapshot)

    @cached_property
    def graph(self) -> ReferenceGraph:
        graph = ReferenceGraph(self.catalog)
        for table in self.tables[0]:
            for name in table.rows:
                graph.declare(name, table.document.path, table.document.line("skills", name))
        return graph

    @cached_property
    def tables(self) -> tuple[list[TriggerTable], list[SkillvowError]]:
        """The trigger tables, and why any other cannot be used."""
        tables, errors = [], []
        for path in find_tables(self.snapshot):
            try:
                tables.append(read_table(self.snapshot.document(path)))
            except SkillvowError as error:
                errors.append(error)
        return tables, errors

    @cached_property
    def contract_index(self) -> ContractIndex:
        return ContractIndex(self.catalog)

    @cached_property
    def site(self) -> SkillPages:
        return SkillPages(self.contract_index)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.snapshot)

    @cached_property
    def digests(self) -> Digests:
        return Digests(self.catalog)

    @cached_property
    def markers(self) -> tuple[list[BoundTest], list[Finding]]:
        return file_tests(self.catalog)

    @cached_property
    def tests(self) -> list[BoundTest]:
        return [*self.markers[0], *(bind_case(case, self.contract_index) for case in self.cases[0])]

    @cached_property
    def cases(self) -> tuple[list[Case], list[SkillvowError]]:
        return find_cases(self.catalog)
