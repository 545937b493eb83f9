"""What a sentence about payloads compiles to. These run in Python, so they have no limit of steps."""

import json
import operator
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from msgspec import Struct

from skillvow.contracts.model import Side
from skillvow.contracts.prose.nouns import SizeMeasure
from skillvow.contracts.prose.schema_fields import SchemaField
from skillvow.core.documents import KeyPath, members
from skillvow.core.text import one_line
from skillvow.core.worker import call_limited

Payloads = Mapping[Side, Any]
Inequality = Literal["<", "<=", ">", ">="]

_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SIZE_KEYWORDS = {"characters": ("minLength", "maxLength"), "items": ("minItems", "maxItems")}
_FENCE = r"```|~~~"
_CODE = rf"""(?x) {_FENCE}
    | \w\(\)                                               # save()
    | [A-Za-z_]\w[._][A-Za-z_]\w{{1,60}}\([^()\n]{{2,200}}\)   # cart.add(item)
    | `[^`\n]{{0,200}}(?:\w\([^`\n]{{0,200}}\)|;|\ [-+=!:]?=\ [^`\n]{{1,200}})`
    | \b(?:def|function|func|fn)\ \w{{1,60}}\(
    | \b(?:const|var)\ \w{{1,60}}\ =\ | \blet\ \w{{1,60}}\ =\ [^\n]{{1,200}};
    | \b(?:if|for|while)\ ?\([^\n]{{1,200}}\)\ ?\{{
    | \bSELECT\ [^\n]{{1,200}}\ FROM\ \w | \#include\ < | <script\b
"""


class UndecidedError(Exception):
    """The payloads lack what a check compares with. The rule is then unchecked."""


class Violation(Struct, frozen=True):
    side: Side
    where: KeyPath
    fault: str
    """Its kind. Two rules overlap where they find the same kind of fault at the same place."""
    detail: str


class Check(Struct, frozen=True):
    field: SchemaField

    def describe(self) -> str:
        raise NotImplementedError

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        raise NotImplementedError

    def is_in_schema(self) -> bool:
        """Whether the schema already refuses everything that this check does."""
        return False

    def sides(self) -> set[Side]:
        return {self.field.side}

    def _values(self, payloads: Payloads) -> list[tuple[KeyPath, Any]]:
        return self.field.values(payloads[self.field.side])

    def _violation(self, where: KeyPath, fault: str, detail: str) -> Violation:
        return Violation(self.field.side, where, fault, detail)


Checks = tuple[Check, ...]


def shown(value: Any) -> str:
    return one_line(json.dumps(value, ensure_ascii=False, default=str), 60)


class Present(Check, frozen=True):
    def describe(self) -> str:
        return f"{self.field} is present"

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        assert self.field.parent
        key = str(self.field.path[-1])
        for where, owner in self.field.parent.values(payloads[self.field.side]):
            if isinstance(owner, dict) and owner.get(key) is None:
                yield self._violation((*where, key), "missing", "is missing")

    def is_in_schema(self) -> bool:
        return self.field.is_required


class NotBlank(Check, frozen=True):
    def describe(self) -> str:
        return f"{self.field} is not blank"

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        for where, value in self._values(payloads):
            if isinstance(value, str) and not value.strip():
                yield self._violation(where, "too few characters", "is blank")

    def is_in_schema(self) -> bool:
        options = self.field.options
        return bool(options) and all(str(option).strip() for option in options)


class Whole(Check, frozen=True):
    def describe(self) -> str:
        return f"{self.field} is a whole number"

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        for where, value in self._values(payloads):
            if isinstance(value, float) and not value.is_integer():
                yield self._violation(where, "fraction", f"is {value}")

    def is_in_schema(self) -> bool:
        return self.field.schema.get("type") == "integer"


class Quantity(Struct, frozen=True):
    field: SchemaField
    measure: SizeMeasure

    def __str__(self) -> str:
        return str(self.field) if self.measure == "value" else f"the number of {self.measure} in {self.field}"

    def of(self, value: Any) -> float | None:
        """None for a value of another type, which the schema reports."""
        if self.measure == "value":
            return value if type(value) in (int, float) else None
        if self.measure == "items":
            return len(value) if isinstance(value, list) else None
        if not isinstance(value, str):
            return None
        if self.measure == "words":
            return len(value.split())
        return len(value.splitlines() if self.measure == "lines" else value)


