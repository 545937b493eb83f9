"""What the cases of every format say about which skill a request should go to."""

from collections.abc import Iterable, Iterator

from skillvow.cases.assertions import AllOf, AnyOf, Not, SkillsFired
from skillvow.cases.model import Assertion, Case
from skillvow.routing.queries import TriggerQuery
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill


def queries_by_skill(catalog: Catalog, cases: Iterable[Case]) -> dict[Skill, list[TriggerQuery]]:
    """The trigger queries, and the prompts of the ordinary cases that check which skill fires."""
    queries: dict[Skill, list[TriggerQuery]] = {}
    for case in cases:
        for skill, query in _queries(catalog, case):
            queries.setdefault(skill, []).append(query)
    return queries


def _queries(catalog: Catalog, case: Case) -> Iterator[tuple[Skill, TriggerQuery]]:
    if case.should_trigger is not None:
        for skill in case.skills[:1] if case.should_trigger else case.skills:
            yield skill, TriggerQuery(case.prompt, case.should_trigger, case.path, case.alternatives)
        return
    if case.invoke:
        return
    wanted = [name for assertion in case.assertions for name in _names(assertion, case, fires=True)]
    unwanted = [name for assertion in case.assertions for name in _names(assertion, case, fires=False)]
    wanted_skills = [skill for name in wanted for skill in catalog.resolve(name, case.path)[:1]]
    if wanted_skills:
        first = case.skill if case.skill in wanted_skills else wanted_skills[0]
        yield first, TriggerQuery(case.prompt, True, case.path, tuple(wanted))
    for name in dict.fromkeys(unwanted):
        for skill in catalog.resolve(name, case.path)[:1]:
            yield skill, TriggerQuery(case.prompt, False, case.path)


def _names(assertion: Assertion, case: Case, fires: bool) -> list[str]:
    """The skills that should fire on the first prompt, or those that should not."""
    if assertion.turn not in (None, 1):
        return []
    if isinstance(assertion, AllOf | AnyOf):
        return [name for part in assertion.parts for name in _names(part, case, fires)]
    if isinstance(assertion, Not):
        return _names(assertion.part, case, not fires)
    if not isinstance(assertion, SkillsFired):
        return []
    if fires:
        may_fire_later = bool(case.follow_ups) and assertion.turn is None
        return [] if may_fire_later else list(assertion.required)
    if not assertion.allows_others and not assertion.required:
        return [case.skill.name]
    return list(assertion.forbidden)
