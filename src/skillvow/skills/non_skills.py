"""Files that are called SKILL.md and are no skills: phase files, and bundles for other products."""

from collections import Counter
from collections.abc import Callable

from skillvow.core import paths
from skillvow.skills.model import SkillCopy


def non_skill_paths(copies: list[SkillCopy], is_plain_markdown: Callable[[SkillCopy], bool]) -> set[str]:
    """The paths of the copies that have no frontmatter, and that nobody meant a host to load."""
    hostless = [copy for copy in copies if not copy.has_host and not copy.fault and not copy.translated]
    plain = [copy for copy in hostless if is_plain_markdown(copy)]
    all_in = Counter(copy.skills_dir for copy in copies)
    plain_in = Counter(copy.skills_dir for copy in plain)

    def is_among_plain_files(copy: SkillCopy) -> bool:
        count = plain_in[copy.skills_dir]
        return count > 1 and count * 2 > all_in[copy.skills_dir]

    return {
        copy.path
        for copy in plain
        if _is_phase_file(copy) or (not _is_where_installers_look(copy) and is_among_plain_files(copy))
    }


def _is_phase_file(copy: SkillCopy) -> bool:
    """Such as `skills/deploy/prepare/SKILL.md`, below `skills/deploy/SKILL.md`."""
    return copy.is_inside_skill and paths.name(paths.parent(paths.parent(copy.path))) != "skills"


def _is_where_installers_look(copy: SkillCopy) -> bool:
    """In a folder called `skills`, or at the top of a repository that is itself a folder of skills."""
    return paths.name(copy.skills_dir) in ("skills", "")
