"""Runs one Python assertion. It imports only the standard library, because the project's own Python runs it."""

import builtins
import json
import math
import os
import re
import runpy
import sys
import textwrap
from typing import Any

EXPRESSION_BUILTINS = ("len", "any", "all", "str", "int", "float", "bool", "list", "dict")
PROVIDER_FIELDS = ("providerResponse", "provider", "metadata", "trace", "logProbs")


class NotGivenError(BaseException):
    """Not an `Exception`, so that the assertion's own `except` does not turn it into a verdict."""


class AssertionContext(dict[str, Any]):
    """Stops the code that asks for what only promptfoo's provider could tell."""

    def __missing__(self, key: str) -> Any:
        raise NotGivenError(f"context.{key}") if key in PROVIDER_FIELDS else KeyError(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self or key in PROVIDER_FIELDS else default


def evaluate(request: dict[str, Any]) -> object:
    if request["style"] == "EXPRESSION":
        allowed = {name: getattr(builtins, name) for name in EXPRESSION_BUILTINS}
        return bool(eval(request["code"].strip(), {"__builtins__": allowed, "re": re, **request["names"]}))
    return load_function(request)(request["names"]["output"], AssertionContext(request["context"]))


def load_function(request: dict[str, Any]) -> Any:
    if request["file"]:
        sys.path[0] = os.path.dirname(request["file"])
        return runpy.run_path(request["file"])[request["function"] or "get_assert"]
    body = request["code"]
    if "\n" not in body:
        body = f"return {body}"
    names: dict[str, Any] = {"json": json, "math": math}
    exec("def main(output, context):\n" + textwrap.indent(body, "    "), names)
    return names["main"]


def main() -> None:
    request = json.load(sys.stdin)
    try:
        result = json.dumps({"value": evaluate(request)}, default=vars, allow_nan=False)
    except (ImportError, NotGivenError) as error:
        result = json.dumps({"missing": str(error)})
    except Exception as error:
        result = json.dumps({"error": f"{type(error).__name__}: {error}"})
    sys.stdout.write(f"\n{result}\n")


if __name__ == "__main__":
    main()
