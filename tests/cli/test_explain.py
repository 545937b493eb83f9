"""`explain` for codes and terms, and the words that lead a reader to it."""

import runpy
from pathlib import Path
from typing import get_args

import pytest

import skillvow
from skillvow.core.config import LevelSetting
from skillvow.core.glossary import examples, terms
from skillvow.core.rules import RULES
from skillvow.evals.against.statistics import Direction
from skillvow.evals.mutation.results import MutationVerdict
from skillvow.evals.tiers import TIERS, TierOutcome
from skillvow.evidence import bindings
from skillvow.evidence.freshness import EvidenceState
from skillvow.evidence.ledger import Outcome
from skillvow.standing.model import Standing

from support import skill

TOP = Path(__file__).parents[2]


def test_every_code_has_an_example_and_its_fix():
    assert sorted(examples()) == sorted(RULES)
    for code in RULES:
        explained = skillvow.explain(code, term=True)
        assert explained.example
        assert explained.example_fix


def test_every_word_of_the_output_is_a_term():
    kinds = (Standing, EvidenceState, Outcome, TierOutcome, LevelSetting, MutationVerdict, Direction, bindings.TestKind)
    words = {*TIERS, "tested", "documented", "enforced", "used", *(word for kind in kinds for word in get_args(kind))}
    assert words - set(terms()) == set()
    for word, entry in terms().items():
        explained = skillvow.explain(word, term=True)
        assert (explained.term if word in RULES else explained) == entry


def test_the_glossary_page_is_up_to_date():
    glossary_text = runpy.run_path(str(TOP / "scripts/findings_page.py"))["glossary_text"]
    assert (TOP / "docs/glossary.md").read_text(encoding="utf-8") == glossary_text()


@pytest.mark.parametrize(("name", "schema"), [("orphan", "skillvow.term.v1"), ("link-broken", "skillvow.rule.v1")])
def test_a_skill_wins_and_says_how_to_get_the_other(repo, name, schema):
    assert repo.json("explain", name)["schema"] == schema
    repo.write({f"skills/{name}/SKILL.md": skill(name)})
    assert repo.json("explain", name)["skill"]["id"] == name
    assert f"`skillvow explain {name} --term`" in repo.run("explain", name).stdout
    assert repo.json("explain", name, "--term")["schema"] == schema


def test_a_word_is_explained_where_the_config_is_broken(repo):
    repo.write({"skillvow.toml": "["})
    assert "Example: " in repo.run("explain", "link-broken").stdout


def test_a_mistyped_term_gets_a_hint(repo):
    done = repo.run("explain", "orphn")
    assert done.returncode == 2
    assert "'orphan'" in done.stderr


def test_the_first_verify_says_what_orphan_means(repo):
    repo.write({"skills/memo/SKILL.md": skill("memo")})
    assert "orphan: it has no test, or nothing here invokes it" in repo.run("verify").stdout


def test_messages_name_the_failed_case_and_a_changed_file_once(repo):
    cases = "".join(
        f"  - name: {name}\n    prompt: Hi\n    graders: [{{type: output-contains, config: {{substring: hello}}}}]\n"
        for name in "ab"
    )
    config = '[runner]\nkind = "command"\ncommand = ["git", "config", "-f", "reply", "reply.text"]\n'
    repo.write({"skills/memo/SKILL.md": skill("memo"), "skills/memo/evals/eval.yaml": f"name: memo\nstimuli:\n{cases}"})
    repo.write({"skillvow.toml": config, "reply": "[reply]\ntext = bye\n"}).commit()

    def message(code):
        return next(finding.message for finding in skillvow.verify(repo).findings if finding.code == code)

    repo.run("test", "--runs", 1)
    assert message("failing").endswith("failed on their last run; see `skillvow show memo a`")
    assert "bye" in repo.run("show", "memo", "a").stdout
    repo.write({"reply": "[reply]\ntext = hello\n"}).run("test", "--runs", 1)
    repo.write({"skills/memo/SKILL.md": skill("memo", "Do it well.\n")})
    assert message("unevidenced").count("changed since") == 1
