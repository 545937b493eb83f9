"""The shell lines that a make, just, npm, tox or pre-commit target comes down to, without those whose failure is ignored."""

import configparser
import re
import shlex
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from skillvow.core.documents import as_list, mapping, strings
from skillvow.standing.ci.files import CiFiles
from skillvow.standing.ci.model import UNKNOWN, CannotFollowError

_MAX_LINE = 2_000
_CHANGES_HOW_RECIPES_RUN = re.compile(r"(?m)^(\.IGNORE|\.ONESHELL|MAKEFLAGS.*(-i|-n|--ignore)|set working-directory)")
_PUBLISHED_HOOK = {"entry": "skillvow verify", "always_run": True, "pass_filenames": False}


class _Rule(Struct):
    needs: list[str] = []
    lines: list[str] = []


def recipe_scripts(
    text: str, arguments: list[str], *, is_just: bool = False, exists: Callable[[str], bool] = lambda _: False
) -> list[str]:
    r"""The lines of the targets of a Makefile or justfile, and of what they need. No target means the first.

    >>> recipe_scripts("T = tool\nall: b\n\t-ignored\nb:\n\t@$(T) x\n", [])
    ['tool x']
    """
    if setting := _CHANGES_HOW_RECIPES_RUN.search(text):
        raise CannotFollowError(f"recipes under `{setting[0]}`")
    values, rules = _read_rules(text.replace("\\\n", " "))
    values.update(word.partition("=")[::2] for word in arguments if "=" in word)
    default = values.get(".DEFAULT_GOAL") or next((name for name in rules if not name.startswith(".")), "")
    phony = rules.get(".PHONY", _Rule()).needs
    pending = [word for word in arguments if "=" not in word] or [default]
    scripts: list[str] = []
    while pending:
        target = pending.pop()
        if target not in rules:
            continue
        rule = rules.pop(target)
        pending += rule.needs
        if not is_just and target not in phony and exists(target):
            continue  # make may find it up to date
        lines = [_expand(line, values, is_just=is_just) for line in rule.lines]
        if is_just and lines and lines[0].startswith("#!"):
            scripts.append("\n".join(lines))
        else:
            scripts += [line.lstrip("@+") for line in lines if not line.lstrip("@+").startswith("-")]
    return scripts


def _read_rules(text: str) -> tuple[dict[str, str], dict[str, _Rule]]:
    """The variables and the rules. What stands under `ifeq` and the like is unknown, or left out."""
    values = {"MAKE": "make"}
    rules: dict[str, _Rule] = {}
    current: list[_Rule] = []
    conditionals = 0
    for whole_line in text.split("\n"):
        line = whole_line if len(whole_line) <= _MAX_LINE else ""
        if re.match(r" *(ifn?eq|ifn?def|define)\b", line):
            conditionals += 1
        elif re.match(r" *(endif|endef)\b", line):
            conditionals -= 1
        elif line.startswith((" ", "\t")):
            if conditionals or not line.strip():
                continue
            for rule in current:
                rule.lines.append(line.strip())
        elif assignment := re.match(r"(?:export )?([\w.]+)[ \t]*([:?+!]?)=([^#]*)", line):
            name, kind, given = assignment.groups()
            if conditionals or kind in ("+", "!"):
                values[name] = UNKNOWN
            elif kind != "?" or name not in values:
                values[name] = given.strip()
        elif header := re.match(r"@?([\w./$][^:#]*)::?([^#;]*);?([^#]*)", line):
            current = [rules.setdefault(name, _Rule()) for name in _expand(header[1], values).split()[:20]]
            if conditionals:
                continue
            for rule in current:
                rule.needs += re.findall(r"[\w./-]+", _expand(header[2], values))
                rule.lines = header[3].strip().splitlines() or rule.lines
    return values, rules


def _expand(line: str, values: dict[str, str], *, is_just: bool = False) -> str:
    if is_just:
        return re.sub(r"\{\{ *(\w+) *\}\}", lambda found: values.get(found[1], UNKNOWN).strip("\"'"), line)
    variable = re.compile(r"(?<!\$)\$[({](\w+)[)}]")
    for _ in range(3):
        line = variable.sub(lambda found: values.get(found[1], ""), line)
        if len(line) > _MAX_LINE:
            return UNKNOWN
    return line.replace("$$", "$")


def npm_scripts(package: dict[str, Any], name: str) -> list[str]:
    scripts = mapping(package.get("scripts"))
    if name not in scripts:
        return []
    return [script for key in (f"pre{name}", name, f"post{name}") for script in strings(scripts.get(key))]


def tox_scripts(text: str, environments: list[str]) -> Iterator[str]:
    """The commands of a tox.ini's environments. None named means those of its `envlist`."""
    ini = configparser.RawConfigParser(strict=False)
    try:
        ini.read_string(text)
    except configparser.Error:
        return
    default = ini.get("tox", "envlist", fallback="") or ini.get("tox", "env_list", fallback="py")
    for name in environments or re.split(r"[\s,]+", default.strip())[:100]:
        settings: dict[str, str] = {}
        for section in filter(ini.has_section, ("testenv", f"testenv:{name}")):
            settings.update(ini[section])
        if settings.get("ignore_outcome", "").lower() == "true" or {"changedir", "change_dir"} & settings.keys():
            continue
        for line in settings.get("commands", "").replace("\\\n", " ").split("\n"):
            factors = re.match(r"(\S+): +", line)
            if factors and name not in factors[1].split(","):
                continue
            command = line[factors.end() :] if factors else line
            if not command.startswith(("-", "!")):
                yield command.replace("{posargs}", "").replace("{toxinidir}", ".").replace("{envpython}", "python")


def tox_table_scripts(table: dict[str, Any], environments: list[str]) -> Iterator[str]:
    """The same for tox's TOML form."""
    for name in environments or strings(table.get("env_list"))[:100] or ["py"]:
        settings = mapping(table.get("env_run_base")) | mapping(mapping(table.get("env")).get(name))
        if settings.get("ignore_outcome") or "change_dir" in settings:
            continue
        for words in map(strings, as_list(settings.get("commands"))):
            if words[:1] not in (["-"], ["!"]):
                yield shlex.join(words)
    for ini in strings(table.get("legacy_tox_ini")):
        yield from tox_scripts(ini, environments)


def pre_commit_scripts(
    config: dict[str, Any], wanted: list[str], files: CiFiles, *, stage: str, all_files: bool, skipped: list[str]
) -> Iterator[str]:
    """The commands of the hooks that are sure to run. In CI nothing is staged, so most need `--all-files`."""
    for repository in map(mapping, as_list(config.get("repos"))):
        for hook in map(mapping, as_list(repository.get("hooks"))):
            if hook.get("id") == "skillvow-verify" and repository.get("repo") != "local":
                hook = _PUBLISHED_HOOK | hook
            if hook.get("id") in skipped or (wanted and hook.get("id") not in wanted):
                continue
            stages = strings(hook.get("stages", config.get("default_stages")))
            if stages and stage.removeprefix("pre-") not in [name.removeprefix("pre-") for name in stages]:
                continue
            file_names = [UNKNOWN] if hook.get("pass_filenames", True) else []
            command = " ".join([*strings(hook.get("entry")), shlex.join(strings(hook.get("args"))), *file_names])
            if not files.could_verify(command):
                continue
            if hook.get("always_run") or (all_files and files.hook_filters.select_a_file(config, hook)):
                yield command
