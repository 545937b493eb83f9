"""The case folders of `claude plugin eval`: `case.yaml` or `prompt.md`, and `graders/`."""

import math
import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from skillvow.cases.assertions import (
    ChangedFiles,
    FileWritten,
    MatchesRegex,
    Rubric,
    RunPart,
    Target,
    ToolUsed,
    Unsupported,
)
from skillvow.cases.fixtures import named_fixture
from skillvow.cases.model import Assertion, Case
from skillvow.cases.owners import skills_under_test
from skillvow.cases.typos import refuse_typos
from skillvow.core import paths
from skillvow.core.documents import Document, as_list, mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.core.yaml_reader import read_yaml
from skillvow.skills.catalog import Catalog
from skillvow.skills.frontmatter import read_frontmatter

_MAX_RUNS = 100
_REGEX_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
_RUN_PARTS = {"last_message": RunPart.ANSWER, "files": RunPart.CHANGED_PATHS, "trace": RunPart.TRACE}
_CASE_KEYS = ("execution", "context", "graders", "runs")
_SECTION_KEYS = {"execution": ("prompt",), "context": ("scaffold_script", "add_dirs")}
_GRADER_KEYS = (
    *("type", "name", "target", "focus", "criteria", "pattern", "flags", "match"),
    *("path", "exists", "tool", "input_match", "min", "max"),
)


class _MarkdownFile(NamedTuple):
    settings: dict[str, Any]
    body: str


class _GraderEntry(NamedTuple):
    """A grader as it is written: an item in `case.yaml`, or a Markdown file in `graders/`."""

    name: str
    settings: dict[str, Any]
    body: str = ""


def claims(catalog: Catalog, path: str) -> bool:
    """One file stands for each folder: its `case.yaml`, or else a `prompt.md` that has `graders/` beside it."""
    folder, _, name = path.rpartition("/")
    if "/evals/" not in f"/{path}":
        return False
    if name == "prompt.md":
        return catalog.snapshot.is_folder(f"{folder}/graders") and not catalog.snapshot.is_file(f"{folder}/case.yaml")
    return name == "case.yaml"


def read(catalog: Catalog, path: str) -> Iterator[Case]:
    snapshot = catalog.snapshot
    folder = paths.parent(path)
    yaml_path = f"{folder}/case.yaml"
    prompt_path = f"{folder}/prompt.md"

    settings = _read_settings(snapshot.document(yaml_path)) if snapshot.is_file(yaml_path) else {}
    prompt = mapping(settings.get("execution")).get("prompt")
    if snapshot.is_file(prompt_path):
        prompt_file = _read_markdown(snapshot, prompt_path, _CASE_KEYS)
        prompt = prompt_file.body
        settings |= prompt_file.settings

    grader_paths = snapshot.under(f"{folder}/graders")
    case_path, *sources = [*filter(snapshot.is_file, (yaml_path, prompt_path)), *grader_paths]
    if not isinstance(prompt, str) or not prompt.strip():
        raise SkillvowError("a case needs a prompt, under `execution` or in prompt.md", case_path)

    graders = list(_read_graders(snapshot, settings, grader_paths))
    skills = skills_under_test(catalog, path, _expected_skill(graders))
    if not skills:
        return

    context = mapping(settings.get("context"))
    scripts = strings(context.get("scaffold_script"))
    setup = paths.join(folder, scripts[0]) if scripts else None
    if setup:
        sources.append(setup)
    fixtures = [named_fixture(paths.join(folder, name), name) for name in strings(context.get("add_dirs"))]
    yield Case(
        format="plugin-eval",
        skills=skills,
        path=case_path,
        id=paths.name(folder),
        prompt=prompt,
        invoke=False,
        fixtures=tuple(fixtures),
        setup=setup,
        assertions=tuple(map(_assertion, graders)),
        runs=_run_count(settings.get("runs")),
        sources=tuple(sources),
    )


