"""One run of one skill, in a scratch copy."""

import contextlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from skillvow.cases.assertions import RunPart
from skillvow.cases.discovery import find_cases
from skillvow.cases.model import Case
from skillvow.contracts.file_checks import row_files
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import OfferedSkill, Reply, Runner, Task
from skillvow.core.text import join_some
from skillvow.execution import hiding
from skillvow.execution.end_state import EndState, read_files, run_commands, targets_of, texts_before
from skillvow.execution.fixtures import asked_for, place_grading_fixtures, read_hidden_fixtures, set_up_case
from skillvow.execution.frozen import FrozenRepository
from skillvow.execution.install import install_skills
from skillvow.execution.outside_reads import outside_read
from skillvow.execution.pool import WorkspacePool
from skillvow.execution.reply_limits import bounded
from skillvow.execution.secrets import redacted
from skillvow.execution.workspace import GIT_HOOKS, FileChange, Workspace
from skillvow.execution.writes import counted_writes
from skillvow.skills.model import Skill
from skillvow.skills.offering import why_not_offered


class Run(Struct, frozen=True, omit_defaults=True):
    reply: Reply
    changes: dict[str, FileChange]
    end: EndState = EndState()
    setup_failed: bool = False
    """The error is the case's own, and so other cases can still be run."""
    before: dict[str, str | None] | None = None
    """The old text of each changed file that was there, or None if it is lost. It is for display, and never recorded."""


def with_input(prompt: str, text: str | None, path: str | None = None) -> str:
    """The prompt, followed by the input's text if there is any."""
    if text is None:
        return prompt
    source = f" (from {path})" if path else ""
    return f"{prompt}\n\nThe input{source}:\n\n{text}".lstrip()


class _TestMaterial(Struct, frozen=True):
    """What the runs of tests start from."""

    workspaces: WorkspacePool
    """Without the answer keys."""
    answer_keys: frozenset[str]
    hidden_fixtures: dict[str, bytes]
    setup_scripts: frozenset[str]


