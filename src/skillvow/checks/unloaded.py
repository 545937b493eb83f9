"""Calls of a skill that is still in the repository, and that the change took out of its host's sight."""

from collections.abc import Iterable, Iterator

from skillvow.checks.references import is_a_call, missing_skill
from skillvow.core.findings import Finding
from skillvow.hosts.table import Host
from skillvow.hosts.usage import is_used
from skillvow.project import Project
from skillvow.references.graph import Reference
from skillvow.references.paths import skill_folder
from skillvow.skills.model import Skill, SkillCopy


def check(project: Project) -> Iterable[Finding]:
    for old in project.earlier.catalog.skills if project.earlier else ():
        skills = project.catalog.resolve(old.name)
        if skills and (host := _lost_host(project, old, skills)):
            yield from _calls(project, skills, host)


def _sound_copies(skills: Iterable[Skill]) -> list[SkillCopy]:
    return [copy for skill in skills for copy in skill.copies if copy.file and not copy.fault]


def _hosts_that_load(skills: Iterable[Skill]) -> set[Host]:
    return {host for copy in _sound_copies(skills) for host in (*copy.hosts, *copy.readers)}


def _lost_host(project: Project, old: Skill, skills: list[Skill]) -> Host | None:
    """A project may leave one host for another, and an installer may fill a folder that git now ignores."""
    remaining = _hosts_that_load(skills)
    for copy in _sound_copies([old]):
        for host in copy.hosts:
            is_missed = host not in remaining and (not remaining or is_used(project.snapshot, host))
            if is_missed and not project.snapshot.ignored([copy.path]):
                return host
    return None


def _calls(project: Project, skills: list[Skill], host: Host) -> Iterator[Finding]:
    """They only warn if another host or an installer still finds the skill, or a page gives its path."""
    references = [each for skill in skills for each in project.graph.callers.get(skill, ())]
    is_within_reach = any(copy.is_found_by_hosts_or_installers for copy in _sound_copies(skills))
    has_a_path = any(each.form == "path" for each in references)
    code = "unknown-skill-mentioned" if is_within_reach or has_a_path else "unknown-skill-invoked"
    name = skills[0].name
    message = (
        f"calls skill '{name}', which {host.title} loaded before this change and does not find in ./{skills[0].folder}"
    )
    for reference in references:
        if reference.offset < 0 or not _is_read_by(host, reference):
            continue
        if is_a_call(project.snapshot.markdown(reference.path), reference):
            yield missing_skill(project.catalog, code, reference, message, name)


def _is_read_by(host: Host, reference: Reference) -> bool:
    """A file in another host's folder is not, nor is a skill's version for another host."""
    caller = reference.caller
    if caller is None:
        return not reference.path.startswith(".") or reference.path.partition("/")[0] in host.folders
    copies = (copy for copy in _sound_copies([caller]) if host in (*copy.hosts, *copy.readers))
    texts = (file.markdown.text for copy in copies if (file := caller.file_of(copy)))
    folder = skill_folder(caller, reference.path)
    return not {file.markdown.text for file in caller.files if file.folder == folder}.isdisjoint(texts)
