"""Filling the `{{name}}` places of a prompt by plain substitution. No template code is run."""

import json
import re
from collections.abc import Mapping
from typing import Any

from skillvow.core.text import one_line

_TAG = re.compile(r"\{\{([^{}]*)\}\}|\{[{%#]")
_NAME = re.compile(r"\.?[A-Za-z_]\w*(?:\.\w+)*")


class NotPlainError(Exception):
    """A template or a value needs more than substitution. The text says what."""


def fill(template: str, variables: Mapping[str, Any]) -> str:
    """An unknown name is empty, as in Nunjucks. A name may start with a dot, as in Go.

    >>> fill("{{ a }} and {{b.c}}{{gone}}", {"a": "{{x}}", "b": {"c": True}})
    '{{x}} and true'
    """
    return _TAG.sub(lambda tag: _value_of(tag, variables), template)


def names_in(template: str) -> set[str]:
    """
    >>> sorted(names_in("{{ a }} and {{b.c}}"))
    ['a', 'b']
    """
    written = ((tag[1] or "").strip() for tag in _TAG.finditer(template))
    return {name.lstrip(".").partition(".")[0] for name in written if _NAME.fullmatch(name)}


def _value_of(tag: re.Match[str], variables: Mapping[str, Any]) -> str:
    name = (tag[1] or "").strip()
    if not _NAME.fullmatch(name) or name.startswith("env."):
        shown = one_line(tag[0] if tag[1] else tag.string[tag.start() : tag.start() + 40], 60)
        raise NotPlainError(f"its template needs more than plain substitution: {shown}")
    value: Any = variables
    for step in name.lstrip(".").split("."):
        if value is not None and not isinstance(value, Mapping):
            raise NotPlainError(f"its template needs more than plain substitution: {tag[0]}")
        value = (value or {}).get(step)
    return as_text(value)


def as_text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