class Executor:
    """Runs tests, which must not see the answer keys, and pipeline steps, which see all of the user's files."""

    def __init__(
        self,
        contract_index: ContractIndex,
        runner: Runner,
        runner_files: Sequence[str],
        cleanup: contextlib.ExitStack,
        edits: Mapping[str, bytes] | None = None,
    ) -> None:
        """`edits` gives some files another content in every run, and in the git history that the run sees."""
        self._edits = edits or {}
        self.contract_index = contract_index
        self.catalog = contract_index.catalog
        self.runner = runner
        self._runner_files = runner_files
        self._cleanup = cleanup
        self._lock = threading.Lock()
        self._skill_files: dict[Skill, frozenset[str]] = {}

    @classmethod
    @contextlib.contextmanager
    def open(
        cls, contract_index: ContractIndex, runner: Runner, runner_files: Sequence[str] = ()
    ) -> Iterator["Executor"]:
        """The first run freezes the repository, with the files that its contracts name even if git ignores them.

        `runner_files` are the files of the repository that the runner needs, even in an empty workspace.
        """
        with contextlib.ExitStack() as cleanup:
            yield cls(contract_index, runner, runner_files, cleanup)

    @cached_property
    def repository(self) -> FrozenRepository:
        """What a pipeline step starts from."""
        return self._freeze(hidden=frozenset())

    @cached_property
    def _test_material(self) -> _TestMaterial:
        snapshot = self.catalog.snapshot
        found = find_cases(self.catalog)
        input_rows = [row for contract in self.contract_index.contracts.values() for row in contract.input.files]
        keys = hiding.answer_keys(self.catalog, found, needed=set(row_files(snapshot.root, input_rows)))
        workspaces = WorkspacePool(self._freeze(hidden=keys))
        self._cleanup.callback(workspaces.close)
        return _TestMaterial(
            workspaces=workspaces,
            answer_keys=keys,
            hidden_fixtures=read_hidden_fixtures(snapshot, found.cases, keys),
            setup_scripts=hiding.setup_scripts(found.cases),
        )

    def _freeze(self, hidden: frozenset[str]) -> FrozenRepository:
        snapshot = self.catalog.snapshot
        contracts = self.contract_index.contracts.values()
        rows = [row for contract in contracts for row in (*contract.input.files, *contract.output.files)]
        repository = self._cleanup.enter_context(FrozenRepository(snapshot, row_files(snapshot.root, rows), hidden))
        for path, content in self._edits.items():
            repository.edit(path, content)
        return repository

    def run(
        self,
        skill: Skill,
        prompt: str,
        case: Case | None = None,
        *,
        number: int = 1,
        ablated: bool = False,
        after: Mapping[str, FileChange] | None = None,
    ) -> Run:
        """With `ablated`, the run goes without the skill. `after` holds the changes of a test's run, to apply first."""
        with self._lock:
            material = self._test_material
            if ablated and skill not in self._skill_files:
                self._skill_files[skill] = hiding.skill_files(self.catalog, skill)
        ablated_files = self._skill_files[skill] if ablated else frozenset()

        without = material.setup_scripts | ablated_files
        tested = case.skills if case else (skill,)

        with material.workspaces.workspace(without, empty=bool(case and case.empty_workspace)) as workspace:
            try:
                task = self._prepare(workspace, tested, prompt, invoke=case is None or case.invoke, ablated=ablated)
                workspace.apply(after or {})
                if case:
                    set_up_case(workspace, case, material.hidden_fixtures)
            except SkillvowError as error:
                return Run(Reply(error=str(error), outside=True), {}, setup_failed=True)
            run = self._run_task(replace(task, run=number), skill, workspace, case)
            run = _void_if_read(run, workspace, case, hidden=material.answer_keys | ablated_files)
            if case is None or run.reply.error:
                return run
            return self._with_end_state(run, workspace, case)

    def _with_end_state(self, run: Run, workspace: Workspace, case: Case) -> Run:
        """The files are read first, so that neither a grading fixture nor a command's output is taken for the agent's."""
        end = read_files(workspace, case, run.changes)
        try:
            place_grading_fixtures(workspace, case, self._test_material.hidden_fixtures)
            commands = run_commands(workspace, case, run.reply.answer)
        except SkillvowError as error:
            return Run(replace(run.reply, error=str(error), outside=True), {}, setup_failed=True)
        return replace(run, end=replace(end, commands=redacted(commands, self.catalog.config)))

    def run_step(self, skill: Skill, prompt: str, attempt: int) -> Run:
        """A step of a pipeline."""
        with Workspace.open(self.repository, without=frozenset()) as workspace:
            try:
                task = self._prepare(workspace, [skill], prompt, invoke=True, ablated=False)
            except SkillvowError as error:
                return Run(Reply(error=str(error), outside=True), {})
            run = self._run_task(replace(task, attempt=attempt), skill, workspace, None)
        boundary = self._contract(skill).boundary
        hooks = [path for path in run.changes if paths.within(path, GIT_HOOKS) and not boundary.objection(path)]
        if hooks:  # the boundary's own check names those that it forbids
            return Run(replace(run.reply, error=f"it wrote {join_some(hooks)}, and `run` delivers no git hook"), {})
        return run

    def _prepare(
        self, workspace: Workspace, tested: Sequence[Skill], prompt: str, *, invoke: bool, ablated: bool
    ) -> Task:
        """Install the skills in the workspace, and say what the agent is to do there. The first of `tested` is run."""
        skill = tested[0]
        available = [other for other in self.catalog.skills if other.files]
        if ablated:
            available = [other for other in available if other is not skill]
            invoke = False
        if invoke and skill.frontmatter.flag("user-invocable") is False:
            prompt = f"Use the {skill.name} skill. {prompt}"
            invoke = False
        plugins, moved = install_skills(workspace, self.catalog, tested, available, self.runner)
        if workspace.empty:
            for path in self._runner_files:
                workspace.install(path, path)
        return Task(
            prompt=prompt,
            folder=workspace.folder,
            skill=None if ablated else _as_offered(skill, moved),
            invoke=invoke,
            offered=tuple(_as_offered(other, moved) for other in available if why_not_offered(other) is None),
            plugins=plugins,
        )

    def _run_task(self, task: Task, skill: Skill, workspace: Workspace, case: Case | None) -> Run:
        if case:
            task = replace(task, follow_ups=case.follow_ups, agent=case.agent)
        workspace.start_tracking(keep_contents=case is not None and RunPart.DIFF in targets_of(case))
        reply = bounded(redacted(self.runner.run(task), self.catalog.config))
        if reply.error:
            return Run(reply, {})
        written = counted_writes(workspace, self._contract(skill), case)
        if state := [path for path in written if paths.within(path, paths.STATE)]:
            message = f"it wrote {join_some(state)}, and {paths.STATE}/ is outside the boundary of every skill"
            return Run(replace(reply, error=message), {})
        try:
            return Run(
                reply, workspace.read_changes(written), before=texts_before(workspace, written) if case else None
            )
        except SkillvowError as error:
            return Run(replace(reply, error=str(error)), {})

    def _contract(self, skill: Skill) -> Contract:
        return self.contract_index.contracts.get(skill) or Contract(skill.id, skill.source)


def _void_if_read(run: Run, workspace: Workspace, case: Case | None, hidden: frozenset[str]) -> Run:
    """A void run counts as no fault of the skill's, so it is neither a pass nor a failure that would raise the lift."""
    if case:
        hidden -= {fixture.source for fixture in asked_for(case)}
    path = outside_read(run.reply.tools, workspace, hidden)
    if path is None:
        return run
    message = f"the run is void: the agent read {path} from outside its workspace"
    return Run(replace(run.reply, error=message, outside=True), {})


def _as_offered(skill: Skill, moved: Mapping[Skill, str]) -> OfferedSkill:
    return OfferedSkill(skill.name, skill.description, moved.get(skill, skill.source))
