"""Whether two copies of a skill have the same content, and which has the tests."""

import re
from collections.abc import Iterable

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.skills.manifests import Plugin
from skillvow.skills.model import SkillCopy


def without_plugin_prefixes(text: str, plugins: Iterable[Plugin]) -> str:
    """A plugin's copy says `/mail:sort` where the original says `/sort`."""
    for plugin in plugins:
        if plugin.name and f"{plugin.name}:" in text:
            text = re.sub(rf"(?<![\w-]){re.escape(plugin.name)}:(?=\w)", "", text)
    return text


def have_same_content(snapshot: Snapshot, plugins: list[Plugin], one: SkillCopy, other: SkillCopy) -> bool:
    """Whether each file that both have is the same. One may have more, since a plugin often leaves out the tests."""
    if not one.file or not other.file or not _is_same_file(snapshot, plugins, one.file, other.file):
        return False
    folder = paths.parent(one.file)
    other_folder = paths.parent(other.file)
    if not folder or not other_folder:
        return True
    for path in snapshot.under(folder):
        counterpart = other_folder + path.removeprefix(folder)
        both_have_it = snapshot.is_file(path) and snapshot.is_file(counterpart)
        if both_have_it and not _is_same_file(snapshot, plugins, path, counterpart):
            return False
    return True


def count_tests(snapshot: Snapshot, copy: SkillCopy) -> int:
    """How many files of cases and of the contract the copy has."""
    folder = paths.parent(copy.file or copy.path)
    beside = sum(snapshot.is_file(paths.join(folder, name)) for name in ("CONTRACT.md", "TESTS.md"))
    return beside + len(snapshot.under(paths.join(folder, "evals")))


def _is_same_file(snapshot: Snapshot, plugins: list[Plugin], path: str, other_path: str) -> bool:
    try:
        if not path.endswith(".md"):
            return b"".join(snapshot.chunks(path)) == b"".join(snapshot.chunks(other_path))
        if snapshot.read(path) == snapshot.read(other_path):
            return True
        text = without_plugin_prefixes(snapshot.markdown(path).text, plugins)
        return text == without_plugin_prefixes(snapshot.markdown(other_path).text, plugins)
    except SkillvowError:
        return False
