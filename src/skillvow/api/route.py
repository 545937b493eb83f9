"""`route`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from skillvow.api import wiring
from skillvow.api.opening import PathLike
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.routing.estimate import RouteEvalResult
from skillvow.routing.router import Router, RouteResult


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
    if top is not None and top < 0:
        raise SkillvowError(f"top must be at least 1, not {top}")
    if isinstance(facts, Mapping):
        facts = dict(facts)
    router = open_router(path, table)
    return router.route(request, facts=facts, files=files, since=since, write=write, why=why, top=top or None)


def route_eval(path: PathLike = ".", *, table: PathLike | None = None) -> RouteEvalResult:
    """Score each skill's trigger queries offline. The queries themselves are never indexed."""
    from skillvow.cases.discovery import find_cases
    from skillvow.cases.routing_queries import queries_by_skill

    router = open_router(path, table)
    found = find_cases(router.catalog)
    queries = queries_by_skill(router.catalog, found.cases)
    for error in found.errors:
        if not queries or _is_file_of_queries(error.path or ""):
            raise error
    return replace(router.evaluate(queries), unread=[error.path or "" for error in found.errors])


def _is_file_of_queries(path: str) -> bool:
    return path.endswith((".json", ".jsonl")) or "trigger" in path


def open_router(path: PathLike, table: PathLike | None = None) -> Router:
    table_file = None if table is None else os.fspath(table)
    return Router(Snapshot.open(os.fspath(path)), table_file, wiring.similarity_for)
