"""What the hook does when the agent wants to stop: hold what changed against each active skill's contract."""

import os

from skillvow.contracts.file_checks import output_rows, read_file
from skillvow.contracts.index import Book
from skillvow.core import protocols
from skillvow.core.snapshot import Snapshot
from skillvow.drift_monitor.observations import observe
from skillvow.evidence.digests import Digests
from skillvow.execution.run_checks import ANSWER, Inspected, Inspector
from skillvow.execution.workspace import Change
from skillvow.integrations import events, tree_state
from skillvow.integrations.events import Event, Reply
from skillvow.integrations.hook_session import Hold, Session, safe_name
from skillvow.skills.catalog import Catalog

MOST_BLOCKS = 2


def stop(event: Event, session: Session) -> Reply | None:
    if not (holds := [hold for hold in session.holds() if not hold.waiting]):
        return None
    book = Book(Catalog(Snapshot(session.root)))
    inspected = {hold: _inspect(event, session, book, hold, holds) for hold in holds}
    broken = {hold: [f for f in made.held.findings if f.level == "fail"] for hold, made in inspected.items() if made}
    lines = "".join(f"\n- {f.path}:{f.line}: {f.message}" for findings in broken.values() for f in findings[:20])
    if blocking := [hold for hold, found in broken.items() if found and hold.denies and hold.blocks < MOST_BLOCKS]:
        for hold in blocking:
            hold.blocks += 1
            session.keep(hold)
        return events.block(f"skillvow: this work breaks the skill's contract. Mend it or undo it, then stop.{lines}")
    for hold, made in inspected.items():
        if session.release(hold) and made:
            _observe(event, session, book, hold, made)
        elif made is None and hold.denies and not hold.blocks:
            session.keep(Hold(hold.skill, hold.patterns, denies=False, waiting=True))
    session.forget_if_idle()
    return events.to_user(f"skillvow: the work still breaks the skill's contract.{lines}") if lines else None


def end(session: Session) -> Reply | None:
    """A hold that waits is kept, because a headless session ends after every turn and can be resumed."""
    for hold in session.holds():
        if not hold.waiting:
            session.release(hold)
    session.forget_if_idle()
    return None


def _inspect(event: Event, session: Session, book: Book, hold: Hold, holds: list[Hold]) -> Inspected | None:
    """None when the skill has made nothing, as when it only asked a question."""
    skill, noted = book.catalog.by_id.get(hold.skill), session.read(f"{safe_name(hold.skill)}.tree")
    if skill is None or not isinstance(noted, dict):
        return None
    inspector = Inspector(book, skill, None, "skillvow contract check")
    contract, answer, changes = inspector.contract, event.text("last_assistant_message"), {}
    for path in tree_state.changed(book.snapshot, contract, noted):
        if hold.boundary.objection(path) is None or all(other.boundary.objection(path) for other in holds):
            is_output = output_rows(contract, path) and os.path.isfile(os.path.join(session.root, path))
            changes[path] = Change(read_file(session.root, path).encode() if is_output else None)
    only_answers = not contract.writes and not contract.output.files and "?" not in answer[-300:]
    if not changes and not (only_answers and answer):
        return None
    made = inspector.inspect(answer, changes, None)
    if ANSWER in made.outputs and (not answer or len(holds) > 1):  # the answer is unknown, or may be another skill's
        made.held.findings = [finding for finding in made.held.findings if finding.code == "boundary"]
    return made


def _observe(event: Event, session: Session, book: Book, hold: Hold, made: Inspected) -> None:
    tools = tuple(protocols.ToolCall(name, "") for name in session.names(".tool"))
    reply, runner = protocols.Reply(tools=tools, model=event.text("model")), "codex" if event.from_codex else "claude"
    given = os.urandom(8).hex()  # real requests differ, so their outlines are compared
    observe(
        Digests(book.catalog), book.catalog.by_id[hold.skill], given, reply, made, runner, was_blocked=bool(hold.blocks)
    )
