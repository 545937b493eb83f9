"""Vally's graders as assertions."""

import re
import shlex
from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from skillvow.cases.assertions import (
    FOUND,
    NOT_FOUND,
    REGEX_FLAGS,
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
    Rubric,
    RunPart,
    SkillsFired,
    Target,
    ToolCalls,
    ToolOrder,
    Unsupported,
    WithinLimit,
    WorkspaceFiles,
)
from skillvow.cases.copilot_tools import COPILOT_NAMES
from skillvow.cases.fields import Field
from skillvow.cases.model import Assertion

JUDGED_TYPES = ("prompt", "panel")
_TARGETS = {"output": RunPart.ANSWER, "transcript": RunPart.ALL_ANSWERS, "diff": RunPart.DIFF}
_MEASURES = {"token-budget": Measure.TOKENS, "tool-call-count": Measure.TOOL_CALLS, "turn-count": Measure.MODEL_TURNS}
_UNSUPPORTED_CALL_KEYS = ("before_step", "at_step", "final", "write_only", "read_only")
_PROGRAM_PASSED = Pattern(r'(?s)\A\s*\Z|\A(?!.*"passed"\s*:\s*false).*"passed"\s*:\s*true')
"""A `program` prints nothing, or its result as JSON."""


def read_graders(stimulus: Field, weights: Field, *, runs_programs: bool) -> list[Assertion]:
    """One assertion for each grader. The graders of one type share that type's weight."""
    counts = Counter(grader["type"].text() for grader in stimulus["graders"])
    assertions = []
    for grader in stimulus["graders"]:
        kind = grader["type"].text()
        if grader["scope"]:
            assertion: Assertion = _unsupported(f"{kind} with scope")
        elif kind == "program" and not runs_programs:
            assertion = _unsupported("program that reads the trajectory")
        elif kind in JUDGED_TYPES:
            assertion = _judged(kind, grader["config"], read_rubric(stimulus))
        elif kind in _READERS:
            assertion = _READERS[kind](kind, grader["config"])
        else:
            assertion = _unsupported(kind)
        turn = grader["turn"].integer()
        assertions.append(
            replace(
                assertion,
                name=grader["name"].text(assertion.name),
                turn=None if turn is None else turn + 1,
                weight=weights[kind].number(0) / counts[kind] if weights.mapping() else 1,
            )
        )
    return assertions


def read_rubric(stimulus: Field) -> tuple[str, ...]:
    """YAML reads an unquoted line that has a colon as a mapping. It is put together again."""
    lines = []
    for item in stimulus["rubric"].one_or_many():
        if isinstance(item.value, dict):
            lines += [f"{key}: {value}" for key, value in item.value.items()]
        else:
            lines.append(item.text())
    return tuple(lines)


def _unsupported(kind: str) -> Unsupported:
    return Unsupported(name=kind, type_name=kind)


def _pattern(field: Field) -> Pattern:
    """JavaScript, with flags only in a leading group such as `(?i)`."""
    source = field.text()
    flags = re.NOFLAG
    if leading := re.match(r"\(\?([ims]+)\)", source):
        source = source[leading.end() :]
        for letter in leading[1]:
            flags |= REGEX_FLAGS[letter]
    return Pattern(source, Dialect.JAVASCRIPT, flags)


def _is_expected(kind: str, config: Field) -> bool:
    return not config["negate"].flag("-not-" in kind)


def _target(kind: str, config: Field) -> Target:
    if kind.startswith("file-"):
        return WorkspaceFiles(config["path"].workspace_path())
    return _TARGETS[kind.partition("-")[0]]


def _name(kind: str, config: Field, sought: str) -> str:
    return " ".join(filter(None, (kind, config["path"].text(""), sought)))


