"""waza's graders as assertions. A task passes only if every grader does, so weights change no verdict."""

import re
from collections.abc import Callable, Iterator

from skillvow.cases import assertions as types
from skillvow.cases.assertions import CallPattern, Dialect, Measure, Order, Pattern, RunPart, Target, WorkspaceFiles
from skillvow.cases.fields import Field
from skillvow.cases.model import Assertion, CaseText
from skillvow.core import globs, paths
from skillvow.core.snapshot import Snapshot

ORDERS = {
    "exact_match": Order.EXACT,
    "in_order": Order.IN_ORDER,
    "in_order_match": Order.IN_ORDER,
    "any_order": Order.ANY,
    "any_order_match": Order.ANY,
}
LANGUAGES = {"python": types.Language.PYTHON, "javascript": types.Language.JAVASCRIPT}
LIMITS = {
    "max_tool_calls": Measure.TOOL_CALLS,
    "max_tokens": Measure.TOKENS,
    "max_iterations": Measure.MODEL_TURNS,
    "max_turns": Measure.MODEL_TURNS,
}
_COPILOT_EVENTS = re.compile(r"(?<![\w.])(transcript|outcome)\b")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")
_PATH_WORD = re.compile(r"[\w./-]+")
_ANY_TOOL = CallPattern(tool=Pattern(""))


class GraderReader:
    """Reads the graders of one task, and keeps the repository's files that they use."""

    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        self.snapshot = snapshot
        self.folder = folder
        self.files: set[str] = set()
        self._readers: dict[str, Callable[[str, Field], Iterator[Assertion]]] = {
            "text": _text,
            "file": _file,
            "code": _code,
            "prompt": _prompt,
            "behavior": _behavior,
            "tool_calls": _tool_calls,
            "tool_constraint": _tool_constraint,
            "action_sequence": _action_sequence,
            "skill_invocation": _skill_invocation,
            "diff": self._diff,
            "json_schema": self._json_schema,
            "program": self._program,
        }

    def read(self, graders: Field) -> list[Assertion]:
        return [assertion for grader in graders for assertion in self._read_one(grader)]

    def _read_one(self, grader: Field) -> list[Assertion]:
        kind = grader["type"].text()
        name = grader["name"].text(kind)
        found: list[Assertion] = []
        if kind in self._readers:
            config = grader if grader["assertions"] else grader["config"] or grader
            found += self._readers[kind](name, config)
        return found or [types.Unsupported(name=name, type_name=kind)]

    def named_files(self, text: str) -> tuple[str, list[str]]:
        """The files that some text names, and the folder that it names them from.

        waza looks in the folder that it was started in, which may be any above the eval.
        """
        words = set(_PATH_WORD.findall(text))
        for start in ("", self.folder, *paths.ancestors(self.folder)):
            named = (paths.join(start, word) for word in words)
            if files := [path for path in named if not paths.escapes(path) and self.snapshot.is_file(path)]:
                return start, files
        return "", []

    def _find(self, field: Field, inside: str = "") -> str | None:
        field.repository_path(self.folder)  # raises if it leaves the repository
        for start in (paths.join(self.folder, "fixtures"), self.folder, *paths.ancestors(self.folder), ""):
            path = paths.join(paths.join(start, inside), field.text())
            if not paths.escapes(path) and self.snapshot.is_file(path):
                self.files.add(path)
                return path
        return None

    def _diff(self, name: str, config: Field) -> Iterator[Assertion]:
        for file in config["expected_files"]:
            target = WorkspaceFiles(_glob(file["path"]))
            label = f"{name}: {file['path'].text()}"
            yield types.FileExists(name=label, glob=target.glob)
            for fragment in file["contains"].texts():
                text = fragment[1:].strip() if fragment.startswith(("+", "-")) else fragment.strip()
                if text:
                    expected = not fragment.startswith("-")
                    yield types.ContainsText(name=f"{label}: {fragment}", text=text, target=target, expected=expected)
            if file["snapshot"]:
                yield self._same_as(label, target, self._find(file["snapshot"], config["context_dir"].text("")))

    def _same_as(self, name: str, target: Target, path: str | None) -> Assertion:
        if path is None:
            return types.Unsupported(name=name, type_name="diff, with a snapshot that does not exist")
        whole = rf"\A{re.escape(self.snapshot.text(path))}\Z"
        return types.MatchesRegex(name=name, pattern=whole, flags=re.NOFLAG, target=target, counts=types.FOUND)

    def _json_schema(self, name: str, config: Field) -> Iterator[Assertion]:
        schema = config["schema"]
        if not schema:
            path = self._find(config["schema_file"])
            if path is None:
                yield types.Unsupported(name=name, type_name="json_schema, with a file that does not exist")
                return
            schema = Field.root(self.snapshot.document(path))
        yield types.IsJson(name=name, schema=schema.mapping(), embedded=config["extract_json"].flag())

    def _program(self, name: str, config: Field) -> Iterator[Assertion]:
        command = (config["command"].text(), *config["args"].texts())
        start, files = self.named_files(" ".join(command))
        self.files.update(files)
        yield types.CommandSucceeds(
            name=name,
            command=command,
            answer_on_stdin=True,
            workspace_variable="WAZA_WORKSPACE_DIR",
            timeout=config["timeout"].seconds() or 30,
            repository_folder=start,
        )


