"""`skillvow hook`: one event in, at most one reply out. It never approves a tool call, and always exits 0.

A write is decided from the session's files alone. Only a prompt, a skill's start or a stop loads the repository, so
the modules for those are imported late.
"""

import json
import os
import sys

from skillvow.hosts.hooks.protocol import EventKind, HookEvent, HookReply
from skillvow.hosts.hooks.table import sender_of
from skillvow.integrations.hook.guard import on_tool_call
from skillvow.integrations.hook.session import BLOCK_REASON, HookSession

_MAX_ERROR_CHARACTERS = 500


def main() -> None:
    try:
        _answer(json.loads(sys.stdin.buffer.read()))
    except BrokenPipeError:  # the host has gone, and Python would fail on the same write as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:  # whatever goes wrong here must not lock the user out
        print("skillvow hook:", _one_ascii_line(error), file=sys.stderr)


def _answer(data: object) -> None:
    # In a test run the agent must be free to break its contract, or no test could fail.
    if "SKILLVOW_RUN" in os.environ:
        return
    payload = data if isinstance(data, dict) else {}
    host = sender_of(payload)
    event = host.parse(payload)
    if event is None:
        return
    reply = _handle(event)
    if reply is not None:
        print(json.dumps(host.render(reply, payload)), flush=True)


def _handle(event: HookEvent) -> HookReply | None:
    session = HookSession.find(event.cwd, event.session_id)
    if event.kind in (EventKind.PROMPT, EventKind.SKILL_START):
        if not os.path.isdir(event.cwd) or (session and _continues_turn(event, session)):
            return None
        from skillvow.integrations.hook.start import on_start

        return on_start(event, session)

    if session is None:
        return None
    if event.kind is EventKind.TOOL_CALL:
        return on_tool_call(event, session)
    if not session.active_skills():  # only the advice for a write that never came is left
        session.delete_if_idle()
        return None

    from skillvow.integrations.hook.stop import on_session_end, on_stop

    if event.kind is EventKind.STOP:
        return on_stop(event, session)
    on_session_end(session)
    return None


def _continues_turn(event: HookEvent, session: HookSession) -> bool:
    """Whether the host sent this prompt by itself, to go on with a turn in which a skill is active."""
    if event.is_task_report:
        return any(not active.waiting for active in session.active_skills())
    return BLOCK_REASON in event.prompt and any(active.blocks for active in session.active_skills())


def _one_ascii_line(error: Exception) -> str:
    message = " ".join(str(error).split())[:_MAX_ERROR_CHARACTERS]
    quoted = ascii(message or type(error).__name__)
    return quoted[1:-1]
