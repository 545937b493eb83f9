"""What the hook does on a prompt, and when a skill starts."""

import contextlib
import os

from skillvow.contracts.boundary import real_path
from skillvow.contracts.file_checks import readiness
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding
from skillvow.core.roots import marked_root
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.hooks.protocol import EventKind, HookEvent, HookReply, ReplyKind
from skillvow.integrations.hook.glance import may_name_a_skill, routing_snapshot
from skillvow.integrations.hook.session import ActiveSkill, HookSession
from skillvow.integrations.hook.tree_state import capture_tree_state
from skillvow.integrations.hook.worktrees import place_of
from skillvow.routing.derivation import derive_facts
from skillvow.routing.facts import RoutingFacts
from skillvow.routing.signals import Request, read_signals
from skillvow.routing.table import TriggerTable, read_table
from skillvow.routing.table_files import find_tables
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill


def on_start(event: HookEvent, session: HookSession | None) -> HookReply | None:
    is_prompt = event.kind is EventKind.PROMPT
    waiting = _end_previous_turn(session) if session and is_prompt else []
    session = _session_for(event, session)
    may_start = may_name_a_skill(session.root, event.skills) if is_prompt else bool(event.skills)
    needs_skills = bool(waiting) or may_start
    snapshot = Snapshot(session.root) if needs_skills else routing_snapshot(session.root)

    notes = []
    if needs_skills and snapshot.config.hooks.guard != "off":
        contract_index = ContractIndex(Catalog(snapshot))
        _resume(waiting, session, contract_index)
        notes += _start_skills(event, session, contract_index)
    if is_prompt:
        notes += _routing_advice(snapshot, event.prompt, session)
    if not notes:
        return None
    return HookReply(ReplyKind.CONTEXT, "\n".join(f"skillvow: {note}" for note in notes))


def on_new_checkout(checkout: str, session: HookSession, active_skills: list[ActiveSkill]) -> None:
    """The contracts stay those that the skills started with, since the worktree may be of another commit."""
    contract_index = ContractIndex(Catalog(Snapshot(session.root)))
    snapshot = Snapshot(checkout, fallback=contract_index.snapshot.config)
    for active in active_skills:
        skill = contract_index.catalog.by_id.get(active.skill)
        if skill and (contract := contract_index.of(skill)):
            session.save_tree_state(skill.id, checkout, capture_tree_state(snapshot, contract))


def _session_for(event: HookEvent, session: HookSession | None) -> HookSession:
    """A session with no active skill moves to the worktree that the agent is in."""
    if session is None:
        return HookSession(os.path.realpath(marked_root(event.cwd) or event.cwd), event.session_id)
    place = place_of(event.cwd, session.checkouts())
    if place is None or place[0] == session.root or session.active_skills():
        return session
    session.delete_if_idle()
    return HookSession(place[0], event.session_id)


def _end_previous_turn(session: HookSession) -> list[ActiveSkill]:
    """Deactivate every skill, since an interrupted turn has had no stop. Return those that waited for this prompt."""
    waiting = []
    for active in session.active_skills():
        deactivated = session.deactivate(active)
        if deactivated and active.waiting:
            waiting.append(active)
    session.delete_if_idle()
    return waiting


def _resume(waiting: list[ActiveSkill], session: HookSession, contract_index: ContractIndex) -> None:
    """The prompt may be about something else, so these skills only warn."""
    for active in waiting:
        for skill in contract_index.catalog.resolve(active.skill):
            if contract := contract_index.of(skill):
                _activate(session, contract_index.snapshot, skill, contract, denies=False)


def _start_skills(event: HookEvent, session: HookSession, contract_index: ContractIndex) -> list[str]:
    """Activate the event's skills that have a contract. Return a note for each input that one of them lacks."""
    snapshot = contract_index.snapshot
    already_enforced = {active.skill for active in session.active_skills() if active.denies}
    notes = []
    for skill in _resolve_skills(event, contract_index.catalog):
        if skill.id in already_enforced:
            continue
        contract = contract_index.of(skill)
        if contract is None:
            continue
        denies = snapshot.config.hooks.guard == "deny" and not contract.draft
        _activate(session, snapshot, skill, contract, denies=denies)
        for problem in readiness(snapshot.root, contract):
            if isinstance(problem, Finding):
                notes.append(f"'{skill.id}' lacks an input. {problem.path}: {problem.message}")
    return notes


def _resolve_skills(event: HookEvent, catalog: Catalog) -> list[Skill]:
    skills: list[Skill] = []
    for name_or_path in event.skills:
        if not name_or_path.endswith("SKILL.md"):
            skills += catalog.resolve(name_or_path)
            continue
        path = real_path(catalog.snapshot.root, name_or_path)
        if owner := catalog.owner(path or ""):
            skills.append(owner)
    return list(dict.fromkeys(skills))


def _activate(session: HookSession, snapshot: Snapshot, skill: Skill, contract: Contract, *, denies: bool) -> None:
    for checkout in session.checkouts():
        if session.tree_state(skill.id, checkout) is not None:  # from an earlier start
            session.save_tree_state(skill.id, checkout, None)
    session.save_tree_state(skill.id, session.root, capture_tree_state(snapshot, contract))
    patterns = [list(contract.reads), list(contract.writes), list(contract.forbidden)]
    rules: dict[str, object] = {
        key: setting
        for key, setting in snapshot.config.rules.items()
        if key == "boundary" or (isinstance(setting, dict) and "boundary" in setting)
    }
    session.save(ActiveSkill(skill=skill.id, patterns=patterns, denies=denies, path=skill.path, rules=rules))


def _routing_advice(snapshot: Snapshot, prompt: str, session: HookSession) -> list[str]:
    """A note of the skills that the trigger table nearest the root selects, if it selects any.

    The note for the turn's first write is worked out and stored now, so that a write need not load the table.
    """
    table_paths = find_tables(snapshot)
    if not table_paths:
        return []
    table = read_table(snapshot.document(table_paths[0]))
    request = Request(prompt, ())
    signals = read_signals(snapshot)
    write_facts, _ = derive_facts(request, signals, table.flags, {}, write=True)
    if write_note := _selection_note(table.requiring("writeAttempt"), write_facts, "this write"):
        with contextlib.suppress(SkillvowError, OSError):  # a read-only checkout still gets the note below
            session.save_write_advice(f"skillvow: {write_note}")
    facts, _ = derive_facts(request, signals, table.flags, {})
    note = _selection_note(table, facts, "this request")
    return [note] if note else []


def _selection_note(table: TriggerTable, facts: RoutingFacts, occasion: str) -> str | None:
    selected = ", ".join(f"{skill} ({reason})" for skill, reason in table.select(facts))
    if not selected:
        return None
    return f"{table.document.path} selects these skills for {occasion}: {selected}. This is advice only."
