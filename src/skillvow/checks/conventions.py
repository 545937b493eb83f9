"""Signs that a skill's name or description breaks the specification on purpose."""

import re
from collections import Counter
from functools import cached_property

from skillvow.core import paths
from skillvow.core.text import is_one_typo_apart
from skillvow.hosts.behaviour import Oddity
from skillvow.hosts.table import BUNDLED, COMMANDS
from skillvow.references.links import parsable_markdown
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill, SkillFile
from skillvow.skills.names import name_problem, normal_name
from skillvow.skills.oddities import oddities

MIN_HOUSE_STYLE = 3


class NamingConventions:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        originals = [skill.files[0] for skill in catalog.skills if skill.files]
        self._by_fault: dict[str | None, list[SkillFile]] = {}
        for file in originals:
            self._by_fault.setdefault(_style(file.frontmatter.text("name")), []).append(file)
        patterns = Counter(_naming_pattern(file.frontmatter.text("name"), file.folder) for file in originals)
        self._originals = originals
        described = (file for file in originals if file.frontmatter.text("description"))
        self.nameless = [file for file in described if not file.frontmatter.text("name")]
        self.names_are_left_out = len(self.nameless) >= max(MIN_HOUSE_STYLE, len(originals) // 2)
        readable = (file for file in originals if not file.frontmatter.missing)
        undescribed = sum("description" not in file.frontmatter.data for file in readable)
        self.descriptions_are_left_out = undescribed == len(originals) and undescribed >= MIN_HOUSE_STYLE
        are_plain = all(file.frontmatter.is_absent for file in originals)
        self.frontmatter_is_left_out = are_plain and len(originals) >= MIN_HOUSE_STYLE
        self._usual = {pattern for pattern, count in patterns.items() if pattern and count > 1}

    @cached_property
    def mismatches_are_usual(self) -> bool:
        return sum(Oddity.NAME_MISMATCH in oddities(file) for file in self._originals) >= MIN_HOUSE_STYLE

    @cached_property
    def paths_given_to_agents(self) -> set[str]:
        """The path of each SKILL.md that a page in the top `agents/` folder spells out."""
        pages = (parsable_markdown(self._catalog, path) for path in self._catalog.snapshot.under("agents"))
        return {path for page in pages if page for path in re.findall(r"[\w./-]{1,200}/SKILL\.md", page.text)}

    def is_house_style(self, name: str) -> bool:
        return len(self.in_the_style_of(name)) >= MIN_HOUSE_STYLE

    def in_the_style_of(self, name: str) -> list[SkillFile]:
        """The skills whose names break the specification in the way that this one does."""
        return self._by_fault.get(_style(name), [])

    @cached_property
    def names_are_labels(self) -> bool:
        """Whether most names are titles such as "Sort Mail", so that only the folders are ids."""
        titles = sum(" " in file.frontmatter.text("name").strip() for file in self._originals)
        return titles >= MIN_HOUSE_STYLE and 2 * titles > len(self._originals)

    def explains_mismatch(self, skill: Skill, file: SkillFile) -> bool:
        """Whether something shows why the skill's name differs from its folder's."""
        name = file.frontmatter.text("name")
        copy = skill.first_copy_of(file)
        plugins = [shipment.plugin.name for shipment in copy.shipped]
        by_an_owner = [f"name {owner}-*" for owner in (str(file.frontmatter.meta("author")).lower(), *plugins)]
        if _naming_pattern(name, file.folder) in (*self._usual, *by_an_owner) or name in plugins:
            return True
        if f"name {name.partition('-')[0]}-*" in self._usual or copy.is_inside_skill or self.names_are_labels:
            return True
        if name == copy.name.replace("_", "-"):
            return True  # the folder is a Python package
        if name.isascii() != copy.name.isascii():
            return True  # one translates the other
        if copy.has_host and (copy.name in BUNDLED or copy.name in COMMANDS):
            return True  # the name steers clear of a host's own
        if self.mismatches_are_usual and _naming_pattern(name, file.folder):
            return True
        if skill.is_the_projects_own:
            # In a project, the folder often has a shorter or longer form of the name that a skill came with.
            return bool(_naming_pattern(name, file.folder))
        return not copy.is_found_by_hosts_or_installers and not is_one_typo_apart(name, copy.name)


def _style(name: str) -> str | None:
    """What the specification has against the name. Titles in another script are one style, whatever else they hold."""
    return name_problem(normal_name(name)) if name.isascii() else "another script"


def _naming_pattern(name: str, folder: str) -> str:
    """How the name and its folder's name differ, if one holds the other.

    >>> _naming_pattern("post-stamp", "stamp"), _naming_pattern("stamp", "stamp-guide"), _naming_pattern("a", "b")
    ('name post-*', 'folder *-guide', '')
    """
    folder = re.sub(r"^\d+(?=-)", "0", paths.name(folder))  # numbered folders follow one pattern
    for kind, longer, shorter in (("name", name, folder), ("folder", folder, name)):
        if longer != shorter and f"-{shorter}-" in f"-{longer}-":
            return f"{kind} {longer.replace(shorter, '*', 1)}"
    return ""
