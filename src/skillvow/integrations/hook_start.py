"""What the hook does on a prompt, and when a skill starts."""

from collections.abc import Iterator

from skillvow.contracts.boundary import real_path
from skillvow.contracts.file_checks import readiness
from skillvow.contracts.index import ContractIndex
from skillvow.core.findings import Finding
from skillvow.core.roots import marked_root
from skillvow.core.snapshot import Snapshot
from skillvow.integrations import events, tree_state
from skillvow.integrations.events import HookEvent, HookReply
from skillvow.integrations.hook_session import ActiveSkill, HookSession, safe_name
from skillvow.routing.derivation import derive_facts
from skillvow.routing.signals import Request, read_signals
from skillvow.routing.table import find_tables, read_table
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill


def start(event: HookEvent, session: HookSession | None) -> HookReply | None:
    is_prompt = event.name == "UserPromptSubmit"
    waiting = _end_turn(session) if session and is_prompt else []
    snapshot = Snapshot(session.root if session else marked_root(event.cwd) or event.cwd)
    session, notes = session or HookSession(snapshot.root, event.session_id), []
    if (waiting or event.started()) and snapshot.config.hooks.guard != "off":
        contract_index = ContractIndex(Catalog(snapshot))
        for hold in waiting:
            for skill in contract_index.catalog.resolve(hold.skill):
                _hold(session, contract_index, skill, denies=False)
        denying = {hold.skill for hold in session.holds() if hold.denies}
        for skill in _started(event, contract_index.catalog):
            if skill.id not in denying and (contract := contract_index.of(skill)):
                _hold(session, contract_index, skill, denies=snapshot.config.hooks.guard == "deny")
                missing = (remark for remark in readiness(snapshot.root, contract) if isinstance(remark, Finding))
                notes += [f"'{skill.id}' lacks an input. {found.path}: {found.message}" for found in missing]
    notes += _advice(snapshot, event.text("prompt")) if is_prompt else ()
    return events.context(event, "\n".join(f"skillvow: {note}" for note in notes)) if notes else None


def _end_turn(session: HookSession) -> list[ActiveSkill]:
    """A turn that was interrupted has had no stop, so a new prompt releases every hold."""
    waiting = [hold for hold in session.holds() if session.release(hold) and hold.waiting]
    session.forget_if_idle()
    return waiting


def _started(event: HookEvent, catalog: Catalog) -> list[Skill]:
    found: list[Skill] = []
    for name in event.started():
        if name.endswith("SKILL.md"):
            found += filter(None, [catalog.owner(real_path(catalog.snapshot.root, name) or "")])
        else:
            found += catalog.resolve(name)
    return list(dict.fromkeys(found))


def _hold(session: HookSession, contract_index: ContractIndex, skill: Skill, *, denies: bool) -> None:
    if contract := contract_index.of(skill):
        session.write(f"{safe_name(skill.id)}.tree", tree_state.note(contract_index.snapshot, contract))
        patterns = [list(contract.reads), list(contract.writes), list(contract.forbidden)]
        session.keep(ActiveSkill(skill.id, patterns, denies and not contract.draft))


def _advice(snapshot: Snapshot, prompt: str) -> Iterator[str]:
    for path in find_tables(snapshot)[:1]:
        table = read_table(snapshot.document(path))
        facts, _ = derive_facts(Request(prompt, ()), read_signals(snapshot), table.flags, {})
        if chosen := ", ".join(f"{skill} ({reason})" for skill, reason in table.select(facts)):
            yield f"{path} selects these skills for this request: {chosen}. This is advice only."
