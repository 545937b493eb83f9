"""Reading the config, with errors that name the line and the nearest key."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from skillvow.core import paths
from skillvow.core.config import Config
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.rules import RULES
from skillvow.core.text import did_you_mean

T = TypeVar("T")
CONFIG = "skillvow.toml"


def read_config(text_of: Callable[[str], str | None]) -> Config:
    """The config of the project whose files `text_of` reads."""
    if (text := text_of(CONFIG)) is not None:
        return _checked(read_toml(text, CONFIG), text, CONFIG)
    if (text := text_of("pyproject.toml")) and "skillvow" in text:
        table = mapping(read_toml(text, "pyproject.toml").get("tool")).get("skillvow", {})
        return _checked(table, text, "pyproject.toml")
    return Config()


def read_toml(text: str, path: str) -> dict[str, Any]:
    import tomllib

    if deep := re.search(r"(?m)^[ \t\[]*+(?:[\w\"' -]++\.){100}", text):  # tomllib is quadratic in dotted keys
        raise TooLargeError("nested too deep", path, text.count("\n", 0, deep.start()) + 1)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise TooLargeError("nested too deep", path) from None
    except ValueError as error:
        place = re.search(r" \(at (?:line (\d+).*|end of document)\)$", str(error))
        line = int(place[1]) if place and place[1] else text.rstrip().count("\n") + 1
        raise SkillvowError(f"not TOML: {str(error)[: place.start() if place else None]}", path, line) from None


def convert_toml(table: Any, kind: type[T], text: str, path: str) -> T:
    """The table as a `kind`, or an error at the line of the key that does not fit."""
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        keys = re.findall(r"\.(\w+)", place)
        choices = _choices(kind, keys)
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
            keys.append(unknown[1])
            problem = f"unknown key '{'.'.join(keys)}'{did_you_mean(unknown[1], choices, 0)}"
        else:
            problem = f"{'.'.join(keys) or 'the table'}: {problem[0].lower()}{problem[1:]}"
            problem += f"; use one of {', '.join(choices)}" if "enum" in problem and choices else ""
        raise SkillvowError(problem, path, _line_of(keys, text)) from None


def _choices(kind: Any, keys: list[str]) -> list[str]:
    """The keys, or the values, that are allowed below `keys`."""
    from msgspec import inspect

    def allowed(info: Any, keys: list[str]) -> list[str]:
        if isinstance(info, inspect.UnionType):
            return list(dict.fromkeys(choice for member in info.types for choice in allowed(member, keys)))
        if inner := getattr(info, "item_type", None) or getattr(info, "value_type", None):
            return allowed(inner, keys)
        fields = {field.encode_name: field.type for field in getattr(info, "fields", ())}
        if keys:
            return allowed(fields.get(keys[0]), keys[1:])
        return list(fields) or [str(value) for value in getattr(info, "values", ())]

    return allowed(inspect.type_info(kind), keys)


def _line_of(keys: list[str], text: str) -> int:
    at = max(text.find("[tool.skillvow"), 0)
    for key in keys:
        if found := re.compile(rf"(?m)^[^#\n]*?(?<![\w-])({re.escape(key)})[\"']?\s*[=.\]]").search(text, at):
            at = text.rfind("\n", 0, found.start(1)) + 1
    return text.count("\n", 0, at) + 1


def _checked(table: Any, text: str, path: str) -> Config:
    config = convert_toml(table, Config, text, path)
    for key, value in config.rules.items():
        for code in value if isinstance(value, dict) and key not in RULES else [key]:
            if code not in RULES:
                message = f"unknown code '{code}'{did_you_mean(code, RULES, 0)}"
                raise SkillvowError(message, path, _line_of(["rules", code], text))
    pages = paths.join("", config.pages)
    if paths.escapes(pages):
        raise SkillvowError("pages: this path leaves the repository", path, _line_of(["pages"], text))
    return msgspec.structs.replace(config, pages=pages)
