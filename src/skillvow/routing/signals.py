"""Signal files, and which of their signals a request matches."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Literal

from skillvow.core import files, globs, limits
from skillvow.core.config import ConfigTable
from skillvow.core.config_reader import convert_toml, read_toml
from skillvow.core.english import NEGATIONS, sentences, tokens
from skillvow.core.snapshot import Snapshot

SIGNALS = "skill-signals.toml"
Score = Literal["cmis", "das", "risk", "blastRadius", "complexity"]
_LEAD_IN = r"^(?:(?:please|now|ok|okay|also|so|first|can you|could you|would you|will you|let s|help me|go ahead and|(?:i|we) (?:need|want|have|d like)(?: you)? to|we should) )+"


class Signal(ConfigTable, frozen=True):
    words: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    every: bool = False
    adds: dict[Score, int] = {}  # noqa: RUF012 (msgspec copies it)
    flag: str | None = None
    lifts: Literal["modular", "domain-driven", "distributed-domain"] | None = None


class _SignalsFile(ConfigTable, frozen=True):
    version: Literal[1]
    signal: tuple[Signal, ...] = ()


def read_signals(snapshot: Snapshot) -> list[Signal]:
    """The built-in signals, then the repository's."""
    built_in = os.path.join(os.path.dirname(__file__), "signals.toml")
    texts = {built_in: files.read_bytes(built_in, built_in, limits.SOURCE_BYTES).decode()}
    if (own := snapshot.config.routing.signals) != SIGNALS or snapshot.is_file(own):
        texts[own] = snapshot.text(own)
    return [
        s for path, text in texts.items() for s in convert_toml(read_toml(text, path), _SignalsFile, text, path).signal
    ]


class Request:
    def __init__(self, text: str, paths: Sequence[str]) -> None:
        text = re.sub(r"\A\s*/[\w:-]+(?!\S)|\$[a-z][\w:-]+", " ", text[:20_000])  # a skill's name is no verb
        written = re.findall(
            r"(?<![\w/:.-])(?:[\w.-]+/)*[\w-]+(?:\.[\w-]+)*\.[a-z]{1,6}(?![\w(/])|(?<![\w/:.])(?:[\w.-]+/)+(?!\S)", text
        )
        self.paths = list(dict.fromkeys([*paths, *(path for path in written if path not in ("e.g", "i.e"))]))
        for path in sorted(set(written), key=len, reverse=True):
            text = text.replace(path, " file ") if "/" in path else text
        self.symbols = re.findall(
            r"\b\w+(?=\(\))|\b[a-z]+_[a-z_]+\b|\b[a-z]+[A-Z][a-z]\w*|\b[A-Z][a-z]+[A-Z][a-z]\w*", text
        )
        whole = [sentence for sentence, _ in sentences(text)]
        clauses = (part for sentence in whole for part in re.split(r"[;:] |,? (?:and|then|but) |, ", sentence))
        self._clauses, self._sentences = (
            "\n".join(re.sub(_LEAD_IN, "", " ".join(tokens(part))) for part in parts) for parts in (clauses, whole)
        )

    def matches(self, signal: Signal) -> Iterator[str]:
        """Each of the signal's words that the request holds, and one of its paths."""
        raises_intent = signal.adds.get("cmis", 0) > 0
        for word in signal.words:
            # A verb can open any clause, but only a whole sentence is a question.
            text = self._clauses if raises_intent or word.endswith("$") else self._sentences
            *head, last = tokens(word) or [""]
            if not last or last[:-1] not in text:
                continue
            endings = (
                re.escape(last)
                + "(?:e?s|e?d|.?ing|.ed)?"
                + (f"|{re.escape(last[:-1])}(?:ing|ies)" if last[-1] in "ey" else "")
            )
            phrase = "".join(f"{re.escape(part)} " for part in head) + f"(?:{endings})"
            start, end = "^" if word.startswith("^") else r"\b", "$" if word.endswith("$") else r"\b"
            for found in re.finditer(start + phrase + end, text, re.MULTILINE):
                before = text[max(found.start() - 20, 0) : found.start()].rpartition("\n")[2].split()[-2:]
                if not (raises_intent and NEGATIONS.intersection(before)):
                    yield word.strip("^$")
                    break
        matching = [path for path in self.paths if any(globs.matches(glob, path) for glob in signal.paths)]
        if matching and (not signal.every or len(matching) == len(self.paths)):
            yield matching[0]