def expectations(expected: Field, skill_name: str) -> list[Assertion]:
    """A task's `expected`. Its texts are plain and ignore case."""
    found: list[Assertion] = [
        *_contains("output_contains", expected["output_contains"], ignore_case=True),
        *_contains("output_not_contains", expected["output_not_contains"], ignore_case=True, expected=False),
        *_behavior("behavior", expected["behavior"]),
    ]
    if choices := tuple(_contains("output_contains_any", expected["output_contains_any"], ignore_case=True)):
        found.append(types.AnyOf(name="output_contains_any", parts=choices))
    if expected["should_trigger"].flag():
        found.append(types.SkillsFired(name="should_trigger", required=(skill_name,)))
    elif expected["should_trigger"]:
        found.append(types.SkillsFired(name="should_trigger: false", forbidden=(skill_name,)))
    for outcome in expected["outcomes"]:
        kind = outcome["type"].text("outcome")
        if kind == "task_completed":
            found.append(types.Completed(name=kind))
        else:
            found.append(types.Unsupported(name=kind, type_name=kind))
    if expected["tool_calls"].value:
        found.append(types.Unsupported(name="expected.tool_calls", type_name="expected.tool_calls"))
    return found


def _contains(name: str, texts: Field, *, ignore_case: bool, expected: bool = True) -> Iterator[Assertion]:
    for item in texts.one_or_many():
        text = str(item.value).lower() if isinstance(item.value, bool) else item.text()
        yield types.ContainsText(name=f"{name}: {text}", text=text, ignore_case=ignore_case, expected=expected)


def _matches(name: str, patterns: Field, target: Target, counts: range) -> Iterator[Assertion]:
    for pattern in patterns.texts():
        yield types.MatchesRegex(
            name=f"{name}: {pattern}",
            pattern=pattern,
            flags=re.NOFLAG,
            target=target,
            counts=counts,
            dialect=Dialect.GO,
        )


def _text(name: str, config: Field) -> Iterator[Assertion]:
    yield from _contains(name, config["contains"], ignore_case=True)
    yield from _contains(name, config["not_contains"], ignore_case=True, expected=False)
    yield from _contains(name, config["contains_cs"], ignore_case=False)
    yield from _contains(name, config["not_contains_cs"], ignore_case=False, expected=False)
    yield from _matches(name, config["regex_match"], RunPart.TRIMMED_ANSWER, types.FOUND)
    yield from _matches(name, config["regex_not_match"], RunPart.TRIMMED_ANSWER, types.NOT_FOUND)


def _glob(path: Field) -> str:
    return globs.escape(path.workspace_path())


def _file(name: str, config: Field) -> Iterator[Assertion]:
    for key, expected in (("must_exist", True), ("must_not_exist", False)):
        for path in config[key].one_or_many():
            yield types.FileExists(name=f"{name}: {path.text()}", glob=_glob(path), expected=expected)
    for file in config["content_patterns"]:
        target = WorkspaceFiles(_glob(file["path"]))
        label = f"{name}: {file['path'].text()}"
        yield types.FileExists(name=label, glob=target.glob)
        yield from _matches(label, file["must_match"], target, types.FOUND)
        yield from _matches(label, file["must_not_match"], target, types.NOT_FOUND)


def _code(name: str, config: Field) -> Iterator[Assertion]:
    language = LANGUAGES.get(config["language"].text("python"))
    if language is None:
        raise config["language"].must_be("python or javascript")
    for expression in config["assertions"].texts():
        label = f"{name}: {expression}"
        if events := _COPILOT_EVENTS.search(_QUOTED.sub("", expression)):
            yield types.Unsupported(name=label, type_name=f"code, which reads `{events[1]}`")
            continue
        code = CaseText(config.document.path, expression)
        yield types.CodeHolds(name=label, language=language, style=types.CodeStyle.EXPRESSION, code=code)


