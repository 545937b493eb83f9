"""Which skills a case is for."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from skillvow.cases.model import Case
from skillvow.core import paths
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_SAMPLE_FOLDERS = frozenset(("assets", "examples", "references", "templates"))


def skills_under_test(catalog: Catalog, path: str) -> tuple[Skill, ...]:
    """The skill whose folder holds the file, or else those of the plugin around it."""
    if owner := catalog.owner(path):
        return (owner,)
    return _skills_of_folder(catalog, _folder_above_evals(path), path)


def skill_of_file(catalog: Catalog, path: str, *stated_names: object) -> Skill | None:
    """The skill whose folder holds the file, or else the first that it states, or else the deepest that its path names.

    A stated name may be a path, such as `../skills/post` or `skills/post/SKILL.md`.
    """
    if owner := catalog.owner(path):
        return owner
    stated = [paths.name(name.removesuffix("/SKILL.md").rstrip("/")) for name in stated_names if isinstance(name, str)]
    *folders, file_name = path.split("/")
    for name in (*stated, file_name.partition(".")[0], *reversed(folders)):
        if named := catalog.resolve(name, path):
            return named[0]
    return None


def is_sample(catalog: Catalog, path: str) -> bool:
    """Whether a skill ships the file for its users to copy, as a skill about writing evals does."""
    owner = catalog.owner(path)
    return owner is not None and path.removeprefix(f"{owner.folder}/").partition("/")[0] in _SAMPLE_FOLDERS


def is_test_material(catalog: Catalog, path: str, suite_path: str) -> bool:
    """False for a part of a skill that a suite only reads, such as a reference, which the agent must still see."""
    owner = catalog.owner(path)
    if owner is None or path == suite_path:
        return True
    folder = paths.parent(suite_path)
    return folder != owner.folder and paths.within(path, folder)


def with_unique_ids(cases: Iterable[Case]) -> list[Case]:
    """For a format that lets cases share a name: the second `greets` becomes `greets (2)`."""
    unique: dict[str, Case] = {}
    seen: Counter[str] = Counter()
    for case in cases:
        case_id = case.id
        while case_id in unique:
            seen[case.id] += 1
            case_id = f"{case.id} ({seen[case.id] + 1})"
        unique[case_id] = replace(case, id=case_id)
    return list(unique.values())


def _folder_above_evals(path: str) -> str:
    """`plugins/post` for `plugins/post/evals/one/case.yaml`. With no `evals/`, the file's own folder."""
    above, separator, _ = f"/{path}".rpartition("/evals/")
    return above[1:] if separator else paths.parent(path)


def _skills_of_folder(catalog: Catalog, folder: str, path: str) -> tuple[Skill, ...]:
    enclosing = [plugin for plugin in catalog.plugins if paths.within(path, plugin.root)]
    nearest = max(enclosing, key=lambda plugin: len(plugin.root), default=None)
    if nearest and nearest.root == folder:
        shipped = [skill for skill in catalog.skills if _is_shipped_from(skill, folder)]
        namesakes = [skill for skill in shipped if skill.name == nearest.name]
        return tuple(namesakes or shipped)
    if folder:
        return ()
    return tuple(skill for skill in catalog.skills if not skill.folder)  # the repository itself is the skill


def _is_shipped_from(skill: Skill, plugin_root: str) -> bool:
    return any(plugin.root == plugin_root for copy in skill.copies for plugin, _ in copy.shipped)