def _contains(kind: str, config: Field) -> Assertion:
    is_speech = kind.startswith(("output-", "transcript-"))
    text = (config["value"] or config["substring" if is_speech else "value"]).text()
    return ContainsText(
        name=_name(kind, config, f"'{text}'"),
        text=text,
        target=_target(kind, config),
        ignore_case=is_speech and not config["case_sensitive"].flag(),
        expected=_is_expected(kind, config),
    )


def _matches(kind: str, config: Field) -> Assertion:
    pattern = _pattern(config["pattern"])
    return MatchesRegex(
        name=_name(kind, config, f"/{config['pattern'].text()}/"),
        pattern=pattern.source,
        flags=pattern.flags,
        dialect=pattern.dialect,
        target=_target(kind, config),
        counts=FOUND if _is_expected(kind, config) else NOT_FOUND,
        separately=True,
    )


def _diff_contains(kind: str, config: Field) -> Assertion:
    return _matches(kind, config) if config["pattern"] else _contains(kind, config)


def _diff_empty(kind: str, config: Field) -> Assertion:
    return MatchesRegex(name=kind, pattern=r"\S", flags=re.NOFLAG, target=RunPart.CHANGED_PATHS, counts=NOT_FOUND)


def _file_exists(kind: str, config: Field) -> Assertion:
    glob = config["path"].workspace_path()
    return FileExists(name=f"{kind} {glob}", glob=glob, expected=_is_expected(kind, config))


def _completed(kind: str, config: Field) -> Assertion:
    return Completed(name=kind)


def _skill_invocation(kind: str, config: Field) -> Assertion:
    required = config["required"].texts()
    forbidden = config["disallowed"].texts()
    if not required and not forbidden:
        raise config.error(f"{kind} needs `required` or `disallowed`")
    return SkillsFired(name=kind, required=required, forbidden=forbidden)


def _tool_calls(kind: str, config: Field) -> Assertion:
    parts: list[Assertion] = []
    for entry in config["required"]:
        options = entry.value if isinstance(entry.value, dict) else {}
        if unsupported := [key for key in _UNSUPPORTED_CALL_KEYS if options.get(key) not in (None, "")]:
            parts.append(_unsupported(f"{kind} with {unsupported[0]}"))
            continue
        minimum = entry["min_count"].number(1) if options else 1
        parts.append(ToolCalls(name=kind, call=_call(entry), minimum=minimum))
    for entry in config["disallowed"]:
        if _selects_by_role(entry):
            parts.append(_unsupported(f"{kind} with write_only or read_only"))
        else:
            parts.append(ToolCalls(name=kind, call=_call(entry), minimum=0, maximum=0))
    if any(map(_selects_by_role, config["sequence"])):
        parts.append(_unsupported(f"{kind} with write_only or read_only"))
    elif calls := tuple(map(_call, config["sequence"])):
        parts.append(ToolOrder(name=kind, calls=calls))
    if list(config["parallel"]):
        parts.append(_unsupported(f"{kind} with parallel"))
    if not parts:
        raise config.error(f"{kind} needs `required`, `disallowed`, `sequence` or `parallel`")
    return parts[0] if len(parts) == 1 else AllOf(name=kind, parts=tuple(parts))


def _selects_by_role(entry: Field) -> bool:
    return isinstance(entry.value, dict) and (entry["write_only"].flag() or entry["read_only"].flag())


def _call(entry: Field) -> CallPattern:
    if not isinstance(entry.value, dict):
        return CallPattern(tool=_pattern(entry), tool_aliases=COPILOT_NAMES)
    arguments = {name: _pattern(field) for name, field in entry["args"].entries()}
    arguments |= {name: _pattern(entry[name]) for name in ("command", "path") if entry[name]}
    return CallPattern(
        tool=_pattern(entry["name"]),
        tool_aliases=COPILOT_NAMES,
        arguments=arguments,
        input=_pattern(entry["pattern"]) if entry["pattern"] else None,
        result=_pattern(entry["result"]) if entry["result"] else None,
    )


