"""Signal files, and which of their signals a request matches. signals.toml describes the format."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from skillvow.core import files, globs, limits
from skillvow.core.config import ConfigTable
from skillvow.core.config_reader import convert_toml, read_toml
from skillvow.core.english import NEGATIONS, sentences, tokens
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode

MAX_REQUEST_CHARS = 20_000
_DEFAULT_SIGNALS_FILE = "skill-signals.toml"

_SKILL_INVOCATION = r"\A\s*/[\w:-]+(?!\S)|\$[a-z][\w:-]+"  # /fix-issue or $fix-issue
_FILE_PATH = r"(?<![\w/:.-])(?:[\w.-]+/)*[\w-]+(?:\.[\w-]+)*\.[a-z]{1,6}(?![\w(/])"
_FOLDER_PATH = r"(?<![\w/:.])(?:[\w.-]+/)+(?!\S)"
_CODE_SYMBOL = (
    r"\b\w+(?=\(\))"  # load()
    r"|\b[a-z]+_[a-z_]+\b"  # load_fees
    r"|\b[a-z]+[A-Z][a-z]\w*"  # loadFees
    r"|\b[A-Z][a-z]+[A-Z][a-z]\w*"  # FeeLoader
)
_CLAUSE_BREAK = r"[;:] |,? (?:and|then|but) |, "
_LEAD_IN = (
    r"^(?:(?:please|now|ok|okay|also|so|first|can you|could you|would you|will you|let s|help me|go ahead and"
    r"|(?:i|we) (?:need|want|have|d like)(?: you)? to|we should) )+"
)

ScoredFact = Literal["cmis", "das", "risk", "blastRadius", "complexity"]


class Signal(ConfigTable, frozen=True):
    words: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    every: bool = False
    adds: dict[ScoredFact, int] = {}  # noqa: RUF012 (msgspec copies it)
    flag: str | None = None
    lifts: Literal["modular", "domain-driven", "distributed-domain"] | None = None


class _SignalsFile(ConfigTable, frozen=True):
    version: Literal[1]
    signal: tuple[Signal, ...] = ()


def read_signals(snapshot: Snapshot) -> list[Signal]:
    """The built-in signals, then the repository's. A file that the config names must exist."""
    built_in = os.path.join(os.path.dirname(__file__), "signals.toml")
    data = files.read_bytes(built_in, built_in, limits.SOURCE_BYTES)
    signals = _parse_signals(decode(data, built_in), built_in)
    path = snapshot.config.routing.signals
    if path != _DEFAULT_SIGNALS_FILE or snapshot.is_file(path):
        signals += _parse_signals(snapshot.text(path), path)
    return signals


def _parse_signals(text: str, path: str) -> list[Signal]:
    return list(convert_toml(read_toml(text, path), _SignalsFile, text, path).signal)


class Request:
    """A user's request, split into the paths, code symbols and words that signals look for."""

    def __init__(self, text: str, paths: Sequence[str]) -> None:
        # Skill names and paths are taken out of the text, so that "/fix-issue" or "src/fix.py" is not the verb "fix".
        text = re.sub(_SKILL_INVOCATION, " ", text[:MAX_REQUEST_CHARS])
        mentioned = [path for path in re.findall(f"{_FILE_PATH}|{_FOLDER_PATH}", text) if path not in ("e.g", "i.e")]
        for path in sorted(set(mentioned), key=len, reverse=True):
            if "/" in path:
                text = text.replace(path, " file ")

        self.paths = list(dict.fromkeys([*paths, *mentioned]))
        self.symbols = re.findall(_CODE_SYMBOL, text)
        whole_sentences = [sentence for sentence, _ in sentences(text)]
        clauses = [clause for sentence in whole_sentences for clause in re.split(_CLAUSE_BREAK, sentence)]
        self._sentence_lines = _searchable_lines(whole_sentences)
        self._clause_lines = _searchable_lines(clauses)

    def matches(self, signal: Signal) -> Iterator[str]:
        """Each of the signal's words that the request contains, then the first path that the signal matches."""
        asks_for_code = signal.adds.get("cmis", 0) > 0
        for phrase in signal.words:
            # An order such as "^create" can open any clause, but a question word must open a whole sentence.
            by_clause = asks_for_code or phrase.endswith("$")
            text = self._clause_lines if by_clause else self._sentence_lines
            if _contains_phrase(text, phrase, skip_negated=asks_for_code):
                yield phrase.strip("^$")

        matching = [path for path in self.paths if any(globs.matches(glob, path) for glob in signal.paths)]
        if signal.every and len(matching) < len(self.paths):
            return
        if matching:
            yield matching[0]


def _searchable_lines(parts: Iterable[str]) -> str:
    """Each part on a line of its own, as bare words without a lead-in such as "please" or "can you"."""
    return "\n".join(re.sub(_LEAD_IN, "", " ".join(tokens(part))) for part in parts)


def _contains_phrase(text: str, phrase: str, *, skip_negated: bool) -> bool:
    """The last word may be inflected. A leading ^ or a trailing $ ties the phrase to that end of a line."""
    words = tokens(phrase)
    if not words:
        return False
    last_word = words.pop()
    if last_word[:-1] not in text:  # rules out most phrases without compiling a pattern
        return False
    start = "^" if phrase.startswith("^") else r"\b"
    end = "$" if phrase.endswith("$") else r"\b"
    pattern = start + " ".join([*map(re.escape, words), _inflections(last_word)]) + end
    for match in re.finditer(pattern, text, re.MULTILINE):
        if not (skip_negated and _is_negated(text, match.start())):
            return True
    return False


def _inflections(word: str) -> str:
    """A pattern for the word's regular forms: "drop" gives "drops" and "dropped", and "move" gives "moving"."""
    pattern = re.escape(word) + "(?:e?s|e?d|.?ing|.ed)?"
    if word.endswith(("e", "y")):
        pattern += f"|{re.escape(word[:-1])}(?:ing|ies)"
    return f"(?:{pattern})"


def _is_negated(text: str, position: int) -> bool:
    """Whether one of the two words before the position, on its line, is a negation."""
    before = text[max(position - 20, 0) : position]
    same_line = before.rpartition("\n")[2]
    return not NEGATIONS.isdisjoint(same_line.split()[-2:])
