"""One case, whichever format it came from."""

from typing import NamedTuple

from msgspec import Struct

from skillvow.core.protocols import AgentSettings as AgentSettings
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


class InlineFile(NamedTuple):
    """A file that the case holds itself, and where in the workspace it goes."""

    target: str
    content: str


class Scoring(Struct, frozen=True, kw_only=True):
    """A run scores the weighted share of its assertions that hold, and passes if that reaches the threshold."""

    threshold: float
    averages_runs: bool = False
    """Whether the mean of the runs must reach it, and not each run."""


class Assertion(Struct, frozen=True, kw_only=True):
    """Something that must be true of a run. The types are in `assertions`, and each has one grader."""

    name: str
    """What a finding, or the list of unchecked things, calls it."""
    weight: float = 1
    """Counts only in a case that has a `scoring`."""
    turn: int | None = None
    """The one turn of the conversation that it looks at, from 1. With None, it looks at the whole run."""

    @property
    def files(self) -> tuple[str, ...]:
        """The repository's files that it reads. A change to one makes the case's evidence stale."""
        return tuple(path for child in self.children for path in child.files)

    @property
    def children(self) -> tuple["Assertion", ...]:
        """The assertions that it is made of."""
        return ()


class Case(Struct, frozen=True, eq=False, kw_only=True):
    skills: tuple[Skill, ...]
    """The first is the one that is run."""
    names_skills: bool = True
    """False if `skills` are just those of the plugin around it. A pass then vouches only for those that fired."""
    path: str
    id: str
    line: int = 1
    format: str
    """The format's short name, such as `vally`."""
    prompt: str
    follow_ups: tuple[str, ...] = ()
    """The user's later turns, in the same conversation."""
    invoke: bool = True
    """Whether to start the skill outright, or leave the choice to the agent."""
    input: CaseText | None = None
    empty_workspace: bool = False
    """Whether the run starts with only the skills and the fixtures, and not in a copy of the repository."""
    fixtures: tuple[Fixture, ...] = ()
    inline_files: tuple[InlineFile, ...] = ()
    grading_fixtures: tuple[Fixture, ...] = ()
    """Placed after the agent has finished, for the graders' commands."""
    setup: str | None = None
    """A script that prepares the workspace."""
    setup_commands: tuple[str, ...] = ()
    """Lines of shell that prepare it, after the script."""
    agent: AgentSettings = AgentSettings()
    assertions: tuple[Assertion, ...] = ()
    scoring: Scoring | None = None
    """With None, every assertion must hold."""
    should_trigger: bool | None = None
    """Only for a trigger query. An ordinary case says the same with a `SkillsFired`."""
    forbids_all_skills: bool = False
    """Whether a trigger query fails when any skill fires, and not only its own."""
    alternatives: tuple[str, ...] = ()
    """The names of other skills that may rightly take a trigger query."""
    runs: int | None = None
    skip_reason: str | None = None
    """Why it cannot be run here, such as "it needs a simulated user"."""
    sources: tuple[str, ...] = ()
    """Other files that define it."""

    @property
    def skill(self) -> Skill:
        return self.skills[0]

    @property
    def is_trigger_query(self) -> bool:
        """Whether it asks only if the skill fires, and nothing about the output."""
        return self.should_trigger is not None
