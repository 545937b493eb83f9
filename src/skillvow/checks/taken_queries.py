"""Under `--since`: trigger queries that went to the right skill before the change, and go to another now."""

from collections import defaultdict
from collections.abc import Iterable

from skillvow.core.findings import Finding, finding
from skillvow.core.text import join_some, one_line
from skillvow.project import Project
from skillvow.skills.model import Skill


def check(project: Project) -> Iterable[Finding]:
    if project.earlier is None:
        return
    before = {skill.id: _listing(skill) for skill in project.earlier.catalog.skills}
    changed = {skill for skill in project.catalog.skills if before.get(skill.id) != _listing(skill)}
    if not changed:
        return
    for (owner, taker), texts in _taken(project, project.earlier).items():
        cause = taker if taker in changed else owner
        if cause not in changed:
            continue
        quoted = join_some(f"'{one_line(text, 100)}'" for text in texts)
        message = f"by an offline estimate, '{taker.id}' now takes what went to '{owner.id}': {quoted}"
        yield finding(
            "trigger-taken",
            cause.source,
            cause.frontmatter.document.line("description"),
            message,
            skill=cause.id,
            subject=f"{owner.id} {taker.id}",
            fix="skillvow route --eval",
            witness={"from": owner.id, "to": taker.id, "queries": texts},
        )


def _listing(skill: Skill) -> tuple[object, ...]:
    """What an agent knows of a skill when it picks one."""
    frontmatter = skill.frontmatter
    return skill.name, skill.description, frontmatter.text("when_to_use"), frontmatter.flag("disable-model-invocation")


def _taken(project: Project, earlier: Project) -> dict[tuple[Skill, Skill], list[str]]:
    """The queries, by the skill that they are for and the skill that wins them now."""
    from skillvow.cases.routing_queries import queries_by_skill
    from skillvow.routing.estimate import is_right, winner_of
    from skillvow.routing.ranking import Ranker, selectable

    queries = queries_by_skill(project.catalog, project.cases.valid)
    if not queries:
        return {}
    skills = selectable(project.catalog.skills)
    now = Ranker(skills)
    before = Ranker(selectable(earlier.catalog.skills))
    taken = defaultdict(list)
    for owner in skills:
        for query in queries.get(owner, ()):
            taker = winner_of(now, query) if query.should_trigger else None
            if taker is None or is_right(taker, owner, query):
                continue
            former = winner_of(before, query)
            if former and former.id == owner.id:
                taken[owner, taker].append(query.text)
    return taken
