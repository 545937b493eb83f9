"""Finding, in a run's tool calls, a read of a hidden file from outside the workspace."""

import fnmatch
import json
import os
import re
from collections.abc import Iterable, Iterator

from skillvow.core import paths
from skillvow.core.protocols import ToolCall
from skillvow.execution.workspace import Workspace

_REPOSITORY = "/the-repository"
_WORKSPACE = "/the-workspace"
"""These stand for the real folders, whose names may hold spaces."""
_WORD = r"""[^\s"'`;|&<>(),=:\[\]]+"""
_PROSE_KEYS = frozenset(("content", "new_string", "old_string", "description", "prompt", "todos"))
"""The parts of a tool's input that may mention a path without reading it."""
_FOLDER_KEYS = ("cwd", "workdir")
_FOLDER_READERS = frozenset(("grep", "rg", "ag", "cp", "rsync", "tar", "-exec", "xargs"))
"""With one of these words, naming a folder reads the files in it."""


def outside_read(calls: Iterable[ToolCall], workspace: Workspace, hidden: frozenset[str]) -> str | None:
    """The first of the hidden files that a call reaches outside the workspace, such as by `cat /home/me/repo/want.md`."""
    for call in calls:
        words = re.findall(_WORD, _with_plain_folders(" ".join(_texts(_parsed(call.input))), workspace))
        reads_folders = not _FOLDER_READERS.isdisjoint([call.name.lower(), *words])
        for path in _outside_paths(words):
            if found := _hidden_at(path, hidden, reads_folders=reads_folders):
                return found
    return None


def _parsed(tool_input: str) -> object:
    try:
        return json.loads(tool_input)
    except (ValueError, RecursionError):
        return tool_input


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict):
        for key in _FOLDER_KEYS:
            if key in value:
                yield f"cd {value[key]}"
        for key, item in value.items():
            if key not in _PROSE_KEYS and key not in _FOLDER_KEYS:
                yield from _texts(item)


def _with_plain_folders(text: str, workspace: Workspace) -> str:
    home = os.path.expanduser("~").rstrip(os.sep)
    text = re.sub(r"(?:~|\$HOME|\$\{HOME\})(?=/)", lambda _: home, text.replace("\\ ", " "))
    repository = workspace.repository
    text = text.replace(workspace.folder, _WORKSPACE)
    for folder in filter(None, (repository.folder, repository.snapshot.root, workspace.setup_copy)):
        text = re.sub(rf"(?<![\w-]){re.escape(folder)}(?![\w.-])[\"']?", _REPOSITORY, text)
    return text.replace("\\", "/")


def _outside_paths(words: list[str]) -> Iterator[str]:
    """Each word as a path, after any `cd` or `git -C`, if that is outside the workspace."""
    folder = _WORKSPACE
    previous = ""
    for word in words:
        path = paths.join(folder, word)
        if previous == "cd" or (previous == "-C" and not word.isdigit()):
            folder = path
        previous = word
        if not paths.within(path, _WORKSPACE):
            yield path


def _hidden_at(path: str, hidden: frozenset[str], *, reads_folders: bool) -> str | None:
    if not paths.within(path, _REPOSITORY):
        return _hidden_in_other_copy(path, hidden)
    relative_path = path[len(_REPOSITORY) + 1 :]
    if relative_path in hidden or paths.within(relative_path, paths.STATE):
        return relative_path
    if "*" in relative_path or "?" in relative_path:
        return min((file for file in hidden if _matches(file, relative_path)), default=None)
    if reads_folders:
        return min((file for file in hidden if paths.within(file, relative_path)), default=None)
    return None


def _matches(path: str, pattern: str) -> bool:
    """As in a shell, where `*` stays within one folder."""
    return path.count("/") == pattern.count("/") and fnmatch.fnmatchcase(path, pattern)


def _hidden_in_other_copy(path: str, hidden: frozenset[str]) -> str | None:
    """Elsewhere the path must end with a hidden file's path, folder and all. A name such as `out.md` is too common."""
    names = path.split("/")
    for start in range(len(names) - 1):
        if (ending := "/".join(names[start:])) in hidden:
            return ending
    return None
