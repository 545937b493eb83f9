"""What the hook does before a tool call: refuse a write that no active skill allows, and advise on the first one."""

from skillvow.contracts.boundary import ignores_case
from skillvow.hosts.hooks.protocol import HookEvent, HookReply, ReplyKind
from skillvow.integrations.hook.session import ActiveSkill, HookSession
from skillvow.integrations.hook.worktrees import place_of


def on_tool_call(event: HookEvent, session: HookSession) -> HookReply | None:
    active_skills = session.active_skills()
    checkouts = session.checkouts()
    places = [place for written in event.written_paths if (place := place_of(written, checkouts))]
    for checkout, _ in filter(None, [place_of(event.cwd, checkouts), *places]):
        _follow_into(checkout, session, active_skills)
    refusals = []
    denied = False
    for _, path in places:
        if path and (path_refusals := _refusals(active_skills, path, session.root)):
            refusals += path_refusals
            if any(active.denies and _boundary_level(active, path) == "fail" for active in active_skills):
                denied = True
    reasons = ". ".join(refusals)

    if denied:
        return HookReply(ReplyKind.DENY, f"skillvow: {reasons}. Keep to the skill's CONTRACT.md, or ask the user.")
    if active_skills:
        session.record_tool(event.tool)
    advice = session.take_write_advice() if places else None
    if refusals:
        return HookReply(ReplyKind.WARNING, "\n".join(filter(None, [f"skillvow warns: {reasons}.", advice])))
    if advice:
        return HookReply(ReplyKind.CONTEXT, advice)
    return None


def _follow_into(checkout: str, session: HookSession, active_skills: list[ActiveSkill]) -> None:
    """Note the state of another worktree before a skill's first tool call there."""
    if checkout == session.root:
        return
    newcomers = [active for active in active_skills if session.tree_state(active.skill, checkout) is None]
    if newcomers:
        from skillvow.integrations.hook.start import on_new_checkout

        on_new_checkout(checkout, session, newcomers)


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
