"""An output against its golden.

Embeddings score a negated line or a changed number as high as the original, so exact guards stand beside them.
"""

import re
from collections.abc import Iterator
from typing import Any, Literal

from skillvow.core.english import NEGATIONS, content_stems, sentences, tokens
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import read_json
from skillvow.core.multisets import keyed, unmatched
from skillvow.core.payloads import looks_like_json
from skillvow.core.protocols import Similarity
from skillvow.core.text import one_line

LEAST_SIMILARITY = 0.85
_SAME_ITEM = 0.4
_SAME_LINE = 0.6
"""The score from which two items are one statement, and may not differ in a number or a negation."""
_MOST_JUNK = 0.15
_MOST_ITEMS = 1500
_NUMBERS = {
    word: str(n)
    for n, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
    )
}
_NUMBERS |= {"twice": "2", "twenty": "20", "thirty": "30", "sixty": "60", "ninety": "90", "hundred": "100"}

GoldenComparison = tuple[Literal["pass", "fail", "unchecked"], str]


def _as_lines(text: str) -> str:
    """JSON as a line for each value, so that neither its layout nor the order of its keys counts."""

    def lines(value: Any, key: str) -> Iterator[str]:
        if isinstance(value, dict):
            yield from (line for inner in sorted(value) for line in lines(value[inner], inner))
        elif isinstance(value, list):
            yield from (line for item in value for line in lines(item, key))
        else:
            yield f"{key}: {'is not' if value is False else 'is' if value is True else value}"

    try:
        return "\n".join(lines(read_json(text, "").data, "")) if looks_like_json(text) else text
    except SkillvowError:
        return text


def _items(text: str) -> list[str]:
    """Each line or sentence that says something, without its list marker."""
    lines = (
        re.sub(r"^\s*(?:[#>*+-]+|\d+[.)])\s+(?:\[[ xX]\]\s+)?", "", line)
        for line in text.split("\n")
        if not line.startswith("```")
    )
    return [sentence for line in lines for sentence, _ in sentences(line) if tokens(sentence)]


def _wording(item: str) -> frozenset[str]:
    return frozenset(
        word for word in content_stems(item) if word not in NEGATIONS and not word[0].isdigit()
    ) or frozenset([item])


def _facts(item: str) -> tuple[list[str], bool]:
    """The item's numbers, and whether it denies."""
    words = tokens(
        re.sub(
            r"(?i)\b(?:no|not) (?:more|fewer|less|later) than|\bnot only|\b(?:no|the|this|that|each) one\b",
            lambda m: "nobody" * (m[0].lower() == "no one"),
            item,
        )
    )
    numbers = [_NUMBERS.get(word) or word.replace(",", "") for word in words if word in _NUMBERS or word[0].isdigit()]
    return sorted(numbers + re.findall(r"(?<![\w-])-(?=\d)", item)), sum(word in NEGATIONS for word in words) % 2 == 1


def _exact_words(item: str) -> tuple[str, ...]:
    return tuple(tokens(item))


def compare(output: str, golden: str, similarity: Similarity | None) -> GoldenComparison:
    output, golden = _as_lines(output), _as_lines(golden)
    if output.split() == golden.split():
        return "pass", ""
    try:
        return _compare(output, golden, similarity)
    except SkillvowError as error:  # the model cannot be loaded
        outcome, why = _compare(output, golden, None)
        return outcome, why if outcome == "fail" else str(error)


def _compare(output: str, golden: str, similarity: Similarity | None) -> GoldenComparison:
    all_wanted, all_made = _items(golden), _items(output)
    wanted, made = unmatched(keyed(all_wanted, _exact_words), keyed(all_made, _exact_words))
    if len(wanted) * len(made) > _MOST_ITEMS**2:
        return "fail", f"{len(wanted):,} of the golden's lines differ"
    ours = list(map(_wording, made))
    scores = [[len(want & have) / len(want | have) for have in ours] for want in map(_wording, wanted)]
    if similarity:
        scores = [list(map(max, *rows)) for rows in zip(scores, similarity.scores(wanted, made), strict=True)]
    ranked = sorted(
        ((-score, w, m) for w, row in enumerate(scores) for m, score in enumerate(row) if score >= _SAME_ITEM)
    )
    matched: dict[int, int] = {}
    taken: set[int] = set()
    for score, w, m in ranked:
        if w not in matched and m not in taken:
            matched[w] = m
            taken.add(m)
            (numbers, denies), (new_numbers, now_denies) = _facts(wanted[w]), _facts(made[m])
            if -score >= _SAME_LINE and (numbers != new_numbers or denies != now_denies):
                what = "a negation" if numbers == new_numbers else "a number"
                return "fail", f"{what} changed: '{one_line(wanted[w], 80)}' became '{one_line(made[m], 80)}'"
    # Words alone cannot tell a paraphrase from a loss, unless there are too few lines to go round.
    if (dropped := [item for w, item in enumerate(wanted) if w not in matched]) and (
        similarity or len(made) < len(wanted)
    ):
        return "fail", f"the golden's '{one_line(dropped[0], 80)}' is dropped"
    if similarity is None:
        return "unchecked", "it differs from the golden, and similarity needs the semantic extra"
    extra = [item for m, item in enumerate(made) if m not in taken][:_MOST_ITEMS]
    junk = [
        item
        for item, row in zip(extra, similarity.scores(extra, all_wanted[:_MOST_ITEMS]), strict=True)
        if max(row, default=0) < _SAME_ITEM
    ]
    if sum(map(len, junk)) > max(_MOST_JUNK * sum(map(len, all_made)), 100):
        return "fail", f"much of it has nothing to do with the golden, such as '{one_line(junk[0], 80)}'"
    score = similarity.scores([output], [golden])[0][0]
    return (
        ("pass", "")
        if score >= LEAST_SIMILARITY
        else ("fail", f"its similarity to the golden is {score:.2f}, below {LEAST_SIMILARITY}")
    )
