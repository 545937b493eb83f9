"""The files under `.skillvow/`: their names, their versions and their encoding."""

import os
import re
from typing import Any, TypeVar

import msgspec

from skillvow.core import files, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.text import decode as decode_text
from skillvow.core.text import storable

T = TypeVar("T")
VERSION = 1


def file_name(*key: str) -> str:
    """A short name, readable and allowed on Windows, that no other key shares whatever its case.

    >>> file_name("tests/a:b.sh")
    'tests-a-b-sh-bb1d28f5705c'
    """
    import hashlib
    import unicodedata

    text = unicodedata.normalize("NFC", "\0".join(key))
    words = re.sub(r"[^a-z0-9]+", "-", text.lower())[-60:].strip("-")
    checksum = hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:12]
    return f"{words or 'x'}-{checksum}"


def encode(value: Any) -> bytes:
    """Indented JSON. A file name that is not UTF-8 comes out escaped."""
    try:
        data = msgspec.json.encode(value)
    except UnicodeEncodeError:
        data = msgspec.json.encode(_escaped(msgspec.to_builtins(value)))
    return msgspec.json.format(data, indent=2) + b"\n"


def _escaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {_escaped(key): _escaped(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_escaped(item) for item in value]
    return storable(value) if isinstance(value, str) else value


def decode(text: str, path: str, kind: type[T]) -> T:
    """A stored document of this release's format version."""
    from skillvow.core.json_reader import read_json

    data = read_json(text, path).data
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise SkillvowError(f"has format version {version}; upgrade skillvow to read it", path)
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise SkillvowError(f"is damaged: {error}", path) from None


def read(root: str, path: str, kind: type[T], limit: int) -> T:
    """A stored document from the disk, since a snapshot lacks what git ignores and what was just written."""
    data = files.read_bytes(files.inside(root, path), path, limit)
    return decode(decode_text(data, path), path, kind)


def digest(value: Any) -> str:
    import hashlib

    return hashlib.sha256(encode(value)).hexdigest()


def local_folder(root: str, name: str) -> str:
    """The path of a folder under `.skillvow/` that git ignores, made if need be."""
    folder = f"{paths.STATE}/{name}"
    if not os.path.exists(files.inside(root, f"{folder}/.gitignore")):
        files.write(root, f"{folder}/.gitignore", "*\n")
    return folder


def runs_folder(root: str, name: str) -> str:
    """The path of a folder under `.skillvow/runs/`, which git ignores. Writing a file makes the folder itself."""
    return f"{local_folder(root, 'runs')}/{name}"
