"""The `eval.yaml` of dotnet's skill-validator: a list of `scenarios`, in a folder that is named for the skill."""

import re
from collections.abc import Iterator

from skillvow.cases.assertions import (
    FOUND,
    NOT_FOUND,
    AllOf,
    CallPattern,
    CommandSucceeds,
    Completed,
    ContainsText,
    Dialect,
    FileExists,
    MatchesRegex,
    Measure,
    Pattern,
    RunPart,
    ToolCalls,
    Unsupported,
    WithinLimit,
    WorkspaceFiles,
    expectation,
)
from skillvow.cases.copilot_tools import COPILOT_NAMES
from skillvow.cases.fields import Field, has_top_key
from skillvow.cases.model import AgentSettings, Assertion, Case, Fixture, InlineFile
from skillvow.cases.owners import skill_of_file, with_unique_ids
from skillvow.core import paths
from skillvow.core.snapshot import Snapshot
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_EVAL_FILES = ("eval.yaml", "eval.vally.yaml")
_DEFAULT_SECONDS = 120
_LIMITS = {"max_turns": Measure.MODEL_TURNS, "max_tokens": Measure.TOKENS}


def claims(catalog: Catalog, path: str) -> bool:
    if paths.name(path) != "eval.yaml" or not has_top_key(catalog.snapshot, path, "scenarios"):
        return False
    return re.search(r"\b(prompt|assertions|rubric)[\"']?\s*:", catalog.snapshot.text(path)) is not None


def read(catalog: Catalog, path: str) -> list[Case]:
    """A folder that names no skill tests something else, such as an agent, and has no cases."""
    skill = skill_of_file(catalog, path, paths.parent(path))
    if skill is None:
        return []
    scenarios = Field.root(catalog.snapshot.document(path))["scenarios"]
    return with_unique_ids(_case(catalog.snapshot, scenario, skill) for scenario in scenarios)


def _case(snapshot: Snapshot, scenario: Field, skill: Skill) -> Case:
    setup = scenario["setup"]
    return Case(
        skills=(skill,),
        path=scenario.document.path,
        id=scenario["name"].text(),
        line=scenario.line,
        format="scenarios",
        prompt=scenario["prompt"].text(),
        invoke=scenario["expect_activation"].flag(True),
        empty_workspace=True,
        fixtures=tuple(_fixtures(snapshot, setup, skill.folder)),
        inline_files=tuple(
            InlineFile(file["path"].workspace_path(), file["content"].text())
            for file in setup["files"]
            if file["content"]
        ),
        setup_commands=tuple(map(_ignoring_status, setup["commands"].texts())),
        agent=AgentSettings(timeout=scenario["timeout"].seconds() or _DEFAULT_SECONDS),
        assertions=(
            *map(_assertion, scenario["assertions"]),
            *_constraints(scenario),
            *map(expectation, scenario["rubric"].texts()),
        ),
    )


def _ignoring_status(command: str) -> str:
    """A setup command may fail on purpose, as a build does that leaves a log of its errors."""
    return f"({command}\n) || true" if "\n" in command or "#" in command else f"( {command} ) || true"


def _fixtures(snapshot: Snapshot, setup: Field, skill_folder: str) -> Iterator[Fixture]:
    folder = paths.parent(setup.document.path)
    if setup["copy_test_files"].flag():
        siblings = {path.removeprefix(f"{folder}/").partition("/")[0] for path in snapshot.under(folder, every=True)}
        for name in sorted(siblings.difference(_EVAL_FILES)):
            yield Fixture(paths.join(folder, name), name)
    for file in setup["files"]:
        if file["source"] and not file["content"]:
            yield Fixture(_source(snapshot, file["source"], skill_folder), file["path"].workspace_path())


def _source(snapshot: Snapshot, source: Field, skill_folder: str) -> str:
    """From the skill's folder or, as later versions of the tool have it, from the eval file's."""
    folder = paths.parent(source.document.path)
    beside_file = paths.join(folder, source.text())
    if not paths.escapes(beside_file) and snapshot.exists(beside_file):
        return source.repository_path(folder)
    return source.repository_path(skill_folder)


def _assertion(field: Field) -> Assertion:
    kind = field["type"].text()
    expected = "_not_" not in kind
    match kind.replace("_not_", "_"):
        case "output_contains":
            text = field["value"].text()
            return ContainsText(name=f"{kind} '{text}'", text=text, ignore_case=True, expected=expected)
        case "output_matches":
            pattern = field["pattern"].text()
            return MatchesRegex(
                name=f"{kind} /{pattern}/",
                pattern=pattern,
                flags=re.IGNORECASE,
                dialect=Dialect.DOTNET,
                target=RunPart.ANSWER,
                counts=FOUND if expected else NOT_FOUND,
            )
        case "file_exists":
            glob = field["path"].workspace_path()
            return FileExists(name=f"{kind} {glob}", glob=glob, expected=expected)
        case "file_contains":
            return _file_contains(field, expected=expected)
        case "exit_success":
            return Completed(name=kind)
        case "run_command_and_assert":
            return _command(field)
    return Unsupported(name=kind, type_name=kind)


def _file_contains(field: Field, *, expected: bool) -> Assertion:
    """`file_not_contains` too fails if there is no such file."""
    glob = field["path"].workspace_path()
    text = field["value"].text()
    name = f"{field['type'].text()} {glob} '{text}'"
    contains = ContainsText(name=name, text=text, target=WorkspaceFiles(glob), expected=expected)
    return contains if expected else AllOf(name=name, parts=(FileExists(name=name, glob=glob), contains))


def _command(field: Field) -> Assertion:
    line = f"{field['command_to_run'].text()} {field['command_arguments'].text('')}".strip()
    stdout = [Pattern(re.escape(text), flags=re.IGNORECASE) for text in field["expected_std_output_contains"].texts()]
    stdout += [Pattern(text, Dialect.DOTNET, re.IGNORECASE) for text in field["expected_std_output_matches"].texts()]
    status = field["expected_exit_code"].integer()
    command = CommandSucceeds(
        name=line,
        command=("sh", "-c", _ignoring_status(line) if status is None else line),
        status=status or 0,
        stdout=tuple(stdout),
        timeout=field["command_timeout"].seconds(),
    )
    on_stderr = [key for key in ("expected_std_error_contains", "expected_std_error_matches") if field[key]]
    if not on_stderr:
        return command
    return AllOf(name=line, parts=(command, *(Unsupported(name=key, type_name=key) for key in on_stderr)))


def _constraints(scenario: Field) -> Iterator[Assertion]:
    for tool in scenario["expect_tools"].texts():
        yield ToolCalls(name=f"expect_tools {tool}", call=_call(tool))
    for tool in scenario["reject_tools"].texts():
        yield ToolCalls(name=f"reject_tools {tool}", call=_call(tool), minimum=0, maximum=0)
    for key, measure in _LIMITS.items():
        if scenario[key]:
            yield WithinLimit(name=key, measure=measure, maximum=scenario[key].number())


def _call(tool: str) -> CallPattern:
    return CallPattern(tool=Pattern(f"^{re.escape(tool)}$"), tool_aliases=COPILOT_NAMES)
