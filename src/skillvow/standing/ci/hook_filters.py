"""Whether `pre-commit run --all-files` finds a file for a hook. It skips a hook that has none."""

import time
from collections.abc import Iterable
from typing import Any

from skillvow.core.documents import strings
from skillvow.standing.ci.expressions import as_text, is_unknown, regex_matches
from skillvow.standing.ci.model import CannotFollowError

_MAX_SECONDS = 1
"""The processor time for all the patterns of a repository."""
_SUFFIXES = {
    "markdown": (".md",),
    "yaml": (".yml", ".yaml"),
    "json": (".json",),
    "toml": (".toml",),
    "python": (".py",),
    "shell": (".sh", ".bash"),
    "javascript": (".js", ".mjs", ".cjs"),
    "ts": (".ts",),
}


def _types(path: str) -> set[str]:
    """The common ones of pre-commit's file types."""
    known = {name for name, suffixes in _SUFFIXES.items() if path.endswith(suffixes)}
    return {"file", "text", *known} if known else {"file"}


def _has_wanted_type(hook: dict[str, Any], path: str) -> bool:
    types = _types(path)
    alternatives = strings(hook.get("types_or"))
    if alternatives and types.isdisjoint(alternatives):
        return False
    return types.issuperset(strings(hook.get("types"))) and types.isdisjoint(strings(hook.get("exclude_types")))


class HookFilters:
    def __init__(self, files: Iterable[str]) -> None:
        self._files = sorted(files)
        self._seconds = 0.0

    def select_a_file(self, config: dict[str, Any], hook: dict[str, Any]) -> bool:
        """A file must pass both the config's patterns and the hook's."""
        for path in self._files:
            start = time.process_time()
            is_selected = _has_wanted_type(hook, path) and _passes(hook, path) and _passes(config, path)
            self._seconds += time.process_time() - start
            if is_selected:
                return True
            if self._seconds > _MAX_SECONDS:
                raise CannotFollowError("hook patterns that take this long")
        return False


def _passes(settings: dict[str, Any], path: str) -> bool:
    if "files" in settings and not _matches(as_text(settings["files"]), path):
        return False
    return "exclude" not in settings or not _matches(as_text(settings["exclude"]), path)


def _matches(pattern: str, path: str) -> bool:
    found = regex_matches(f"/{pattern}/", path)
    if is_unknown(found):
        raise CannotFollowError(f"the hook's pattern `{pattern[:100]}`")
    return bool(found)
