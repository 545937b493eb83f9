"""Keeping keys out of everything that is stored or printed."""

import os
import re
from typing import Any, TypeVar

import msgspec

from skillvow.core.config import Config

T = TypeVar("T")


def _is_key(name: str, text: str, is_named: bool) -> bool:
    """A short plain word is a placeholder, such as the `ollama` that a local server takes. Answers may hold it."""
    if is_named:
        return len(text) >= (8 if text.isalpha() else 5)
    is_long = len(text) >= (12 if text.isalpha() else 8)
    return is_long and bool(re.search(r"(?:KEY|TOKEN|SECRET|PASSWORD)(?:_|$)(?!FILE|PATH|\d)", name))


def redacted(value: T, config: Config) -> T:
    """A copy in which the value of every environment variable that looks like a key is replaced by its name."""
    named = {settings.api_key_env for settings in (config.runner, config.judge) if settings}
    keys = {
        text.strip(): f"[{name}]" for name, text in os.environ.items() if _is_key(name, text.strip(), name in named)
    }

    def clean(item: Any) -> Any:
        if isinstance(item, msgspec.Struct):
            return type(item)(**clean(msgspec.structs.asdict(item)))
        if isinstance(item, dict):
            return {key: clean(inner) for key, inner in item.items()}
        if isinstance(item, list | tuple):
            return type(item)(map(clean, item))
        for key, name in keys.items() if isinstance(item, str | bytes) else ():
            item = item.replace(key, name) if isinstance(item, str) else item.replace(os.fsencode(key), name.encode())
        return item

    cleaned: T = clean(value)
    return cleaned
