"""What a host does with a skill: whether it loads it, whether it lists it, and why not."""

from collections.abc import Mapping

from msgspec import Struct

from skillvow.core.errors import TooLargeError
from skillvow.hosts.behaviour import Effect, Oddity
from skillvow.hosts.table import Host
from skillvow.skills.model import Skill, SkillCopy, SkillFile
from skillvow.skills.oddities import oddities


class Loading(Struct, frozen=True):
    """What one host does with one skill, leaving the host's other skills aside."""

    loaded: bool
    """The skill can be started."""
    listed: bool
    """The model is shown it."""
    why: str | None
    """The reason, when either is false."""
    effects: Mapping[Oddity, Effect]
    """What the host does about each of the skill's oddities. Those that it ignores are left out."""


def loading(skill: Skill, host: Host, copy: SkillCopy | None = None) -> Loading:
    """What the host does with the skill, at the best of the copies that it looks at.

    With `copy`, the answer is for that copy alone, as if the host looked there.
    """
    if copy is not None:
        return _copy_loading(skill, host, copy)
    answers = [_copy_loading(skill, host, each) for each in _copies_for(skill, host)]
    if not answers:
        return Loading(loaded=False, listed=False, why=f"is in no folder that {host.title} reads", effects={})
    return max(answers, key=lambda answer: (answer.loaded, answer.listed))


def _copies_for(skill: Skill, host: Host) -> list[SkillCopy]:
    """The copies in the host's folders and plugins. If it has none, those that the config's `hosts` gives it."""
    own = [copy for copy in skill.copies if host in copy.hosts or (copy.fault and host in copy.fault.only_for)]
    return own or [skill.first_copy_of(file) for file in skill.files if host in file.hosts]


def _copy_loading(skill: Skill, host: Host, copy: SkillCopy) -> Loading:
    file = skill.file_of(copy)
    effects = _effects(host, copy, file)
    if obstacle := _obstacle(host, copy, file):
        return Loading(loaded=False, listed=False, why=obstacle, effects=effects)
    for oddity, effect in effects.items():
        if effect.stops_loading:
            return Loading(loaded=False, listed=False, why=oddity.value, effects=effects)
    for oddity, effect in effects.items():
        if effect.stops_listing:
            return Loading(loaded=True, listed=False, why=oddity.value, effects=effects)
    return Loading(loaded=True, listed=True, why=None, effects=effects)


def _effects(host: Host, copy: SkillCopy, file: SkillFile | None) -> dict[Oddity, Effect]:
    if file is None:
        return {}
    present = oddities(file)
    if copy.is_link:
        present.insert(0, Oddity.LINKED_FILE)
    return {oddity: host.effects[oddity] for oddity in present if oddity in host.effects}


def _obstacle(host: Host, copy: SkillCopy, file: SkillFile | None) -> str | None:
    """Why the host does not get to the file, or why we cannot read it and so cannot say that it loads."""
    if copy.fault and copy.fault.affects(host):
        return copy.fault.message
    if file is None:
        return "has no file to read"
    if file.error:
        return file.error.message
    if isinstance(file.frontmatter.error, TooLargeError):
        return file.frontmatter.error.message
    return None
