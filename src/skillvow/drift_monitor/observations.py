"""One observation for each live run. They contain the users' text, so they stay in a folder that git ignores."""

import os
import time
from typing import Literal

from msgspec import Struct

from skillvow.core import files, paths, state
from skillvow.core.protocols import Reply
from skillvow.drift_monitor.criteria import vague_criteria
from skillvow.drift_monitor.documents import documents_read
from skillvow.evidence.digests import Digests
from skillvow.execution.outlines import outline_of
from skillvow.execution.run_checks import CheckedRun
from skillvow.execution.secrets import redacted
from skillvow.skills.model import Skill

_MAX_TEXT_LENGTH = 100_000


class Observation(Struct, frozen=True):
    version: Literal[1]
    input: str
    """The prompt's digest, which is equal for runs on the same input."""
    text: str
    outline: list[str]
    tools: list[str]
    vague: int | None
    """How many criteria are vague. None when the output has no criteria."""
    violated: bool
    soft: list[str]
    """The soft rules that the run broke."""
    skill: str
    """The skill's digest."""
    model: str
    runner: str
    documents: list[str] | None = None
    """The files that the run read. None when that is not known."""


def folder_of(skill: Skill) -> str:
    return f"{paths.STATE}/runs/observations/{state.file_name(skill.source)}"


def unique_name() -> str:
    """A file name that sorts by time, and is never the same in two processes or CI shards."""
    return f"{time.time_ns():020d}-{os.urandom(4).hex()}"


def observe(
    digests: Digests,
    skill: Skill,
    prompt: str,
    reply: Reply,
    checked: CheckedRun,
    runner: str,
    *,
    was_blocked: bool = False,
    tag: str = "",
) -> None:
    """Store one live run. `was_blocked` means that the hook sent the agent back, which counts as a violation.

    `tag` ends the name of the file, and says which `test` made the run.
    """
    snapshot = digests.snapshot
    skill_digest = state.digest(digests.first.take(digests.inputs_of(skill)))
    observation = Observation(
        version=1,
        input=state.digest(prompt),
        text=checked.text[:_MAX_TEXT_LENGTH],
        outline=sorted(outline_of(checked)),
        tools=sorted({call.name for call in reply.tools}),
        vague=vague_criteria(checked),
        violated=was_blocked or checked.evaluation.violated,
        soft=[rule.text for rule in checked.evaluation.broken_soft],
        skill=skill_digest[:16],
        model=reply.model,
        runner=runner,
        documents=documents_read(reply, skill, digests),
    )
    state.local_folder(snapshot.root, "runs")  # makes git ignore the folder
    name = f"{unique_name()}-{tag}" if tag else unique_name()
    path = f"{folder_of(skill)}/{name}.json"
    files.write(snapshot.root, path, state.encode(redacted(observation, snapshot.config)))
