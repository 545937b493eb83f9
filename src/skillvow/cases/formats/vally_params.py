"""Vally's parameters: `${NAME}` and `${NAME=default}`, with values from `eval.params.yaml` beside `eval.yaml`."""

import re
from typing import Any

from skillvow.cases.fields import Field
from skillvow.core.documents import Document, KeyPath
from skillvow.core.snapshot import Snapshot

_PLACEHOLDER = re.compile(r"\$\$\{|\$\{([A-Za-z_]\w*)(?:=([^}]*))?\}")


class FilledFile:
    """An eval file with its parameters filled in."""

    def __init__(self, snapshot: Snapshot, path: str) -> None:
        document = snapshot.document(path)
        self.top = Field.root(document)
        self.sources: tuple[str, ...] = ()
        self._values: dict[str, Any] = {}
        self._unfilled: dict[KeyPath, str] = {}
        if "${" not in snapshot.text(path):
            return
        stem, _, extension = path.rpartition(".")
        params_path = f"{stem}.params.{extension}"
        if snapshot.is_file(params_path):
            self.sources = (params_path,)
            self._values = _read_values(snapshot, params_path)
        self.top = Field.root(Document(self._fill(document.data, ()), path, lambda: document.lines))

    def unfilled_in(self, field: Field) -> str | None:
        """A parameter inside the field that has no single value."""
        depth = len(field.where)
        return next((name for where, name in self._unfilled.items() if where[:depth] == field.where), None)

    def _fill(self, value: Any, where: KeyPath) -> Any:
        if isinstance(value, dict):
            return {key: self._fill(item, (*where, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self._fill(item, (*where, index)) for index, item in enumerate(value)]
        if not isinstance(value, str):
            return value
        filled = _PLACEHOLDER.sub(lambda found: self._replacement(found, where), value)
        if _PLACEHOLDER.fullmatch(value) and re.fullmatch(r"(0|[1-9][0-9]{0,8})(\.[0-9]*[1-9])?", filled):
            return float(filled) if "." in filled else int(filled)
        return filled

    def _replacement(self, found: re.Match[str], where: KeyPath) -> str:
        name, default = found.groups()
        if name is None:
            return "${"
        value = self._values.get(name, default)
        if value is None or isinstance(value, list | dict):
            self._unfilled[where] = name
            return found[0]
        return str(value).lower() if isinstance(value, bool) else str(value)


def _read_values(snapshot: Snapshot, path: str) -> dict[str, Any]:
    from skillvow.core.yaml_reader import read_yaml

    without_tags = re.sub(r"(?<=\s)!zip\b", "", snapshot.text(path))
    return Field.root(read_yaml(without_tags, path))["params"].mapping()
