"""What the hook does before a tool call: refuse a write that no active skill allows."""

from skillvow.contracts.boundary import real_path
from skillvow.hosts.hooks.protocol import HookEvent, HookReply, ReplyKind
from skillvow.integrations.hook.session import ActiveSkill, HookSession


def on_tool_call(event: HookEvent, session: HookSession) -> HookReply | None:
    active_skills = session.active_skills()
    refusals = []
    for written in event.written_paths:
        path = real_path(session.root, written)
        if path:
            refusals += _refusals(active_skills, path)
    reasons = ". ".join(refusals)

    if refusals and any(active.denies for active in active_skills):
        return HookReply(ReplyKind.DENY, f"skillvow: {reasons}. Keep to the skill's CONTRACT.md, or ask the user.")
    if active_skills:
        session.record_tool(event.tool)
    if refusals:
        return HookReply(ReplyKind.WARNING, f"skillvow warns: {reasons}.")
    return None


def _refusals(active_skills: list[ActiveSkill], path: str) -> list[str]:
    """Why each skill may not write the path. Empty if any one of them may."""
    refusals = []
    for active in active_skills:
        refusal = active.boundary.refusal(active.skill, path)
        if refusal is None:
            return []
        refusals.append(refusal)
    return refusals
