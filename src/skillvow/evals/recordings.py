"""`.skillvow/recordings/`: runs that can be graded again with no model."""

from collections.abc import Callable, Collection, Iterable
from typing import Literal

import msgspec
from msgspec import Struct

from skillvow.cases.discovery import fixture_inputs
from skillvow.cases.model import Case
from skillvow.contracts.model import CONTRACT
from skillvow.core import files, limits, paths, state
from skillvow.core.config import RunnerSettings
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import AgentSettings, Judgement
from skillvow.core.snapshot import Snapshot
from skillvow.evidence.digests import Digests
from skillvow.evidence.first_digests import FIRST_METHOD
from skillvow.evidence.hashing import SETTINGS, settings_digest
from skillvow.execution.end_state import EndState
from skillvow.execution.executor import Run
from skillvow.execution.secrets import redacted
from skillvow.skills.model import SKILL, Skill


class Recording(Struct, frozen=True):
    version: Literal[1]
    path: str
    case: str
    key: str
    observes: bool
    runs: list[Run]
    judgements: dict[str, Judgement]
    digest: str = FIRST_METHOD
    inputs: dict[str, str] = {}
    """The digests of what decided the runs. Under `sha256-v1` there is only the `key`."""


def key_of(
    case: Case, prompt: str, runner: RunnerSettings | None, digests: Digests, without: Collection[str] = ()
) -> str:
    """A digest of the skill, prompt and runner. The contract is left out, so that a new rule can be tried on old runs.

    `without` holds folders of the skill that do not count.
    """
    inputs = [key for key in digests.inputs_of(case.skill) if key not in without]
    inputs += fixture_inputs(case, digests.snapshot)
    if case.setup:
        inputs.append(case.setup)
    input_files = [path for key in inputs for path in digests.first.files(key) if paths.name(path) != CONTRACT]
    if runner:
        runner = msgspec.structs.replace(runner, timeout=1)  # so that a new timeout keeps the recordings
    parts: list[object] = [digests.first.take(input_files), prompt, msgspec.to_builtins(runner)]
    if case.inline_files or case.setup_commands or case.grading_fixtures:  # without these, older keys still fit
        parts.append((case.inline_files, case.setup_commands, case.grading_fixtures))
    if case.empty_workspace and case.fixtures:  # only there does the prompt not say where they go
        parts.append(case.fixtures)
    agent = msgspec.structs.replace(case.agent, timeout=None)
    if case.follow_ups or agent != AgentSettings():
        parts.append((case.follow_ups, msgspec.to_builtins(agent)))
    return state.digest(tuple(parts))


def digests_of(inputs: Iterable[str], digests: Digests) -> dict[str, str]:
    """What a recording stores of its inputs. As in its key, contracts and timeouts are left out."""
    members = [path for key in inputs for path in digests.members(key) if paths.name(path) != CONTRACT]
    taken = digests.take(members)
    if judge := digests.snapshot.config.judge:
        taken[f"{SETTINGS}judge"] = settings_digest(msgspec.structs.replace(judge, timeout=1))
    return taken


def changed_inputs(recording: Recording, today: dict[str, str], skill: Skill) -> list[str]:
    copies = _later_copies(recording, skill)
    today = {key: digest for key, digest in today.items() if key in recording.inputs or not key.startswith(copies)}
    return sorted({key for key, _ in recording.inputs.items() ^ today.items()})


def _later_copies(recording: Recording, skill: Skill) -> tuple[str, ...]:
    """The folders that repeat one which the recording was made of. Copying a skill keeps its recordings."""
    folders = [f"{folder}/" for folder in skill.identical_folders]
    recorded = [folder for folder in folders if f"{folder}{SKILL}" in recording.inputs]
    if not recorded:  # the first format lists no inputs
        recorded = [folder for folder in folders if recording.path.startswith(folder)] or folders[:1]
    return tuple(folder for folder in folders if folder not in recorded)


def save(snapshot: Snapshot, recording: Recording) -> None:
    path = _recording_path(recording.path, recording.case)
    files.write(snapshot.root, path, state.encode(redacted(recording, snapshot.config)))


def load(snapshot: Snapshot, case: Case, key_without: Callable[[Case, Collection[str]], str]) -> Recording:
    """`key_without` gives today's key, with some folders of the skill left out."""
    path = _recording_path(case.path, case.id)
    if snapshot.is_file(path):
        recording = state.decode(snapshot.text(path, limits.PAYLOAD_BYTES), path, Recording)
        cases = [case]
        if all(run.reply.seconds is None for run in recording.runs):  # made before a case's settings reached the agent
            cases.append(msgspec.structs.replace(case, agent=AgentSettings()))
        keys = (key_without(each, folders) for each in cases for folders in [(), _later_copies(recording, case.skill)])
        if recording.runs and recording.key in keys:
            return msgspec.structs.replace(
                recording, runs=[_with_created(run, case, snapshot) for run in recording.runs]
            )
    raise SkillvowError(
        "there is no recording of this skill, prompt and runner; make one with `skillvow test --record`"
    )


def _with_created(run: Run, case: Case, snapshot: Snapshot) -> Run:
    """An older run does not say which files are new. It began with the repository, so that can be worked out."""
    if run.end.created is not None or case.setup:
        return run
    given = {
        paths.join(target, path[len(source) :].lstrip("/"))
        for source, target in case.fixtures
        for path in snapshot.under(source, every=True) or [source]
    }
    created = [path for path in run.changes if path not in given and not snapshot.is_file(path)]
    return msgspec.structs.replace(run, end=EndState(created=created))


def _recording_path(case_path: str, case_id: str) -> str:
    return f"{paths.STATE}/recordings/{state.file_name(case_path, case_id)}.json"
