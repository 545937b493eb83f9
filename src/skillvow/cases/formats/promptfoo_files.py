"""The tests, prompts and variables of a promptfoo config, wherever its `file://` references put them."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.cases.fields import Field
from skillvow.cases.tables import read_table
from skillvow.cases.templates import NotPlainError, as_text, fill
from skillvow.core import paths
from skillvow.core.documents import Document, mapping, members
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import read_json
from skillvow.core.snapshot import Snapshot

FILE = "file://"
DATA = (".yaml", ".yml", ".json")
CODE_FILE = re.compile(r"(.+\.(?:[cm]?[jt]s|py|sh|rb))(?::([\w.]+))?")
_PROMPT_FILE = re.compile(r"\S+\.(?:txt|md|j2|json|ya?ml|[cm]?[jt]s|py)(?::\w+)?")
_SHORT_CHECK = re.compile(
    r"((?:not-)?(?:i?contains(?:-\w+)?|equals|regex|starts-with|is-\w+|javascript|python|llm-rubric|grade|fn|eval"
    r"|similar|cost|latency|levenshtein|skill-used|factuality|model-graded-\w+|g-eval))(?:\(([\d.]+)\))?(?::(.*))?",
    re.DOTALL,
)
_SHORT_NAMES = {"grade": "llm-rubric", "fn": "javascript", "eval": "javascript"}


class Prompt(Struct, frozen=True):
    path: str
    user: str = ""
    system: str = ""
    skip_reason: str | None = None


class Test(Struct, frozen=True, kw_only=True):
    layers: tuple[Field, ...]
    """The defaults, then the test itself."""
    number: int
    checks: list[Field]
    skip_reason: str | None = None

    @property
    def own(self) -> Field:
        return self.layers[-1]

    def merged(self, key: str) -> dict[str, Any]:
        return {name: value for layer in self.layers for name, value in mapping(layer[key].value).items()}

    def last(self, key: str) -> Field:
        return next((layer[key] for layer in reversed(self.layers) if layer[key]), self.own[key])


class ConfigFiles:
    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.snapshot = snapshot
        self.path = path
        self.folder = paths.parent(path)
        self.top = Field.root(snapshot.document(path))

    def path_of(self, reference: str) -> str:
        """A file that is not there may be one that a build makes, so its case is only skipped."""
        path = paths.join(self.folder, reference.removeprefix(FILE))
        if paths.escapes(path) or not self.snapshot.is_file(path):
            raise NotPlainError(f"it names {reference}, which is not in the repository")
        return path

    def load(self, reference: str) -> Any:
        if CODE_FILE.fullmatch(reference):
            raise NotPlainError(f"it needs a value that {reference} computes")
        path = self.path_of(reference)
        if path.endswith(DATA):
            return self.snapshot.document(path).data
        try:
            return self.snapshot.text(path).strip()
        except SkillvowError:
            raise NotPlainError(f"it needs {path}, which cannot be read as text") from None

    def load_variables(self, written: dict[str, Any]) -> tuple[dict[str, Any], set[str]]:
        """The values, and the files that some came from. A value that is written in place may name other variables."""
        references = {name: value for name, value in written.items() if str(value).startswith(FILE)}
        variables = {**written, **{name: self.load(reference) for name, reference in references.items()}}
        for name, value in written.items():
            if isinstance(value, str) and name not in references:
                variables[name] = fill(value, variables).removesuffix("\n")
        return variables, set(map(self.path_of, references.values()))

    def provider(self) -> Field:
        """The provider that loads skills, or else the first. The others are baselines or other models."""
        found = []
        for item in (self.top["providers"] or self.top["targets"]).one_or_many():
            for provider in self._expand(item):
                if isinstance(provider.value, str):
                    found.append(Field(provider.document, provider.where, {"id": provider.value}))
                elif len(provider.mapping()) == 1 and not provider["id"]:
                    ((name, options),) = provider.entries()
                    found.append(Field(provider.document, options.where, {"id": name, **mapping(options.value)}))
                else:
                    found.append(provider)
        with_skills = [item for item in found if item["config"]["skills"].value or item["config"]["plugins"].value]
        return next(iter(with_skills + found), Field(self.top.document, ("providers",), None))

    def prompts(self) -> list[Prompt]:
        listed = self.top["prompts"]
        if isinstance(listed.value, dict):
            written = list(listed.value)
        else:
            written = [_prompt_text(item) for item in listed.one_or_many()]
        prompts = [prompt for text in written for prompt in self._prompts_in(str(text))]
        return prompts or [Prompt(self.path, "{{prompt}}")]

    def _prompts_in(self, written: str) -> list[Prompt]:
        if not written.startswith((FILE, "exec:")) and not _PROMPT_FILE.fullmatch(written):
            return [_prompt(self.path, written)]
        if CODE_FILE.fullmatch(written) or written.startswith("exec:"):
            return [Prompt(self.path, skip_reason=f"its prompt is made by code: {written}")]
        found = []
        for path in self._matching(written):
            text = self.snapshot.text(path)
            if paths.name(path) == "SKILL.md":
                found.append(Prompt(path, skip_reason="its prompt is the skill's own text, with no request"))
            elif path.endswith((".yaml", ".yml")) and "{%" not in text:
                found.append(_prompt(path, as_text(self.snapshot.document(path).data)))
            elif path.endswith(".txt"):
                found += [_prompt(path, part) for part in re.split(r"(?m)^---\s*$", text) if part.strip()]
            else:
                found.append(_prompt(path, text))
        return found or [Prompt(self.path, skip_reason=f"it names {written}, which is not in the repository")]

    def tests(self) -> Iterator[Test]:
        defaults = self._expand(self.top["defaultTest"])
        for number, own in enumerate(self._own_tests(self.top["tests"]), start=1):
            yield self._test((*defaults, own), number)
        for scenario in self._items(self.top["scenarios"]):
            for shared in self._items(scenario["config"]):
                for number, own in enumerate(self._items(scenario["tests"]), start=1):
                    yield self._test((*defaults, shared, own), number)

    def _own_tests(self, listed: Field) -> Iterator[Field]:
        """Without the files that the usual config beside this one lists too, as a baseline's config does."""
        usual = paths.join(self.folder, "promptfooconfig.yaml")
        taken = self.snapshot.text(usual) if usual != self.path and self.snapshot.is_file(usual) else ""
        for item in listed.one_or_many():
            if not (isinstance(item.value, str) and item.value in taken):
                yield from self._expand(item)

    def _test(self, layers: tuple[Field, ...], number: int) -> Test:
        unread = [layer.value for layer in layers if isinstance(layer.value, str)]
        unread += [layer["path"].text() for layer in layers if isinstance(layer.value, dict) and layer["path"]]
        layers = tuple(self._with_variable_files(layer) for layer in layers)
        unread += [layer["vars"].value for layer in layers if isinstance(layer["vars"].value, str)]
        if unread:
            reason = f"it needs {unread[0]}, which is not a data file of the repository"
            return Test(layers=layers, number=number, checks=[], skip_reason=reason)
        graded = layers[-1:] if layers[-1]["options"]["disableDefaultAsserts"].flag() else layers
        checks = [check for layer in graded for check in self.checks(layer["assert"])]
        return Test(layers=layers, number=number, checks=checks)

    def _with_variable_files(self, layer: Field) -> Field:
        if isinstance(layer.value, str):
            return Field(layer.document, layer.where, {})
        if not isinstance(layer["vars"].value, str | list):
            return layer
        parts = self._items(layer["vars"])
        if unread := [part.value for part in parts if isinstance(part.value, str)]:
            return Field(layer.document, layer.where, {**layer.mapping(), "vars": unread[0]})
        variables = {name: value for part in parts for name, value in part.mapping().items()}
        return Field(layer.document, layer.where, {**layer.mapping(), "vars": variables})

    def checks(self, listed: Field) -> list[Field]:
        return [check for item in listed for check in self._expand(item)]

    def _items(self, listed: Field) -> list[Field]:
        return [found for item in listed.one_or_many() for found in self._expand(item)]

    def _expand(self, item: Field) -> list[Field]:
        """What a `$ref` or the name of a data file stands for. Anything else stands for itself."""
        if isinstance(item.value, dict) and item["$ref"]:
            return self._referred(item["$ref"]).one_or_many()
        if not isinstance(item.value, str) or not item.value.endswith((*DATA, ".jsonl", ".csv")):
            return [item]
        files = self._matching(item.value)
        return [found for path in files for found in self._rows(path)] if files else [item]

    def _referred(self, reference: Field) -> Field:
        file, _, pointer = reference.text().partition("#")
        found = self.top
        if file:
            files = self._matching(file)
            if not files:
                raise reference.error(f"names {file}, which does not exist")
            found = Field.root(self.snapshot.document(files[0]))
        for step in filter(None, pointer.split("/")):
            children = {
                str(key): Field(found.document, (*found.where, key), item) for key, item in members(found.value)
            }
            if step not in children:
                raise reference.error(f"'{reference.value}' leads nowhere")
            found = children[step]
        return found

    def _matching(self, reference: str) -> list[str]:
        glob = paths.join(self.folder, reference.removeprefix(FILE))
        return [] if paths.escapes(glob) else sorted(self.snapshot.matching(glob))

    def _rows(self, path: str) -> list[Field]:
        if path.endswith(".csv"):
            table = read_table(self.snapshot, path)
            return [Field(table, row.where, _row_as_test(row.mapping())) for row in Field.root(table)]
        if not path.endswith(".jsonl"):
            return Field.root(self.snapshot.document(path)).one_or_many()
        lines = enumerate(self.snapshot.text(path).split("\n"), start=1)
        return [_json_line(path, number, line) for number, line in lines if line.strip()]