def _read_settings(document: Document) -> dict[str, Any]:
    settings = mapping(document.data)
    refuse_typos(settings, _CASE_KEYS, document)
    for section, keys in _SECTION_KEYS.items():
        refuse_typos(mapping(settings.get(section)), keys, document, (section,))
    for index, grader in enumerate(as_list(settings.get("graders"))):
        refuse_typos(mapping(grader), _GRADER_KEYS, document, ("graders", index))
    return settings


def _read_markdown(snapshot: Snapshot, path: str, keys: tuple[str, ...]) -> _MarkdownFile:
    text = snapshot.text(path)
    frontmatter = read_frontmatter(text, path)
    if frontmatter.missing:
        return _MarkdownFile({}, text.strip())
    if frontmatter.error:
        raise frontmatter.error
    document = Document(frontmatter.data, path, lambda: read_yaml(frontmatter.raw, path, frontmatter.first_line).lines)
    refuse_typos(frontmatter.data, keys, document)
    return _MarkdownFile(frontmatter.data, text[frontmatter.body :].strip())


def _read_graders(snapshot: Snapshot, settings: dict[str, Any], grader_paths: list[str]) -> Iterator[_GraderEntry]:
    for item in map(mapping, as_list(settings.get("graders"))):
        yield _GraderEntry(str(item.get("name", "grader")), item)
    for path in grader_paths:
        if path.endswith(".md"):
            file = _read_markdown(snapshot, path, _GRADER_KEYS)
            yield _GraderEntry(paths.name(path).removesuffix(".md"), file.settings, file.body)


def _expected_skill(graders: list[_GraderEntry]) -> object:
    """The name in the first grader that looks for a call of the Skill tool."""
    for grader in graders:
        if grader.settings.get("tool") == "Skill":
            return grader.settings.get("input_match")
    return None


def _run_count(value: object) -> int | None:
    if type(value) is int and 0 < value <= _MAX_RUNS:
        return value
    return None


def _assertion(grader: _GraderEntry) -> Assertion:
    name, settings, body = grader
    type_name = str(settings.get("type"))
    target = _target(settings)
    if type_name == "llm" and target:
        return Rubric(name=name, criterion=str(settings.get("criteria") or body), target=target)
    if type_name == "regex" and target:
        return MatchesRegex(
            name=name,
            pattern=str(settings.get("pattern") or body),
            flags=_regex_flags(str(settings.get("flags", ""))),
            target=target,
            counts=_passing_counts(str(settings.get("match", "contains"))),
        )
    if type_name == "file_exists":
        return FileWritten(name=name, glob=str(settings.get("path")), expected=settings.get("exists", True))
    if type_name == "tool_used":
        return ToolUsed(
            name=name,
            tool=str(settings.get("tool")),
            input_pattern=str(settings.get("input_match", "")),
            minimum=settings.get("min", 1),
            maximum=settings.get("max", math.inf),
        )
    return Unsupported(name=name, type_name=type_name)


def _target(settings: dict[str, Any]) -> Target | None:
    """None for a target that we do not know."""
    target = settings.get("target") or settings.get("focus") or "last_message"
    if path := mapping(target).get("path"):
        return ChangedFiles(f"**/{path}")
    return _RUN_PARTS.get(str(target))


def _regex_flags(letters: str) -> re.RegexFlag:
    flags = re.NOFLAG
    for letter, flag in _REGEX_FLAGS.items():
        if letter in letters:
            flags |= flag
    return flags


def _passing_counts(match: str) -> range | None:
    """`match` is `contains`, `not_contains` or `count:3`."""
    if match == "contains":
        return range(1, sys.maxsize)
    if match == "not_contains":
        return range(1)
    if exact := re.fullmatch(r"count:(0|[1-9][0-9]{0,17})", match):
        return range(int(exact[1]), int(exact[1]) + 1)
    if match.startswith("count:"):
        return range(0)  # no number of matches equals `count:many`
    return None