def _prompt(name: str, config: Field) -> Iterator[Assertion]:
    criterion = config["prompt"].text("") or config["rubric"].text("")
    if config["mode"].text("") == "pairwise":
        yield types.Unsupported(name=name, type_name="prompt, in pairwise mode")
    elif not config["prompt"] and _PATH_WORD.fullmatch(criterion) and criterion.isascii():
        yield types.Unsupported(name=name, type_name=f"prompt, with the stored rubric '{criterion}'")
    elif criterion:
        yield types.Rubric(name=name, criterion=criterion)


def _tool(name: str) -> CallPattern:
    """Hosts differ in letter case: `bash` in one is `Bash` in another."""
    return CallPattern(tool=Pattern(f"^{re.escape(name)}$", flags=re.IGNORECASE))


def _limits(name: str, config: Field) -> Iterator[Assertion]:
    """A limit of 0 is no limit."""
    for key, measure in LIMITS.items():
        if maximum := config[key].number(0):
            yield types.WithinLimit(name=f"{name}: {key}", measure=measure, maximum=maximum)
    for key in ("max_duration_ms", "max_response_time_ms"):
        if maximum := config[key].number(0):
            yield types.WithinLimit(name=f"{name}: {key}", measure=Measure.SECONDS, maximum=maximum / 1000)


def _behavior(name: str, config: Field) -> Iterator[Assertion]:
    yield from _limits(name, config)
    for tool in config["required_tools"].texts():
        yield types.ToolCalls(name=f"{name}: uses {tool}", call=_tool(tool))
    for tool in config["forbidden_tools"].texts():
        yield types.ToolCalls(name=f"{name}: does not use {tool}", call=_tool(tool), minimum=0, maximum=0)


def _tool_calls(name: str, config: Field) -> Iterator[Assertion]:
    yield from _behavior(name, config)
    if config["min_calls"]:
        yield types.ToolCalls(name=f"{name}: min_calls", call=_ANY_TOOL, minimum=config["min_calls"].number())
    if config["max_calls"]:
        yield types.WithinLimit(name=name, measure=Measure.TOOL_CALLS, maximum=config["max_calls"].number())
    yield from _constraints(name, config["expect"], expected=True)


def _tool_constraint(name: str, config: Field) -> Iterator[Assertion]:
    yield from _limits(name, config)
    yield from _constraints(name, config["expect_tools"], expected=True)
    yield from _constraints(name, config["reject_tools"], expected=False)
    if config["allow_only"]:
        yield types.Unsupported(name=name, type_name="tool_constraint, with `allow_only`")


def _constraints(name: str, specs: Field, *, expected: bool) -> Iterator[Assertion]:
    for spec in specs:
        if isinstance(spec.value, dict) and spec["args"]:
            yield types.Unsupported(name=name, type_name="a tool call with `args`")
            continue
        call = _call(spec)
        if expected:
            yield types.ToolCalls(name=f"{name}: uses {call.tool.source}", call=call)
        else:
            yield types.ToolCalls(name=f"{name}: does not use {call.tool.source}", call=call, minimum=0, maximum=0)


def _call(spec: Field) -> CallPattern:
    if isinstance(spec.value, str):
        return CallPattern(tool=_any_case(spec))
    given = [argument for argument in ("command", "skill", "path") if spec[f"{argument}_pattern"]]
    arguments = {argument: _any_case(spec[f"{argument}_pattern"]) for argument in given}
    return CallPattern(tool=_any_case(spec["tool"]), arguments=arguments)


def _any_case(pattern: Field) -> Pattern:
    return Pattern(pattern.text(), Dialect.GO, re.IGNORECASE)


def _order(mode: Field) -> Order:
    written = mode.text("any_order")
    if written not in ORDERS:
        raise mode.must_be(f"one of {', '.join(ORDERS)}")
    return ORDERS[written]


def _action_sequence(name: str, config: Field) -> Iterator[Assertion]:
    if calls := tuple(map(_tool, config["expected_actions"].texts())):
        yield types.ToolOrder(name=name, calls=calls, order=_order(config["matching_mode"]))


def _skill_invocation(name: str, config: Field) -> Iterator[Assertion]:
    """`allow_extra: false` lowers waza's score, but does not fail the grader."""
    required = config["required_skills"].texts()
    forbidden = config["forbidden_skills"].texts()
    if required or forbidden:
        yield types.SkillsFired(name=name, required=required, forbidden=forbidden, order=_order(config["mode"]))
