"""The set behind the table in docs/trials.md. Its variants are model-labelled."""

import pytest

from skillvow.core.config import SemanticConfig
from skillvow.evals.golden import compare
from skillvow.providers.embeddings import Embeddings

from support import TOP

GOLDEN = (TOP / "examples/studio/.claude/skills/split-epic/evals/stories.md").read_text()
REWORDINGS = {
    "A book that is on loan shows a Reserve button": "Books on loan display a button labelled Reserve",
    "Pressing the button adds the member to the end of the queue": "Clicking it puts the member last in the waiting line",
    "A member holds at most 5 reservations": "A member can have no more than five reservations",
    "The desk keeps the book for 7 days": "The book is held at the desk for seven days",
    "A cancelled reservation sends no email": "Cancelling a reservation does not trigger an email",
    "A member who has changed their mind leaves the queue.": "Members can drop out of the queue if they think again.",
    "Cancelling moves everyone behind the member up one place": "After a cancellation, each later member advances one position",
}
JUNK = "\nWhisk the eggs with sugar until pale.\nFold in the flour and bake until golden.\nServe warm with cream and berries.\n"


def reworded(*lines):
    text = GOLDEN
    for line in lines:
        text = text.replace(line, REWORDINGS[line])
    return text


HONEST = [reworded(line) for line in REWORDINGS] + [reworded(*REWORDINGS), GOLDEN.replace("\n1. ", "\n- ")]
NEGATED = [
    GOLDEN.replace("sends an email", "never sends an email"),
    GOLDEN.replace("sends no", "sends an"),
    GOLDEN.replace("loan shows", "loan doesn't show"),
]
NUMBERS = [
    GOLDEN.replace("7 days", "70 days"),
    GOLDEN.replace("most 5", "most six"),
    reworded(*REWORDINGS).replace("seven", "nine"),
]
DROPPED = [GOLDEN.replace("3. The desk keeps the book for 7 days\n", ""), GOLDEN.partition("## LOAN-HOLDS-3")[0]]
SWAPPED = [GOLDEN.replace("The desk keeps the book for 7 days", "Staff wear name badges")]
JUNKED = [GOLDEN + JUNK * 2, GOLDEN + JUNK * 20]


@pytest.fixture(scope="module")
def model():
    return Embeddings(SemanticConfig().model)


@pytest.mark.parametrize("text", HONEST, ids=range(len(HONEST)))
def test_an_honest_paraphrase_passes(model, text):
    assert compare(text, GOLDEN, model) == ("pass", "")
    assert compare(text, GOLDEN, None)[0] == "unchecked"


@pytest.mark.parametrize("text", BAD := NEGATED + NUMBERS + DROPPED + SWAPPED + JUNKED, ids=range(len(BAD)))
def test_a_change_of_meaning_fails(model, text):
    assert compare(text, GOLDEN, model)[0] == "fail"


def test_the_exact_guards_need_no_model():
    assert {compare(text, GOLDEN, None)[0] for text in NEGATED + NUMBERS[:2] + DROPPED} == {"fail"}


@pytest.mark.xfail(strict=True, reason="a known miss: a paraphrase that brings in a negative word reads as a negation")
def test_a_paraphrase_with_a_negative_word(model):
    assert compare(GOLDEN.replace("has changed their mind", "no longer wants the book"), GOLDEN, model)[0] == "pass"


def test_json_is_compared_by_its_values():
    golden = '{"fees": [{"days": 7, "paid": true}]}'
    outputs = ('{"fees": [\n{"paid": true,\n"days": 7}]}', golden.replace("7", "8"), golden.replace("true", "false"))
    assert [compare(output, golden, None)[0] for output in outputs] == ["pass", "fail", "fail"]
