"""Reading the config, with errors that name the line and the nearest key."""

import re
from collections.abc import Callable, Iterator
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
_PYPROJECT = "pyproject.toml"
_DEEP_KEY = r"(?m)^[ \t\[]*+(?:[\w\"' -]++\.){100}"
"""A key with 100 dots. tomllib takes quadratic time to read such keys."""
_DEFAULTS = Config()


def read_config(text_of: Callable[[str], str | None], defaults: Config = _DEFAULTS) -> Config:
    """The project's config. `text_of` returns the text of one of its files, or None if there is no such file."""
    text = text_of(CONFIG)
    if text is not None:
        return _to_config(read_toml(text, CONFIG), text, CONFIG, defaults)
    text = text_of(_PYPROJECT)
    if text and "skillvow" in text:
        tools = mapping(read_toml(text, _PYPROJECT).get("tool"))
        return _to_config(tools.get("skillvow", {}), text, _PYPROJECT, defaults)
    return defaults


def read_toml(text: str, path: str) -> dict[str, Any]:
    import tomllib

    if deep_key := re.search(_DEEP_KEY, text):
        raise TooLargeError("nested too deep", path, _line_at(text, deep_key.start()))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise TooLargeError("nested too deep", path) from None
    except ValueError as error:
        raise _syntax_error(str(error), text, path) from None


def _syntax_error(message: str, text: str, path: str) -> SkillvowError:
    """tomllib gives the place only in its message, as in `Invalid value (at line 2, column 5)`."""
    line = text.rstrip().count("\n") + 1
    if place := re.search(r" \(at (?:line (\d+).*|end of document)\)$", message):
        message = message[: place.start()]
        if place[1]:
            line = int(place[1])
    return SkillvowError(f"not TOML: {message}", path, line)


def convert_toml(table: Any, kind: type[T], text: str, path: str) -> T:
    """The table as a `kind`, or an error at the line of the key that does not fit."""
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise _validation_error(str(error), kind, text, path) from None


def _validation_error(message: str, kind: type, text: str, path: str) -> SkillvowError:
    """msgspec gives the key only in its message, as in "Expected `array`, got `str` - at `$.used.surfaces`"."""
    from msgspec import inspect

    problem, _, place = message.partition(" - at `$")
    keys = re.findall(r"\.(\w+)", place)
    choices = _choices(inspect.type_info(kind), keys)
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        keys.append(unknown[1])
        explanation = f"unknown key '{'.'.join(keys)}'{did_you_mean(unknown[1], choices, 0)}"
    else:
        explanation = f"{'.'.join(keys) or 'the table'}: {problem[0].lower()}{problem[1:]}"
        if "enum" in problem and choices:
            explanation += f"; use one of {', '.join(choices)}"
    return SkillvowError(explanation, path, _line_of(keys, text))


def _choices(type_info: Any, keys: list[str]) -> list[str]:
    """The keys, or the values, that a type allows below `keys`."""
    from msgspec import inspect

    if isinstance(type_info, inspect.UnionType):
        choices = [choice for member in type_info.types for choice in _choices(member, keys)]
        return list(dict.fromkeys(choices))
    if isinstance(type_info, inspect.CollectionType):
        return _choices(type_info.item_type, keys)
    if isinstance(type_info, inspect.DictType):
        return _choices(type_info.value_type, keys)
    if isinstance(type_info, inspect.StructType):
        fields = {field.encode_name: field.type for field in type_info.fields}
        return _choices(fields.get(keys[0]), keys[1:]) if keys else list(fields)
    if isinstance(type_info, inspect.LiteralType) and not keys:
        return [str(value) for value in type_info.values]
    return []


def _line_of(keys: list[str], text: str) -> int:
    """The line of a key such as `["used", "surfaces"]`. Each part is looked for from the line of the one before."""
    offset = max(text.find("[tool.skillvow"), 0)
    for key in keys:
        pattern = re.compile(rf"(?m)^[^#\n]*?(?<![\w-])({re.escape(key)})[\"']?\s*[=.\]]")
        if match := pattern.search(text, offset):
            offset = text.rfind("\n", 0, match.start(1)) + 1
    return _line_at(text, offset)


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _to_config(table: Any, text: str, path: str, defaults: Config) -> Config:
    config = convert_toml(table, Config, text, path)
    for code in _codes_in_rules(config):
        if code not in RULES:
            message = f"unknown code '{code}'{did_you_mean(code, RULES, 0)}"
            raise SkillvowError(message, path, _line_of(["rules", code], text))
    pages = paths.join("", config.pages if "pages" in table else defaults.pages)
    if paths.escapes(pages):
        raise SkillvowError("pages: this path leaves the repository", path, _line_of(["pages"], text))
    return msgspec.structs.replace(config, pages=pages)


def _codes_in_rules(config: Config) -> Iterator[str]:
    """A key of `[rules]` is a code, or a glob whose table has codes as its keys."""
    for key, value in config.rules.items():
        if isinstance(value, dict) and key not in RULES:
            yield from value
        else:
            yield key
