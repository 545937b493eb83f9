"""Skills that lie inside another skill, where their host does not look and nothing sends the agent."""

from collections.abc import Iterable

from msgspec.structs import replace

from skillvow.core import paths
from skillvow.core.findings import Cause, Finding, finding
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.skills.model import SKILL, Skill


def check(project: Project) -> Iterable[Finding]:
    for skill in project.catalog.skills:
        if not skill.description or any(copy.has_host or not copy.is_inside_skill for copy in skill.copies):
            continue
        outer = project.catalog.by_path.get(paths.join(paths.parent(skill.folder), SKILL))
        if outer is None:
            continue
        hosts = [host for copy in outer.copies for host in copy.hosts]
        if not hosts or any(host.nests for host in hosts) or _is_led_to(project, skill, outer):
            continue
        message = f"lies inside the skill '{outer.name}', which never names it, so {hosts[0].title} does not find it"
        cause = Cause("inner-skill", outer.id)
        yield replace(finding("skill-not-loaded", skill.source, 1, message, skill=skill.id, cause=cause), level="warn")


def _is_led_to(project: Project, inner: Skill, outer: Skill) -> bool:
    """Whether a page of the outer skill names the inner one's folder, or speaks of any SKILL.md."""
    name = paths.name(inner.folder)
    own = (path for path in project.snapshot.under(outer.folder) if not paths.within(path, inner.folder))
    pages = (parsable_markdown(project.catalog, path) for path in own if path.endswith(".md"))
    signs = (f"{name}/", f"`{name}`", f"{name} folder", f"{name} directory", SKILL)
    return any(sign in page.text for page in pages if page for sign in signs)
