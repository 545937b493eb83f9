"""Skills with no folder of their own: a SKILL.md directly in `skills/`, or pages that a README has users copy there."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.core import globs, paths
from skillvow.core.findings import Finding, finding
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.skills.model import SKILL, SkillCopy

_README = "README.md"
_COPIES_PAGES = r"(?m)^[ $]*cp (?:-\w+ )*(?:\./)?(?P<pages>[\w.*/-]+\.md) (?:~/|\./|\$HOME/)?\.claude/skills/? *$"


def check(project: Project) -> Iterable[Finding]:
    yield from _hiding_their_neighbours(project)
    yield from _copies_in_the_readme(project)


def _hiding_their_neighbours(project: Project) -> Iterator[Finding]:
    """Claude Code takes a plugin's `skills/` for one skill if it has a SKILL.md, and looks no further."""
    for root in dict.fromkeys(plugin.root for plugin in project.catalog.plugins if plugin.host is CLAUDE):
        path = paths.join(root, f"skills/{SKILL}")
        index = parsable_markdown(project.catalog, path)
        if index is None:
            continue
        copies = (copy for skill in project.catalog.skills for copy in skill.copies)
        hidden = sorted(copy.name for copy in copies if _is_hidden(copy, paths.parent(path)))
        if not hidden:
            continue
        others = f" and {len(hidden) - 1} more" if len(hidden) > 1 else ""
        message = (
            f"makes {CLAUDE.title} take this folder for one skill, which hides '{hidden[0]}'{others}; "
            "move it into a folder of its own"
        )
        leads_to_them = any(f"{name}/{SKILL}" in index.text for name in hidden)
        yield replace(finding("skill-not-loaded", path, 1, message), level="note" if leads_to_them else "warn")


def _is_hidden(copy: SkillCopy, folder: str) -> bool:
    """A manifest may still list the skill's own folder."""
    own_folder = paths.parent(copy.path)
    if paths.parent(own_folder) != folder:
        return False
    return all(each.entry.folder != own_folder for each in copy.shipped)


def _copies_in_the_readme(project: Project) -> Iterator[Finding]:
    """Beside real skills, such pages may be guides that they share. And a README that speaks of SKILL.md knows the rule."""
    readme = parsable_markdown(project.catalog, _README)
    if readme is None or project.catalog.skills or SKILL in readme.text:
        return
    for match in re.finditer(_COPIES_PAGES, readme.text):
        if any(globs.matches(match["pages"], path) for path in project.snapshot.files):
            message = f"copies {match['pages']} into .claude/skills, where {CLAUDE.title} loads only NAME/{SKILL}; give each a folder"
            found = finding(
                "skill-not-loaded", _README, readme.line(match.start("pages")), message, subject=match["pages"]
            )
            yield replace(found, level="warn")
            return
