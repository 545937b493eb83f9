"""The citation checks that need a model. They give warnings, since a model can be wrong."""

from skillvow.core.english import sentences
from skillvow.core.protocols import Inference, Relation, Similarity
from skillvow.handoffs.assertions import is_negative

_MIN_SIMILARITY = 0.55
_MIN_COPY_SIMILARITY = 0.75
_MAX_COPY_GROWTH = 1.5
_MIN_PROBABILITY = 0.8
_MAX_CANDIDATES = 3
_MAX_PAGE_SENTENCES = 2000


class ClaimModels:
    """Similarity only finds what to compare. It cannot tell "X is advice" from "X is not advice", so inference decides."""

    def __init__(self, similarity: Similarity, inference: Inference) -> None:
        self._similarity = similarity
        self._inference = inference

    def paraphrased_claim(self, sentence: str, claims: list[str]) -> str | None:
        """The claim that the sentence makes in other words."""
        if sentence.endswith("?"):
            return None
        for claim in self._most_similar(sentence, claims):
            if is_negative(claim) == is_negative(sentence) and self._has_relation("entailment", sentence, claim):
                return claim
        return None

    def is_supported(self, sentence: str, claims: list[str]) -> bool:
        """Whether one of the claims says what the sentence does, in other words."""
        if self._has_near_copy(sentence, claims):
            return True
        return any(self._has_relation("entailment", claim, sentence) for claim in claims)

    def _has_near_copy(self, sentence: str, claims: list[str]) -> bool:
        """A sentence much longer than a claim may add a fact to it, however alike they are."""
        candidates = [claim for claim in claims if len(sentence) <= _MAX_COPY_GROWTH * len(claim)]
        return bool(candidates) and max(self._similarity.scores([sentence], candidates)[0]) >= _MIN_COPY_SIMILARITY

    def contradicting_sentence(self, claim: str, page_text: str) -> str | None:
        """The page's sentence that contradicts the claim, unless another supports it."""
        page_sentences = [sentence for sentence, _ in sentences(page_text)[:_MAX_PAGE_SENTENCES]]
        candidates = self._most_similar(claim, page_sentences)
        if any(self._has_relation("entailment", sentence, claim) for sentence in candidates):
            return None
        if candidates and self._has_relation("contradiction", candidates[0], claim):
            return candidates[0]
        return None

    def _most_similar(self, text: str, others: list[str]) -> list[str]:
        scores = self._similarity.scores([text], others)[0]
        best_first = sorted(zip(scores, others, strict=True), reverse=True)
        return [other for score, other in best_first[:_MAX_CANDIDATES] if score >= _MIN_SIMILARITY]

    def _has_relation(self, expected: Relation, premise: str, hypothesis: str) -> bool:
        relation, probability = self._inference.relation(premise, hypothesis)
        return relation == expected and probability >= _MIN_PROBABILITY
