"""Which project a path belongs to."""

import os

from skillvow.core.errors import SkillvowError


def marked_root(folder: str) -> str | None:
    """The nearest folder, from this one up, that has a config or is the top of a git repository."""
    while True:
        if os.path.exists(os.path.join(folder, "skillvow.toml")) or os.path.exists(os.path.join(folder, ".git")):
            return folder
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent


def locate(path: str) -> tuple[str, str]:
    """The root of the project that holds `path`, and `path` relative to it."""
    if not os.path.lexists(path):
        raise SkillvowError(f"{path}: no such file or folder")
    target = os.path.abspath(path)
    if os.path.isdir(target):
        target = os.path.realpath(target)
        folder = target
    else:
        folder = os.path.realpath(os.path.dirname(target))
        target = os.path.join(folder, os.path.basename(target))
    root = marked_root(folder) or _unmarked_root(folder)
    focus = os.path.relpath(target, root).replace(os.sep, "/")
    return root, "" if focus == "." else focus


def _unmarked_root(folder: str) -> str:
    """The root outside git. It is the folder itself, except that for `p/skills/a` or `p/.claude/skills/a` it is `p`."""
    parent = os.path.dirname(folder)
    is_a_skill = os.path.basename(parent) == "skills" and os.path.lexists(os.path.join(folder, "SKILL.md"))
    if not is_a_skill:
        return folder
    above_skills = os.path.dirname(parent)
    if os.path.basename(above_skills).startswith("."):
        return os.path.dirname(above_skills)
    return above_skills
