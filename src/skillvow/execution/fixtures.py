"""Preparing a workspace for one case: its fixtures, its own files, and its setup."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence

from skillvow.cases.model import Case, Fixture
from skillvow.core import files, paths, processes
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import one_line
from skillvow.execution.workspace import Workspace
from skillvow.skills.model import SKILL


def asked_for(case: Case) -> list[Fixture]:
    """The case's fixtures, and its input if that is a file, since the prompt names it."""
    if case.input is None or case.input.text is not None:
        return list(case.fixtures)
    return [*case.fixtures, Fixture(case.input.path, case.input.path)]


def grading_files(snapshot: Snapshot, case: Case) -> list[Fixture]:
    """The case's grading fixtures, with each folder replaced by the files in it."""
    found = []
    for source, target in case.grading_fixtures:
        folder = snapshot.resolve(source)
        if folder is None or paths.escapes(folder) or not snapshot.is_folder(folder):
            found.append(Fixture(source, target))
            continue
        found += [Fixture(path, _moved(path, folder, target)) for path in snapshot.under(folder, every=True)]
    return found


def read_hidden_fixtures(snapshot: Snapshot, cases: Iterable[Case], keys: frozenset[str]) -> dict[str, bytes]:
    """The answer keys that some case asks for by name, as when one skill's golden is the next one's input.

    They stay in memory, so that no other run can find them on disk.
    """
    contents = {}
    for case in cases:
        for source, _ in [*asked_for(case), *grading_files(snapshot, case)]:
            if source not in contents and (source in keys or snapshot.resolve(source) in keys):
                with contextlib.suppress(SkillvowError):
                    contents[source] = snapshot.read(source, files.NO_LIMIT, keep=False)
    return contents


def set_up_case(workspace: Workspace, case: Case, hidden_fixtures: Mapping[str, bytes]) -> None:
    """Put the case's files in the workspace, and run its setup there. A later file replaces an earlier one."""
    _place_all(workspace, asked_for(case), hidden_fixtures)
    for target, content in case.inline_files:
        workspace.write(paths.join("", target), content.encode(errors="backslashreplace"))
    if case.setup and (problem := _run(["bash", workspace.setup_script(case.setup)], workspace, case)):
        raise SkillvowError(problem, case.setup)
    for line in case.setup_commands:
        if problem := _run(["bash", "-c", line], workspace, case):
            raise SkillvowError(f"the setup command `{one_line(line, 80)}` failed: {problem}", case.path, case.line)


def place_grading_fixtures(workspace: Workspace, case: Case, hidden_fixtures: Mapping[str, bytes]) -> None:
    """They replace whatever the agent has left at their paths."""
    _place_all(workspace, grading_files(workspace.repository.snapshot, case), hidden_fixtures)


def _run(command: Sequence[str], workspace: Workspace, case: Case) -> str | None:
    """What went wrong, if anything did."""
    timeout = workspace.repository.snapshot.config.tests.timeout
    workspace.expect_changes()
    return processes.run(command, workspace.folder, timeout, env=case.agent.env).problem(timeout)


def _place_all(workspace: Workspace, fixtures: Iterable[Fixture], hidden_fixtures: Mapping[str, bytes]) -> None:
    snapshot = workspace.repository.snapshot
    for source, written_target in fixtures:
        target = paths.join("", written_target)
        if snapshot.is_file(source) and workspace.is_folder(target):
            target = paths.join(target, paths.name(source))
        if source in hidden_fixtures:
            workspace.write(target, hidden_fixtures[source], executable=source in snapshot.listing.executable)
        else:
            _place_fixture(workspace, source, target)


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
            workspace.place(path, _moved(path, real_source, target))


def _moved(path: str, folder: str, target: str) -> str:
    """Where a file of `folder` is, once that folder is at `target`."""
    return paths.join(target, path[len(folder) :].lstrip("/"))
