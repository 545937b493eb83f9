"""Paths at which a host never sees a skill, whatever its file holds."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.deep_groups import DeepGroups
from skillvow.core import paths
from skillvow.core.findings import CHECK_COMMAND, FIX_COMMAND, Cause, Finding, finding
from skillvow.hosts.behaviour import Oddity
from skillvow.hosts.table import HOSTS, describe_oddity
from skillvow.hosts.usage import is_claudes_home_folder
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.skills.loading import stops_loading
from skillvow.skills.model import SKILL, PathFaultKind, Skill, SkillCopy

_INSTALLER = r"[\w-]*(?:install|sync|build)[\w-]*(?:\.(?:sh|py|[cm]?[jt]s))?"


def check(project: Project) -> Iterable[Finding]:
    groups = DeepGroups(project)
    installer_sources = _installer_sources(project)
    for skill in project.catalog.skills:
        for copy in skill.copies:
            if copy.fault and copy.path in installer_sources:
                message = f"{copy.fault.message}, but the repository's own installer reads this name"
                yield replace(finding("skill-not-loaded", copy.path, 1, message, skill=skill.id), level="note")
            else:
                yield from _path_faults(project, skill, copy, groups)


def _path_faults(project: Project, skill: Skill, copy: SkillCopy, groups: DeepGroups) -> Iterator[Finding]:
    """A path at which a host never sees the skill."""
    if copy.fault and copy.fault.only_for == (HOSTS["kiro"],):
        # Only its users' reports say how deep Kiro looks, which is too little for a failure.
        yield finding("host-quirk", copy.path, 1, copy.fault.message, skill=skill.id)
    elif copy.fault:
        fix = FIX_COMMAND if copy.fault.kind is PathFaultKind.WRONG_CASE else CHECK_COMMAND
        found = finding("skill-not-loaded", copy.path, 1, copy.fault.message, skill=skill.id, fix=fix)
        is_meant = copy.fault.kind is PathFaultKind.TOO_DEEP and groups.is_meant(skill, copy)
        if copy.fault.kind is PathFaultKind.OUTSIDE_LINK:
            found = replace(found, cause=Cause("outside-link", copy.skills_dir))
            is_meant = is_claudes_home_folder(project.snapshot)  # it is for one person's machine
        yield replace(found, level="note") if is_meant else found
    elif copy.is_link and stops_loading(Oddity.LINKED_FILE, skill, copy, copy.hosts):
        advice = "Commit a copy instead" if copy.shipped else "Link the folder instead"
        message = f"{describe_oddity(Oddity.LINKED_FILE, copy.hosts)}. {advice}"
        yield finding("skill-not-loaded", copy.path, 1, message, skill=skill.id)
    elif copy.name.startswith(".") and stops_loading(Oddity.IN_DOT_FOLDER, skill, copy, copy.hosts):
        # A note, because that is how people set a skill aside.
        message = describe_oddity(Oddity.IN_DOT_FOLDER, copy.hosts)
        yield replace(finding("host-quirk", copy.path, 1, message, skill=skill.id), level="note")


def _installer_sources(project: Project) -> set[str]:
    """Each `skill.md` that lies where nothing looks, if a script that installs or builds skills knows both spellings."""
    copies = (copy for skill in project.catalog.skills for copy in skill.copies)
    miscased = (copy for copy in copies if copy.fault and copy.fault.kind is PathFaultKind.WRONG_CASE)
    unfound = [copy.path for copy in miscased if not copy.is_found_by_hosts_or_installers]
    if not unfound:
        return set()
    named = (path for path in project.snapshot.files if re.fullmatch(_INSTALLER, paths.name(path)))
    scripts = (parsable_markdown(project.catalog, path) for path in named)
    texts = [script.text for script in scripts if script and SKILL in script.text]
    return {path for path in unfound if any(paths.name(path) in text for text in texts)}
