"""Which copies are one skill."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from skillvow.core import paths
from skillvow.skills.model import SKILL, SkillCopy

Group = list[SkillCopy]


def group_copies(copies: list[SkillCopy], body_of: Callable[[SkillCopy], str]) -> Iterator[tuple[str, Group]]:
    """Each skill's id and its copies, the one to list it at first.

    Symlinks join their target. Mirrors and translations join by name, unless two plugins, parents or groups each
    have a skill of that name.
    """
    real = {copy.path for copy in copies if copy.file == copy.path}
    links: dict[str, Group] = defaultdict(list)
    by_name: dict[str, Group] = defaultdict(list)
    for copy in sorted(copies, key=_rank):
        if copy.file in real and copy.file != copy.path:
            links[copy.file].append(copy)
        else:
            by_name[copy.name].append(copy)
    for name, namesakes in by_name.items():
        groups = _split(namesakes, body_of)
        taken: set[str] = set()
        for group in groups:
            scope = next((copy.scope for copy in group if copy.scope), "") if len(groups) > 1 else ""
            skill = f"{scope}:{name}" if scope else name
            if skill in taken:
                skill = f"{paths.parent(paths.parent(group[0].path)).replace('/', '-')}:{name}"
            taken.add(skill)
            linked = [link for copy in group for link in links.get(copy.path, [])]
            yield skill, sorted([*group, *linked], key=lambda copy: (copy.name != name, _rank(copy)))


def _rank(copy: SkillCopy) -> tuple[bool | int | str, ...]:
    return (
        copy.file is None,
        copy.translated,
        not copy.has_host,
        copy.file != copy.path,
        not copy.shipped,
        copy.path.count("/"),
        not copy.path.startswith(".claude/"),
        copy.path,
    )


def _split(namesakes: Group, body_of: Callable[[SkillCopy], str]) -> list[Group]:
    if len(namesakes) == 1:
        return [namesakes]
    bases = {paths.parent(copy.skills_dir) for copy in namesakes if not copy.translated}
    if len(bases) > 1 and "" not in bases and not any(copy.has_host for copy in namesakes):
        # Nothing says which is the original, so each folder with a shelf of its own stands as a plugin would.
        namesakes = [c if c.translated else replace(c, scope=paths.name(paths.parent(c.skills_dir))) for c in namesakes]
    scoped: dict[str, Group] = {}
    for copy in namesakes:
        if copy.scope:
            scoped.setdefault(copy.scope, []).append(copy)
    groups = list(scoped.values())
    plain: Group = []
    for copy in namesakes:
        if not copy.scope:
            # Two folders on one shelf are never mirrors of each other.
            open_to = [group for group in groups if all(other.skills_dir != copy.skills_dir for other in group)]
            if len(open_to) > 1 and not plain:
                same = [group for group in open_to if body_of(group[0]) == body_of(copy)]
                open_to = same or (open_to if copy.translated or not copy.file else [])
            (open_to[0] if open_to and not plain else plain).append(copy)
    return [plain, *groups] if plain else groups


def is_advisory(copy: SkillCopy, group: Group, spare_shelves: set[str]) -> bool:
    """Whether the copy is one that no host loads: a translation, a sample, or a spare beside the real one."""
    if copy.has_host or copy.fault:
        return False
    if any(other.file == copy.file and other.has_host for other in group):
        return False
    if (copy.translated and copy.skills_dir in spare_shelves) or {"templates", "assets"} & set(
        copy.path.split("/")[:-2]
    ):
        return True
    is_source = copy.path == SKILL or (copy.skills_dir == "skills" and not copy.translated)
    return copy.file != group[0].file and not is_source


def translated_shelves(groups: Iterable[Group]) -> set[str]:
    """The shelves that hold translations, so that one whose original is gone is still seen as a translation."""
    return {copy.skills_dir for group in groups if not group[0].translated for copy in group if copy.translated}
