"""Telling, from a shell command and what it printed, which skills an agent read."""

import posixpath
import re

_READERS = frozenset(("cat", "sed", "head", "tail", "nl", "awk", "less", "more", "bat", "type", "get-content", "gc"))
_SEPARATOR = r"&&|\|\||[;|\n]"
_WORD = r"""[^\s"'`()<>]+"""
_FRONTMATTER_NAME = r"""(?m)^[\s\d]{0,12}name:[ \t]*["']?([\w.-]+)"""


def skills_read(command: str, output: str, *, failed: bool) -> list[str]:
    """`cd stamp && cat SKILL.md` reads `stamp`, and `ls stamp/SKILL.md` reads nothing.

    The skill's frontmatter in the output shows a read that the command alone does not: one that is followed by a
    failure, made through a glob, or made in a folder that the host does not tell.
    """
    files = _files_read(command)
    if not files:
        return []
    named = [name for file in files if re.fullmatch(r"\w[\w.-]*", name := posixpath.basename(posixpath.dirname(file)))]
    if named and not failed and len(named) == len(files):
        return named
    return list(dict.fromkeys(re.findall(_FRONTMATTER_NAME, output)))


def _files_read(command: str) -> list[str]:
    """Each SKILL.md that is given to a program which prints files, with the folder of any `cd` before it."""
    folder = ""
    files = []
    for part in re.split(_SEPARATOR, re.sub(r"\\+", "/", command)):
        words = re.findall(_WORD, part)
        if "cd" in words[:-1]:
            folder = posixpath.join(folder, words[words.index("cd") + 1])
        elif any(posixpath.basename(word).lower() in _READERS for word in words):
            files += [posixpath.join(folder, word) for word in words if posixpath.basename(word) == "SKILL.md"]
    return [posixpath.normpath(file) for file in files]
