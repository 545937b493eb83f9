"""The commands of a shell script whose failure fails the script."""

import re
import shlex
from collections.abc import Iterator

_KEYWORDS = frozenset(("then", "do", "else", "{", "(", "time", "exec", "command", "env"))
_CONDITIONS = frozenset(("if", "elif", "while", "until", "!"))
_ENDS = frozenset(("fi", "done", "esac", "}", ")"))
_OPERATORS = ("&&", "||", "|", "&", ";", "\n", "(", ")")

ShellCommand = tuple[list[str], str]
"""Its words, and the operator after it."""


def decisive_commands(script: str, *, errexit: bool, pipefail: bool = False) -> Iterator[list[str]]:
    """The words of each command that can fail the script, and of each `cd`.

    >>> list(decisive_commands("a || true; b | tee x; c # d", errexit=True))
    [['true'], ['tee', 'x'], ['c']]
    """
    commands = list(_split(script))
    last = max((at for at, (words, _) in enumerate(commands) if words[0] not in _ENDS), default=0)
    last_exit = max((at for at, (words, _) in enumerate(commands) if _exits_badly(words)), default=-1)
    chain_ends = list(range(len(commands)))
    for at in reversed(range(len(commands) - 1)):
        if commands[at][1] == "&&" or commands[at][1] == "|":
            chain_ends[at] = chain_ends[at + 1]
    for at, (words, after) in enumerate(commands):
        tested, replaces = words[0] in _CONDITIONS, words[0] == "exec"
        while words and (words[0] in _KEYWORDS | _CONDITIONS or re.match(r"\w+=", words[0])):
            words = words[1:]
        if not words or words[0] in _ENDS:
            continue
        if words[0] == "set":
            errexit = _option(words, "e", "errexit", errexit)
            pipefail = _option(words, "", "pipefail", pipefail)
            continue
        end = chain_ends[at]
        rescue = commands[end + 1][0] if commands[end][1] == "||" and end + 1 < len(commands) else None
        if after == "&" or (after == "|" and not pipefail):
            decides = False
        elif rescue is not None:
            gives_up = rescue[0] in ("true", ":", "echo") or rescue == ["exit", "0"]
            decides = rescue[0] in ("false", "die", "fail") or (not gives_up and last_exit > at)
        elif tested or (at + 1 < len(commands) and any("$?" in word for word in commands[at + 1][0]) and not errexit):
            decides = last_exit > at
        else:
            decides = replaces or end == last or (errexit and after != "&&")
        if decides or words[0] == "cd":
            yield words


def _exits_badly(words: list[str]) -> bool:
    return "exit" in words[:2] and words[-1] != "0"


def _option(words: list[str], letter: str, name: str, was: bool) -> bool:
    for flag, value in zip(words[1:], [*words[2:], ""], strict=False):
        if flag[:1] in ("-", "+") and ((letter and letter in flag) or (flag.endswith("o") and value == name)):
            was = flag[0] == "-"
    return was


def _split(script: str) -> Iterator[ShellCommand]:
    script = re.sub(r"(?ms)<<-?[ ]?[\"']?([A-Za-z_]\w*)[\"']?([^\n]*)\n.*?(?:^[ \t]*\1$|\Z)", r"\2", script)
    script = re.sub(r"(?m)(?:^|(?<=\s))#[^\n\"']*$|^[ \t]*#.*|\\\n|\d?>&[\d-]|&(?=>)", " ", script)
    lexer = shlex.shlex(script, posix=True, punctuation_chars=";&|()\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    try:
        for token in lexer:
            if token and not token.strip(";&|()\n"):
                bare = token.strip("()") or ";"
                if words:
                    yield words, next(operator for operator in _OPERATORS if bare.startswith(operator))
                words = []
            elif token.startswith("#") and words:
                lexer.instream.readline()
                yield words, "\n"
                words = []
            else:
                words.append(token)
    except ValueError:
        pass  # an unclosed quote: what came before it still counts
    if words:
        yield words, "\n"
