"""What a host does with a skill: whether it loads it, whether it lists it, and why not."""

from collections.abc import Iterable, Iterator, Mapping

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
    waits: bool = False
    """It is not loaded from the project's root, but is once the agent works in the skill's subfolder."""

    @property
    def can_load(self) -> bool:
        """Whether it loads from the root or from its subfolder."""
        return self.loaded or self.waits


def loading(skill: Skill, host: Host, copy: SkillCopy | None = None) -> Loading:
    """What the host does with the skill, at the best of the copies that it looks at.

    With `copy`, the answer is for that copy alone, as if the host looked there.
    """
    if copy is not None:
        return _copy_loading(skill, host, copy)
    answers = [_copy_loading(skill, host, each) for each in copies_for(skill, host)]
    if not answers:
        return Loading(loaded=False, listed=False, why=f"is in no folder that {host.title} reads", effects={})
    return max(answers, key=lambda answer: (answer.loaded, answer.listed, answer.waits))


def drops(skill: Skill, host: Host, copy: SkillCopy, oddity: Oddity) -> bool:
    """Whether the copy has the oddity, and that keeps the host from loading it."""
    effect = loading(skill, host, copy).effects.get(oddity)
    return effect is not None and effect.stops_loading


def stops_loading(oddity: Oddity, skill: Skill, copy: SkillCopy, hosts: Iterable[Host]) -> bool:
    """Whether the oddity keeps any of these hosts from loading the copy."""
    return any(drops(skill, host, copy, oddity) for host in hosts)


def copies_for(skill: Skill, host: Host) -> list[SkillCopy]:
    """The copies in the host's plugins and the folders that it reads. If none, those that the config gives it."""
    own = [
        copy
        for copy in skill.copies
        if host in copy.hosts or host in copy.readers or (copy.fault and host in copy.fault.only_for)
    ]
    return own or [skill.first_copy_of(file) for file in skill.files if host in file.hosts]


def _copy_loading(skill: Skill, host: Host, copy: SkillCopy) -> Loading:
    file = skill.file_of(copy)
    effects = dict(_effects_of_place(host, copy)) | _effects_of_file(host, copy, file)
    if obstacle := _obstacle(host, copy, file):
        return Loading(loaded=False, listed=False, why=obstacle, effects=effects)
    for oddity, effect in effects.items():
        if effect.stops_loading:
            return Loading(loaded=False, listed=False, why=oddity.value, effects=effects)
    if Oddity.IN_SUBPROJECT in effects:
        return Loading(loaded=False, listed=False, why=Oddity.IN_SUBPROJECT.value, effects=effects, waits=True)
    for oddity, effect in effects.items():
        if effect.stops_listing:
            return Loading(loaded=True, listed=False, why=oddity.value, effects=effects)
    return Loading(loaded=True, listed=True, why=None, effects=effects)


def _effects_of_place(host: Host, copy: SkillCopy) -> Iterator[tuple[Oddity, Effect]]:
    """What comes of where the copy lies in a folder that the host reads. A plugin brings its skills from anywhere."""
    place = copy.host_dir
    if not place or host not in place.readers or any(shipment.plugin.host is host for shipment in copy.shipped):
        return
    if len(place.way) > 1 and copy.is_inside_skill:
        if not host.finds_inner_skills:
            yield Oddity.IN_SKILL, Effect.DROPS
    elif len(place.way) > 1 and not host.nests:
        yield Oddity.IN_GROUP, Effect.DROPS
    if Oddity.IN_DOT_FOLDER in host.effects and any(name.startswith(".") for name in place.way):
        yield Oddity.IN_DOT_FOLDER, host.effects[Oddity.IN_DOT_FOLDER]
    if place.is_in_subproject:
        yield Oddity.IN_SUBPROJECT, Effect.WAITS


def _effects_of_file(host: Host, copy: SkillCopy, file: SkillFile | None) -> dict[Oddity, Effect]:
    if file is None:
        return {}
    present = oddities(file)
    if copy.is_link:
        present.insert(0, Oddity.LINKED_FILE)
    effects = {oddity: host.effects[oddity] for oddity in present if oddity in host.effects}
    if {Effect.LOSES_METADATA, Effect.LISTS_NAME_ONLY}.isdisjoint(effects.values()):
        return effects
    # The host cannot read the frontmatter, so no setting in it counts.
    return {oddity: effect for oddity, effect in effects.items() if not effect.stops_listing}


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