class Limit(Check, frozen=True):
    measure: SizeMeasure
    comparison: Inequality
    amount: float
    base: Quantity | None = None
    """With a base, the limit is the base plus the amount."""
    is_percent: bool = False

    @property
    def is_lower(self) -> bool:
        return self.comparison in (">", ">=")

    def describe(self) -> str:
        limit = f"{self.amount:.15g}"
        if self.base:
            sign = "-" if self.amount < 0 else "+"
            unit = "%" if self.is_percent else ""
            limit = f"{self.base} {sign} {abs(self.amount):.15g}{unit}" if self.amount else str(self.base)
        return f"{Quantity(self.field, self.measure)} {self.comparison} {limit}"

    def sides(self) -> set[Side]:
        return {self.field.side, self.base.field.side} if self.base else {self.field.side}

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        fault = f"too {'few' if self.is_lower else 'many'} {self.measure}"
        for where, value in self._values(payloads):
            size = Quantity(self.field, self.measure).of(value)
            limit = self._limit(payloads, where)
            if size is None or limit is None or _OPERATORS[self.comparison](size, limit):
                continue
            unit = self.measure.removesuffix("s") if size == 1 else self.measure
            found = f"is {shown(size)}" if self.measure == "value" else f"has {size} {unit}"
            yield self._violation(where, fault, f"{found}, not {self.comparison} {limit:.15g}")

    def _limit(self, payloads: Payloads, where: KeyPath) -> float | None:
        if self.base is None:
            return self.amount
        field = self.base.field
        base = self.base.of(field.value_beside(payloads[field.side], where))
        if base is None and field.lists:
            return None
        if base is None or abs(base) > 1e300:
            raise UndecidedError(f"there is no {field} to compare with")
        if not self.amount:
            return base
        margin = abs(base) * self.amount / 100 if self.is_percent else self.amount
        return round(base + margin, 9)

    def is_in_schema(self) -> bool:
        if self.base or self.measure in ("words", "lines"):
            return False
        lower, upper = _SIZE_KEYWORDS.get(self.measure, ("minimum", "maximum"))
        bound = self.field.schema.get(lower if self.is_lower else upper)
        if isinstance(bound, int | float) and _OPERATORS[self.comparison](bound, self.amount):
            return True
        exclusive = self.field.schema.get("exclusiveMinimum" if self.is_lower else "exclusiveMaximum")
        return self.measure == "value" and type(exclusive) in (int, float) and exclusive == self.amount


class OneOf(Check, frozen=True):
    options: tuple[Any, ...]
    is_forbidden: bool = False

    def describe(self) -> str:
        return f"{self.field} is {'none' if self.is_forbidden else 'one'} of {', '.join(map(shown, self.options))}"

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        for where, value in self._values(payloads):
            if not self._allows(value):
                yield self._violation(where, "wrong value", f"is {shown(value)}")

    def _allows(self, value: Any) -> bool:
        return (value in self.options) != self.is_forbidden

    def is_in_schema(self) -> bool:
        return bool(self.field.options) and all(map(self._allows, self.field.options))


class Matches(Check, frozen=True):
    pattern: str
    is_forbidden: bool = False

    def describe(self) -> str:
        return f"{self.field} {'does not match' if self.is_forbidden else 'matches'} {self.pattern}"

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        """The pattern is the repository's, so it runs in the worker process, which limits its time."""
        texts = [(where, value) for where, value in self._values(payloads) if isinstance(value, str)]
        found = call_limited(_search, self.pattern, [text for _, text in texts])
        fault = f"holds {self.pattern}" if self.is_forbidden else "wrong form"
        for (where, text), is_found in zip(texts, found, strict=True):
            if is_found == self.is_forbidden:
                yield self._violation(where, fault, f"is {shown(text)}")

    def is_in_schema(self) -> bool:
        return not self.is_forbidden and self.field.schema.get("pattern") == self.pattern


def _search(pattern: str, texts: list[str]) -> list[bool]:
    return [re.search(pattern, text) is not None for text in texts]


class NoCode(Check, frozen=True):
    only_blocks: bool = False

    def describe(self) -> str:
        return f"{self.field} holds no {'code block' if self.only_blocks else 'code'}"

    def violations(self, payloads: Payloads) -> Iterator[Violation]:
        pending = self._values(payloads)
        for where, value in pending:
            pending += [((*where, key), member) for key, member in members(value)]
            if isinstance(value, str) and (code := re.search(_FENCE if self.only_blocks else _CODE, value)):
                excerpt = value[max(code.start() - 15, 0) : code.end() + 15]
                yield self._violation(where, "code", f"holds code: {shown(excerpt)}")
