"""What a case's graders need to know of the workspace, taken before it is removed."""

import os
from collections.abc import Iterable, Mapping

from msgspec import Struct

from skillvow.cases.assertions import CommandSucceeds, FileExists, RunPart, Target, WorkspaceFiles, leaves
from skillvow.cases.model import Case
from skillvow.core import globs, limits, paths, processes, state
from skillvow.core.errors import SkillvowError
from skillvow.core.processes import ProcessResult
from skillvow.core.text import decode
from skillvow.execution.workspace import FileChange, Workspace

_MAX_TEXT_BYTES = limits.PAYLOAD_BYTES // 8
"""For each glob. A recording holds several runs, and must stay small enough to read."""


class CommandResult(Struct, frozen=True, omit_defaults=True):
    process: ProcessResult | None = None
    """None if the program could not be started."""
    error: str = ""
    timeout: float = 0


class EndState(Struct, frozen=True, omit_defaults=True):
    """Only what the case asked for is filled in."""

    matches: dict[str, str | None] = {}
    """For each glob of a `FileExists`, the first path that it matches."""
    texts: dict[str, dict[str, str]] = {}
    """For each glob of a `WorkspaceFiles`, the text of each file. A glob that matches too much is left out."""
    created: list[str] | None = None
    old_texts: dict[str, str] | None = None
    """The text from before the run of each changed file that was there."""
    commands: dict[str, CommandResult] = {}
    """By `command_key`."""


def command_key(assertion: CommandSucceeds) -> str:
    """A digest of what decides the command's result. What is expected of it may change after a recording."""
    return state.digest((assertion.command, assertion.answer_on_stdin, assertion.workspace_variable))


def grader_commands(case: Case) -> list[CommandSucceeds]:
    return [assertion for assertion in leaves(case.assertions) if isinstance(assertion, CommandSucceeds)]


def targets_of(case: Case) -> list[Target]:
    return [assertion.target for assertion in leaves(case.assertions) if hasattr(assertion, "target")]


def read_files(workspace: Workspace, case: Case, changes: Mapping[str, FileChange]) -> EndState:
    """The state without the commands' results, since a command may change the files."""
    targets = targets_of(case)
    sought = [one.glob for one in leaves(case.assertions) if isinstance(one, FileExists) and not one.created_only]
    read = [target.glob for target in targets if isinstance(target, WorkspaceFiles)]
    present = []
    if sought or read:
        present = [path for path in workspace.paths() if path in changes or path not in workspace.installed]
    texts = {glob: _texts(workspace, glob, present) for glob in dict.fromkeys(read)}
    return EndState(
        matches={glob: _first_match(workspace, glob, present) for glob in sought},
        texts={glob: found for glob, found in texts.items() if found is not None},
        created=[path for path in changes if not workspace.had(path)],
        old_texts=_old_texts(workspace, changes) if RunPart.DIFF in targets else None,
    )


def _first_match(workspace: Workspace, glob: str, present: list[str]) -> str | None:
    """A path with no wildcard may also name a folder, or a file of a skill."""
    path = paths.join("", glob)
    if not paths.escapes(path) and os.path.lexists(os.path.join(workspace.folder, path)):
        return path
    return next((path for path in present if globs.matches(glob, path)), None)


def _texts(workspace: Workspace, glob: str, present: list[str]) -> dict[str, str] | None:
    texts = {}
    room = _MAX_TEXT_BYTES
    for path in present:
        if path != glob and not globs.matches(glob, path):
            continue
        try:
            content = workspace.read(path, room)
        except SkillvowError:
            return None
        if content is not None:
            room -= len(content)
            texts[path] = decode(content, path, lossy=True)
    return texts


def _old_texts(workspace: Workspace, changes: Iterable[str]) -> dict[str, str] | None:
    try:
        return {path: decode(workspace.read_initial(path), path, lossy=True) for path in changes if workspace.had(path)}
    except SkillvowError:
        return None


def texts_before(workspace: Workspace, changed: list[str]) -> dict[str, str | None]:
    texts: dict[str, str | None] = {}
    for path in filter(workspace.had, changed):
        old = _old_texts(workspace, [path])
        texts[path] = old[path] if old else None
    return texts


def run_commands(workspace: Workspace, case: Case, answer: str) -> dict[str, CommandResult]:
    """In the case's order. Graders that share a command share one run of it."""
    results = {}
    for assertion in grader_commands(case):
        key = command_key(assertion)
        if key not in results:
            results[key] = _run_command(workspace, case, assertion, answer)
    return results


def _run_command(workspace: Workspace, case: Case, assertion: CommandSucceeds, answer: str) -> CommandResult:
    if not assertion.command:
        return CommandResult(error="it has no command")
    timeout = assertion.timeout or workspace.repository.snapshot.config.tests.timeout
    env = dict(case.agent.env)
    if assertion.workspace_variable:
        env[assertion.workspace_variable] = workspace.folder
    stdin = answer if assertion.answer_on_stdin else ""
    folder = workspace.folder
    if assertion.repository_folder is not None:
        folder = os.path.join(workspace.repository.snapshot.root, assertion.repository_folder)
    workspace.expect_changes()
    try:
        process = processes.run(assertion.command, folder, timeout, stdin=stdin, env=env)
    except SkillvowError as error:
        return CommandResult(error=str(error))
    if process.ending == "interrupted":
        raise SkillvowError("interrupted")
    return CommandResult(process, timeout=timeout)
