"""Which project a path belongs to."""

import os

from skillvow.core.errors import SkillvowError


def marked_root(folder: str) -> str | None:
    """The nearest folder, from this one up, that has a config or is the top of a git repository."""
    while True:
        if os.path.exists(os.path.join(folder, "skillvow.toml")) or os.path.exists(os.path.join(folder, ".git")):
            return folder
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return None


def locate(path: str) -> tuple[str, str]:
    """The root of the project that holds `path`, and `path` relative to it."""
    if not os.path.lexists(path):
        raise SkillvowError(f"{path}: no such file or folder")
    target = os.path.abspath(path)
    if os.path.isdir(target):
        folder = target = os.path.realpath(target)
    else:
        folder = os.path.realpath(os.path.dirname(target))
        target = os.path.join(folder, os.path.basename(target))
    root = marked_root(folder) or _unmarked_root(folder)
    focus = os.path.relpath(target, root).replace(os.sep, "/")
    return root, "" if focus == "." else focus


def _unmarked_root(folder: str) -> str:
    """Outside git: the folder itself, unless it is one skill, whose project starts above `skills/`."""
    above = os.path.dirname(folder)
    if os.path.basename(above) != "skills" or not os.path.lexists(os.path.join(folder, "SKILL.md")):
        return folder
    base = os.path.dirname(above)
    return os.path.dirname(base) if os.path.basename(base).startswith(".") else base
