"""Trigger queries: requests that should, or should not, make an agent pick a skill."""

from msgspec import Struct


class TriggerQuery(Struct, frozen=True):
    text: str
    should_trigger: bool
    path: str
    alternatives: tuple[str, ...] = ()
    """The names of other skills that may rightly take it."""
