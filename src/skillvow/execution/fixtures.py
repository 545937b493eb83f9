"""Preparing a workspace for one case: its fixtures and its setup script."""

import contextlib
from collections.abc import Iterable, Mapping

from skillvow.cases.model import Case, Fixture
from skillvow.core import paths, processes
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.execution.frozen import NO_SIZE_LIMIT
from skillvow.execution.workspace import Workspace
from skillvow.skills.model import SKILL


def asked_for(case: Case) -> list[Fixture]:
    """The case's fixtures, and its input if that is a file, since the prompt names it."""
    if case.input is None or case.input.text is not None:
        return list(case.fixtures)
    return [*case.fixtures, Fixture(case.input.path, case.input.path)]


def read_hidden_fixtures(snapshot: Snapshot, cases: Iterable[Case], keys: frozenset[str]) -> dict[str, bytes]:
    """The answer keys that some case asks for by name, as when one skill's golden is the next one's input.

    They stay in memory, so that no other run can find them on disk.
    """
    contents = {}
    for case in cases:
        for source, _ in asked_for(case):
            if source in keys or snapshot.resolve(source) in keys:
                with contextlib.suppress(SkillvowError):
                    contents[source] = snapshot.read(source, NO_SIZE_LIMIT, keep=False)
    return contents


def set_up_case(workspace: Workspace, case: Case, hidden_fixtures: Mapping[str, bytes]) -> None:
    """Copy the case's fixtures into the workspace, and run its setup script there."""
    for source, written_target in asked_for(case):
        target = paths.name(source) if paths.escapes(written_target) else written_target
        if source in hidden_fixtures:
            workspace.add(target, hidden_fixtures[source])
        else:
            _place_fixture(workspace, source, target)
    if not case.setup:
        return
    timeout = workspace.repository.snapshot.config.tests.timeout
    process = processes.run(["bash", f"{workspace.repository.folder}/{case.setup}"], workspace.folder, timeout)
    if problem := process.problem(timeout):
        raise SkillvowError(problem, case.setup)


def _place_fixture(workspace: Workspace, source: str, target: str) -> None:
    """A folder brings no answer key along, since the frozen repository has none. Nor does it bring an ablated skill."""
    repository = workspace.repository
    real_source = repository.snapshot.resolve(source)
    if real_source is None or paths.escapes(real_source):
        return
    contents = repository.under(real_source)
    if not contents:
        workspace.place(real_source, target)
    holds_ablated_skill = any(paths.name(path) == SKILL and path in workspace.without for path in contents)
    for path in contents:
        if not (holds_ablated_skill and path in workspace.without):
            workspace.place(path, paths.join(target, path[len(real_source) :].lstrip("/")))
