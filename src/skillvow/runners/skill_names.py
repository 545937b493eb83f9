"""Gemini CLI, Copilot CLI and OpenCode know a skill by the `name` in its frontmatter, and skillvow by its folder."""

import contextlib
import re
from pathlib import Path

from skillvow.core.protocols import OfferedSkill, Task
from skillvow.core.text import decode

_FRONTMATTER_BYTES = 16384
_FRONTMATTER = r"(?s)---[ \t]*\n(.*?)\n---"
_NAME = r"""(?m)^name:[ \t]*["']?([^"'\r\n]+?)["']?(?:[ \t]+#.*)?\s*$"""


def declared_name(file: Path) -> str | None:
    """Read from its line, because some hosts load frontmatter that is not valid YAML."""
    with contextlib.suppress(OSError), file.open("rb") as stream:
        frontmatter = re.match(_FRONTMATTER, decode(stream.read(_FRONTMATTER_BYTES), str(file), lossy=True))
        if frontmatter and (name := re.search(_NAME, frontmatter[1])):
            return name[1]
    return None


def host_name(skill: OfferedSkill, task: Task) -> str:
    return declared_name(Path(task.folder, skill.path)) or skill.name


def folder_names(task: Task) -> dict[str, str]:
    """By the host's name for each skill. Gemini CLI writes `kit:stamp` as `kit-stamp`."""
    names = {host_name(skill, task): skill.name for skill in (*task.offered, task.skill) if skill}
    return {re.sub(r'[:\\/<>*?"|]', "-", name): folder for name, folder in names.items()} | names
