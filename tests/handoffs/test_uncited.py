import json

import pytest

import skillvow
from skillvow.handoffs.uncited import CitedClaims

CITED = CitedClaims(["The second season is about coral reefs.", "Ana Reyes hosts the podcast."], ["tide.example"])


@pytest.mark.parametrize(
    "sentence",
    [
        "The podcast is paid for by a navy.",
        "It has won several national awards.",
        "The second season has 40 episodes.",
        "The second season is about coral reefs and was praised by leading marine scientists.",
        "- Ana Reyes is a trained surgeon.",
    ],
)
def test_a_new_fact_is_uncited(sentence):
    assert CITED.is_uncited(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Hello, and welcome to the show!",
        "Would the second season suit a child?",
        "Start with the newest episode of the show.",
        "For health questions, talk to a doctor about the research.",
        "This study is not peer-reviewed.",
        "The show may return next spring.",
        "Season two explores coral reefs.",
        "The podcast is presented by Ana Reyes ([source](https://tide.example/about/2)).",
        "Rain falls often in April.",
    ],
)
def test_other_sentences_are_not(sentence):
    assert not CITED.is_uncited(sentence)


@pytest.mark.parametrize(
    ("floor", "page", "answer", "codes"),
    [
        ("hearsay", "research/7", "Reefs recover.", ["disclosure-missing"]),
        ("hearsay", "research/7", "Reefs recover. That is not peer-reviewed.", []),
        ("hearsay", "about", "Reefs recover.", []),
        ("reviewed", "research/7", "Reefs recover.", []),
    ],
)
def test_research_of_unknown_tier_is_disclosed_under_the_lowest_floor(repo, floor, page, answer, codes):
    properties = {"claims_used": {"type": "array"}, "provenance_floor": {"enum": ["reviewed", "hearsay"]}}
    claim = {"claim": "Reefs recover.", "canonical_source": f"https://tide.example/{page}", "confidence": "inferred"}
    schema = {"$id": "https://tide.example/schema.json", "properties": properties}
    handoff = {"claims_used": [claim], "provenance_floor": floor}
    repo.write({"s.json": json.dumps(schema), "h.json": json.dumps(handoff), "a.txt": answer})
    verdict = skillvow.handoff_check(
        repo.path / "h.json", schema=repo.path / "s.json", answer=repo.path / "a.txt", path=repo
    )
    assert [finding.code for finding in verdict.findings] == codes
