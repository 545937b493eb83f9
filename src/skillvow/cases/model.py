"""One case, whichever format it came from."""

from typing import Any

from msgspec import Struct

from skillvow.skills.model import Skill


class CaseText(Struct, frozen=True):
    """Text that a case holds itself, or the file that it names."""

    path: str
    text: str | None = None
    line: int = 1


class Grader(Struct, frozen=True):
    """A grader of `claude plugin eval`."""

    name: str
    settings: dict[str, Any]
    body: str


class Case(Struct, frozen=True, eq=False):
    skills: tuple[Skill, ...]
    """The first is the one that is run."""
    path: str
    id: str
    line: int
    prompt: str
    invoke: bool = True
    input: CaseText | None = None
    golden: CaseText | None = None
    fixtures: tuple[tuple[str, str], ...] = ()
    """Each file or folder, and where the prompt expects it."""
    setup: str | None = None
    """A script that prepares the scratch copy."""
    checks: tuple[str, ...] = ()
    expectations: tuple[str, ...] = ()
    graders: tuple[Grader, ...] = ()
    should_trigger: bool | None = None
    runs: int | None = None
    sources: tuple[str, ...] = ()
    """Other files that define it."""

    @property
    def skill(self) -> Skill:
        return self.skills[0]
