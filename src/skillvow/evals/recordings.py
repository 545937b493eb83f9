"""`.skillvow/recordings/`: runs that can be graded again with no model."""

from typing import Literal

import msgspec
from msgspec import Struct

from skillvow.cases.discovery import fixture_inputs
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
    """A digest of all that a run depends on. The contract is left out, so that a new rule can be tried on old runs."""
    inputs = [*digests.inputs_of(case.skill), *fixture_inputs(case, digests.snapshot)]
    if case.setup:
        inputs.append(case.setup)
    input_files = [path for key in inputs for path in digests.files(key) if paths.name(path) != CONTRACT]
    if runner:
        runner = msgspec.structs.replace(runner, timeout=1)  # so that a new timeout keeps the recordings
    return state.digest((digests.take(input_files), prompt, msgspec.to_builtins(runner)))


def save(snapshot: Snapshot, recording: Recording) -> None:
    path = _recording_path(recording.path, recording.case)
    files.write(snapshot.root, path, state.encode(redacted(recording, snapshot.config)))


def load(snapshot: Snapshot, case: Case, key: str) -> Recording:
    path = _recording_path(case.path, case.id)
    if snapshot.is_file(path):
        recording = state.decode(snapshot.text(path, limits.PAYLOAD_BYTES), path, Recording)
        if recording.key == key and recording.runs:
            return recording
    raise SkillvowError(
        "there is no recording of this skill, prompt and runner; make one with `skillvow test --record`"
    )


def _recording_path(case_path: str, case_id: str) -> str:
    return f"{paths.STATE}/recordings/{state.file_name(case_path, case_id)}.json"


class CachingJudge:
    """Asks each question once. In a replay it has no judge, and answers from the recorded `judgements` alone."""

    def __init__(self, judge: Judge | None) -> None:
        self._judge = judge
        self.judgements: dict[str, Judgement] = {}

    def judge(self, criterion: str, material: str) -> Judgement:
        key = state.digest((criterion, material))
        if key not in self.judgements:
            if self._judge is None:
                return Judgement(None, "it needs a [judge]")
            self.judgements[key] = self._judge.judge(criterion, material)
        return self.judgements[key]
