"""The shell scripts that a make, just, npm, tox or pre-commit target comes down to."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from skillvow.core.documents import as_list, mapping, strings


def recipe_scripts(text: str, targets: list[str]) -> Iterator[str]:
    r"""The lines of the targets of a Makefile or justfile, and of what they depend on. No target means the first.

    >>> list(recipe_scripts("T = tool\nall: b\n\t-ignored\nb:\n\t@$(T) x\n", []))
    ['tool x']
    """
    text = text.replace("\\\n", " ")
    values = {"MAKE": "make"} | dict(re.findall(r"(?m)^(?:export )?([\w.]+)[ \t]*[:?]?=[ \t]*(.*)", text))

    def expanded(line: str) -> str:
        for _ in range(3):
            variable = r"\$[({](\w+)[)}]|\{\{ *(\w+) *\}\}"
            line = re.sub(variable, lambda m: values.get(m[1] or m[2], "").strip("\"'"), line[:10_000])
        return line

    rules: dict[str, tuple[list[str], list[str]]] = {}
    for rule in re.finditer(r"(?m)^@?([\w./$][^:#\n]*)::?(?!=)([^#\n]*).*((?:\n(?:[ \t#].*|$))*)", text):
        needs, _, inline = rule[2].partition(";")
        for name in expanded(rule[1]).split() if ":=" not in rule[1] and " = " not in rule[1] else ():
            depends, lines = rules.setdefault(name, ([], []))
            depends += re.findall(r"[\w./-]+", expanded(needs))
            lines += filter(None, map(str.strip, (inline, *rule[3].split("\n"))))
    default = values.get(".DEFAULT_GOAL") or next((name for name in rules if not name.startswith(".")), "")
    todo = targets or [default.strip()]
    while todo:
        depends, lines = rules.pop(todo.pop(), ([], []))
        todo += depends
        if lines and lines[0].startswith("#!"):
            yield expanded("\n".join(lines))
        else:
            yield from (expanded(line.lstrip("@+")) for line in lines if not line.lstrip("@+").startswith("-"))


def npm_scripts(package: Any, names: list[str]) -> Iterator[str]:
    scripts = mapping(mapping(package).get("scripts"))
    for name in names:
        yield from (script for key in (f"pre{name}", name, f"post{name}") for script in strings(scripts.get(key)))


def tox_scripts(text: str, environments: list[str]) -> Iterator[str]:
    """The commands of a tox.ini's environments. None named means those of its `envlist`."""
    import configparser

    ini = configparser.RawConfigParser(strict=False)
    with contextlib.suppress(configparser.Error):
        ini.read_string(text)
    default = ini.get("tox", "envlist", fallback="") or ini.get("tox", "env_list", fallback="py")
    for name in environments or re.split(r"[\s,]+", default.strip()):
        section = f"testenv:{name}" if ini.has_option(f"testenv:{name}", "commands") else "testenv"
        if ini.get(section, "ignore_outcome", fallback="").lower() != "true":
            for line in ini.get(section, "commands", fallback="").replace("\\\n", " ").split("\n"):
                factors, colon, rest = line.partition(": ")
                only = colon and " " not in factors
                if not line.startswith("-") and (not only or name in factors.split(",")):
                    yield rest if only else line


def tox_table_scripts(table: dict[str, Any], environments: list[str]) -> Iterator[str]:
    """The same for tox's TOML form."""
    for name in environments or strings(table.get("env_list")) or ["py"]:
        settings = mapping(table.get("env_run_base")) | mapping(mapping(table.get("env")).get(name))
        if not settings.get("ignore_outcome"):
            yield from (
                " ".join(words) for words in map(strings, as_list(settings.get("commands"))) if "-" not in words[:1]
            )
    yield from (line for ini in strings(table.get("legacy_tox_ini")) for line in tox_scripts(ini, environments))


def pre_commit_scripts(config: Any, hooks: list[str], manual: bool) -> Iterator[str]:
    for repository in as_list(mapping(config).get("repos")):
        for hook in map(mapping, as_list(mapping(repository).get("hooks"))):
            if (not hooks or hook.get("id") in hooks) and (manual or hook.get("stages") != ["manual"]):
                entry = hook.get("entry", "skillvow verify" if hook.get("id") == "skillvow-verify" else "")
                yield " ".join(strings(entry) + strings(hook.get("args")))
