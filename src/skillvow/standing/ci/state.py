"""One way that a shell script can have gone so far."""

from enum import Enum, auto
from typing import Any

from msgspec import Struct, structs
from tree_sitter import Node

from skillvow.standing.ci.conditions import SOME_FAILURE
from skillvow.standing.ci.model import Script


class Flow(Enum):
    NEXT = auto()
    BREAK = auto()
    CONTINUE = auto()
    RETURN = auto()
    EXIT = auto()


class Function(Struct, frozen=True):
    body: Node
    script: Script


class State(Struct, frozen=True, kw_only=True):
    status: int = 0
    flow: Flow = Flow.NEXT
    errexit: bool = False
    pipefail: bool = False
    variables: frozenset[tuple[str, str]] = frozenset()
    exported: frozenset[str] = frozenset()
    arguments: tuple[str, ...] = ()
    functions: frozenset[tuple[str, Function]] = frozenset()
    hidden: frozenset[tuple[str, str]] = frozenset()
    """The values that `local` hides until the function returns."""
    exit_trap: str = ""
    verify_failed: bool = False

    def but(self, **changes: Any) -> "State":
        return structs.replace(self, **changes)

    def assign(self, name: str, value: str) -> "State":
        return self.but(variables=frozenset((dict(self.variables) | {name: value}).items()))

    def either_status(self) -> set["State"]:
        """The states after a program of which nothing is known."""
        return {self.but(status=0), self.but(status=SOME_FAILURE)}

    def visible(self) -> dict[str, str]:
        """The variables, with `$?`, `$#` and the arguments."""
        special = {"?": str(self.status), "#": str(max(len(self.arguments) - 1, 0))}
        return dict(self.variables) | special | {str(index): word for index, word in enumerate(self.arguments)}

    @property
    def folder(self) -> str:
        return dict(self.variables)["PWD"]
