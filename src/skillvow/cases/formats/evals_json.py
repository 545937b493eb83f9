"""`evals.json` as skill-creator writes it, and trigger queries."""

from collections.abc import Iterator
from typing import Any

from skillvow.cases.assertions import cel_check, expectation, matches_golden
from skillvow.cases.fixtures import named_fixture
from skillvow.cases.model import Assertion, Case, CaseText
from skillvow.cases.owners import skills_under_test
from skillvow.cases.typos import refuse_typos
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.routing.queries import TriggerQuery, queries_in
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_FILE_KEYS = ("evals", "skill_name")
_CASE_KEYS = (
    *("id", "name", "skill", "prompt", "query", "files", "input", "golden", "should_trigger"),
    *("checks", "expectations", "assertions", "expected_output"),
)
_OTHER_TOOLS_KEYS = {"skills", "fixes"}
"""One letter from a key of ours, and no slip."""


def claims(catalog: Catalog, path: str) -> bool:
    """An `evals.json` anywhere, and any JSON file right under a skill's `evals/`."""
    if not path.endswith(".json"):
        return False
    if paths.name(path) == "evals.json":
        return True
    owner = catalog.owner(path)
    return owner is not None and paths.parent(path) == paths.join(owner.folder, "evals")


def read(catalog: Catalog, path: str) -> Iterator[Case]:
    document = catalog.snapshot.document(path)
    top = mapping(document.data)
    stated_name = top.get("skill_name") or top.get("skill")
    if queries := list(queries_in(document)):
        return _trigger_cases(queries, skills_under_test(catalog, path, stated_name))
    return _eval_cases(catalog, document, stated_name)


def _trigger_cases(queries: list[TriggerQuery], skills: tuple[Skill, ...]) -> Iterator[Case]:
    if not skills:
        return
    for number, query in enumerate(queries, 1):
        yield Case(
            format="evals-json",
            skills=skills,
            path=query.path,
            id=f"trigger-{number}",
            prompt=query.text,
            invoke=False,
            should_trigger=query.should_trigger,
        )


def _eval_cases(catalog: Catalog, document: Document, stated_name: object) -> Iterator[Case]:
    list_key = _first_key(mapping(document.data), "evals", "cases", "tests")
    if list_key != "evals" and not document.path.endswith("evals.json"):
        _refuse_mistyped_queries(document)
        return  # some other JSON beside the cases, such as a fixture
    refuse_typos(mapping(document.data), _FILE_KEYS, document)
    items = document.data[list_key] if list_key else document.data
    if not isinstance(items, list):
        raise SkillvowError("needs a list of cases under `evals`", document.path, document.line(list_key))
    for index, item in enumerate(items):
        fields = mapping(item)
        skills = skills_under_test(catalog, document.path, fields.get("skill") or stated_name)
        if skills:
            key_path = (list_key, index) if list_key else (index,)
            yield _CaseReader(catalog.snapshot, document, key_path, fields, skills).read(default_id=index + 1)


def _refuse_mistyped_queries(document: Document) -> None:
    """A list of queries that all say `should_triger` is not recognised as one."""
    for index, item in enumerate(as_list(document.data)):
        if "query" in mapping(item):
            refuse_typos(item, ["should_trigger"], document, (index,))


class _CaseReader:
    """Reads one item of the list."""

    def __init__(
        self,
        snapshot: Snapshot,
        document: Document,
        key_path: KeyPath,
        fields: dict[str, Any],
        skills: tuple[Skill, ...],
    ) -> None:
        self._snapshot = snapshot
        self._document = document
        self._key_path = key_path
        self._fields = fields
        self._skills = skills

    def read(self, default_id: int) -> Case:
        keys = [key for key in self._fields if key not in _OTHER_TOOLS_KEYS]
        refuse_typos(keys, _CASE_KEYS, self._document, self._key_path)
        line = self._document.line(*self._key_path)
        prompt = "\n".join(self._texts("prompt", "query"))
        if not prompt.strip():
            raise SkillvowError("a case needs a `prompt`", self._document.path, line)
        input_file = self._file("input")
        golden = self._file("golden")
        return Case(
            format="evals-json",
            skills=self._skills,
            path=self._document.path,
            id=str(self._fields.get("id", self._fields.get("name", default_id))),
            line=line,
            prompt=prompt,
            input=input_file,
            fixtures=tuple(named_fixture(self._locate(path), path) for path in self._texts("files")),
            assertions=self._assertions(golden),
        )

    def _assertions(self, golden: CaseText | None) -> tuple[Assertion, ...]:
        assertions: list[Assertion] = [cel_check(expression) for expression in self._texts("checks")]
        if golden:
            assertions.append(matches_golden(golden))
        sentences = self._texts("expectations", "assertions")
        if not sentences and not golden and "checks" not in self._fields:
            sentences = self._texts("expected_output")  # the case says nothing else to check
        return (*assertions, *map(expectation, sentences))

    def _texts(self, *keys: str) -> list[str]:
        """The text, or list of texts, under the first of these keys that the case has."""
        key = _first_key(self._fields, *keys)
        values = [_text_of(value) for value in as_list(self._fields.get(key))]
        if not all(isinstance(value, str) for value in values):
            line = self._document.line(*self._key_path, key)
            raise SkillvowError(f"`{key}` must be text", self._document.path, line)
        return values

    def _file(self, key: str) -> CaseText | None:
        written = self._texts(key)
        return CaseText(self._locate(written[0])) if written else None

    def _locate(self, written: str) -> str:
        """A path may start at the skill's folder, the folder above the file's, the file's own, or the root."""
        folder = paths.parent(self._document.path)
        starts = (self._skills[0].folder, paths.parent(folder), folder, "")
        candidates = [paths.join(start, written) for start in starts]
        return next(filter(self._snapshot.exists, candidates), candidates[0])


def _first_key(fields: dict[str, Any], *keys: str) -> str:
    """The first of the keys that is there, or an empty string."""
    return next((key for key in keys if key in fields), "")


def _text_of(value: Any) -> Any:
    """An assertion may be an object that holds its text, such as `{"text": "It is kind"}`."""
    if isinstance(value, dict) and (key := _first_key(value, "text", "description", "check", "name")):
        return value[key]
    return value
