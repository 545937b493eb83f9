"""One run of one skill, in a scratch copy."""

import contextlib
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from skillvow.cases.model import Case
from skillvow.contracts.boundary import names
from skillvow.contracts.file_checks import row_files
from skillvow.contracts.index import Book
from skillvow.core import paths, processes
from skillvow.core.errors import SkillvowError
from skillvow.core.protocols import Offered, Reply, Runner, Task
from skillvow.execution.secrets import redacted
from skillvow.execution.workspace import Change, Original, Scratch, temporary_folder
from skillvow.hosts.table import CLAUDE
from skillvow.skills.model import Skill


class Run(Struct, frozen=True):
    reply: Reply
    changes: dict[str, Change]


def with_input(prompt: str, text: str | None, path: str | None = None) -> str:
    source = f" (from {path})" if path else ""
    return prompt if text is None else f"{prompt}\n\nThe input{source}:\n\n{text}".lstrip()


class Stage:
    def __init__(self, book: Book, runner: Runner, original: Original) -> None:
        self.book, self.catalog, self.runner, self.original = book, book.catalog, runner, original

    @classmethod
    @contextlib.contextmanager
    def open(cls, book: Book, runner: Runner) -> Iterator["Stage"]:
        rows = (row for contract in book.contracts.values() for row in (*contract.input.files, *contract.output.files))
        with temporary_folder() as folder:
            yield cls(book, runner, Original(book.snapshot, folder, row_files(book.snapshot.root, rows)))

    def run(
        self,
        skill: Skill,
        prompt: str,
        case: Case | None = None,
        *,
        number: int = 1,
        attempt: int = 1,
        ablated: bool = False,
        after: Mapping[str, Change] | None = None,
    ) -> Run:
        """With `ablated`, the skill is taken away. `after` are an earlier step's changes."""
        others = [other for other in self.catalog.skills if other.files and not (ablated and other is skill)]
        gone = [paths.parent(copy.path) or copy.path for copy in skill.copies] if ablated else []
        with self.original.copy(gone) as scratch:
            try:
                plugins = self._install(scratch, skill, others)
                scratch.apply(after or {})
                self._prepare(scratch, case)
            except SkillvowError as error:
                return Run(Reply(error=str(error), outside=True), {})
            invoke = not ablated and (case is None or case.invoke)
            if invoke and skill.front.flag("user-invocable") is False:
                prompt, invoke = f"Use the {skill.name} skill. {prompt}", False
            offered = tuple(_offered(other) for other in others if not other.front.flag("disable-model-invocation"))
            scratch.begin()
            task = Task(
                prompt, scratch.folder, None if ablated else _offered(skill), invoke, offered, plugins, attempt, number
            )
            reply = redacted(self.runner.run(task), self.catalog.config)
            try:
                return Run(reply, {} if reply.error else self._kept(skill, scratch.changes()))
            except SkillvowError as error:
                return Run(replace(reply, error=str(error)), {})

    def _install(self, scratch: Scratch, skill: Skill, skills: list[Skill]) -> tuple[str, ...]:
        """Put the skills where the runner's host finds them, and return the plugins for it to load."""
        shelf = self.runner.shelf
        own = (plugin for copy in skill.copies for plugin, _ in copy.shipped if plugin.host is CLAUDE)
        plugins = {p.root for p in own if p.manifest.path.endswith("/plugin.json") and shelf == ".claude/skills"}
        for other in skills if shelf else ():
            roots = {plugin.root for copy in other.copies for plugin, _ in copy.shipped}
            is_beside = other is skill or other.copies[0].shelf == skill.copies[0].shelf
            if (
                is_beside
                and not roots & plugins
                and not any(copy.shelf == shelf and not copy.fault for copy in other.copies)
            ):
                for path in self.catalog.files_of(other.files[0]):
                    scratch.place(path, f"{shelf}/{other.name}/{path[len(other.folder) :].lstrip('/')}")
        return tuple(sorted(plugins))

    def _prepare(self, scratch: Scratch, case: Case | None) -> None:
        for source, target in case.fixtures if case else ():
            scratch.place(source, paths.name(source) if paths.escapes(target) else target)
        if case and case.setup:
            timeout = self.catalog.config.tests.timeout
            if problem := processes.run(
                ["bash", f"{self.original.folder}/{case.setup}"], scratch.folder, timeout
            ).problem(timeout):
                raise SkillvowError(problem, case.setup)

    def _kept(self, skill: Skill, changes: dict[str, Change]) -> dict[str, Change]:
        """Without caches and the like: new files that git ignores and the contract does not name."""
        contract = self.book.contracts.get(skill)
        named = [*contract.writes, *contract.forbidden, *contract.reads] if contract else []
        unnamed = (
            path
            for path in changes
            if not self.book.snapshot.is_file(path) and not any(names(glob, path) for glob in named)
        )
        ignored = self.book.snapshot.ignored(unnamed)
        return {path: change for path, change in changes.items() if path not in ignored}


def _offered(skill: Skill) -> Offered:
    return Offered(skill.name, skill.description, skill.source)
