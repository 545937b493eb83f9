"""What skillvow asks of a model. The implementations are in `providers`."""

from collections.abc import Sequence
from typing import Literal, Protocol

Relation = Literal["contradiction", "entailment", "neutral"]


class Similarity(Protocol):
    @property
    def method(self) -> str:
        """What to call it in a report."""

    def scores(self, texts: Sequence[str], others: Sequence[str]) -> list[list[float]]:
        """How alike each text is to each of the others, up to 1."""


class Inference(Protocol):
    def relation(self, premise: str, hypothesis: str) -> tuple[Relation, float]:
        """How the two stand to each other, and the probability of that."""
