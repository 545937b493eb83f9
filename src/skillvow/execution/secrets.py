"""Keeping keys out of everything that is stored or printed."""

import os
import re
from typing import Any, TypeVar

import msgspec

from skillvow.core.config import Config

T = TypeVar("T")

_SECRET_NAME = r"(?:KEY|TOKEN|SECRET|PASSWORD)(?:_|$)(?!FILE|PATH|\d)"


def redacted(value: T, config: Config) -> T:
    """A copy in which the value of every environment variable that looks like a key is replaced by `[ITS_NAME]`."""
    configured_names: set[str | None] = set()
    for settings in filter(None, (config.runner, config.judge)):
        configured_names.update([settings.api_key_env, *settings.headers_env.values()])
    placeholders = {}
    for name, text in os.environ.items():
        secret = text.strip()
        if _is_secret(name, secret, is_configured=name in configured_names):
            placeholders[secret] = f"[{name}]"
    longest_first = sorted(placeholders, key=len, reverse=True)  # one key may hold another
    copy: T = _replace_secrets(value, {secret: placeholders[secret] for secret in longest_first})
    return copy


def _is_secret(name: str, text: str, *, is_configured: bool) -> bool:
    """A short plain word, such as the `ollama` that a local server takes, is no secret. Answers may contain it."""
    if is_configured:
        min_length = 8 if text.isalpha() else 5
        return len(text) >= min_length
    min_length = 12 if text.isalpha() else 8
    return len(text) >= min_length and re.search(_SECRET_NAME, name) is not None


def _replace_secrets(value: Any, placeholders: dict[str, str]) -> Any:
    if isinstance(value, msgspec.Struct):
        fields = _replace_secrets(msgspec.structs.asdict(value), placeholders)
        return type(value)(**fields)
    if isinstance(value, dict):
        return {key: _replace_secrets(item, placeholders) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_replace_secrets(item, placeholders) for item in value)
    for secret, placeholder in placeholders.items():
        if isinstance(value, str):
            value = value.replace(secret, placeholder)
        elif isinstance(value, bytes):
            value = value.replace(os.fsencode(secret), placeholder.encode())
    return value
