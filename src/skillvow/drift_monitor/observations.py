"""Observations. They hold the users' text, so they stay in the folder that git ignores."""

import os
import time
from typing import Literal

from msgspec import Struct

from skillvow.core import files, paths, state
from skillvow.core.protocols import Reply
from skillvow.evidence.digests import Digests
from skillvow.execution.outlines import outline_of, vague_criteria
from skillvow.execution.run_checks import CheckedRun
from skillvow.execution.secrets import redacted
from skillvow.skills.model import Skill


class Observation(Struct, frozen=True):
    version: Literal[1]
    input: str
    """A digest, which tells runs on the same input."""
    text: str
    outline: list[str]
    tools: list[str]
    vague: int | None
    violated: bool
    soft: list[str]
    skill: str
    """The skill's digest."""
    model: str
    runner: str


def folder_of(skill: Skill) -> str:
    return f"{paths.STATE}/runs/observations/{state.file_name(skill.source)}"


def unique_name() -> str:
    """Sorts by time, and is never the same in two processes or CI shards."""
    return f"{time.time_ns():020d}-{os.urandom(4).hex()}"


def observe(
    digests: Digests,
    skill: Skill,
    prompt: str,
    reply: Reply,
    made: CheckedRun,
    runner: str,
    *,
    was_blocked: bool = False,
) -> None:
    snapshot = digests.snapshot
    observation = Observation(
        1,
        state.digest(prompt),
        made.text[:100_000],
        sorted(outline_of(made)),
        sorted({call.name for call in reply.tools}),
        vague_criteria(made),
        was_blocked or made.evaluation.violated,
        [rule.text for rule in made.evaluation.broken_soft],
        state.digest(digests.take(digests.inputs_of(skill)))[:16],
        reply.model,
        runner,
    )
    state.local_folder(snapshot.root, "runs")
    files.write(
        snapshot.root, f"{folder_of(skill)}/{unique_name()}.json", state.encode(redacted(observation, snapshot.config))
    )
