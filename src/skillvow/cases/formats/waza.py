"""waza's `eval.yaml`, with a case for each task that it lists."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from skillvow.cases.assertions import SkillsFired
from skillvow.cases.fields import Field, has_top_key
from skillvow.cases.formats.waza_graders import GraderReader, expectations
from skillvow.cases.model import AgentSettings, Assertion, Case, Fixture, InlineFile
from skillvow.cases.owners import is_sample, is_test_material, skill_of_file, skills_under_test, with_unique_ids
from skillvow.cases.tables import read_table
from skillvow.cases.templates import NotPlainError, fill
from skillvow.core import paths
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

FORMAT = "waza"
_INLINE_TASKS = re.compile(r"^tasks:\s*(?:#.*\n\s*)*(?:-|\[)\s*(?:\{\s*)?(?!include:)\w+:\s", re.MULTILINE)
"""Other tools write their tasks in the file itself. waza's are globs."""
_TAKES_REST_OF_LINE = r"(?<!\S)#.*\Z|<<"
"""A final comment, or a heredoc. Either would swallow a `)` on the command's last line."""


def claims(catalog: Catalog, path: str) -> bool:
    snapshot = catalog.snapshot
    if not path.endswith((".yaml", ".yml")) or is_sample(catalog, path):
        return False
    if not has_top_key(snapshot, path, "tasks", "tasks_from") or _INLINE_TASKS.search(snapshot.text(path)):
        return False
    return has_top_key(snapshot, path, "skill", "graders", "metrics")


def read(catalog: Catalog, path: str) -> list[Case]:
    top = Field.root(catalog.snapshot.document(path))
    skill = skill_of_file(catalog, path, top["skill"].text(""))
    skills = (skill,) if skill else skills_under_test(catalog, path)
    if not skills:
        return []
    suite = _Suite(catalog, top, skills)
    return with_unique_ids(suite.table_cases() if top["tasks_from"] else suite.task_cases())


def task_files(catalog: Catalog, path: str) -> set[str]:
    """The files that a suite lists, enabled or not."""
    files: set[str] = set()
    for item in Field.root(catalog.snapshot.document(path))["tasks"]:
        glob = item["include"] if isinstance(item.value, dict) else item
        files.update(catalog.snapshot.matching(glob.repository_path(paths.parent(path))))
    return files