def _run_command(kind: str, config: Field) -> Assertion:
    program = config["command"].text()
    words = (program, *config["args"].texts()) if config["args"] else ("sh", "-c", program)
    stdout = [Pattern(re.escape(text)) for text in config["stdout_contains"].texts()]
    stdout += map(_pattern, config["stdout_matches"].one_or_many())
    stdout += map(_absence_of, config["stdout_not_matches"].one_or_many())
    command = CommandSucceeds(
        name=" ".join((kind, program, *config["args"].texts())),
        command=_with_env_and_folder(words, config),
        status=config["expected_exit_code"].integer() or 0,
        stdout=tuple(stdout),
        timeout=config["timeout"].seconds("ms") or 30,
    )
    if config["stderr_contains"]:
        return AllOf(name=command.name, parts=(command, _unsupported(f"{kind} with stderr_contains")))
    return command


def _absence_of(field: Field) -> Pattern:
    pattern = _pattern(field)
    return replace(pattern, source=rf"(?<![\s\S])(?![\s\S]*?(?:{pattern.source}))")


def _program(kind: str, config: Field) -> Assertion:
    words = (config["program"].text(), *config["args"].texts())
    line = " ".join(words)
    shell = config["shell"].value
    if shell:
        words = (shell if isinstance(shell, str) else "sh", "-c", line)
    return CommandSucceeds(
        name=f"{kind} {line}",
        command=_with_env_and_folder(words, config),
        stdout=(_PROGRAM_PASSED,),
        workspace_variable="EVALUATE_WORKSPACE",
        timeout=config["timeout"].seconds("ms") or 60,
    )


def _with_env_and_folder(words: tuple[str, ...], config: Field) -> tuple[str, ...]:
    """The command, with the variables and in the folder that the grader asks for."""
    if variables := [f"{name}={value.text()}" for name, value in config["env"].entries()]:
        words = ("env", *variables, *words)
    if config["sub_path"]:
        folder = shlex.quote(f"./{config['sub_path'].workspace_path()}")
        return ("sh", "-c", f"cd {folder} && {shlex.join(words)}")
    return words


def _limit(kind: str, config: Field) -> Assertion:
    if options := sorted(map(str, config.mapping().keys() - {"max"})):
        return _unsupported(f"{kind} with {options[0]}")
    return WithinLimit(name=kind, measure=_MEASURES[kind], maximum=config["max"].number())


def _wall_time(kind: str, config: Field) -> Assertion:
    seconds = config["max"].seconds("ms")
    if seconds is None:
        raise config["max"].must_be("a duration")
    return WithinLimit(name=kind, measure=Measure.SECONDS, maximum=seconds)


def _judged(kind: str, config: Field, rubric: tuple[str, ...]) -> Assertion:
    """Vally's judge gives one score for the instructions and the whole rubric."""
    instructions = config["prompt"].text("").strip()
    if not instructions and not rubric:
        rubric = ("The agent did what was asked, correctly and clearly.",)
    lines = [instructions] if instructions else []
    if rubric:
        lines += ["Taken as a whole, the run meets this rubric:", *(f"- {line}" for line in rubric)]
    return Rubric(name=kind, criterion="\n".join(lines))


_READERS: dict[str, Callable[[str, Field], Assertion]] = {
    **{f"{part}-{no}contains": _contains for part in ("output", "transcript", "file") for no in ("", "not-")},
    **{f"{part}-{no}matches": _matches for part in ("output", "transcript", "file") for no in ("", "not-")},
    **dict.fromkeys(_MEASURES, _limit),
    "diff-contains": _diff_contains,
    "diff-not-contains": _diff_contains,
    "diff-empty": _diff_empty,
    "file-exists": _file_exists,
    "file-not-exists": _file_exists,
    "completed": _completed,
    "exit-success": _completed,
    "skill-invocation": _skill_invocation,
    "tool-calls": _tool_calls,
    "run-command": _run_command,
    "program": _program,
    "wall-time": _wall_time,
}
