"""Parsing shell text with tree-sitter, and expanding its words."""

import re
from collections.abc import Mapping
from functools import lru_cache

import tree_sitter_bash
from msgspec import Struct
from tree_sitter import Language, Node, Parser

from skillvow.core import paths
from skillvow.standing.ci.model import BASE, UNKNOWN, CannotFollowError

_MAX_SCRIPT = 50_000
_MAX_VALUE = 2_000
_PARSER = Parser(Language(tree_sitter_bash.language()))
_RESERVED_WORDS = ("if", "then", "else", "elif", "fi", "for", "while", "until", "do", "done", "esac", "{", "}", "!")
_CHAINS = ("list", "pipeline", "redirected_statement", "negated_command", "heredoc_redirect")
_NOT_COMMANDS = ("comment", "file_redirect", "herestring_redirect", "heredoc_start", "heredoc_body", "heredoc_end")


class ShellPipeline(Struct):
    operator: str
    """The `&&` or `||` before it, if any."""
    commands: list[Node] = []
    negated: bool = False


@lru_cache(maxsize=256)
def parse(text: str) -> Node:
    if len(text) > _MAX_SCRIPT:
        raise CannotFollowError("a script of this length")
    return _PARSER.parse(text.encode(errors="replace") + b"\n").root_node


@lru_cache(maxsize=256)
def first_error(root: Node) -> Node | None:
    """Where parsing went wrong. The grammar reads the `if` of `! if` as a program, and reports no error for it."""
    if root.has_error:
        return next((node for node in root.children if node.has_error), root)
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type == "command_name" and source(node) in _RESERVED_WORDS:
            return node
        pending += reversed(node.children)
    return None


def source(node: Node | None) -> str:
    if node is None or node.text is None:
        return ""
    return node.text.decode(errors="replace")


def pipelines(statement: Node) -> list[ShellPipeline]:
    """The pipelines of `a | b && c`. They are grouped here, since the grammar nests them wrongly after a redirect."""
    found = [ShellPipeline("")]
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.type in _CHAINS:
            pending += reversed(node.children)
        elif node.type in ("&&", "||"):
            found.append(ShellPipeline(node.type))
        elif node.type == "!":
            found[-1].negated = not found[-1].negated
        elif node.type == "file_redirect" and len(node.children_by_field_name("destination")) > 1:
            raise CannotFollowError("arguments after a redirect")
        elif node.is_named and node.type not in _NOT_COMMANDS:
            found[-1].commands.append(node)
    return found


def expand(nodes: list[Node], variables: Mapping[str, str]) -> list[str]:
    """The arguments that these words become."""
    words: list[str] = []
    for node in nodes:
        if source(node) in ('"$@"', "$@", '"${@}"', "$*"):
            words += [variables[str(index)] for index in range(1, int(variables["#"]) + 1)]
        elif node.type in ("simple_expansion", "expansion", "command_substitution"):
            words += value(node, variables).split()
        else:
            words.append(value(node, variables))
    return words


def value(node: Node | None, variables: Mapping[str, str]) -> str:
    """The text of one word, with UNKNOWN for each part that cannot be told."""
    if node is None:
        return ""
    text = source(node)
    match node.type:
        case "word" | "number" | "test_operator" | "extglob_pattern" | "variable_name":
            return re.sub(r"\\(.)", r"\1", text)
        case "raw_string":
            return text[1:-1]
        case "string_content":
            return re.sub(r'\\([$"\\`])', r"\1", text)
        case "string" | "concatenation" | "command_name":
            joined = "".join(_part(child, variables) for child in node.children)
            return joined if len(joined) <= _MAX_VALUE else UNKNOWN
        case "simple_expansion" | "expansion":
            return _variable(text.strip(), variables)
        case "command_substitution":
            return _output(node, variables)
    return UNKNOWN if node.is_named else text


def _part(node: Node, variables: Mapping[str, str]) -> str:
    text = source(node)
    if node.type == '"':
        return text[:-1]
    if node.type in ("simple_expansion", "expansion", "command_substitution"):
        spaces = text[: len(text) - len(text.lstrip())]  # the grammar gives an expansion the spaces before it
        return spaces + value(node, variables)
    return value(node, variables)


def _variable(text: str, variables: Mapping[str, str]) -> str:
    name = text.removeprefix("$").removeprefix("{").removesuffix("}")
    if name in ("BASH_SOURCE", "BASH_SOURCE[0]"):
        name = "0"
    default = re.fullmatch(r"(\w+):-([\w./-]*)", name)
    if default:
        name = default[1]
    is_missing_argument = name.isdigit() and int(name[:9]) > int(variables["#"])
    found = "" if is_missing_argument else variables.get(name, UNKNOWN)
    if default and not found:
        return default[2]
    return found


def _output(substitution: Node, variables: Mapping[str, str]) -> str:
    """What `$(...)` prints, for the usual ways to find a folder or the base of a change."""
    if substitution.named_child_count != 1:
        return UNKNOWN
    chain = pipelines(substitution.named_children[0])
    if any(len(part.commands) != 1 or part.operator == "||" for part in chain):
        return UNKNOWN
    commands = [[word for word in expand(part.commands[0].named_children, variables) if word != "--"] for part in chain]
    match commands:
        case [["pwd"]]:
            return variables["PWD"]
        case [["dirname", path]] if UNKNOWN not in path:
            return paths.parent(path) or "."
        case [["realpath", path]] | [["readlink", "-f", path]] | [["cd", path], ["pwd", *_]] if UNKNOWN not in path:
            return paths.join(variables["PWD"], path)
        case [["git", "rev-parse", "--show-toplevel"]]:
            return variables["<checkout>"]
        case [["git", "merge-base", "HEAD", other]] | [["git", "merge-base", other, "HEAD"]]:
            return BASE if BASE in other else other
    return UNKNOWN
