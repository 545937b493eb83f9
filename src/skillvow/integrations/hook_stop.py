"""What the hook does when the agent wants to stop: hold what changed against each active skill's contract."""

import os

from skillvow.contracts.file_checks import output_rows, read_file
from skillvow.contracts.index import ContractIndex
from skillvow.core import protocols
from skillvow.core.snapshot import Snapshot
from skillvow.drift_monitor.observations import observe
from skillvow.evidence.digests import Digests
from skillvow.execution.run_checks import ANSWER, CheckedRun, RunChecker
from skillvow.execution.workspace import FileChange
from skillvow.integrations import events, tree_state
from skillvow.integrations.events import HookEvent, HookReply
from skillvow.integrations.hook_session import ActiveSkill, HookSession, safe_name
from skillvow.skills.catalog import Catalog

MOST_BLOCKS = 2


def stop(event: HookEvent, session: HookSession) -> HookReply | None:
    if not (holds := [hold for hold in session.holds() if not hold.waiting]):
        return None
    contract_index = ContractIndex(Catalog(Snapshot(session.root)))
    inspected = {hold: _inspect(event, session, contract_index, hold, holds) for hold in holds}
    broken = {
        hold: [f for f in made.evaluation.findings if f.level == "fail"] for hold, made in inspected.items() if made
    }
    lines = "".join(f"\n- {f.path}:{f.line}: {f.message}" for findings in broken.values() for f in findings[:20])
    if blocking := [hold for hold, found in broken.items() if found and hold.denies and hold.blocks < MOST_BLOCKS]:
        for hold in blocking:
            hold.blocks += 1
            session.keep(hold)
        return events.block(f"skillvow: this work breaks the skill's contract. Mend it or undo it, then stop.{lines}")
    for hold, made in inspected.items():
        if session.release(hold) and made:
            _observe(event, session, contract_index, hold, made)
        elif made is None and hold.denies and not hold.blocks:
            session.keep(ActiveSkill(hold.skill, hold.patterns, denies=False, waiting=True))
    session.forget_if_idle()
    return events.to_user(f"skillvow: the work still breaks the skill's contract.{lines}") if lines else None


def end(session: HookSession) -> HookReply | None:
    """A hold that waits is kept, because a headless session ends after every turn and can be resumed."""
    for hold in session.holds():
        if not hold.waiting:
            session.release(hold)
    session.forget_if_idle()
    return None


def _inspect(
    event: HookEvent, session: HookSession, contract_index: ContractIndex, hold: ActiveSkill, holds: list[ActiveSkill]
) -> CheckedRun | None:
    """None when the skill has made nothing, as when it only asked a question."""
    skill, noted = contract_index.catalog.by_id.get(hold.skill), session.read(f"{safe_name(hold.skill)}.tree")
    if skill is None or not isinstance(noted, dict):
        return None
    run_checker = RunChecker(contract_index, skill, None, "skillvow contract check")
    contract, answer, changes = run_checker.contract, event.text("last_assistant_message"), {}
    for path in tree_state.changed(contract_index.snapshot, contract, noted):
        if hold.boundary.objection(path) is None or all(other.boundary.objection(path) for other in holds):
            is_output = output_rows(contract, path) and os.path.isfile(os.path.join(session.root, path))
            changes[path] = FileChange(read_file(session.root, path).encode() if is_output else None)
    only_answers = not contract.writes and not contract.output.files and "?" not in answer[-300:]
    if not changes and not (only_answers and answer):
        return None
    made = run_checker.inspect(answer, changes, None)
    if ANSWER in made.outputs and (not answer or len(holds) > 1):  # the answer is unknown, or may be another skill's
        made.evaluation.findings = [finding for finding in made.evaluation.findings if finding.code == "boundary"]
    return made


def _observe(
    event: HookEvent, session: HookSession, contract_index: ContractIndex, hold: ActiveSkill, made: CheckedRun
) -> None:
    tools = tuple(protocols.ToolCall(name, "") for name in session.names(".tool"))
    reply, runner = protocols.Reply(tools=tools, model=event.text("model")), "codex" if event.from_codex else "claude"
    given = os.urandom(8).hex()  # real requests differ, so their outlines are compared
    observe(
        Digests(contract_index.catalog),
        contract_index.catalog.by_id[hold.skill],
        given,
        reply,
        made,
        runner,
        was_blocked=bool(hold.blocks),
    )
