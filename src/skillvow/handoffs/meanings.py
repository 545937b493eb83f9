"""The citation checks that need a model. They give warnings, since a model can be wrong."""

from skillvow.core.english import sentences
from skillvow.core.protocols import Inference, Similarity
from skillvow.handoffs.assertions import is_negative

_RELATED = 0.55
_SURE = 0.8


class ClaimModels:
    """Similarity only finds what to compare. It cannot tell "X is advice" from "X is not advice", so inference decides."""

    def __init__(self, similarity: Similarity, inference: Inference) -> None:
        self._similarity, self._inference = similarity, inference

    def _nearest(self, text: str, others: list[str]) -> list[str]:
        scored = sorted(zip(self._similarity.scores([text], others)[0], others, strict=True), reverse=True)
        return [other for score, other in scored[:3] if score >= _RELATED]

    def _holds(self, relation: str, premise: str, hypothesis: str) -> bool:
        found, chance = self._inference.relation(premise, hypothesis)
        return found == relation and chance >= _SURE

    def paraphrased(self, sentence: str, claims: list[str]) -> str | None:
        """The claim that the sentence makes in other words."""
        if sentence.endswith("?"):
            return None
        alike = (claim for claim in self._nearest(sentence, claims) if is_negative(claim) == is_negative(sentence))
        return next((claim for claim in alike if self._holds("entailment", sentence, claim)), None)

    def contradiction(self, claim: str, page: str) -> str | None:
        """The page's sentence that contradicts the claim, unless another supports it."""
        near = self._nearest(claim, [sentence for sentence, _ in sentences(page)[:2000]])
        if not near or any(self._holds("entailment", sentence, claim) for sentence in near):
            return None
        return near[0] if self._holds("contradiction", near[0], claim) else None
