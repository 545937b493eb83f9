"""A gate, and the changes that select it."""

from collections.abc import Callable
from enum import Enum

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.errors import SkillvowError


class UnfollowedStep(Struct, frozen=True):
    """A CI step that names `skillvow verify`, where it could not be shown that a failure fails the job."""

    path: str
    line: int
    reason: str


class CiGate(Struct, frozen=True):
    path: str
    scopes: frozenset[str]
    """The folders that it verifies."""
    selected_by: Callable[[str], bool]

    def holds(self, path: str) -> bool:
        return any(paths.within(path, scope) for scope in self.scopes) and self.selected_by(path)


class FoundGates(Struct, frozen=True):
    gates: list[CiGate]
    errors: list[SkillvowError]
    """One for each CI file that could not be read."""
    unfollowed: list[UnfollowedStep] = []


class Alteration(Enum):
    """What a job did before `verify` that keeps it from judging the change."""

    BASELINE = "`skillvow baseline --add` accepts the failures first, so it cannot fail"
    FILES = "git may put other content into the checkout first, so a change cannot fail it"


UNKNOWN = "\ue000"
"""Stands in a value for text that is known only when the job runs."""
OWN_REPOSITORY = UNKNOWN + "own"
"""Stands for the name or the owner of the repository, which a guard against forks is taken to spell right."""
MAIN_BRANCHES = ("main", "master", "develop", "trunk")
TOPIC_BRANCH = "topic"
"""Stands for the branch of a change."""
BASE = "__base__"
"""Stands for the branch or commit that a change is compared with."""
WORKSPACE = "/__workspace__"
"""Stands for the folder in which a job starts."""


class CannotFollowError(Exception):
    """The message completes "could not follow"."""


class Script(Struct, frozen=True, kw_only=True):
    """Shell text, where it is written, and how its shell starts."""

    text: str
    files: tuple[str, ...]
    """The files in which the text may stand. A GitLab job can be put together from several."""
    line: int = 1
    folder: str = WORKSPACE
    errexit: bool = False
    pipefail: bool = False
    arguments: tuple[str, ...] = ()
    """`$0`, `$1` and so on."""


class Job(Struct, frozen=True, kw_only=True):
    """What a step's script finds round it."""

    variables: tuple[tuple[str, str], ...] = ()
    checkout: str = WORKSPACE
    pushed_branch: str | None = None
    allowed_statuses: tuple[int, ...] = ()
    """Exit statuses, besides 0, that do not fail the job."""
    alterations: frozenset[Alteration] = frozenset()
    """What the earlier steps did."""

    def repository_path(self, location: str) -> str | None:
        """The repository's path for an absolute one, or None if it is unknown or outside the checkout."""
        if UNKNOWN in location or not paths.within(location, self.checkout):
            return None
        return location.removeprefix(self.checkout).lstrip("/")
