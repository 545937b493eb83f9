"""What the shell's own commands do to its state."""

import re

from skillvow.core import paths
from skillvow.standing.ci import conditions
from skillvow.standing.ci.conditions import SOME_FAILURE
from skillvow.standing.ci.model import UNKNOWN, CannotFollowError
from skillvow.standing.ci.state import Flow, State

_UNFOLLOWED = ("eval", "alias", "builtin", "enable", "kill", "coproc", "logout", "let", "hash", "getopts", "mapfile")


def run_builtin(words: list[str], state: State) -> set[State] | None:
    """The states after a command, or None if it is not one of the shell's own."""
    done = state.but(status=0)
    match words:
        case ["printf", "-v", name, *_]:
            return {done.assign(name, UNKNOWN)}
        case ["true" | ":" | "echo" | "printf", *_]:
            return {done}
        case ["false", *_]:
            return {state.but(status=1)}
        case ["exit" | "return" as name, *given]:
            return _leave(state.but(flow=Flow[name.upper()]), given)
        case ["break" | "continue" as name]:
            return {done.but(flow=Flow[name.upper()])}
        case ["set", *options]:
            return {set_options(done, options)}
        case ["trap", action, *signals]:
            return {_trap(done, action, signals)}
        case ["shift"]:
            return {done.but(arguments=state.arguments[:1] + state.arguments[2:], status=int(len(state.arguments) < 2))}
        case ["read", *names]:
            for name in names:
                done = done.assign(name, UNKNOWN)
            return done.either_status()
        case ["popd", *_]:
            return done.assign("PWD", UNKNOWN).either_status()
        case ["test", *test] | ["[" | "[[", *test, _]:
            result = conditions.holds(test)
            return state.either_status() if result is None else {state.but(status=int(not result))}
        case ["shopt", *options] if any("o" in option for option in options if option.startswith("-")):
            raise CannotFollowError("`shopt -o`")
        case [name, "-m", *_] if UNKNOWN in name:  # "$PYTHON" -m venv
            return None
        case [name, *_] if name in (*_UNFOLLOWED, "break", "continue", "shift") or UNKNOWN in paths.name(name):
            raise CannotFollowError("this command")
    return None


def _leave(state: State, given: list[str]) -> set[State]:
    if not given:
        return {state}
    if conditions.is_status(given[0]):
        return {state.but(status=int(given[0]) % (SOME_FAILURE + 1))}
    return state.either_status()


def set_options(state: State, options: list[str]) -> State:
    """The state after `set -eo pipefail` and the like."""
    rest = iter(options)
    for option in rest:
        if not re.fullmatch(r"[-+][euxvoEflCh]+", option):
            raise CannotFollowError(f"the shell option `{option}`")
        is_on = option.startswith("-")
        name = next(rest, "") if "o" in option else ""
        if name not in ("", "errexit", "pipefail", "nounset", "xtrace", "errtrace", "verbose", "noglob"):
            raise CannotFollowError(f"the shell option `{name}`")
        if "e" in option or name == "errexit":
            state = state.but(errexit=is_on)
        if name == "pipefail":
            state = state.but(pipefail=is_on)
    return state


def _trap(state: State, action: str, signals: list[str]) -> State:
    names = {signal.upper() for signal in signals}
    only_prints = re.fullmatch(r"echo [^;&|\n]*|-|", action)
    if names & {"ERR", "DEBUG", "RETURN", UNKNOWN} and not only_prints and action != "exit 1":
        raise CannotFollowError("this trap")
    if names & {"ERR"} and action == "exit 1":
        return state  # it can only end the script with a failure
    if names & {"EXIT", "0"}:
        return state.but(exit_trap=action.removeprefix("-"))
    return state
