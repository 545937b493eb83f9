"""`.skillvow/runs/mutation/`: each skill's latest verdicts, and the outcomes that a rerun goes on from."""

from typing import Literal

from msgspec import Struct

from skillvow.core import files, limits, paths, state
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.evals.mutation.results import MutationResult
from skillvow.evidence.digests import Digests
from skillvow.skills.model import Skill


class StoredMutation(Struct, frozen=True, kw_only=True):
    version: Literal[1] = 1
    outcomes: dict[str, dict[str, list[bool | None]]] = {}
    """By the digest of a case's inputs, and then of what was removed: whether each run passed."""
    result: MutationResult | None = None
    inputs: dict[str, str] = {}
    """The digests of the files that `result` depends on."""


def load(snapshot: Snapshot, skill: Skill) -> StoredMutation:
    """A file that is missing or damaged reads as empty, since it only saves work."""
    try:
        return state.read(snapshot.root, _path(skill), StoredMutation, limits.PAYLOAD_BYTES)
    except SkillvowError:
        return StoredMutation()


def save(snapshot: Snapshot, skill: Skill, stored: StoredMutation) -> None:
    state.runs_folder(snapshot.root, "mutation")  # makes git ignore the folder
    files.write(snapshot.root, _path(skill), state.encode(stored))


def latest_mutation(digests: Digests, skill: Skill) -> MutationResult | None:
    """The latest verdicts, unless the skill or its cases have changed since."""
    stored = load(digests.snapshot, skill)
    return stored.result if digests.take(stored.inputs) == stored.inputs else None


def _path(skill: Skill) -> str:
    return f"{paths.STATE}/runs/mutation/{state.file_name(skill.id)}.json"
