"""`.skillvow/recordings/`: runs that can be judged again with no model."""

from typing import Literal

import msgspec
from msgspec import Struct

from skillvow.cases.model import Case
from skillvow.contracts.model import CONTRACT
from skillvow.core import files, limits, paths, state
from skillvow.core.config import RunnerSettings
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Judge, Judgement
from skillvow.core.snapshot import Snapshot
from skillvow.evidence.digests import Digests
from skillvow.execution.executor import Run
from skillvow.execution.secrets import redacted


class Recording(Struct, frozen=True):
    version: Literal[1]
    path: str
    case: str
    key: str
    observes: bool
    runs: list[Run]
    judgements: dict[str, Judgement]


def key_of(case: Case, prompt: str, runner: RunnerSettings | None, digests: Digests) -> str:
    """All that a run depends on. The contract is left out, so that a new rule can be tried on old runs."""
    keys = [
        *digests.inputs_of(case.skill),
        *(source + "/" * digests.snapshot.is_folder(source) for source, _ in case.fixtures),
    ]
    inputs = [path for key in (*keys, case.setup or "") for path in digests.files(key) if paths.name(path) != CONTRACT]
    settings = msgspec.to_builtins(runner and msgspec.structs.replace(runner, timeout=1))
    return state.digest((digests.take(inputs), prompt, settings))


def _path(case: Case) -> str:
    return f"{paths.STATE}/recordings/{state.file_name(case.path, case.id)}.json"


def save(
    snapshot: Snapshot, case: Case, key: str, observes: bool, runs: list[Run], judgements: dict[str, Judgement]
) -> None:
    recording = Recording(1, case.path, case.id, key, observes, runs, judgements)
    files.write(snapshot.root, _path(case), state.encode(redacted(recording, snapshot.config)))


def load(snapshot: Snapshot, case: Case, key: str) -> Recording:
    path = _path(case)
    recording = (
        state.decode(snapshot.text(path, limits.PAYLOAD_BYTES), path, Recording) if snapshot.is_file(path) else None
    )
    if recording is None or recording.key != key or not recording.runs:
        raise SkillvowError(
            "there is no recording of this skill, prompt and runner; make one with `skillvow test --record`"
        )
    return recording


class RememberingJudge:
    """Asks about the same material once, and in a replay answers from the recording alone."""

    def __init__(self, judge: Judge | None, known: dict[str, Judgement]) -> None:
        self._judge, self.known = judge, known

    def judge(self, criterion: str, material: str) -> Judgement:
        if (key := state.digest((criterion, material))) not in self.known:
            if self._judge is None:
                return Judgement(None, "it needs a [judge]")
            self.known[key] = self._judge.judge(criterion, material)
        return self.known[key]
