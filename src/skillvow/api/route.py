"""`route`."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from skillvow.api import wiring
from skillvow.api.opening import PathLike
from skillvow.core import history, limits
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import read_json
from skillvow.core.payloads import read_argument
from skillvow.core.protocols import Similarity
from skillvow.core.snapshot import Snapshot
from skillvow.routing import router
from skillvow.routing.derivation import FactChange, derive_facts
from skillvow.routing.estimate import RouteEvalResult, estimate
from skillvow.routing.facts import RoutingFacts, checked_facts
from skillvow.routing.queries import queries_of
from skillvow.routing.ranking import Ranker
from skillvow.routing.router import RouteResult
from skillvow.routing.signals import Request, Signal, read_signals
from skillvow.routing.table import TriggerTable, find_tables, read_table
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill


class Router:
    """One project's table and descriptions, read once for any number of requests."""

    def __init__(self, path: PathLike, table: PathLike | None = None) -> None:
        self.snapshot = Snapshot.open(os.fspath(path))
        self.remarks: list[str] = []
        try:
            self.table = self._read_table(table)
        except SkillvowError as error:
            raise SkillvowError(f"could not use this trigger table: {error.message}", error.path, error.line) from None

    def _read_table(self, given: PathLike | None) -> TriggerTable | None:
        found = find_tables(self.snapshot)
        if given is not None:
            table = read_table(read_json(*read_argument(os.fspath(given), limits.SOURCE_BYTES)))
        elif found:
            table = read_table(self.snapshot.document(found[0]))
            self.remarks += [f"{other} is not used; --table chooses another table" for other in found[1:]]
        else:
            return None
        invalid = (row for rows in table.rows.values() for row in rows if row.error)
        self.remarks += [f"{table.document.path}:{row.line}: could not use this row: {row.error}" for row in invalid]
        return table

    @cached_property
    def _signals(self) -> list[Signal]:
        return read_signals(self.snapshot)

    @cached_property
    def _similarity(self) -> Similarity | None:
        similarity = wiring.similarity_for(self.snapshot)
        try:
            return similarity if similarity and similarity.scores([""], [""]) else None
        except SkillvowError as error:
            self.remarks.append(f"ranked by words alone: {error}")
            return None

    def ranker(self, skills: Sequence[Skill]) -> Ranker:
        return Ranker(skills, self._similarity if skills else None)

    @cached_property
    def pickable(self) -> list[Skill]:
        """The skills that an agent may pick by their description."""
        skills = Catalog(self.snapshot).skills
        retired = ("deprecated", "suspended", "archived")
        return [
            s
            for s in skills
            if s.description and s.status not in retired and not s.frontmatter.flag("disable-model-invocation")
        ]

    @cached_property
    def _without_rows(self) -> Ranker:
        ruled = {name for name, rows in self.table.rows.items() if rows} if self.table else set()
        return self.ranker([s for s in self.pickable if ruled.isdisjoint((s.id, s.name, s.frontmatter.text("name")))])

    def route(
        self,
        request: str,
        facts: Any,
        files: Sequence[str],
        since: str | None,
        write: bool,
        why: str | None,
        top: int | None,
    ) -> RouteResult:
        table, moves = self.table, list[FactChange]()
        given = checked_facts({} if facts is None else facts, table.flags if table else None)
        if request or files or since or write:
            changed = history.changed_since(self.snapshot.root, since) if since else []
            asked = Request(request, [*(file.replace("\\", "/") for file in files), *changed])
            flags = table.flags if table else None
            known, moves = derive_facts(asked, self._signals, flags, given, write=write, from_diff=bool(changed))
        elif facts is None:
            raise SkillvowError("give a request, --facts, --path or --since")
        else:
            known = RoutingFacts(**given)
        selected = router.by_table(table, known) if table else []
        if request:
            selected += router.by_description(self._without_rows.rank(request), top)
        rows = router.why(table, why, known) if why else []
        alone = (
            [] if table or request else ["there is no trigger table, and descriptions are ranked only for a request"]
        )
        return RouteResult(table.level if table else "advisory", known, selected, moves, rows, self.remarks + alone)


def route(
    request: str = "",
    *,
    facts: Mapping[str, Any] | None = None,
    files: Sequence[str] = (),
    since: str | None = None,
    write: bool = False,
    table: PathLike | None = None,
    why: str | None = None,
    top: int | None = None,
    path: PathLike = ".",
) -> RouteResult:
    """The skills that apply to a task: by the trigger table, and by description for skills that have no rows."""
    return Router(path, table).route(request, facts and dict(facts), files, since, write, why, top)


def route_eval(path: PathLike = ".") -> RouteEvalResult:
    """Score each skill's trigger queries offline. The queries themselves are never indexed."""
    routing = Router(path)
    queries = {skill: own for skill in routing.pickable if (own := queries_of(routing.snapshot, skill))}
    if not queries:
        raise SkillvowError('no skill has trigger queries: a list of {"query", "should_trigger"} in its evals/')
    return estimate(queries, routing.ranker(routing.pickable), routing.ranker(list(queries)))
