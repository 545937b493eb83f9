"""`evals.json` as skill-creator writes it, its variants, and files of trigger queries. One file may hold both."""

from collections.abc import Iterator

from skillvow.cases.fields import Field
from skillvow.cases.formats.evals_json_case import PROMPT_KEYS, checks_output, read_case
from skillvow.cases.formats.evals_json_files import claims, read_document
from skillvow.cases.formats.trigger_queries import (
    Query,
    has_text,
    is_labelled,
    labels_name_skills,
    query_cases,
    read_query,
    sorted_queries,
)
from skillvow.cases.model import Case
from skillvow.cases.owners import skill_of_file, skills_under_test
from skillvow.cases.typos import refuse_typos
from skillvow.core import paths
from skillvow.core.documents import as_list, mapping, strings
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

__all__ = ["claims", "read"]

_FILE_KEYS = ("evals", "skill_name")
_CASE_LISTS = ("evals", "evaluations", "output_evals")
_LOOSE_CASE_LISTS = ("cases", "tests", "test_cases", "scenarios")
"""Other formats have these too, so they count only in a file that is called `evals`."""


def read(catalog: Catalog, path: str) -> Iterator[Case]:
    top = Field.root(read_document(catalog.snapshot, path))
    queries = list(sorted_queries(top))
    for items in _lists(top, holds_queries=bool(queries)):
        if labels_name_skills(items):
            continue
        types_of_queries = [mapping(item.value).get("type") for item in items if is_labelled(item)]
        has_labels = bool(types_of_queries)
        for number, item in enumerate(items, 1):
            if has_labels and _is_query(item):
                if not _is_of_another_type(item, types_of_queries):
                    queries.append(read_query(item))
            elif skills := _skills(catalog, top, item):
                yield read_case(catalog, item, skills, default_id=number)
    yield from query_cases(catalog, [(query, _skills_of_query(catalog, top, query)) for query in queries])


def _is_query(item: Field) -> bool:
    """In a list with labels. A bare `query` that has lost its label is still one, and is refused as such."""
    if is_labelled(item):
        return not checks_output(item)
    keys = mapping(item.value)
    refuse_typos(keys, ["should_trigger"], item.document, item.where)
    return bool(keys) and "prompt" not in keys and "question" not in keys and not checks_output(item)


def _is_of_another_type(item: Field, types_of_queries: list[object]) -> bool:
    """Whether all queries have a `type`, and none has the item's. A team's own runner keeps several kinds in one list."""
    kind = mapping(item.value).get("type")
    if kind is None or is_labelled(item) or "trigger" in str(kind):
        return False
    return kind not in types_of_queries and None not in types_of_queries


def _lists(top: Field, holds_queries: bool) -> list[list[Field]]:
    """The lists of cases and of queries. There are none in a fixture, or in a file of another format."""
    is_called_evals = paths.name(top.document.path).rpartition(".")[0].endswith("evals")
    if isinstance(top.value, list):
        return _top_level_list(top, is_called_evals)
    if _is_case(top) and not any(key in top.value for key in _CASE_LISTS):
        return [[top]]
    fields = top.entries() if isinstance(top.value, dict) else []
    lists = [field for key, field in fields if _is_list_of_cases(key, field, is_called_evals) or _has_labels(field)]
    if "evals" in mapping(top.value) or _is_evals_json(top):
        keys = [key for key, field in fields if field.where not in {found.where for found in lists}]
        refuse_typos(keys, _FILE_KEYS, top.document)
    if _is_evals_json(top) and not lists and not holds_queries and not _has_other_list(top):
        raise top.error("needs a list of cases under `evals`")
    if not all(isinstance(field.value, list) for field in lists):
        raise top["evals"].error("needs a list of cases under `evals`")
    return [list(field) for field in lists]


def _top_level_list(top: Field, is_called_evals: bool) -> list[list[Field]]:
    """As `_lists`, for a file that is one list."""
    if _has_labels(top) or _has_cases(top) or (is_called_evals and _has_prompts(top)):
        return [list(top)]
    _refuse_mistyped_queries(top)
    if not _is_evals_json(top):
        return []
    if len(_items(top)) < 2:
        return [list(top)]
    # Several cases that all lack a prompt are another tool's, unless they misspell its key.
    for item in _items(top):
        refuse_typos(item.value, PROMPT_KEYS, item.document, item.where)
    return []


def _is_evals_json(top: Field) -> bool:
    return paths.name(top.document.path) == "evals.json"


def _is_list_of_cases(key: str, field: Field, is_called_evals: bool) -> bool:
    if key == "evals":
        return is_called_evals or _has_prompts(field)
    if key in _LOOSE_CASE_LISTS and not is_called_evals:
        return False
    return key in (*_CASE_LISTS, *_LOOSE_CASE_LISTS) and (field.value == [] or _has_prompts(field))


def _items(field: Field) -> list[Field]:
    return [item for item in field if isinstance(item.value, dict)] if isinstance(field.value, list) else []


def _has_labels(field: Field) -> bool:
    """Outside `evals/`, labels without any request may be another tool's records."""
    labelled = list(filter(is_labelled, _items(field)))
    is_in_evals = paths.name(paths.parent(field.document.path)) == "evals"
    return any(has_text(item) or (is_in_evals and "should_trigger" in item.value) for item in labelled)


def _has_prompts(field: Field) -> bool:
    return any(key in item.value for item in _items(field) for key in PROMPT_KEYS)


def _has_cases(field: Field) -> bool:
    return any(map(_is_case, _items(field)))


def _is_case(field: Field) -> bool:
    """By keys that a data set of questions and answers, which may be a fixture, does not have."""
    keys = mapping(field.value)
    has_prompt = any(key in keys for key in PROMPT_KEYS)
    return has_prompt and any(key in keys for key in ("expected_behavior", "expected_behaviors", "expectations"))


def _has_other_list(top: Field) -> bool:
    return any(mapping(item) for value in mapping(top.value).values() for item in as_list(value))


def _refuse_mistyped_queries(field: Field) -> None:
    """A list of queries that all say `should_triger` is not recognised as one."""
    for item in _items(field):
        if "query" in item.value:
            refuse_typos(item.value, ["should_trigger"], item.document, item.where)


def _skills(catalog: Catalog, top: Field, item: Field) -> tuple[Skill, ...]:
    path = top.document.path
    fields = mapping(item.value)
    header = mapping(top.value)
    names = [fields.get("skill"), fields.get("skill_name"), header.get("skill_name"), header.get("skill")]
    names += strings(fields.get("skills"))
    skill = skill_of_file(catalog, path, *names) or skill_of_file(catalog, path, fields.get("expected_skill"))
    if skill:
        return (skill,)
    if paths.name(path) == "evals.json":
        return skills_under_test(catalog, path)
    return ()


def _skills_of_query(catalog: Catalog, top: Field, query: Query) -> tuple[Skill, ...]:
    """A query that says only which skill should fire is that skill's, whatever file it is in."""
    if query.should_trigger is None and (named := catalog.resolve(query.expected_skill, top.document.path)):
        return (named[0],)
    return _skills(catalog, top, query.field)
