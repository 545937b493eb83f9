"""`skillvow hook`: one event in, at most one reply out. It never approves a tool call, and always exits 0.

A write is decided here from the session's files alone. Only a prompt, a start or a stop loads the repository.
"""

import json
import os
import sys

from skillvow.contracts.boundary import real_path
from skillvow.integrations import events
from skillvow.integrations.events import HookEvent, HookReply
from skillvow.integrations.hook_session import HookSession

_NOT_OURS = (
    "SessionStart PostToolUse PostToolUseFailure SubagentStart SubagentStop Notification PreCompact PostCompact "
    "PermissionRequest StopFailure"
)


def main() -> None:
    try:
        data = json.loads(sys.stdin.buffer.read())
        # In a trial the agent must be free to trespass, so that the trial can see it.
        if "SKILLVOW_RUN" not in os.environ and (reply := answer(HookEvent(data))):
            print(json.dumps(reply), flush=True)
    except Exception as error:  # whatever goes wrong here must not lock the user out
        print(
            "skillvow hook:", ascii(" ".join(str(error).split())[:500] or type(error).__name__)[1:-1], file=sys.stderr
        )


def answer(event: HookEvent) -> HookReply | None:
    if event.name in _NOT_OURS.split():
        return None
    if event.name not in ("PreToolUse", "UserPromptSubmit", "UserPromptExpansion", "Stop", "SessionEnd"):
        raise ValueError(f"unknown event '{event.name}'")
    session = HookSession.find(event.cwd, event.session_id)
    if event.name == "PreToolUse" and not event.started():
        return _guard(event, session) if session else None
    if event.name in ("Stop", "SessionEnd"):
        if session is None:
            return None
        from skillvow.integrations import hook_stop

        return hook_stop.stop(event, session) if event.name == "Stop" else hook_stop.end(session)
    if not os.path.isdir(event.cwd):
        return None
    from skillvow.integrations import hook_start

    return hook_start.start(event, session)


def _guard(event: HookEvent, session: HookSession) -> HookReply | None:
    """A write is refused when no active skill allows it."""
    holds, refusals = session.holds(), []
    for path in filter(None, (real_path(session.root, written) for written in event.written())):
        objections = [hold.boundary.refusal(hold.skill, path) for hold in holds]
        refusals += [objection for objection in objections if objection and all(objections)]
    if refusals and any(hold.denies for hold in holds):
        return events.denial(f"skillvow: {'. '.join(refusals)}. Keep to the skill's CONTRACT.md, or ask the user.")
    if holds:
        session.note_tool(event.tool)
    return (
        events.context(event, warning := f"skillvow warns: {'. '.join(refusals)}.") | events.to_user(warning)
        if refusals
        else None
    )
