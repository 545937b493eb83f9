"""Whether the answer is JSON, or holds some, that fits a schema."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NoReturn

from skillvow.cases.assertions import IsJson
from skillvow.core.documents import Document
from skillvow.core.errors import SkillvowError
from skillvow.core.schemas import Schema
from skillvow.evals.graders.base import Grade, Grader, RunToGrade

_MAX_CANDIDATES = 1000


class IsJsonGrader(Grader[IsJson]):
    def grade(self, subject: RunToGrade) -> Grade:
        answer = subject.run.reply.answer
        values = list(_embedded_values(answer) if self.assertion.embedded else _whole_value(answer))
        if not values:
            return self.verdict(False, "the answer holds no JSON" if self.assertion.embedded else "it is not JSON")
        if self.assertion.schema is None:
            return self.verdict(True, "")
        try:
            return self._grade_by_schema(values)
        except SkillvowError as error:
            return self.malformed(error)

    def _grade_by_schema(self, values: list[Any]) -> Grade:
        path = self.context.case.path
        schema = Schema(Document(self.assertion.schema, path))
        reasons = []
        for value in values:
            violation = next(schema.violations(Document(value, path)), None)
            if violation is None:
                return self.verdict(True, "")
            reasons.append(violation.message)
        return self.verdict(False, reasons[0])


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def _whole_value(text: str) -> Iterator[Any]:
    try:
        yield json.loads(text, parse_constant=_refuse_constant)
    except (ValueError, RecursionError):
        return


def _embedded_values(text: str) -> Iterator[Any]:
    """The outermost objects and arrays."""
    decoder = json.JSONDecoder(parse_constant=_refuse_constant)
    end = 0
    starts = (match.start() for match in re.finditer(r"[{\[]", text) if match.start() >= end)
    for start in islice(starts, _MAX_CANDIDATES):
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            continue
        yield value
