"""Skills that lie too deep for their host on purpose: they are templates, are for another host, or are read by their path."""

import re

from skillvow.core import paths
from skillvow.hosts.table import HOSTS
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.skills.model import Skill, SkillCopy

_CALLS_ITSELF_A_TEMPLATE = r"(?i)\W*(?:[\w-]+ )?template\b"
_SET_ASIDE = r"(?i)/(?:[_.]|(?:references?|templates?|drafts?|wip|disabled|inactive|unused|backups?|old|legacy)(?:/|$))"


def _top_group(copy: SkillCopy) -> str:
    """`post` for `skills/post/letters/sort/SKILL.md`."""
    return copy.path.removeprefix(f"{copy.skills_dir}/").partition("/")[0]


def _is_named_after_another_host(copy: SkillCopy) -> bool:
    """Whether its group has a name such as `skills-codex` or `for-gemini`."""
    words = set(re.split("[-_.]", _top_group(copy).lower()))
    if copy.fault is None or words.isdisjoint(("skills", "for")):
        return False  # a plain `codex` may be a topic
    return any(key in words and not copy.fault.affects(host) for key, host in HOSTS.items())


def _loads_from_a_plugin(skill: Skill, copy: SkillCopy) -> bool:
    """Whether a plugin ships this very file, by a path at which its host does find it."""
    return any(each.file == copy.file and each.shipped and not each.fault for each in skill.copies)


class DeepGroups:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._is_reached: dict[str, bool] = {}

    def is_meant(self, skill: Skill, copy: SkillCopy) -> bool:
        if re.match(_CALLS_ITSELF_A_TEMPLATE, skill.description) or self._is_set_aside(copy):
            return True
        if _loads_from_a_plugin(skill, copy):
            return True
        if _is_named_after_another_host(copy) or self._is_a_twin_for_another_host(skill, copy):
            return True
        return self._is_reached_by_path(copy)

    def _is_set_aside(self, copy: SkillCopy) -> bool:
        """Whether its group has a name such as `_frozen` or `references`, beside skills that do load."""
        if not re.search(_SET_ASIDE, paths.parent(paths.parent(copy.path)).removeprefix(copy.skills_dir)):
            return False
        copies = (each for skill in self._project.catalog.skills for each in skill.copies)
        return any(each.skills_dir == copy.skills_dir and not each.fault for each in copies)

    def _is_a_twin_for_another_host(self, skill: Skill, copy: SkillCopy) -> bool:
        """Whether it gives a plugin's command or agent to a host that has neither, and does look into groups."""
        hosts = [each.plugin.host for each in copy.shipped]
        names = (f"commands/{skill.name}.md", f"agents/{skill.name}.md")
        twins = (paths.join(each.plugin.root, name) for each in copy.shipped for name in names)
        return any(host and host.nests for host in hosts) and any(map(self._project.snapshot.is_file, twins))

    def _is_reached_by_path(self, copy: SkillCopy) -> bool:
        """Whether a file that an agent reads leads into the copy's group."""
        group = paths.join(copy.skills_dir, _top_group(copy))
        if group not in self._is_reached:
            self._is_reached[group] = self._leads_into(group, is_the_projects=bool(copy.host_dir and not copy.shipped))
        return self._is_reached[group]

    def _leads_into(self, group: str, *, is_the_projects: bool) -> bool:
        """A project may send the agent there from a skill or a tool's settings too, and by the end of the path."""
        catalog = self._project.catalog
        loaded = [skill for skill in catalog.skills if not any(copy.fault for copy in skill.copies)]
        if any(f"~/.claude/skills/{paths.name(group)}/" in skill.body for skill in loaded):
            return True  # the group is installed by hand, for that skill to read
        if self._is_searched_by_an_agent(group):
            return True
        written = {path for path in catalog.by_path if paths.within(path, group)}
        places = [path for path, kind in self._project.page_index.surfaces.items() if kind == "instructions"]
        if is_the_projects:
            places += catalog.snapshot.named("config.yaml")
            places += [skill.source for skill in loaded]
            written = {"/".join(path.removeprefix(f"{paths.parent(group)}/").split("/")[:2]) for path in written}
        pages = (parsable_markdown(catalog, path) for path in places)
        return any(each in page.text for page in pages if page for each in written)

    def _is_searched_by_an_agent(self, group: str) -> bool:
        """Whether an agent or a command gives a path such as `skills/science/*`."""
        surfaces = self._project.page_index.surfaces.items()
        pages = (
            parsable_markdown(self._project.catalog, path) for path, kind in surfaces if kind in ("agent", "command")
        )
        return any(f"skills/{paths.name(group)}/*" in page.text for page in pages if page)
