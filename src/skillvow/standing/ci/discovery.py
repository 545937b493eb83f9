"""Every gate of a project. The readers are imported only where there is a CI config to read."""

import os

from skillvow.core import paths
from skillvow.core.repository import repository_above
from skillvow.core.snapshot import Snapshot
from skillvow.standing.ci.model import CiGate, FoundGates, UnfollowedStep

_WORKFLOWS = ".github/workflows"
_GITLAB_CONFIG = ".gitlab-ci.yml"


def find_gates(snapshot: Snapshot) -> FoundGates:
    """The gates in the CI files at the top of the git repository, of which the project may be a subfolder."""
    if snapshot.majordomus and snapshot.is_file(snapshot.majordomus.gates):
        from skillvow.standing.ci.majordomus import find_model_gates

        return find_model_gates(snapshot, snapshot.majordomus)
    own = _read_gates(snapshot)
    top = repository_above(snapshot.root)
    if top is None:
        return own
    reason = "CI runs only the files at the top of the git repository, so this one cannot fail a change"
    unfollowed = [UnfollowedStep(path, 1, reason) for path in sorted({gate.path for gate in own.gates})]
    unfollowed += own.unfollowed
    if not any(os.path.exists(os.path.join(top, name)) for name in (_WORKFLOWS, _GITLAB_CONFIG)):
        return FoundGates([], own.errors, unfollowed)
    outer = _read_gates(Snapshot(top, fallback=snapshot.config))
    folder = os.path.relpath(snapshot.root, top).replace(os.sep, "/")
    up = "../" * len(folder.split("/"))
    gates = [_seen_from(folder, up + gate.path, gate) for gate in outer.gates]
    unfollowed += [UnfollowedStep(up + step.path, step.line, step.reason) for step in outer.unfollowed]
    return FoundGates([gate for gate in gates if gate.scopes], own.errors, unfollowed)


def _seen_from(folder: str, path: str, gate: CiGate) -> CiGate:
    """A gate for the project in `folder`. A `verify` of a folder above it leaves a nested project out."""
    scopes = frozenset(scope.removeprefix(folder).lstrip("/") for scope in gate.scopes if paths.within(scope, folder))
    return CiGate(path, scopes, lambda changed: gate.selected_by(f"{folder}/{changed}"))


def _read_gates(snapshot: Snapshot) -> FoundGates:
    workflows = snapshot.under(_WORKFLOWS, every=True)
    configs = [path for path in workflows if path.endswith((".yml", ".yaml")) and paths.parent(path) == _WORKFLOWS]
    if snapshot.is_file(_GITLAB_CONFIG):
        configs.append(_GITLAB_CONFIG)
    if not configs:
        return FoundGates([], [])
    from skillvow.standing.ci import github, gitlab
    from skillvow.standing.ci.files import CiFiles
    from skillvow.standing.ci.tracer import TooComplexError, Tracer

    files = CiFiles(snapshot)
    gates: list[CiGate] = []
    unfollowed: list[UnfollowedStep] = []
    for path in configs:
        tracer = Tracer(files)
        read = gitlab.gates if path == _GITLAB_CONFIG else github.gates
        try:
            gates.extend(read(tracer, path))
        except (TooComplexError, RecursionError):
            unfollowed.append(UnfollowedStep(path, 1, "could not follow a file with this many ways to go"))
        unfollowed += [step for place, step in tracer.unfollowed.items() if place not in tracer.gate_lines]
    return FoundGates(gates, list(files.errors.values()), list(dict.fromkeys(unfollowed)))
