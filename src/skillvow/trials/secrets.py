"""Keeping keys out of everything that is stored or printed."""

import os
import re
from typing import Any, TypeVar

import msgspec

from skillvow.core.config import Config

T = TypeVar("T")


def redacted(value: T, config: Config) -> T:
    """A copy in which the value of every environment variable that looks like a key is replaced by its name."""
    named = {settings.api_key_env for settings in (config.runner, config.judge) if settings}
    keys = {
        text.strip(): f"[{name}]"
        for name, text in os.environ.items()
        if text.strip()
        and (
            name in named
            or (len(text) >= 8 and re.search(r"(?:KEY|TOKEN|SECRET|PASSWORD)(?:_|$)(?!FILE|PATH|\d)", name))
        )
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
