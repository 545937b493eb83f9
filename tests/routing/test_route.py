import json

import pytest

import skillvow

from support import places, skill


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("How do I fix the bug in src/fees.py?", {"profile": "no-code"}),
        ("Review src/fees.py, but don't edit it.", {"profile": "no-code"}),
        ("Fix the typo in the README", {"profile": "no-code"}),
        ("What is a saga? Explain the invariant.", {"profile": "no-code"}),
        ("The address prefix is editable.", {"cmis": 0}),
        ("Can you fix the typo in src/fees.py?", {"profile": "simple", "complexity": "trivial"}),
        ("Add a check for weak passwords", {"profile": "modular", "risk": "high"}),
        (
            "Implement the loan state machine",
            {"profile": "domain-driven", "flags": ("domainHardTrigger", "stateTransition")},
        ),
        ("Add an outbox to loans", {"profile": "distributed-domain"}),
        ("Rename load_fees across the codebase", {"profile": "domain-driven", "blastRadius": "cross-cutting"}),
        ("Fix src/loans/a.py and src/fees/b.py", {"blastRadius": "module", "flags": ("crossModule",)}),
    ],
)
def test_a_request_becomes_facts(repo, request_, expected):
    facts = skillvow.route(request_, path=repo).facts
    assert {fact: getattr(facts, fact) for fact in expected} == expected


def test_a_repositorys_own_signals_and_what_moved_each_fact(studio):
    routed = skillvow.route("Plan briefs/holds.md", why="build-story", path=studio)
    assert [(chosen.skill, chosen.reason) for chosen in routed.selected] == [("write-epic", "BRIEF_NEEDS_AN_EPIC")]
    assert ("flags", "briefs/holds.md") in [(move.fact, move.cause) for move in routed.moves]
    assert routed.why[0].unmet == "cmisMin 50, but cmis is 0"


def test_given_facts_a_write_and_a_diff(studio):
    assert skillvow.route("Explain it", facts={"cmis": 60, "das": 50}, path=studio).facts.profile == "domain-driven"
    assert skillvow.route("Explain it", write=True, path=studio).facts.flags == ("writeAttempt",)
    assert skillvow.route(since="HEAD", path=studio.write({"src/a.py": ""})).selected[0].skill == "build-story"


@pytest.mark.parametrize(
    ("facts", "named"),
    [({"cmis": "9"}, "cmis"), ({"risk": []}, "risk"), ({"flags": ["newBreif"]}, "newBrief"), ({"dsa": 1}, "das")],
)
def test_wrong_facts_name_the_line_and_the_field(studio, facts, named):
    done = studio.run("route", "--facts", "-", "--format", "json", stdin='{"cmis": 60}\n' + json.dumps(facts))
    assert json.loads(done.stdout)["selected"][0]["skill"] == "build-story"
    assert done.returncode == 2 and done.stderr.startswith("<stdin>:2:") and named in done.stderr


@pytest.fixture
def described(repo):
    descriptions = {
        "parcel-rates": "Works out postage for a parcel from its weight. Do not use for customs forms.",
        "customs": "Fills in customs forms for goods that go abroad.",
        "rota": "Plans which staff work each shift of the week.",
    }
    return repo.write({f"skills/{name}/SKILL.md": skill(name, description=text) for name, text in descriptions.items()})


def picked(repo, request):
    return [chosen.skill for chosen in skillvow.route(request, path=repo).selected]


def test_descriptions_are_ranked_and_nothing_is_an_answer(described):
    assert picked(described, "I need the customs form") == ["customs"]
    assert picked(described, "who won the cup final last week, and by how many goals") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"top": -1}, "top must be at least 1"), ({"facts": {1: 2}}, "fact")],
)
def test_a_wrong_argument_is_an_error(described, arguments, message):
    with pytest.raises(skillvow.SkillvowError, match=message):
        skillvow.route("I need the customs form", path=described, **arguments)


def test_the_real_model_finds_what_shares_no_word(described, semantic):
    assert picked(described, "employee scheduling: weekend duty roster") == ["rota"]
    assert picked(described, "what is the capital of Peru") == []


def test_the_estimate_lists_misses_and_never_indexes_the_queries(described):
    queries = [{"q": "postage for 2 kg", "expect": "trigger"}, {"q": "zebra crossing", "expect": "trigger"}]
    described.write({"skills/parcel-rates/evals/a.json": json.dumps({"queries": queries})})
    described.write(
        {
            "skills/rota/evals/t.json": '[{"query": "customs forms", "should_trigger": true}, {"query": "staff shift pay", "should_trigger": false}]'
        }
    )
    estimate = skillvow.route_eval(described)
    assert [(miss.query, miss.won) for miss in estimate.misses] == [
        ("zebra crossing", None),
        ("customs forms", "customs"),
        ("staff shift pay", "rota"),
    ]
    assert (estimate.accuracy, estimate.false_trigger_rate) == (0.333, 1)


def test_collisions(described):
    pattern = "Reviews {} code for idiomatic style, error handling, naming and tests."
    described.write(
        {
            f"skills/{name}-review/SKILL.md": skill(f"{name}-review", description=pattern.format(name))
            for name in ("go", "rust")
        }
    )
    described.write({".agents/skills/rota/SKILL.md": described.read("skills/rota/SKILL.md")})
    described.write(
        {"skills/timetable/SKILL.md": skill("timetable", description="Plans the staff who work each shift in a week.")}
    )
    assert places(skillvow.check(described), "description-collision") == [("skills/timetable/SKILL.md", 3)]


def test_skills_that_call_themselves_deprecated_do_not_collide(repo):
    text = "Deprecated, and forwards to the planner. Do not use unless invoked by name."
    repo.write({f"skills/{name}/SKILL.md": skill(name, description=text) for name in ("rota", "shifts")})
    assert not skillvow.check(repo).findings


def test_a_top_of_zero_means_the_default(studio):
    by_default = skillvow.route("split the epic into stories", path=studio).selected
    assert by_default
    assert skillvow.route("split the epic into stories", top=0, path=studio).selected == by_default


def test_the_estimate_reads_the_table_that_is_named_and_counts_one_query(described):
    described.write({"skills/rota/evals/t.json": '[{"query": "staff shift", "should_trigger": true}]'})
    assert "on 1 query:" in described.run("route", "--eval").stdout
    done = described.run("route", "--eval", "--table", "gone.json")
    assert done.returncode == 2 and "gone.json" in done.stderr
