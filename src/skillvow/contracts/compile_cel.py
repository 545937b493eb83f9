"""Derived checks written in CEL, where CEL gives the same answer on every payload that meets the schema.

Patterns are left out, since the two dialects differ: Python's `$` also matches before a final newline.
"""

import json
import re
from collections.abc import Callable

from skillvow.contracts.prose.checks import Check, Checks, Limit, OneOf, Present
from skillvow.contracts.prose.list_checks import Unique
from skillvow.contracts.prose.schema_fields import SchemaField
from skillvow.core.documents import mapping

_MEASURED_TYPES = {"value": ("integer", "number"), "characters": ("string",), "items": ("array",)}


class _InexactError(Exception):
    """A check that CEL cannot state exactly."""


def as_cel(checks: Checks) -> str | None:
    try:
        expressions = [_expression(check) for check in checks]
    except _InexactError:
        return None
    if len(expressions) == 1:
        return expressions[0]
    return " && ".join(f"({expression})" for expression in expressions) or None


def _expression(check: Check) -> str:
    field = check.field
    if isinstance(check, Present) and field.parent:
        _require_type(field.parent, "object")
        return _for_each(field.parent, lambda owner: f"has({owner}.{_key(field)}) && {owner}.{_key(field)} != null")
    if isinstance(check, Limit) and check.base is None:
        _require_type(field, *_MEASURED_TYPES.get(check.measure, ()))
        measured = "double({})" if check.measure == "value" else "size({})"
        amount = float(check.amount) if check.measure == "value" else f"{check.amount:.15g}"
        return _for_each(field, lambda value: f"{measured.format(value)} {check.comparison} {amount}")
    if isinstance(check, OneOf) and all(isinstance(option, str) for option in check.options):
        test = "!({} in {})" if check.is_forbidden else "{} in {}"
        return _for_each(field, lambda value: test.format(value, json.dumps(check.options, ensure_ascii=False)))
    if isinstance(check, Unique):
        return _unique(field, check.within)
    raise _InexactError


def _unique(field: SchemaField, within: SchemaField) -> str:
    """For a list of strings, or a string that each item of a list may have."""
    _require_type(field, "string")
    _require_type(within, "array")
    if _may_be_null(field):
        raise _InexactError
    if field is within.item:
        return _for_each(within, lambda items: f"unique({items})")
    if field.parent is not within.item or field.is_item or _may_be_null(within.each):
        raise _InexactError
    _require_type(within.each, "object")
    value = f"each.{_key(field)}"
    return _for_each(within, lambda items: f"unique({items}.filter(each, has({value})).map(each, {value}))")


def _for_each(field: SchemaField, test: Callable[[str], str]) -> str:
    """An expression that tests each of the field's values. Like a derived check, it passes over missing ones."""
    if field.parent is None:
        return test(field.side)

    def unless_null(value: str) -> str:
        return f"{value} == null || {test(value)}" if _may_be_null(field) else test(value)

    if field.is_item:
        _require_type(field.parent, "array")
        item = "item" if len(field.lists) == 1 else f"item{len(field.lists)}"
        return _for_each(field.parent, lambda items: f"{items}.all({item}, {unless_null(item)})")
    _require_type(field.parent, "object")
    key = _key(field)
    return _for_each(field.parent, lambda owner: f"!has({owner}.{key}) || {unless_null(f'{owner}.{key}')}")


def _key(field: SchemaField) -> str:
    key = str(field.path[-1])
    if not re.fullmatch(r"[A-Za-z_][A-Za-z_0-9]*", key):
        raise _InexactError
    return key


def _require_type(field: SchemaField, *types: str) -> None:
    """On a value of another type, CEL fails where a derived check passes."""
    if field.schema.get("type") not in types:
        raise _InexactError


def _may_be_null(field: SchemaField) -> bool:
    """The parent's schema is asked, because the field's own has its null branch taken out."""
    outer = field.parent.schema if field.parent else {}
    declared = outer.get("items") if field.is_item else mapping(outer.get("properties")).get(_key(field))
    return not isinstance(mapping(declared).get("type"), str)
