"""Adding spans to the bullets of CONTRACT.md, with every other byte left as it is."""

import codecs
import re
from collections.abc import Mapping

from msgspec.structs import replace

from skillvow.contracts.model import Contract, ContractRule
from skillvow.contracts.reader import read_contract
from skillvow.core.outline import blocks
from skillvow.core.text import decode, encoding_of


def span(keyword: str, argument: str) -> str:
    """A code span, between more backticks than the argument has in a row.

    >>> span("recover", "ask"), span("check", "text.contains('`')")
    ('`recover: ask`', "``check: text.contains('`')``")
    """
    longest_run = max(map(len, re.findall("`+", argument)), default=0)
    ticks = "`" * (longest_run + 1)
    return f"{ticks}{keyword}: {argument}{ticks}"


class ContractSource:
    """The bytes of a contract. An edit is kept only if the contract then reads as was meant."""

    def __init__(self, data: bytes, contract: Contract, placeholders: Mapping[str, str]) -> None:
        self.data = data
        self._contract = contract
        self._placeholders = placeholders
        self.rules = self._read_rules(data)
        """The rules as they are written, with nothing derived."""

    def add(self, index: int, check: str, recover: str | None) -> str | None:
        """Add the spans to the rule at `index` and return them, or return None if its bullet cannot hold them."""
        rule = self.rules[index]
        spans = span("check", check)
        if recover and not rule.recover:
            spans += " " + span("recover", recover)
        meant = list(self.rules)
        meant[index] = replace(rule, check=check, recover=rule.recover or recover)
        for line in reversed(self._first_paragraph(rule)):
            edited = _append_to_line(self.data, line, f" {spans}")
            rules = self._read_rules(edited)
            if list(map(_meaning, rules)) == list(map(_meaning, meant)):
                self.data = edited
                self.rules = rules
                return spans
        return None

    def _read_rules(self, data: bytes) -> list[ContractRule]:
        path = self._contract.path
        return read_contract(decode(data, path), path, self._contract.skill, self._placeholders).rules

    def _first_paragraph(self, rule: ContractRule) -> range:
        """The numbers of the lines over which the rule's bullet is wrapped."""
        text = decode(self.data, self._contract.path)
        bullets = [block.text for block in blocks(text) if block.kind == "item" and block.line == rule.line]
        bullet_lines = bullets[-1].split("\n") if bullets else []
        end = rule.line + 1
        for own, in_file in zip(bullet_lines[1:], text.split("\n")[rule.line :], strict=False):
            if not own.strip() or own.split() != in_file.split():
                break
            end += 1
        return range(rule.line, end)


def _meaning(rule: ContractRule) -> tuple[object, ...]:
    return (rule.text, rule.line, rule.severity, rule.stage, rule.check, rule.recover, rule.judge)


def _append_to_line(data: bytes, line: int, addition: str) -> bytes:
    """The addition goes before the spaces that end the line, which may be a Markdown line break."""
    codec = _exact_codec(data)
    pieces = re.split(r"(\r\n|\r|\n)", data.decode(codec))
    index = 2 * (line - 1)
    content = pieces[index].rstrip(" \t")
    pieces[index] = content + addition + pieces[index][len(content) :]
    return "".join(pieces).encode(codec)


def _exact_codec(data: bytes) -> str:
    """A codec that keeps the byte order, and the byte-order mark as a character."""
    encoding = encoding_of(data).removesuffix("-sig")
    if encoding not in ("utf-16", "utf-32"):
        return encoding
    return f"{encoding}-le" if data.startswith(codecs.BOM_LE) else f"{encoding}-be"
