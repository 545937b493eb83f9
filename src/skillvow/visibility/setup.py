"""What a host's settings and installed plugins say about its skills."""

from collections.abc import Callable
from enum import Enum, auto

from msgspec import Struct


class Restriction(Enum):
    OFF = auto()
    USER_ONLY = auto()
    NAME_ONLY = auto()


class Override(Struct, frozen=True):
    """A setting that holds a skill back."""

    restriction: Restriction
    why: str


class InstalledPlugin(Struct, frozen=True):
    name: str
    root: str
    skills: list[str]
    """The folders that it ships, from its root."""
    why_off: str | None = None


class Setup(Struct, frozen=True):
    override: Callable[[str, str], Override | None] = lambda _name, _file: None
    """Given what the host calls a skill, and the absolute path of its SKILL.md."""
    added_folders: list[str] = []
    """Folders of personal skills besides the usual ones."""
    plugins: list[InstalledPlugin] = []
    disabled_plugins: dict[str, str] = {}
    """The reason, for each name of a plugin that a setting turns off."""
    budget: int | None = None
    """When a setting changes the host's own."""


def turned_off(setting: str, path: str) -> Override:
    return Override(Restriction.OFF, f"is turned off by `{setting}` in {path}")
