"""One run of one skill, in a scratch copy."""

import contextlib
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from skillvow.cases.model import Case
from skillvow.contracts import boundary
from skillvow.contracts.file_checks import row_files
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import FileRow
from skillvow.core import paths, processes
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import OfferedSkill, Reply, Runner, Task
from skillvow.execution.install import install_skills
from skillvow.execution.secrets import redacted
from skillvow.execution.workspace import FileChange, FrozenRepository, Workspace, temporary_folder
from skillvow.skills.model import Skill


class Run(Struct, frozen=True):
    reply: Reply
    changes: dict[str, FileChange]


def with_input(prompt: str, text: str | None, path: str | None = None) -> str:
    """The prompt, followed by the input's text if there is any."""
    if text is None:
        return prompt
    source = f" (from {path})" if path else ""
    return f"{prompt}\n\nThe input{source}:\n\n{text}".lstrip()


class Executor:
    def __init__(self, contract_index: ContractIndex, runner: Runner, repository: FrozenRepository) -> None:
        self.contract_index = contract_index
        self.catalog = contract_index.catalog
        self.runner = runner
        self.repository = repository

    @classmethod
    @contextlib.contextmanager
    def open(cls, contract_index: ContractIndex, runner: Runner) -> Iterator["Executor"]:
        """Freeze the repository, with the files that its contracts name even if git ignores them."""
        snapshot = contract_index.snapshot
        rows: list[FileRow] = []
        for contract in contract_index.contracts.values():
            rows += [*contract.input.files, *contract.output.files]
        with temporary_folder() as folder:
            repository = FrozenRepository(snapshot, folder, extra_paths=row_files(snapshot.root, rows))
            yield cls(contract_index, runner, repository)

    def run(
        self,
        skill: Skill,
        prompt: str,
        case: Case | None = None,
        *,
        number: int = 1,
        attempt: int = 1,
        ablated: bool = False,
        after: Mapping[str, FileChange] | None = None,
    ) -> Run:
        """With `ablated`, the run goes without the skill. `after` holds an earlier step's changes, to apply first."""
        available = [other for other in self.catalog.skills if other.files]
        removed_paths = []
        if ablated:
            available = [other for other in available if other is not skill]
            removed_paths = [paths.parent(copy.path) or copy.path for copy in skill.copies]

        invoke = not ablated and (case is None or case.invoke)
        if invoke and skill.frontmatter.flag("user-invocable") is False:
            prompt = f"Use the {skill.name} skill. {prompt}"
            invoke = False

        with self.repository.copy(without=removed_paths) as workspace:
            try:
                plugins = install_skills(workspace, self.catalog, skill, available, self.runner)
                workspace.apply(after or {})
                if case:
                    self._set_up_case(workspace, case)
            except SkillvowError as error:
                return Run(Reply(error=str(error), outside=True), {})
            task = Task(
                prompt=prompt,
                folder=workspace.folder,
                skill=None if ablated else _as_offered(skill),
                invoke=invoke,
                offered=tuple(_as_offered(other) for other in available if _model_may_invoke(other)),
                plugins=plugins,
                attempt=attempt,
                run=number,
            )
            return self._run_task(task, skill, workspace)

    def _set_up_case(self, workspace: Workspace, case: Case) -> None:
        """Copy the case's fixtures into the workspace, and run its setup script there."""
        for source, target in case.fixtures:
            workspace.place(source, paths.name(source) if paths.escapes(target) else target)
        if not case.setup:
            return
        timeout = self.catalog.config.tests.timeout
        process = processes.run(["bash", f"{self.repository.folder}/{case.setup}"], workspace.folder, timeout)
        if problem := process.problem(timeout):
            raise SkillvowError(problem, case.setup)

    def _run_task(self, task: Task, skill: Skill, workspace: Workspace) -> Run:
        workspace.start_tracking()
        reply = redacted(self.runner.run(task), self.catalog.config)
        if reply.error:
            return Run(reply, {})
        try:
            return Run(reply, self._without_ignored(skill, workspace.changes()))
        except SkillvowError as error:
            return Run(replace(reply, error=str(error)), {})

    def _without_ignored(self, skill: Skill, changes: dict[str, FileChange]) -> dict[str, FileChange]:
        """Drop caches and the like: new files that git ignores and the contract does not name."""
        snapshot = self.contract_index.snapshot
        contract = self.contract_index.contracts.get(skill)
        globs = [*contract.writes, *contract.forbidden, *contract.reads] if contract else []
        new_paths = [path for path in changes if not snapshot.is_file(path)]
        unnamed_paths = [path for path in new_paths if not any(boundary.names(glob, path) for glob in globs)]
        ignored = snapshot.ignored(unnamed_paths)
        return {path: change for path, change in changes.items() if path not in ignored}


def _model_may_invoke(skill: Skill) -> bool:
    return not skill.frontmatter.flag("disable-model-invocation")


def _as_offered(skill: Skill) -> OfferedSkill:
    return OfferedSkill(skill.name, skill.description, skill.source)
