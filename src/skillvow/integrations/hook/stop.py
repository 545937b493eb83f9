"""What the hook does when the agent wants to stop: check what changed against each active skill's contract."""

import os

from skillvow.checks.finalise import finalise
from skillvow.contracts.file_checks import output_rows, read_file
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract
from skillvow.core.findings import Finding
from skillvow.core.protocols import Reply, ToolCall
from skillvow.core.snapshot import Snapshot
from skillvow.drift_monitor.observations import observe
from skillvow.evidence.digests import Digests
from skillvow.execution.run_checks import ANSWER, CheckedRun, RunChecker
from skillvow.execution.workspace import FileChange
from skillvow.hosts.hooks.protocol import HookEvent, HookReply, ReplyKind
from skillvow.integrations.hook.session import BLOCK_REASON, ActiveSkill, HookSession
from skillvow.integrations.hook.tree_state import changed_paths
from skillvow.integrations.hook.worktrees import place_of
from skillvow.skills.catalog import Catalog

_MAX_BLOCKS = 2
_MAX_FAILURES_SHOWN = 20
_ANSWER_ENDING_CHARACTERS = 300


def on_stop(event: HookEvent, session: HookSession) -> HookReply | None:
    active_skills = [active for active in session.active_skills() if not active.waiting]
    if not active_skills:
        return None
    turn = _EndingTurn(event, session, active_skills)
    runs = {active: turn.check(active) for active in active_skills}
    failures = {active: _failures(turn.catalog, run) for active, run in runs.items()}
    failure_list = "".join(_bullets(findings) for findings in failures.values())

    blocking = [active for active in active_skills if failures[active] and _may_block(active)]
    if blocking:
        for active in blocking:
            active.blocks += 1
            session.save(active)
        if event.answer_repeats_earlier:
            session.save_blocked_answer(event.answer)
        return HookReply(ReplyKind.BLOCK_STOP, BLOCK_REASON + failure_list)

    if not event.has_background_tasks:
        for active, run in runs.items():
            turn.finish(active, run)
        session.delete_if_idle()
    if failure_list:
        return HookReply(ReplyKind.NOTICE, f"skillvow: the work still breaks the skill's contract.{failure_list}")
    return None


def on_session_end(session: HookSession) -> None:
    """A waiting skill stays, because a headless session ends after every turn and can be resumed."""
    for active in session.active_skills():
        if not active.waiting:
            session.deactivate(active)
    session.delete_if_idle()


class _EndingTurn:
    """The turn that is ending, with the skills that were active in it."""

    def __init__(self, event: HookEvent, session: HookSession, active_skills: list[ActiveSkill]) -> None:
        self.event = event
        self.session = session
        self.active_skills = active_skills
        self.catalog = Catalog(Snapshot(session.root))
        self.contract_index = ContractIndex(self.catalog)

    def check(self, active: ActiveSkill) -> CheckedRun | None:
        """The skill's work, checked against its contract. None if there is none, as when it only asked a question."""
        skill = self.catalog.by_id.get(active.skill)
        if skill is None or not isinstance(self.session.tree_state(active.skill, self.session.root), dict):
            return None

        checker = RunChecker(self.contract_index, skill, None, "skillvow contract check")
        contract = checker.contract
        changes = self._changes(active, contract)
        answer = self.event.answer
        if self.event.answer_repeats_earlier:
            answer = answer.removeprefix(self.session.blocked_answer()).lstrip("\n")
        if not changes and not _answer_is_the_output(contract, answer):
            return None

        run = checker.inspect(answer, changes, None, is_finished=False)
        answer_is_its_own = bool(answer) and len(self.active_skills) == 1
        if ANSWER in run.outputs and not answer_is_its_own:
            run.evaluation.findings = [finding for finding in run.evaluation.findings if finding.code == "boundary"]
        return run

    def finish(self, active: ActiveSkill, run: CheckedRun | None) -> None:
        """Deactivate the skill and record its run. One that has not produced anything yet waits for the next prompt."""
        deactivated = self.session.deactivate(active)
        if run is not None:
            if deactivated:
                self._record_observation(active, run)
        elif active.denies and not active.blocks:
            active.denies = False
            active.waiting = True
            self.session.save(active)

    def _changes(self, active: ActiveSkill, contract: Contract) -> dict[str, FileChange]:
        """What changed in each worktree that the skill has been in."""
        changes = {}
        checkouts = self.session.checkouts()
        for checkout in checkouts:
            tree_state = self.session.tree_state(active.skill, checkout)
            if not isinstance(tree_state, dict):
                continue
            snapshot = self.catalog.snapshot
            if checkout != self.session.root:
                snapshot = Snapshot(checkout, fallback=snapshot.config)
            inner = [other for other in checkouts if other.startswith(checkout + os.sep)]
            for path in changed_paths(snapshot, contract, tree_state):
                if self._is_answerable_for(active, path) and not place_of(os.path.join(checkout, path), inner):
                    changes[path] = self._read_change(checkout, contract, path)
        return changes

    def _is_answerable_for(self, active: ActiveSkill, path: str) -> bool:
        """A skill answers for the paths that it may write, and for those that no active skill may write."""
        if active.boundary.objection(path) is None:
            return True
        return all(other.boundary.objection(path) for other in self.active_skills)

    def _read_change(self, root: str, contract: Contract, path: str) -> FileChange:
        """Only the contract's outputs are read. For any other file it is enough to know that it changed."""
        if output_rows(contract, path) and os.path.isfile(os.path.join(root, path)):
            return FileChange(read_file(root, path).encode())
        return FileChange(None)

    def _record_observation(self, active: ActiveSkill, run: CheckedRun) -> None:
        tools = tuple(ToolCall(name, "") for name in self.session.tools_used())
        # Real requests all differ. A prompt that matches no other makes drift compare the outlines of their outputs.
        unique_prompt = os.urandom(8).hex()
        observe(
            Digests(self.catalog),
            self.catalog.by_id[active.skill],
            unique_prompt,
            Reply(tools=tools, model=self.event.model),
            run,
            self.event.host,
            was_blocked=active.blocks > 0,
        )


def _answer_is_the_output(contract: Contract, answer: str) -> bool:
    """Whether a skill that writes no files has given its answer. One that ends on a question has not."""
    if contract.writes or contract.output.files:
        return False
    asks_a_question = "?" in answer[-_ANSWER_ENDING_CHARACTERS:]
    return bool(answer) and not asks_a_question


def _may_block(active: ActiveSkill) -> bool:
    return active.denies and active.blocks < _MAX_BLOCKS


def _failures(catalog: Catalog, run: CheckedRun | None) -> list[Finding]:
    if run is None:
        return []
    return [finding for finding in finalise(catalog, run.evaluation.findings) if finding.level == "fail"]


def _bullets(findings: list[Finding]) -> str:
    shown = findings[:_MAX_FAILURES_SHOWN]
    return "".join(f"\n- {finding.path}:{finding.line}: {finding.message}" for finding in shown)
