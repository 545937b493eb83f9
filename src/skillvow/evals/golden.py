"""Comparing an output with its golden.

Embeddings score a negated line or a changed number as high as the original, so those are compared exactly.
"""

from typing import Literal, NamedTuple

from skillvow.contracts.test_settings import DEFAULT_SETTINGS
from skillvow.core.english import tokens
from skillvow.core.errors import SkillvowError
from skillvow.core.multisets import keyed, unmatched
from skillvow.core.protocols import Similarity
from skillvow.core.text import one_line
from skillvow.evals.statements import exact_facts, flatten_json, statements_in, topic_words

_RELATED_SCORE = 0.4
"""From this score, one statement can stand for another."""
_SAME_SCORE = 0.6
"""From this score, two statements are the same one, and may not differ in a number or a negation."""
_MAX_UNRELATED_SHARE = 0.15
_ALWAYS_ALLOWED_CHARACTERS = 100
"""This much unrelated text passes, however short the output is."""
_MAX_STATEMENTS = 1500


class GoldenComparison(NamedTuple):
    outcome: Literal["pass", "fail", "unchecked"]
    reason: str = ""


class _Pair(NamedTuple):
    """A statement of the golden and one of the output, by their indexes."""

    expected: int
    actual: int
    score: float


def compare(
    output: str, golden: str, similarity: Similarity | None, min_similarity: float = DEFAULT_SETTINGS.min_similarity
) -> GoldenComparison:
    """`min_similarity` is that of the whole output to the whole golden."""
    if not golden.strip() and not output.strip():
        return GoldenComparison("unchecked", "the golden is empty")
    output = flatten_json(output)
    golden = flatten_json(golden)
    if output.split() == golden.split():
        return GoldenComparison("pass")
    try:
        return _compare(output, golden, similarity, min_similarity)
    except SkillvowError as error:  # the model cannot be loaded
        by_words = _compare(output, golden, None, min_similarity)
        if by_words.outcome == "fail":
            return by_words
        return GoldenComparison("unchecked", str(error))


def _compare(output: str, golden: str, similarity: Similarity | None, min_similarity: float) -> GoldenComparison:
    all_expected = statements_in(golden)
    all_actual = statements_in(output)
    expected, actual = unmatched(keyed(all_expected, _exact_words), keyed(all_actual, _exact_words))
    if len(expected) * len(actual) > _MAX_STATEMENTS**2:
        return _fail(f"{len(expected):,} of the golden's lines differ")

    pairs = _best_pairs(_scores(expected, actual, similarity))
    for pair in pairs:
        if pair.score >= _SAME_SCORE and (change := _changed_fact(expected[pair.expected], actual[pair.actual])):
            return _fail(change)

    dropped = _unpaired(expected, {pair.expected for pair in pairs})
    # Words alone cannot tell a paraphrase from a loss, unless the output has fewer statements than the golden.
    if dropped and (similarity or len(actual) < len(expected)):
        return _fail(f"the golden's '{one_line(dropped[0], 80)}' is dropped")
    if similarity is None:
        return GoldenComparison("unchecked", "it differs from the golden, and similarity needs the semantic extra")

    added = _unpaired(actual, {pair.actual for pair in pairs})
    unrelated = _unrelated(added[:_MAX_STATEMENTS], all_expected[:_MAX_STATEMENTS], similarity)
    if _length(unrelated) > max(_MAX_UNRELATED_SHARE * _length(all_actual), _ALWAYS_ALLOWED_CHARACTERS):
        return _fail(f"much of it has nothing to do with the golden, such as '{one_line(unrelated[0], 80)}'")

    score = similarity.scores([output], [golden])[0][0]
    if score >= min_similarity:
        return GoldenComparison("pass")
    return _fail(f"its similarity to the golden is {score:.2f}, below {min_similarity}")


def _scores(expected: list[str], actual: list[str], similarity: Similarity | None) -> list[list[float]]:
    """A row for each expected statement: how alike each actual one is, in words or in meaning, whichever is more."""
    actual_words = [topic_words(statement) for statement in actual]
    by_words = []
    for words in map(topic_words, expected):
        by_words.append([len(words & other) / len(words | other) for other in actual_words])
    if similarity is None:
        return by_words
    rows = zip(by_words, similarity.scores(expected, actual), strict=True)
    return [list(map(max, word_row, meaning_row)) for word_row, meaning_row in rows]


def _best_pairs(scores: list[list[float]]) -> list[_Pair]:
    """Pair related statements, the most alike first, and each statement at most once."""
    candidates = [
        _Pair(expected, actual, score)
        for expected, row in enumerate(scores)
        for actual, score in enumerate(row)
        if score >= _RELATED_SCORE
    ]
    pairs = []
    paired_expected = set()
    paired_actual = set()
    for pair in sorted(candidates, key=lambda pair: -pair.score):
        if pair.expected not in paired_expected and pair.actual not in paired_actual:
            pairs.append(pair)
            paired_expected.add(pair.expected)
            paired_actual.add(pair.actual)
    return pairs


def _changed_fact(expected: str, actual: str) -> str | None:
    before = exact_facts(expected)
    after = exact_facts(actual)
    if before == after:
        return None
    fact = "a negation" if before.numbers == after.numbers else "a number"
    return f"{fact} changed: '{one_line(expected, 80)}' became '{one_line(actual, 80)}'"


def _unpaired(statements: list[str], paired: set[int]) -> list[str]:
    return [statement for index, statement in enumerate(statements) if index not in paired]


def _unrelated(added: list[str], expected: list[str], similarity: Similarity) -> list[str]:
    rows = zip(added, similarity.scores(added, expected), strict=True)
    return [statement for statement, scores in rows if max(scores, default=0) < _RELATED_SCORE]


def _exact_words(statement: str) -> tuple[str, ...]:
    return tuple(tokens(statement))


def _length(statements: list[str]) -> int:
    return sum(map(len, statements))


def _fail(reason: str) -> GoldenComparison:
    return GoldenComparison("fail", reason)
