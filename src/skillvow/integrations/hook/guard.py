"""What the hook does before a tool call: refuse a write that no active skill allows, and advise on the first one."""

from skillvow.contracts.boundary import ignores_case, real_path
from skillvow.hosts.hooks.protocol import HookEvent, HookReply, ReplyKind
from skillvow.integrations.hook.session import ActiveSkill, HookSession


def on_tool_call(event: HookEvent, session: HookSession) -> HookReply | None:
    active_skills = session.active_skills()
    refusals = []
    denied = False
    writes_in_repository = False
    for written in event.written_paths:
        path = real_path(session.root, written)
        if path:
            writes_in_repository = True
        if path and (path_refusals := _refusals(active_skills, path, session.root)):
            refusals += path_refusals
            if any(active.denies and _boundary_level(active, path) == "fail" for active in active_skills):
                denied = True
    reasons = ". ".join(refusals)

    if denied:
        return HookReply(ReplyKind.DENY, f"skillvow: {reasons}. Keep to the skill's CONTRACT.md, or ask the user.")
    if active_skills:
        session.record_tool(event.tool)
    advice = session.take_write_advice() if writes_in_repository else None
    if refusals:
        return HookReply(ReplyKind.WARNING, "\n".join(filter(None, [f"skillvow warns: {reasons}.", advice])))
    if advice:
        return HookReply(ReplyKind.CONTEXT, advice)
    return None


def _refusals(active_skills: list[ActiveSkill], path: str, root: str) -> list[str]:
    """Why each skill may not write the path. Empty if any one of them may."""
    refusals = []
    for active in active_skills:
        refusal = active.boundary.refusal(active.skill, path, ignore_case=ignores_case(root))
        if refusal is None or _boundary_level(active, path) == "off":
            return []
        refusals.append(refusal)
    return refusals


def _boundary_level(active: ActiveSkill, path: str) -> str:
    """The level that `[rules]` gives a write outside the boundary. Most configs set none, and skip the imports."""
    if not active.rules:
        return "fail"
    import msgspec

    from skillvow.checks.levels import configured_level
    from skillvow.core.config import Config

    config = msgspec.convert({"rules": active.rules}, Config)
    return configured_level(config, "boundary", active.skill, [path, active.path]) or "fail"
