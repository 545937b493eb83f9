"""Runs a case's own Python or JavaScript on the answer, in a child process with a time limit."""

import json
import os
import shutil
import sys
import tempfile
from typing import Any

from msgspec.structs import replace

from skillvow.cases.assertions import CodeHolds, CodeStyle, Language
from skillvow.core import processes
from skillvow.core.documents import mapping
from skillvow.core.protocols import ToolCall
from skillvow.core.text import one_line
from skillvow.evals.graders.base import Grade, Grader, RunToGrade

SECONDS = 60
HOSTS = os.path.join(os.path.dirname(__file__), "code_hosts")


class CodeGrader(Grader[CodeHolds]):
    def grade(self, subject: RunToGrade) -> Grade:
        if self.assertion.language is Language.PYTHON:
            command = [sys.executable, "-B", os.path.join(HOSTS, "host.py")]
        elif shutil.which("node"):
            command = ["node", os.path.join(HOSTS, "host.cjs")]
        else:
            return self.unchecked("it is JavaScript, and `node` is not on PATH")
        if "tool_calls" in (self.assertion.code.text or "") and not subject.observes:
            return self.unchecked("the runner cannot tell which tools were called")

        with tempfile.TemporaryDirectory(prefix="skillvow-code-") as folder:
            ended = processes.run(command, folder, SECONDS, stdin=json.dumps(self._request(subject), default=str))
        if problem := ended.problem(SECONDS):
            return self.verdict(False, f"its code did not finish: {problem}")
        result = mapping(_parsed(ended.stdout.rstrip().rpartition("\n")[2]))
        if "missing" in result:
            return self.unchecked(f"its code needs something that is not here: {one_line(result['missing'], 200)}")
        if "error" in result:
            return self.verdict(False, f"its code raised {one_line(result['error'], 200)}")
        return self._grade_value(result.get("value"))

    def _request(self, subject: RunToGrade) -> dict[str, Any]:
        reply = subject.run.reply
        code = self.assertion.code
        said = reply.messages or (reply.answer,)
        errors = [{"type": "assistant.message", "content": text} for text in said if "error" in text]
        root = self.context.contract_index.snapshot.root
        return {
            "style": self.assertion.style.name,
            "code": code.text,
            "file": os.path.join(root, code.path) if code.text is None else None,
            "function": self.assertion.function,
            "context": self.assertion.context or {},
            "names": {
                "output": reply.answer.strip(),
                "tool_calls": [_as_data(call) for call in reply.tools],
                "errors": errors,
                "duration_ms": round((reply.seconds or 0) * 1000),
            },
        }

    def _grade_value(self, value: Any) -> Grade:
        if self.assertion.language is Language.PYTHON and isinstance(value, str):
            value = _parsed(value if value.startswith("{") else value.lower())
        fields = mapping(value)
        passed = fields.get("pass", fields.get("pass_", value))
        score = fields.get("score")
        if isinstance(passed, int | float) and not isinstance(passed, bool):
            score = passed
            passed = score > 0 if self.assertion.threshold is None else score >= self.assertion.threshold
        if not isinstance(passed, bool):
            return self.verdict(False, "its code returned no boolean, number or {pass, score, reason}")
        reason = one_line(str(fields.get("reason") or f"its code returned {json.dumps(value)}"), 200)
        if self.assertion.style is CodeStyle.EXPRESSION:
            reason = f"it is {json.dumps(passed)}"
        grade = self.verdict(passed == self.assertion.expected, reason)
        return replace(grade, score=score) if isinstance(score, int | float) else grade


def _as_data(call: ToolCall) -> dict[str, Any]:
    arguments = mapping(_parsed(call.input))
    return {"name": call.name, "arguments": arguments, "result": {"content": call.result}, "success": not call.failed}


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None