def _json_line(path: str, number: int, line: str) -> Field:
    data = read_json(line, path, number).data
    return Field(Document(data, path, lambda: {(number - 1,): number}), (number - 1,), data)


def _prompt_text(item: Field) -> str:
    if isinstance(item.value, dict):
        return (item["raw"] or item["id"]).text()
    return item.text()


def _prompt(path: str, text: str) -> Prompt:
    """A prompt is plain text, or a list of chat messages in JSON."""
    if not re.match(r"\s*\[\s*\{", text):
        return Prompt(path, text)
    try:
        messages = [mapping(message) for message in read_json(text, path).data]
    except SkillvowError:
        return Prompt(path, skip_reason="its chat prompt needs more than plain substitution")
    spoken = [message for message in messages if message.get("role") != "system"]
    if len(spoken) != 1 or not all(isinstance(message.get("content"), str) for message in messages):
        return Prompt(path, skip_reason="its prompt holds earlier turns, or more than text")
    system = "\n\n".join(message["content"] for message in messages if message.get("role") == "system")
    return Prompt(path, spoken[0]["content"], system)


def _row_as_test(row: dict[str, str]) -> dict[str, Any]:
    """The columns are variables, except those that start with two underscores."""
    test: dict[str, Any] = {
        "description": row.get("__description"),
        "vars": {name: cell for name, cell in row.items() if not name.startswith("__")},
        "options": {"prefix": row.get("__prefix"), "suffix": row.get("__suffix")},
        "assert": [_short_check(cell.strip()) for name, cell in row.items() if name.startswith("__expected") and cell],
    }
    if threshold := row.get("__threshold"):
        test["threshold"] = _number(threshold)
    return test


def _short_check(cell: str) -> dict[str, Any]:
    """`contains: Paris` or `latency(500)`. A cell with no type must equal the answer."""
    if cell.startswith(FILE) and CODE_FILE.fullmatch(cell):
        return {"type": "python" if ".py" in cell else "javascript", "value": cell}
    short = _SHORT_CHECK.fullmatch(cell)
    if short is None:
        return {"type": "equals", "value": cell}
    kind, threshold, value = short.groups("")
    return {"type": _SHORT_NAMES.get(kind, kind), "value": value.strip() or None, "threshold": _number(threshold)}


def _number(cell: str) -> float | str | None:
    """Text that is no number is kept, so that the reader of the value can say where it is."""
    if re.fullmatch(r"\s*(?:\d*\.)?\d+(?:[eE][-+]?\d{1,2})?\s*", cell):
        return float(cell)
    return cell or None
