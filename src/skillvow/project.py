"""Everything that is derived from one snapshot. Each part is computed once, when it is first asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from skillvow.cases.discovery import bind_case, find_cases
from skillvow.cases.model import Case
from skillvow.contracts.index import ContractIndex
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.past import Past
from skillvow.core.snapshot import Snapshot
from skillvow.evidence.bindings import BoundTest, file_tests
from skillvow.evidence.digests import Digests
from skillvow.evidence.discovery import discover_tests
from skillvow.evidence.ledger import Ledger
from skillvow.pages.site import SkillPages
from skillvow.references.agent_files import AgentFile, find_agent_files
from skillvow.references.artifacts import Artifacts
from skillvow.references.graph import ReferenceGraph
from skillvow.references.inferred import HandoffInference
from skillvow.references.loaded_files import LoadedFile, loaded_files
from skillvow.references.page_index import PageIndex
from skillvow.routing.table_files import find_tables
from skillvow.skills.catalog import Catalog

if TYPE_CHECKING:
    from skillvow.routing.table import TriggerTable

_PADDING = " \t,"
"""A line of JSON gains a comma when another is added below it."""


class ProjectTables(NamedTuple):
    valid: list["TriggerTable"]
    errors: list[SkillvowError]
    """One for each trigger table that cannot be used."""


class ProjectCases(NamedTuple):
    valid: list[Case]
    errors: list[SkillvowError]
    """One for each file of cases that cannot be read."""


class ProjectMarkers(NamedTuple):
    tests: list[BoundTest]
    """The test files that a marker or `[tests] bind` ties to a skill."""
    findings: list[Finding]
    """One for each marker that names no skill."""


class Project:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.past = Past(snapshot)
        self.config = snapshot.config
        self.catalog = Catalog(snapshot)
        self.earlier: Project | None = None
        """Under `--since`, the project as it was at that commit. A check reads it to see what the change did."""
        self._renames: dict[str, str] | None = None
        self._counts_age = True

    @contextmanager
    def since(self, ref: str) -> Iterator["Project"]:
        """Open the project as it was at `ref`. It can be read, also as `self.earlier`, until the block ends."""
        from skillvow.core import history

        with history.snapshot_at(self.snapshot, ref) as snapshot:
            self.earlier = Project(snapshot)
            try:
                yield self.earlier
            finally:
                self.earlier = None
                self._renames = None

    @contextmanager
    def as_if_new(self) -> Iterator[None]:
        """Until the block ends, no line is old."""
        self._counts_age = False
        try:
            yield
        finally:
            self._counts_age = True

    def has_stood(self, path: str, line: int) -> bool:
        """Whether the line has been as it is for several commits, so that what it does is no fresh slip."""
        old_lines = {each.strip(_PADDING) for each in self.old_text(path).split("\n")} - {""}
        return self.snapshot.markdown(path).line_text(line).strip(_PADDING) in old_lines

    def old_text(self, path: str) -> str:
        """What the file held several commits ago. Under `--since` they count from the base, however long the change is."""
        if not self._counts_age:
            return ""
        if self.earlier is None:
            return self.past.old_text(path)
        return self.earlier.past.old_text(self.former_path(path))

    def was_a_file_before_the_change(self, path: str) -> bool:
        """False without `--since`."""
        return self.earlier is not None and self.earlier.snapshot.is_file(path)

    def former_path(self, path: str) -> str:
        """Where the file was at the earlier commit."""
        return next((old for old, new in self.renames.items() if new == path), path)

    @property
    def renames(self) -> dict[str, str]:
        """The new path of each file that moved since the earlier commit."""
        from skillvow.core.history import renames

        if self.earlier and self._renames is None:
            self._renames = renames(self.earlier.snapshot, self.snapshot)
        return self._renames or {}

    @cached_property
    def page_index(self) -> PageIndex:
        return PageIndex(self.catalog)

    @cached_property
    def graph(self) -> ReferenceGraph:
        graph = ReferenceGraph(self.page_index)
        for table in self.tables.valid:
            for name in table.rows:
                graph.declare(name, table.document.path, table.document.line("skills", name))
        return graph

    @cached_property
    def inference(self) -> HandoffInference:
        return HandoffInference(Artifacts(self.catalog))

    @cached_property
    def agent_files(self) -> list[AgentFile]:
        return find_agent_files(self.catalog)

    @cached_property
    def loaded_files(self) -> list[LoadedFile]:
        return loaded_files(self.catalog, self.agent_files)

    @cached_property
    def tables(self) -> ProjectTables:
        tables = []
        errors = []
        for path in find_tables(self.snapshot):
            from skillvow.routing.table import read_table

            try:
                tables.append(read_table(self.snapshot.document(path)))
            except SkillvowError as error:
                errors.append(error)
        return ProjectTables(tables, errors)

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
        return Digests(self.catalog, lambda: self.graph, lambda: self.contract_index)

    @cached_property
    def markers(self) -> ProjectMarkers:
        return ProjectMarkers(*file_tests(self.catalog))

    @cached_property
    def test_files(self) -> list[BoundTest]:
        """Those that are bound, then those that are inside a skill or named for one."""
        bound = self.markers.tests
        return bound + discover_tests(self.catalog, {test.path for test in bound})

    @cached_property
    def cases(self) -> ProjectCases:
        return ProjectCases(*find_cases(self.catalog))

    @cached_property
    def tests(self) -> list[BoundTest]:
        """Everything that tests a skill: the test files, then the cases."""
        case_tests = [bind_case(case, self.contract_index) for case in self.cases.valid]
        return self.test_files + case_tests
