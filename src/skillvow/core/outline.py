"""A Markdown text as a flat list of blocks, each with its source text and its line."""

import re
from typing import Any, Literal

from msgspec import Struct

from skillvow.core import limits
from skillvow.core.errors import TooLargeError
from skillvow.core.markdown import events

BlockKind = Literal["heading", "paragraph", "item", "row", "fence"]
_TOO_DEEP = rf"(?m)^(?:[ \t]*+(?:>|[-*+] |\d+[.)] )){{{limits.DEPTH + 1}}}(?![-*> ]*+$)"


class Block(Struct):
    kind: BlockKind
    line: int
    """For a fence, the line on which its contents start."""
    text: str = ""
    level: int = 0
    """Of a heading, or how deep an item is nested. 1 for a table's header row."""
    cells: tuple[str, ...] = ()
    info: str = ""
    """A fence's language, or "underlined" for a heading without `#`."""


def blocks(text: str, first_line: int = 1, path: str = "<text>") -> list[Block]:
    """The blocks in order. An item's text leaves out the lists and fences inside it, which follow as their own."""
    text = text.replace("\u00a0", " ")  # pasted text has these after `#` and `-`, where Markdown wants a space
    if deep := re.search(_TOO_DEEP, text):
        raise TooLargeError(
            f"nested more than {limits.DEPTH} levels deep", path, first_line + text.count("\n", 0, deep.start())
        )
    data = text.encode("utf-8", "replace")
    found: list[Block] = []
    items: list[tuple[Block, int]] = []
    """The open items, each with where the part of its text that is not yet taken starts."""
    line, counted = first_line, 0

    def source(start: int, end: int) -> str:
        return data[start:end].decode("utf-8", "replace")

    def take(end: int, resume: int) -> None:
        if items:
            item, start = items[-1]
            item.text += source(start, end)
            items[-1] = item, resume

    for event, span in events(text):
        if not isinstance(event, dict):
            continue
        start, end = span["start"], span["end"]
        if event.get("End") == "Item":
            take(end, end)
            item = items.pop()[0]
            item.text = re.sub(r"^\s*(?:[-*+]|\d+[.)])\s*", "", item.text).rstrip()
        elif "Text" in event and found and found[-1].kind == "fence" and found[-1].level > start:
            found[-1].text += event["Text"]
        elif (opened := event.get("Start")) is not None:
            name, detail = next(iter(opened.items())) if isinstance(opened, dict) else (opened, None)
            line += data.count(b"\n", counted, start)
            counted = max(start, counted)
            if name in ("List", "CodeBlock", "Table"):
                take(start, end)
            if len(items) > limits.DEPTH:
                raise TooLargeError(f"nested more than {limits.DEPTH} levels deep", path, line)
            if name == "Item":
                found.append(Block("item", line, level=len(items)))
                items.append((found[-1], start))
            elif name == "TableCell":
                found[-1].cells += (source(start, end).strip().replace("\\|", "|"),)
            elif name == "CodeBlock":
                language = detail["Fenced"].lower().split()[:1] if isinstance(detail, dict) else ["indented"]
                found.append(Block("fence", line + (language != ["indented"]), level=end, info="".join(language)))
            elif name in ("TableHead", "TableRow"):
                found.append(Block("row", line, level=int(name == "TableHead")))
            elif name == "Heading" and not items:
                found.append(_heading(source(start, end), line, detail))
            elif name == "Paragraph" and not items:
                found.append(Block("paragraph", line, re.sub(r"\n> ?", "\n", source(start, end).strip())))
    return found


def _heading(source: str, line: int, detail: Any) -> Block:
    level, source = int(detail["level"][1]), source.strip()
    if source.startswith("#") and "\n" not in source:
        title = source.lstrip("#").strip()
        closed = title.rstrip("#")
        return Block("heading", line, closed.rstrip() if closed.endswith(" ") else title, level)
    return Block("heading", line, source.rpartition("\n")[0].strip(), level, info="underlined")


def words(text: str) -> str:
    """The text as lower-case words, without decoration, for loose comparison.

    >>> words("⚠️ **Read-Only?**")
    'read only'
    """
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def undecorated(text: str) -> str:
    """One line, without a leading check box or the marks around the whole."""
    text = re.sub(r"^\[[ xX]\]\s+", "", " ".join(text.split()))
    for mark in ("**", "__", "`", "*"):
        if len(text) > 2 * len(mark) and text.startswith(mark) and text.endswith(mark) and text.count(mark) == 2:
            text = text[len(mark) : -len(mark)]
    return text


def label(line: str) -> tuple[str, str] | None:
    """The label and the value of a labelled line, however it is decorated.

    >>> label("> **Owner**: x"), label("- **Owner:** x")
    (('Owner', 'x'), ('Owner', 'x'))
    """
    found = re.match(r"(?:[\s>#+-]|\d+\. |\[[ xX]\])*+([*_]*+)([^:：`|\n]{1,80}+)[:：](?!//)", line)
    if not found:
        return None
    value = line[found.end() :]
    if found[1] and not found[2].rstrip().endswith(found[1][-1]):
        value = value.replace(found[1].strip(), "", 1) if found[1] != "*" else value.removeprefix("*")
    return found[2].strip("*_ \t"), value.strip()
