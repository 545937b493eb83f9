"""Which copies are one skill, and which of them no host loads."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from skillvow.core import paths
from skillvow.skills.model import SKILL, SkillCopy

CopyGroup = list[SkillCopy]
"""The copies of one skill."""
BodyReader = Callable[[SkillCopy], str]
ContentComparer = Callable[[SkillCopy, SkillCopy], bool]
FileCounter = Callable[[SkillCopy], int]

_SAMPLE_FOLDERS = frozenset(("templates", "assets"))


class GroupedSkill(Struct, frozen=True):
    """`Skill` describes the fields."""

    copies: CopyGroup
    aliases: tuple[str, ...] = ()
    identical_folders: tuple[str, ...] = ()


def group_copies(
    copies: list[SkillCopy], body_of: BodyReader, are_same: ContentComparer, count_tests: FileCounter
) -> dict[str, GroupedSkill]:
    """The copies of each skill by its id, with the main copy first.

    Symlinks join their target. Mirrors and translations join by name, unless two plugins, parents or groups each
    have a skill of that name. A plugin's copy also joins a skill that has the same content.
    """
    real_files = {copy.path for copy in copies if copy.file == copy.path}
    links_to: dict[str, list[SkillCopy]] = defaultdict(list)
    by_name: dict[str, list[SkillCopy]] = defaultdict(list)
    for copy in sorted(copies, key=_rank):
        if copy.file in real_files and copy.file != copy.path:
            links_to[copy.file].append(copy)
        else:
            by_name[copy.name].append(copy)

    by_id = {}
    for name, namesakes in by_name.items():
        separate = _with_ids(name, _split(namesakes, body_of))
        for skill_id, group in _with_ids(name, _join_identical(list(separate.values()), are_same)).items():
            links = [link for copy in group for link in links_to.get(copy.path, [])]
            members = sorted([*group, *links], key=lambda copy: (copy.name != name, _rank(copy)))
            by_id[skill_id] = _grouped_skill(members, separate, count_tests)
    return by_id


def _grouped_skill(members: CopyGroup, separate: dict[str, CopyGroup], count_tests: FileCounter) -> GroupedSkill:
    """`separate` holds the namesakes as they were before identical ones were joined."""
    member_paths = {copy.path for copy in members}
    joined = {alias: group[0] for alias, group in separate.items() if group[0].path in member_paths}
    if len(joined) < 2:
        return GroupedSkill(members)
    # Cases and the contract are read from the main copy, so it is the one that has them.
    originals = sorted(joined.values(), key=lambda copy: (-count_tests(copy), _rank(copy)))
    if count_tests(originals[0]) > count_tests(members[0]):
        members = sorted(members, key=lambda copy: copy.path != originals[0].path)
    folders = (paths.parent(copy.file or copy.path) for copy in originals)
    return GroupedSkill(members, aliases=tuple(joined), identical_folders=tuple(folders))


def _join_identical(groups: list[CopyGroup], are_same: ContentComparer) -> list[CopyGroup]:
    joined: list[CopyGroup] = []
    # Shipped groups go first, so that two copies outside plugins can both join the one that a plugin ships.
    for group in sorted(groups, key=lambda group: not _is_shipped(group)):
        match = next((earlier for earlier in joined if _is_copied(earlier, group, are_same)), None)
        if match is None:
            joined.append(list(group))
        else:
            match += group
    order = {copy.path: index for index, group in enumerate(groups) for copy in group}
    return sorted(joined, key=lambda group: order[group[0].path])


def _is_shipped(group: CopyGroup) -> bool:
    return any(copy.shipped for copy in group)


def _is_copied(earlier: CopyGroup, group: CopyGroup, are_same: ContentComparer) -> bool:
    """Whether they are one skill. Two that each lie inside another skill belong to their parents, whatever they say."""
    one = earlier[0]
    other = group[0]
    if one.is_inside_skill and other.is_inside_skill:
        return False
    return _is_shipped(earlier) and are_same(one, other)


def _rank(copy: SkillCopy) -> tuple[bool | int | str, ...]:
    """A sort key that puts first the copy most likely to be the original."""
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


def _with_ids(name: str, groups: list[CopyGroup]) -> dict[str, CopyGroup]:
    """A name that one skill has is its id. Skills that share a name get a prefix, as in `mail:start`."""
    if len(groups) == 1:
        return {name: groups[0]}
    by_id = {}
    for group in groups:
        scope = next((copy.scope for copy in group if copy.scope), "")
        skill_id = f"{scope}:{name}" if scope else name
        if skill_id in by_id:
            folder_above = paths.parent(paths.parent(group[0].path))
            skill_id = f"{folder_above.replace('/', '-')}:{name}"
        by_id[skill_id] = group
    return by_id


def _split(namesakes: list[SkillCopy], body_of: BodyReader) -> list[CopyGroup]:
    """Divide copies of one name into skills: one for each scope, and one for the copies that mirror none of those."""
    if len(namesakes) == 1:
        return [namesakes]
    if _has_no_original(namesakes):
        namesakes = [_scoped_by_project(copy) for copy in namesakes]
    elif all(copy.name == "skill" and not copy.has_host for copy in namesakes):  # as in modes/mail/skill/
        namesakes = [replace(copy, scope=paths.name(paths.parent(paths.parent(copy.path)))) for copy in namesakes]
    namesakes = [_scoped_by_own_plugin(copy, namesakes) for copy in namesakes]

    by_scope: dict[str, CopyGroup] = defaultdict(list)
    for copy in namesakes:
        if copy.scope:
            by_scope[copy.scope].append(copy)
    scoped_groups = list(by_scope.values())

    unscoped_group: CopyGroup = []
    for copy in namesakes:
        if copy.scope:
            continue
        # Once there is a skill without a scope, the remaining copies are taken for mirrors of that one.
        if not unscoped_group and (group := _mirrored_group(copy, scoped_groups, body_of)):
            group.append(copy)
        else:
            unscoped_group.append(copy)
    if unscoped_group:
        return [unscoped_group, *scoped_groups]
    return scoped_groups


def _scoped_by_own_plugin(copy: SkillCopy, namesakes: list[SkillCopy]) -> SkillCopy:
    """A plugin that bundles the skills of several others does not make their namesakes one skill."""
    own = _innermost_plugin(copy)
    others = (other for other in namesakes if other.shipped and other.scope == copy.scope)
    if own and any(_innermost_plugin(other) != own for other in others):
        return replace(copy, scope=own)
    return copy


def _innermost_plugin(copy: SkillCopy) -> str:
    if not copy.shipped:
        return ""
    return max(copy.shipped, key=lambda shipment: len(shipment.plugin.root)).plugin.name


def _has_no_original(namesakes: list[SkillCopy]) -> bool:
    """Whether they lie in several subfolders, such as `web/skills` and `api/skills`, and no host reads any."""
    projects = {paths.parent(copy.skills_dir) for copy in namesakes if not copy.translated}
    return len(projects) > 1 and "" not in projects and not any(copy.has_host for copy in namesakes)


def _scoped_by_project(copy: SkillCopy) -> SkillCopy:
    """Treat the folder above the folder of skills as if it were a plugin."""
    if copy.translated:
        return copy
    return replace(copy, scope=paths.name(paths.parent(copy.skills_dir)))


def _mirrored_group(copy: SkillCopy, groups: list[CopyGroup], body_of: BodyReader) -> CopyGroup | None:
    """The skill that a copy without a scope mirrors. Two skills in one folder never mirror each other."""
    candidates = [group for group in groups if all(other.skills_dir != copy.skills_dir for other in group)]
    if not candidates:
        return None
    if len(candidates) == 1:
        return candidates[0]
    for group in candidates:
        if body_of(group[0]) == body_of(copy):
            return group
    has_no_body_to_compare = copy.translated or not copy.file
    return candidates[0] if has_no_body_to_compare else None


def is_advisory(copy: SkillCopy, group: CopyGroup, translation_dirs: set[str]) -> bool:
    """Whether the copy is one that no host loads: a translation, a sample, or a spare beside the real one."""
    if copy.has_host or copy.fault:
        return False
    if any(other.file == copy.file and other.has_host for other in group):
        return False
    if copy.translated and copy.skills_dir in translation_dirs:
        return True
    if _is_sample(copy):
        return True
    return copy.file != group[0].file and not _is_where_sources_live(copy)


def _is_sample(copy: SkillCopy) -> bool:
    folders_above = copy.path.split("/")[:-2]
    return not _SAMPLE_FOLDERS.isdisjoint(folders_above)


def _is_where_sources_live(copy: SkillCopy) -> bool:
    """Teams write a skill at the root or in `skills/`, and copy it from there to the hosts' folders."""
    return copy.path == SKILL or (copy.skills_dir == "skills" and not copy.translated)


def find_translation_dirs(groups: Iterable[CopyGroup]) -> set[str]:
    """The folders of skills that hold translations, so that one whose original is gone still counts as such."""
    with_original = (group for group in groups if not group[0].translated)
    return {copy.skills_dir for group in with_original for copy in group if copy.translated}
