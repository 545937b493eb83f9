"""The result of `list`."""

from typing import Literal

from msgspec import Struct

SkillSource = Literal["project", "user", "plugin"]


class HostSkill(Struct, frozen=True):
    """One skill, as one host sees it."""

    id: str
    path: str
    """From the project's root, or absolute for a personal skill or an installed plugin's."""
    source: SkillSource
    loaded: bool
    """The skill can be started."""
    listed: bool
    """The model is shown it."""
    why: str | None
    """The reason, when either is false."""
    characters: int
    """What it adds to every request."""
    name: str
    """What the host calls it."""
    plugin: str | None


class HostListing(Struct, frozen=True):
    host: str
    budget: int | None
    characters: int
    skills: list[HostSkill]
    remarks: list[str]


class UnreadFile(Struct, frozen=True):
    """A settings or plugin file that the listing had to do without."""

    path: str
    line: int | None
    message: str


class UnseenSkill(Struct, frozen=True):
    """A skill of the project that is in no folder or plugin of the listed hosts."""

    id: str
    path: str


class ListResult(Struct, frozen=True, tag_field="schema", tag="skillvow.list.v1"):
    hosts: list[HostListing]
    unseen: list[UnseenSkill]
    unread: list[UnreadFile]
