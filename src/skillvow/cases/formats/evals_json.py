"""`evals.json` as skill-creator writes it, and trigger queries."""

from collections.abc import Callable, Iterator
from typing import Any

from skillvow.cases.model import Case, CaseText
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.routing.queries import queries_in
from skillvow.skills.model import Skill

Owner = Callable[[Any], tuple[Skill, ...]]
"""The skills that a case is for, given the name that it or its file states."""


def eval_cases(snapshot: Snapshot, document: Document, owner: Owner) -> Iterator[Case]:
    top = mapping(document.data)
    stated = top.get("skill_name") or top.get("skill")
    if queries := list(queries_in(document)):
        for number, query in enumerate(queries if (skills := owner(stated)) else (), 1):
            yield Case(
                skills,
                query.path,
                f"trigger-{number}",
                1,
                query.text,
                invoke=False,
                should_trigger=query.should_trigger,
            )
        return
    key = next((key for key in ("evals", "cases", "tests") if key in top), None)
    items = top[key] if key else document.data
    if not document.path.endswith("evals.json") and key != "evals":
        return  # a fixture
    if not isinstance(items, list):
        raise SkillvowError("needs a list of cases under `evals`", document.path, document.line(key or ""))
    for index, item in enumerate(items):
        if skills := owner(mapping(item).get("skill") or stated):
            yield _case(snapshot, document, (key, index) if key else (index,), mapping(item), skills)


def _case(
    snapshot: Snapshot, document: Document, where: KeyPath, item: dict[str, Any], skills: tuple[Skill, ...]
) -> Case:
    def texts(*keys: str) -> tuple[str, ...]:
        key = next((key for key in keys if key in item), "")
        values = [_wording(value) for value in as_list(item.get(key))]
        if not all(isinstance(value, str) for value in values):
            raise SkillvowError(f"`{key}` must be text", document.path, document.line(*where, key))
        return tuple(values)

    def located(written: str) -> str:
        folder = paths.parent(document.path)
        tried = [paths.join(start, written) for start in (skills[0].folder, paths.parent(folder), folder, "")]
        return next(filter(snapshot.exists, tried), tried[0])

    if not (prompt := "\n".join(texts("prompt", "query"))).strip():
        raise SkillvowError("a case needs a `prompt`", document.path, document.line(*where))
    given, golden = (next((CaseText(located(path)) for path in texts(key)), None) for key in ("input", "golden"))
    return Case(
        skills,
        document.path,
        str(item.get("id", item.get("name", int(where[-1]) + 1))),
        document.line(*where),
        prompt,
        input=given,
        golden=golden,
        fixtures=tuple((located(path), paths.join("", path)) for path in texts("files")),
        checks=texts("checks"),
        expectations=texts("expectations", "assertions")
        or (() if golden or "checks" in item else texts("expected_output")),
    )


def _wording(value: Any) -> Any:
    """An assertion may be an object that holds its text."""
    return next((value[key] for key in ("text", "description", "check", "name") if key in mapping(value)), value)
