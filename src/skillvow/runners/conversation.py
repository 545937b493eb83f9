"""The turns of one conversation, for every runner."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from msgspec.structs import replace

from skillvow.core.protocols import Reply, Task

N = TypeVar("N", int, float)


def converse(task: Task, run_turn: Callable[[Task], Reply]) -> Reply:
    """Ask `run_turn` once for each prompt, until one ends in an error.

    It gets the task with that turn's `prompt` and `turn`, and resumes its host's session when `turn` is above 1. Only
    the first turn starts the skill outright.
    """
    turns: list[Reply] = []
    for number, prompt in enumerate([task.prompt, *task.follow_ups], 1):
        started = time.monotonic()
        reply = run_turn(replace(task, prompt=prompt, turn=number, invoke=task.invoke and number == 1))
        if reply.out_of_turns and task.agent.may_run_out_of_turns:
            reply = replace(reply, error=None)
        turns.append(replace(reply, seconds=round(time.monotonic() - started, 3)))
        if reply.error:
            break
    return _joined(turns) if task.follow_ups else turns[0]


def _joined(turns: list[Reply]) -> Reply:
    last = turns[-1]
    return Reply(
        answer=last.answer,
        tools=tuple(call for turn in turns for call in turn.tools),
        fired=tuple(name for turn in turns for name in turn.fired),
        tokens=sum(turn.tokens for turn in turns),
        cost=_total(turn.cost for turn in turns),
        model=turns[0].model,
        error=f"turn {len(turns)}: {last.error}" if last.error else None,
        outside=last.outside,
        messages=tuple(message for turn in turns for message in turn.messages or [turn.answer] if message),
        model_turns=_total(turn.model_turns for turn in turns),
        seconds=_total(turn.seconds for turn in turns),
        turns=tuple(turns),
        refused=tuple(name for turn in turns for name in turn.refused),
    )


def _total(values: Iterable[N | None]) -> N | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None
