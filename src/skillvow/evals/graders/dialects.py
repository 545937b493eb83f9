"""Patterns of other languages, rewritten so that the `regex` package gives that language's answers."""

import re
from collections.abc import Iterator

from skillvow.cases.assertions import Dialect, Pattern

_ESCAPE = r"\\(?:[pPxu]\{[^}]*\}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|k<[^>]*>|c[A-Za-z]|[0-9]+|.)"
_INLINE_FLAGS = r"\(\?(?P<on>[a-zA-Z]*)(?:-(?P<off>[a-zA-Z]+))?(?P<end>[:)])"
_REPEAT = r"\{[0-9]+(?:,[0-9]*)?\}"
_SURROGATES = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_POSIX_CLASS = r"\[:\^?[a-z]+:\]"
_CLASSES = {
    Dialect.JAVASCRIPT: r"\[(?:\\.|[^\]\\])*+\]",
    Dialect.GO: rf"\[\^?+\]?+(?:\\.|{_POSIX_CLASS}|[^\]\\])*+\]",
    Dialect.DOTNET: r"\[\^?+\]?+(?:\\.|[^\]\\])*+\]",
}
_WORD = "A-Za-z0-9_"
_SHORTHANDS = {
    Dialect.JAVASCRIPT: {"w": _WORD, "d": "0-9", "s": r"\t-\r\p{Zs}\u2028\u2029\ufeff"},
    Dialect.GO: {"w": _WORD, "d": "0-9", "s": r"\t\n\f\r "},
    Dialect.DOTNET: {},
}
_BOUNDARY = f"(?:(?<=[{_WORD}])(?![{_WORD}])|(?<![{_WORD}])(?=[{_WORD}]))"
_ANCHORS = {
    Dialect.JAVASCRIPT: {r"\b": _BOUNDARY, r"\B": f"(?!{_BOUNDARY})"},
    Dialect.GO: {r"\b": _BOUNDARY, r"\B": f"(?!{_BOUNDARY})", r"\z": r"\Z"},
    Dialect.DOTNET: {r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"},
}
_LINE_ENDS = {Dialect.JAVASCRIPT: r"\n\r\u2028\u2029", Dialect.GO: r"\n", Dialect.DOTNET: r"\n"}
_JAVASCRIPT_ESCAPES = "bfnrtv"
"""The letters, other than those of the shorthands, that mean something after a backslash. `\\A` is just `A`."""
_FLAG_BY_LETTER = {"m": re.MULTILINE, "s": re.DOTALL}


def python_source(pattern: Pattern) -> str:
    """Raises ValueError for what cannot be rewritten. `\\p{L}` is a property even without JavaScript's `u` flag."""
    if pattern.dialect is Dialect.PYTHON:
        return pattern.source
    return "".join(_translate(pattern))


def _translate(pattern: Pattern) -> Iterator[str]:
    import regex

    dialect = pattern.dialect
    source = pattern.source
    if dialect is Dialect.GO:
        source = re.sub(r"\\Q(.*?)(?:\\E|\Z)|\\.", _unquoted, source, flags=re.DOTALL)
    tokens = "|".join([_SURROGATES, _ESCAPE, _CLASSES[dialect], _INLINE_FLAGS, _REPEAT, "."])
    flags_by_depth = [pattern.flags]
    for match in regex.finditer(tokens, source, regex.DOTALL):
        token = match[0]
        if match["end"] == ")":
            flags_by_depth[-1] = _with_letters(flags_by_depth[-1], match["on"], match["off"] or "")
        elif match["end"] == ":" or token == "(":
            flags_by_depth.append(_with_letters(flags_by_depth[-1], match["on"] or "", match["off"] or ""))
        elif token == ")" and len(flags_by_depth) > 1:
            flags_by_depth.pop()
        yield _translate_token(token, dialect, flags_by_depth[-1])


def _unquoted(match: re.Match[str]) -> str:
    return match[0] if match[1] is None else re.escape(match[1])


def _with_letters(flags: re.RegexFlag, on: str, off: str) -> re.RegexFlag:
    for letter, flag in _FLAG_BY_LETTER.items():
        if letter in on:
            flags |= flag
        if letter in off:
            flags &= ~flag
    return flags


def _translate_token(token: str, dialect: Dialect, flags: re.RegexFlag) -> str:
    within_line = f"[^{_LINE_ENDS[dialect]}]"
    if token == "." and not flags & re.DOTALL:
        return within_line
    if token == "^" and flags & re.MULTILINE:
        return f"(?<!{within_line})"
    if token == "$" and flags & re.MULTILINE:
        return f"(?!{within_line})"
    if token == "$" and dialect is not Dialect.DOTNET:
        return r"\Z"
    if token == "{":
        return r"\{"
    if token in _ANCHORS[dialect]:
        return _ANCHORS[dialect][token]
    if _shorthand(token, dialect):
        return _character_class(f"[{token}]", dialect)
    if token.startswith("\\"):
        return _escape(token, dialect)
    if token.startswith("[") and token != "[":
        return _character_class(token, dialect)
    return token


def _shorthand(token: str, dialect: Dialect) -> str | None:
    """The characters of `\\w`, for both `\\w` and `\\W`."""
    if not token.startswith("\\"):
        return None
    return _SHORTHANDS[dialect].get(token[1:].lower())


def _escape(token: str, dialect: Dialect) -> str:
    if token.startswith(r"\k<"):
        return f"(?P={token[3:-1]})"
    if token.startswith((r"\u{", r"\x{")):
        return rf"\U{int(token[3:-1], 16):08x}"
    if re.fullmatch(_SURROGATES, token):
        return bytes.fromhex(token.replace(r"\u", "")).decode("utf-16-be")
    if token.startswith(r"\c") and token != r"\c":
        return rf"\x{ord(token[2]) % 32:02x}"
    escaped = token[1:]
    if dialect is Dialect.JAVASCRIPT and len(escaped) == 1 and escaped.isalpha() and escaped not in _JAVASCRIPT_ESCAPES:
        return escaped
    return token


def _character_class(token: str, dialect: Dialect) -> str:
    """`\\W` has no form that can stand inside brackets, so a class that holds it becomes a choice of classes."""
    is_negated = token.startswith("[^")
    body = token[1:-1].removeprefix("^")
    if dialect is Dialect.DOTNET and "-[" in body[1:] and r"\-[" not in body:
        raise ValueError("the subtraction of character classes is not supported")
    members = ""
    choices = []
    posix_class = f"{_POSIX_CLASS}|" if dialect is Dialect.GO else ""
    items = re.findall(f"{_ESCAPE}|{posix_class}.", body, re.DOTALL)
    for index, item in enumerate(items):
        characters = _shorthand(item, dialect)
        is_beside_shorthand = any(_shorthand(other, dialect) for other in items[max(index - 1, 0) : index + 2])
        if characters and item.isupper():
            choices.append(f"[^{characters}]")
        elif characters:
            members += characters
        elif item.startswith("\\"):
            members += _escape(item, dialect)
        elif item in ("[", "]", "^") or (item == "-" and is_beside_shorthand):
            members += f"\\{item}"
        else:
            members += item
    if members and not choices:
        return f"[^{members}]" if is_negated else f"[{members}]"
    if members:
        choices.append(f"[{members}]")
    any_choice = "|".join(choices) or "(?!)"
    return f"(?:(?!{any_choice})(?s:.))" if is_negated else f"(?>{any_choice})"
