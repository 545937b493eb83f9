"""One run of one skill, in a scratch copy."""

import contextlib
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from skillvow.cases.model import Case
from skillvow.contracts.boundary import names
from skillvow.contracts.file_checks import row_files
from skillvow.contracts.index import ContractIndex
from skillvow.core import paths, processes
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import OfferedSkill, Reply, Runner, Task
from skillvow.core.runner_table import loads_plugins
from skillvow.execution.secrets import redacted
from skillvow.execution.workspace import FileChange, FrozenRepository, Workspace, temporary_folder
from skillvow.hosts.table import CLAUDE
from skillvow.skills.model import Skill


class Run(Struct, frozen=True):
    reply: Reply
    changes: dict[str, FileChange]


def with_input(prompt: str, text: str | None, path: str | None = None) -> str:
    source = f" (from {path})" if path else ""
    return prompt if text is None else f"{prompt}\n\nThe input{source}:\n\n{text}".lstrip()


class Executor:
    def __init__(self, contract_index: ContractIndex, runner: Runner, original: FrozenRepository) -> None:
        self.contract_index, self.catalog, self.runner, self.original = (
            contract_index,
            contract_index.catalog,
            runner,
            original,
        )

    @classmethod
    @contextlib.contextmanager
    def open(cls, contract_index: ContractIndex, runner: Runner) -> Iterator["Executor"]:
        rows = (
            row
            for contract in contract_index.contracts.values()
            for row in (*contract.input.files, *contract.output.files)
        )
        with temporary_folder() as folder:
            yield cls(
                contract_index,
                runner,
                FrozenRepository(contract_index.snapshot, folder, row_files(contract_index.snapshot.root, rows)),
            )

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
        """With `ablated`, the skill is taken away. `after` are an earlier step's changes."""
        others = [other for other in self.catalog.skills if other.files and not (ablated and other is skill)]
        gone = [paths.parent(copy.path) or copy.path for copy in skill.copies] if ablated else []
        with self.original.copy(gone) as workspace:
            try:
                plugins = self._install(workspace, skill, others)
                workspace.apply(after or {})
                self._prepare(workspace, case)
            except SkillvowError as error:
                return Run(Reply(error=str(error), outside=True), {})
            invoke = not ablated and (case is None or case.invoke)
            if invoke and skill.frontmatter.flag("user-invocable") is False:
                prompt, invoke = f"Use the {skill.name} skill. {prompt}", False
            offered = tuple(
                _offered(other) for other in others if not other.frontmatter.flag("disable-model-invocation")
            )
            workspace.begin()
            task = Task(
                prompt,
                workspace.folder,
                None if ablated else _offered(skill),
                invoke,
                offered,
                plugins,
                attempt,
                number,
            )
            reply = redacted(self.runner.run(task), self.catalog.config)
            try:
                return Run(reply, {} if reply.error else self._kept(skill, workspace.changes()))
            except SkillvowError as error:
                return Run(replace(reply, error=str(error)), {})

    def _install(self, workspace: Workspace, skill: Skill, skills: list[Skill]) -> tuple[str, ...]:
        """Put the skills where the runner's host finds them, and return the plugins for it to load."""
        skills_dir = self.runner.skills_dir
        own = (plugin for copy in skill.copies for plugin, _ in copy.shipped if plugin.host is CLAUDE)
        plugins = {p.root for p in own if p.manifest.path.endswith("/plugin.json") and loads_plugins(skills_dir)}
        for other in skills if skills_dir else ():
            roots = {plugin.root for copy in other.copies for plugin, _ in copy.shipped}
            is_beside = other is skill or other.copies[0].skills_dir == skill.copies[0].skills_dir
            if (
                is_beside
                and not roots & plugins
                and not any(copy.skills_dir == skills_dir and not copy.fault for copy in other.copies)
            ):
                for path in self.catalog.files_of(other.files[0]):
                    workspace.place(path, f"{skills_dir}/{other.name}/{path[len(other.folder) :].lstrip('/')}")
        return tuple(sorted(plugins))

    def _prepare(self, workspace: Workspace, case: Case | None) -> None:
        for source, target in case.fixtures if case else ():
            workspace.place(source, paths.name(source) if paths.escapes(target) else target)
        if case and case.setup:
            timeout = self.catalog.config.tests.timeout
            if problem := processes.run(
                ["bash", f"{self.original.folder}/{case.setup}"], workspace.folder, timeout
            ).problem(timeout):
                raise SkillvowError(problem, case.setup)

    def _kept(self, skill: Skill, changes: dict[str, FileChange]) -> dict[str, FileChange]:
        """Without caches and the like: new files that git ignores and the contract does not name."""
        contract = self.contract_index.contracts.get(skill)
        named = [*contract.writes, *contract.forbidden, *contract.reads] if contract else []
        unnamed = (
            path
            for path in changes
            if not self.contract_index.snapshot.is_file(path) and not any(names(glob, path) for glob in named)
        )
        ignored = self.contract_index.snapshot.ignored(unnamed)
        return {path: change for path, change in changes.items() if path not in ignored}


def _offered(skill: Skill) -> OfferedSkill:
    return OfferedSkill(skill.name, skill.description, skill.source)
