"""Signs that a skill breaks the specification's rules on purpose."""

from collections import Counter

from skillvow.core import paths
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.table import BUNDLED, COMMANDS
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill, SkillFile

_PACKAGE_FILES = ("__init__.py", "lib.rs", "main.rs", "mod.rs", "index.ts", "embed.go")
_PACKAGE_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml")


class NamingConventions:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        originals = (skill.files[0] for skill in catalog.skills if skill.files)
        patterns = Counter(_naming_pattern(file.frontmatter.text("name"), file.folder) for file in originals)
        self._usual = {pattern for pattern, count in patterns.items() if pattern and count > 1}

    def explain(self, skill: Skill, file: SkillFile) -> bool:
        """Whether something shows why the skill's name differs from its folder's."""
        name = file.frontmatter.text("name")
        copy = skill.first_copy_of(file)
        plugins = [shipment.plugin.name for shipment in copy.shipped]
        by_an_owner = [f"name {owner}-*" for owner in (file.frontmatter.meta("author"), *plugins)]
        if _naming_pattern(name, file.folder) in (*self._usual, *by_an_owner) or name in plugins:
            return True
        if f"name {name.partition('-')[0]}-*" in self._usual or copy.is_inside_skill:
            return True
        if copy.has_host:
            return copy.name in BUNDLED or copy.name in COMMANDS  # the name steers clear of a host's own
        return any(self._catalog.snapshot.is_file(f"{file.folder}/{each}") for each in _PACKAGE_MANIFESTS)


def _naming_pattern(name: str, folder: str) -> str:
    """How the name and its folder's name differ, if one holds the other.

    >>> _naming_pattern("post-stamp", "stamp"), _naming_pattern("stamp", "stamp-guide"), _naming_pattern("a", "b")
    ('name post-*', 'folder *-guide', '')
    """
    folder = paths.name(folder)
    for kind, longer, shorter in (("name", name, folder), ("folder", folder, name)):
        if longer != shorter and f"-{shorter}-" in f"-{longer}-":
            return f"{kind} {longer.replace(shorter, '*', 1)}"
    return ""


def is_part_of_a_program(snapshot: Snapshot, skill: Skill, file: SkillFile) -> bool:
    """Whether no host finds the skill, and it lies in the sources or the hidden folder of a program that loads it."""
    if file.hosts or any(copy.has_host for copy in skill.copies):
        return False
    folders = [folder for folder in paths.ancestors(file.folder) if folder]
    if paths.name(file.folder) == "skill" and folders:
        return True
    is_hidden = any(paths.name(folder).startswith(".") for folder in folders)
    if is_hidden and paths.name(skill.first_copy_of(file).skills_dir) != "skills":
        return True
    return any(snapshot.is_file(f"{folder}/{name}") for folder in folders for name in _PACKAGE_FILES)
