"""The case folders of `claude plugin eval`: `case.yaml` or `prompt.md`, and `graders/`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillvow.cases.fields import Field
from skillvow.cases.formats.plugin_eval_graders import GraderEntry, assertion_of
from skillvow.cases.model import AgentSettings, Case, Fixture, Scoring
from skillvow.cases.owners import skills_under_test
from skillvow.cases.typos import refuse_typos
from skillvow.core import paths
from skillvow.core.documents import Document, as_list, mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.core.yaml_reader import read_yaml
from skillvow.skills.catalog import Catalog
from skillvow.skills.frontmatter import read_frontmatter
from skillvow.skills.model import Skill

_DEFAULT_RUNS = 3
_MAX_RUNS = 100
_DEFAULT_MAX_TURNS = 10
_READ_ONLY_TOOLS = ("Agent", "Glob", "Grep", "Read", "Skill")
"""Every case has these, whatever it lists."""
_CASE_KEYS = ("execution", "context", "graders", "runs")
_SECTION_KEYS = {"execution": ("prompt",), "context": ("scaffold_script", "add_dirs")}
_GRADER_KEYS = (
    *("type", "name", "target", "focus", "criteria", "pattern", "flags", "match"),
    *("path", "exists", "tool", "input_match", "min", "max"),
)


class _MarkdownFile(NamedTuple):
    settings: Field
    body: str


class _CaseFolder:
    """The settings of one case. Those of `prompt.md` override those of `case.yaml`."""

    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        yaml_path = f"{folder}/case.yaml"
        prompt_path = f"{folder}/prompt.md"
        self.files = list(filter(snapshot.is_file, (yaml_path, prompt_path)))
        self._yaml = _read_yaml(snapshot.document(yaml_path)) if yaml_path in self.files else _no_settings(yaml_path)
        self._frontmatter = _no_settings(prompt_path)
        self.prompt = self._yaml["execution"]["prompt"].text("")
        if prompt_path in self.files:
            self._frontmatter, body = _read_markdown(snapshot, prompt_path, _CASE_KEYS)
            self.prompt = body or self.prompt

    def setting(self, key: str) -> Field:
        return self._frontmatter[key] or self._yaml["execution"][key] or self._yaml[key]


def claims(catalog: Catalog, path: str) -> bool:
    """One file stands for each folder: its `case.yaml`, or else a `prompt.md` that has `graders/` beside it."""
    folder, _, name = path.rpartition("/")
    if name not in ("case.yaml", "prompt.md"):
        return False
    if "/evals/" not in f"/{path}" and _plugin_that_declares(catalog, path) is None:
        return False
    if name == "prompt.md":
        return catalog.snapshot.is_folder(f"{folder}/graders") and not catalog.snapshot.is_file(f"{folder}/case.yaml")
    return True


def read(catalog: Catalog, path: str) -> Iterator[Case]:
    snapshot = catalog.snapshot
    folder = paths.parent(path)
    case = _CaseFolder(snapshot, folder)
    grader_paths = snapshot.under(f"{folder}/graders")
    case_path, *sources = [*case.files, *grader_paths]
    if not case.prompt.strip():
        raise SkillvowError("a case needs a prompt, under `execution` or in prompt.md", case_path)

    graders = list(_read_graders(snapshot, case.setting("graders"), grader_paths))
    named = _named_skills(catalog, path, graders)
    skills = named or _skills_of_plugin(catalog, path, case)
    if not skills:
        return

    context = case.setting("context")
    scripts = context["scaffold_script"].texts()
    setup = paths.join(folder, scripts[0]) if scripts else None
    if setup:
        sources.append(setup)
    fixtures = [Fixture(paths.join(folder, name), paths.join("", name)) for name in context["add_dirs"].texts()]
    yield Case(
        format="plugin-eval",
        skills=skills,
        names_skills=bool(named) or len(skills) == 1,
        path=case_path,
        id=paths.name(folder),
        prompt=case.prompt,
        invoke=False,
        empty_workspace=True,
        fixtures=tuple(fixtures),
        setup=setup,
        agent=_agent_settings(case),
        assertions=tuple(map(assertion_of, graders)),
        scoring=Scoring(threshold=1, averages_runs=True),
        runs=_run_count(case.setting("runs").value),
        skip_reason=_skip_reason(snapshot, folder, context),
        sources=tuple(sources),
    )


def _no_settings(path: str) -> Field:
    return Field.root(Document({}, path, dict))


def _read_yaml(document: Document) -> Field:
    settings = mapping(document.data)
    refuse_typos(settings, _CASE_KEYS, document)
    for section, keys in _SECTION_KEYS.items():
        refuse_typos(mapping(settings.get(section)), keys, document, (section,))
    for index, grader in enumerate(as_list(settings.get("graders"))):
        refuse_typos(mapping(grader), _GRADER_KEYS, document, ("graders", index))
    return Field.root(document)


def _read_markdown(snapshot: Snapshot, path: str, keys: tuple[str, ...]) -> _MarkdownFile:
    text = snapshot.text(path)
    frontmatter = read_frontmatter(text, path)
    if frontmatter.missing:
        return _MarkdownFile(_no_settings(path), text.strip())
    if frontmatter.error:
        raise frontmatter.error
    document = Document(frontmatter.data, path, lambda: read_yaml(frontmatter.raw, path, frontmatter.first_line).lines)
    refuse_typos(frontmatter.data, keys, document)
    return _MarkdownFile(Field.root(document), text[frontmatter.body :].strip())


def _read_graders(snapshot: Snapshot, listed: Field, grader_paths: list[str]) -> Iterator[GraderEntry]:
    """A Markdown file with no frontmatter is a note, and no grader."""
    for item in listed:
        yield GraderEntry(item["name"].text("grader"), item)
    for path in grader_paths:
        if not path.endswith(".md"):
            continue
        file = _read_markdown(snapshot, path, _GRADER_KEYS)
        if file.settings.mapping():
            yield GraderEntry(paths.name(path).removesuffix(".md"), file.settings, file.body)


def _plugin_that_declares(catalog: Catalog, path: str) -> str | None:
    """The root of the plugin whose manifest gives a folder above the file as `experimental.evals`."""
    for plugin in catalog.plugins:
        for folder in strings(mapping(mapping(plugin.manifest.data).get("experimental")).get("evals")):
            if paths.within(path, paths.join(plugin.root, folder)):
                return plugin.root
    return None


def _named_skills(catalog: Catalog, path: str, graders: list[GraderEntry]) -> tuple[Skill, ...]:
    """The skill that holds the case, or else those that must fire, or else those that must not."""
    if owner := catalog.owner(path):
        return (owner,)
    wanted: list[Skill] = []
    unwanted: list[Skill] = []
    for _, settings, _ in graders:
        if settings["tool"].value == "Skill":
            skills = unwanted if settings["max"].value == 0 else wanted
            for name in _names_in(settings["input_match"].text("")):
                skills += catalog.resolve(name, path)[:1]
    return tuple(dict.fromkeys(wanted or unwanted))


def _names_in(pattern: str) -> list[str]:
    """`quiz` for `"skill"\\s*:\\s*"(?:[\\w-]+:)?quiz"` or `school:quiz`. The pattern is not run."""
    plain = re.sub(r'"skill"|\\[A-Za-z]', " ", pattern).replace("\\", "")
    return [word for word in re.findall(r"\w[\w-]*:?", plain) if not word.endswith(":")]


def _skills_of_plugin(catalog: Catalog, path: str, case: _CaseFolder) -> tuple[Skill, ...]:
    roots = [paths.join(paths.parent(path), root) for root in case.setting("plugins").texts()]
    if (declaring_root := _plugin_that_declares(catalog, path)) is not None:
        roots.append(declaring_root)
    for root in roots:
        if skills := skills_under_test(catalog, paths.join(root, "evals/case.yaml")):
            return skills
    return skills_under_test(catalog, path)


def _agent_settings(case: _CaseFolder) -> AgentSettings:
    return AgentSettings(
        max_turns=case.setting("max_turns").integer(minimum=1) or _DEFAULT_MAX_TURNS,
        may_run_out_of_turns=True,
        timeout=case.setting("timeout_seconds").seconds(),
        allowed_tools=tuple(dict.fromkeys([*_READ_ONLY_TOOLS, *case.setting("allowed_tools").texts()])),
        system_prompt=case.setting("append_system_prompt").text(""),
        env={name: value.text("") for name, value in case.setting("env").entries() if name.startswith("EVAL_")},
    )


def _run_count(value: object) -> int:
    if type(value) is int and 0 < value <= _MAX_RUNS:
        return value
    return _DEFAULT_RUNS


def _skip_reason(snapshot: Snapshot, folder: str, context: Field) -> str | None:
    if context["history_file"]:
        return "it continues a recorded conversation"
    if _has_mocks(snapshot, folder):
        return "it needs mocks of MCP servers"
    return None


def _has_mocks(snapshot: Snapshot, folder: str) -> bool:
    """A `mocks/<server>/<tool>.md` in the case's folder, or in one above it within the suite."""
    while folder and not snapshot.is_folder(f"{folder}/.claude-plugin"):
        mocks = f"{folder}/mocks/"
        if any(re.fullmatch(r"[^/]+/[^/]+\.md", path.removeprefix(mocks)) for path in snapshot.under(mocks[:-1])):
            return True
        if paths.name(folder) == "evals":
            return False
        folder = paths.parent(folder)
    return False
