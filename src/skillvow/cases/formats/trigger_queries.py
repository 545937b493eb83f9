"""Trigger queries: requests that should, or should not, make an agent pick a skill."""

from collections.abc import Iterator

from msgspec import Struct

from skillvow.cases.fields import Field
from skillvow.cases.model import Case
from skillvow.core import paths
from skillvow.core.documents import mapping, strings
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_TEXT_KEYS = ("query", "q", "prompt", "question", "intent", "input", "text")
_LABEL_KEYS = ("should_trigger", "skill_should_trigger", "expect_activation")
_LABELS = {
    **dict.fromkeys(("trigger", "true", "yes"), True),
    **dict.fromkeys(("no-trigger", "no_trigger", "false", "no"), False),
}
_SORTED_LISTS = {
    **dict.fromkeys(("should_trigger", "should_trigger_prompts", "positive"), True),
    **dict.fromkeys(("should_not_trigger", "should_not_trigger_prompts", "negative"), False),
}
_MALFORMED = "a trigger query needs a `query` and `should_trigger: true` or `false`"


class Query(Struct, frozen=True, kw_only=True):
    field: Field
    text: str
    should_trigger: bool | None
    """None if it says only which skill should fire."""
    expected_skill: str = ""
    id: str = ""


def is_labelled(item: Field) -> bool:
    """Whether an item says if a skill should fire."""
    keys = mapping(item.value)
    return any(key in keys for key in (*_LABEL_KEYS, "expected_skill")) or ("q" in keys and "expect" in keys)


def labels_name_skills(items: list[Field]) -> bool:
    """Whether most items, and at least two, have names in `should_trigger`, as some teams' own runners want."""
    values = [item["should_trigger"].value for item in items if "should_trigger" in mapping(item.value)]
    are_names = (isinstance(value, str | list) and str(value).lower() not in _LABELS for value in values)
    return sum(are_names) > max(1, len(values) // 2)


def has_text(item: Field) -> bool:
    return any(key in mapping(item.value) for key in _TEXT_KEYS)


def label_of(item: Field) -> bool | None:
    """Whether the file's skill should fire. None if the item does not say, or only names the skill that should."""
    keys = (*_LABEL_KEYS, "expect") if item["q"] else _LABEL_KEYS
    for key in keys:
        if not item[key]:
            continue
        label = _LABELS.get(str(item[key].value).lower())
        if label is None:
            raise item.error(_MALFORMED)
        return label
    if "expected_skill" in mapping(item.value) and not item["expected_skill"].value:
        return False
    return None


def expected_skill(item: Field) -> str:
    """The skill that should fire. If the item names several, the first."""
    names = item["expected_skill"].texts() if item["expected_skill"].value else ("",)
    return names[0].rpartition(":")[2]


def alternatives(item: Field) -> tuple[str, ...]:
    """Other skills that may rightly take the request, without `plugin:`."""
    fields = mapping(item.value)
    names = strings(fields.get("expected_skill"))[1:]
    names += strings(fields.get("acceptable_skills")) + strings(fields.get("ambiguous_with"))
    return tuple(name.rpartition(":")[2] for name in names)


def read_query(item: Field) -> Query:
    """An item that has its own label."""
    label = label_of(item)
    expected = expected_skill(item)
    if label is None and not expected:
        raise item.error(_MALFORMED)
    # Stored evidence knows a `should_trigger` or `expect` query by its position, even if it has an id.
    is_numbered = "should_trigger" in item.value or "q" in item.value
    own_id = "" if is_numbered else (item["id"] or item["name"]).text("")
    return Query(field=item, text=_text(item), should_trigger=label, expected_skill=expected, id=own_id)


def sorted_queries(top: Field) -> Iterator[Query]:
    """Queries that are sorted into a list for the skill and a list against it."""
    if not isinstance(top.value, dict):
        return
    for holder in (top, *(field for key, field in top.entries() if "trigger" in key)):
        for key, value in mapping(holder.value).items():
            if key not in _SORTED_LISTS or not isinstance(value, list):
                continue
            if holder is top and key in ("positive", "negative") and "trigger" not in paths.name(top.document.path):
                continue
            for item in holder[key]:
                if not is_labelled(item):
                    yield Query(field=item, text=_text(item), should_trigger=_SORTED_LISTS[key])
                elif holder is not top:  # a top-level list of labelled items is read like any other
                    yield read_query(item)


def _text(item: Field) -> str:
    text = item.value
    if isinstance(text, dict):
        text = next((text[key] for key in _TEXT_KEYS if key in text), None)
    if not isinstance(text, str):
        raise item.error(_MALFORMED)
    if not text.strip():
        raise item.error("the trigger query is blank")
    return text


def query_cases(catalog: Catalog, queries: list[tuple[Query, tuple[Skill, ...]]]) -> Iterator[Case]:
    """Each query comes with its skills. A file that names none, and has only negatives, is shared by the others."""
    shared: tuple[Skill, ...] = ()
    if queries and all(query.should_trigger is False for query, skills in queries if not skills):
        named = tuple(dict.fromkeys(skill for _, skills in queries for skill in skills))
        shared = named or _skills_with_queries(catalog, queries[0][0].field.document.path)
    for number, (query, skills) in enumerate(queries, 1):
        if not skills and not shared:
            continue
        should_trigger = query.should_trigger
        if should_trigger is None:
            should_trigger = skills[0] in catalog.resolve(query.expected_skill, query.field.document.path)
        yield Case(
            format="trigger-queries",
            skills=skills or shared,
            path=query.field.document.path,
            id=query.id or f"trigger-{number}",
            line=query.field.line,
            prompt=query.text,
            invoke=False,
            should_trigger=should_trigger,
            forbids_all_skills=not should_trigger and (not skills or wants_no_skill(query.field)),
            alternatives=alternatives(query.field),
        )


def wants_no_skill(item: Field) -> bool:
    fields = mapping(item.value)
    if "should_trigger" in fields:
        return False
    return fields.get("skill_should_trigger") is False or fields.get("expected_skill") == ""


def _skills_with_queries(catalog: Catalog, path: str) -> tuple[Skill, ...]:
    """Those with an `evals.json`, or a file beside this one. Shared negatives do not make another skill tested."""
    beside = {paths.name(other).partition(".")[0] for other in catalog.snapshot.under(paths.parent(path))}
    return tuple(
        skill
        for skill in catalog.skills
        if skill.name in beside or catalog.snapshot.is_file(paths.join(skill.folder, "evals/evals.json"))
    )