class _Suite:
    def __init__(self, catalog: Catalog, top: Field, skills: tuple[Skill, ...]) -> None:
        self.catalog = catalog
        self.snapshot = catalog.snapshot
        self.top = top
        self.skills = skills
        self.path = top.document.path
        self.folder = paths.parent(self.path)

    def task_cases(self) -> Iterator[Case]:
        task_paths = task_files(self.catalog, self.path)
        if not task_paths:
            raise self.top["tasks"].error("`tasks` matches no file")
        for path in sorted(task_paths - {self.path}):
            task = Field.root(self.snapshot.document(path))
            if task["enabled"].flag(default=True):
                yield self._task_case(task)

    def table_cases(self) -> Iterator[Case]:
        path = self.top["tasks_from"].repository_path(self.folder)
        if not self.snapshot.is_file(path):
            raise self.top["tasks_from"].error(f"names {path}, which does not exist")
        rows = list(Field.root(read_table(self.snapshot, path)))
        bounds = [bound.integer(minimum=1) or 1 for bound in self.top["range"]] or [1, len(rows)]
        for number, row in enumerate(rows, start=1):
            if bounds[0] <= number <= bounds[-1]:
                yield self._row_case(row, row["id"].text("") or row["name"].text("") or f"row-{number}")

    def _row_case(self, row: Field, case_id: str) -> Case:
        graders = GraderReader(self.snapshot, self.folder)
        case = self._case(row, case_id, row["prompt"].text(), graders.read(self.top["graders"]), graders)
        variables = {"Vars": {**self.top["inputs"].mapping(), **row.mapping()}, "TaskName": row["name"].text(case_id)}
        try:
            return replace(case, prompt=fill(case.prompt, variables))
        except NotPlainError as error:
            return replace(case, skip_reason=str(error))

    def _task_case(self, task: Field) -> Case:
        inputs = task["inputs"]
        graders = GraderReader(self.snapshot, self.folder)
        assertions = graders.read(self.top["graders"]) + graders.read(task["graders"])
        assertions += expectations(task["expected"], self.skills[0].name)
        for checkpoint in task["checkpoints"]:
            turn = checkpoint["after_turn"].integer(minimum=1)
            assertions += [replace(assertion, turn=turn) for assertion in graders.read(checkpoint["graders"])]

        prompt, prompt_files = self._prompt(inputs)
        case_id = task["id"].text("") or task["name"].text("") or paths.name(task.document.path).rpartition(".")[0]
        case = self._case(task, case_id, prompt, assertions, graders)
        fixtures, inline_files = self._files(task)
        fixture_sources = {fixture.source for fixture in fixtures}
        timeout = task["timeout_seconds"].seconds() or case.agent.timeout
        return replace(
            case,
            follow_ups=inputs["follow_up_prompts"].texts(),
            fixtures=fixtures,
            inline_files=inline_files,
            agent=AgentSettings(timeout=timeout),
            skip_reason=case.skip_reason or _task_skip_reason(task),
            sources=tuple(path for path in (*case.sources, *prompt_files) if path not in fixture_sources),
        )

    def _case(self, task: Field, case_id: str, prompt: str, assertions: list[Assertion], graders: GraderReader) -> Case:
        config = self.top["config"]
        watches_routing = any(isinstance(assertion, SkillsFired) for assertion in assertions)
        graded_files = [path for path in graders.files if is_test_material(self.catalog, path, self.path)]
        return Case(
            skills=self.skills,
            path=task.document.path,
            id=case_id,
            line=task.line,
            format=FORMAT,
            prompt=prompt,
            invoke=config["inject_skill_body"].flag(default=True) and not watches_routing,
            empty_workspace=True,
            setup_commands=tuple(map(_hook_command, self._hooks())),
            agent=AgentSettings(timeout=config["timeout_seconds"].seconds() or None),
            assertions=tuple(assertions),
            runs=config["trials_per_task"].integer() or None,
            skip_reason=self._skip_reason(graders),
            sources=(self.path, *sorted(graded_files)),
        )

    def _prompt(self, inputs: Field) -> tuple[str, list[str]]:
        """The prompt, and the file that holds it if one does."""
        named = inputs["prompt_file"]
        if not named:
            return inputs["prompt"].text(), []
        path = named.repository_path(paths.parent(inputs.document.path))
        if not self.snapshot.is_file(path):
            raise named.error(f"names {path}, which does not exist")
        return self.snapshot.text(path), [path]

    def _files(self, task: Field) -> tuple[tuple[Fixture, ...], tuple[InlineFile, ...]]:
        folders = [paths.join(self.folder, "fixtures"), self.folder, ""]
        if task["context_dir"]:
            folders = [task["context_dir"].repository_path(start) for start in (self.folder, "")]
        fixtures = []
        inline_files = []
        for file in task["inputs"]["files"]:
            target = file["path"].workspace_path()
            if file["content"]:
                inline_files.append(InlineFile(target, file["content"].text()))
                continue
            sources = [paths.join(folder, target) for folder in folders]
            fixtures.append(Fixture(next(filter(self.snapshot.exists, sources), sources[0]), target))
        return tuple(fixtures), tuple(inline_files)

    def _hooks(self) -> list[Field]:
        return [*self.top["hooks"]["before_run"], *self.top["hooks"]["before_task"]]

    def _skip_reason(self, graders: GraderReader) -> str | None:
        if self.top["mcp_mocks"].value or self.top["command_mocks"].value:
            return "it needs mocks"
        for hook in self._hooks():
            if hook["working_directory"] or graders.named_files(hook["command"].text())[1]:
                return "it needs a hook that runs in the repository"
        return None


def _hook_command(hook: Field) -> str:
    command = hook["command"].text().strip()
    if hook["error_on_fail"].flag():
        return command
    if re.search(_TAKES_REST_OF_LINE, command):
        return f"({command}\n) || true"
    return f"({command}) || true"


def _task_skip_reason(task: Field) -> str | None:
    if task["mcp_mocks"].value or task["command_mocks"].value:
        return "it needs mocks"
    if task["inputs"]["responder"]:
        return "it needs a simulated user"
    if task["inputs"]["repos"].value:
        return "it needs other repositories"
    if task["inputs"]["workdir"].text(".") != ".":
        return "it starts in a folder below the workspace"
    return None
