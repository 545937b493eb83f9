"""Every gate of a project. The readers are imported only where there is a CI config to read."""

from msgspec import Struct

from skillvow.core.errors import TooLargeError
from skillvow.core.snapshot import Snapshot
from skillvow.standing.ci.model import CiGate, UnfollowedStep


class FoundGates(Struct, frozen=True):
    gates: list[CiGate]
    errors: list[TooLargeError]
    """One for each CI file that could not be read."""
    unfollowed: list[UnfollowedStep] = []


def find_gates(snapshot: Snapshot) -> FoundGates:
    if not snapshot.under(".github/workflows", every=True) and not snapshot.is_file(".gitlab-ci.yml"):
        return FoundGates([], [])
    from skillvow.standing.ci import github, gitlab
    from skillvow.standing.ci.tracer import Tracer

    tracer = Tracer(snapshot)
    gates = [*github.gates(tracer), *gitlab.gates(tracer)]
    return FoundGates(gates, tracer.refused)
