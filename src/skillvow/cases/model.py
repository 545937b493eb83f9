"""One case, whichever format it came from."""

from typing import NamedTuple

from msgspec import Struct

from skillvow.skills.model import Skill


class CaseText(Struct, frozen=True):
    """Text that a case holds itself or, when `text` is None, the file that holds it."""

    path: str
    text: str | None = None
    line: int = 1


class Fixture(NamedTuple):
    """A file or folder of the repository, and where in the workspace the prompt expects it."""

    source: str
    target: str


class Assertion(Struct, frozen=True):
    """Something that must be true of a run. The types are in `assertions`, and each has one grader."""

    name: str
    """What a finding, or the list of unchecked things, calls it."""

    @property
    def files(self) -> tuple[str, ...]:
        """The repository's files that it reads. A change to one makes the case's evidence stale."""
        return ()


class Case(Struct, frozen=True, eq=False, kw_only=True):
    skills: tuple[Skill, ...]
    """The first is the one that is run."""
    path: str
    id: str
    line: int = 1
    prompt: str
    invoke: bool = True
    """Whether to start the skill outright, or leave the choice to the agent."""
    input: CaseText | None = None
    fixtures: tuple[Fixture, ...] = ()
    setup: str | None = None
    """A script that prepares the workspace."""
    assertions: tuple[Assertion, ...] = ()
    should_trigger: bool | None = None
    runs: int | None = None
    sources: tuple[str, ...] = ()
    """Other files that define it."""

    @property
    def skill(self) -> Skill:
        return self.skills[0]

    @property
    def is_trigger_query(self) -> bool:
        """Whether it asks only if the skill fires, and nothing about the output."""
        return self.should_trigger is not None
