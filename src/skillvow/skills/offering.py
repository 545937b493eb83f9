"""Whether a model may pick a skill by its description, when no one host is meant."""

from skillvow.hosts.behaviour import Oddity
from skillvow.hosts.table import HOSTS, OBSERVED_HOSTS
from skillvow.skills.loading import Loading, copies_for, loading
from skillvow.skills.model import Skill


def why_not_offered(skill: Skill) -> str | None:
    """Its author keeps it from the model, or every host that looks at it drops or hides it."""
    if skill.frontmatter.flag("disable-model-invocation"):
        return Oddity.USER_ONLY.value
    hosts = dict.fromkeys(host for file in skill.files for host in file.hosts)
    hosts |= dict.fromkeys(HOSTS[name] for name in OBSERVED_HOSTS)
    answers = [loading(skill, host) for host in hosts if copies_for(skill, host)]
    if not answers or any(map(_is_listed_in_time, answers)):
        return None
    return answers[0].why


def _is_listed_in_time(answer: Loading) -> bool:
    """A skill of a subfolder, or one with `paths`, is listed once the agent touches the right file."""
    return answer.listed or answer.waits or (answer.loaded and Oddity.PATH_SCOPED in answer.effects)
