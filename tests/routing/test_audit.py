import itertools
import json

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

import skillvow
from skillvow.core.config import NeverRule
from skillvow.core.json_reader import read_json
from skillvow.routing.audit import table_faults
from skillvow.routing.facts import RoutingFacts
from skillvow.routing.table import read_table

from support import places

bound = st.sampled_from([0, 50, 100])


def some_of(*values):
    return st.lists(st.sampled_from(values), unique=True, max_size=2)


conditions = st.fixed_dictionaries(
    {},
    optional={
        "cmisMin": bound,
        "cmisMax": bound,
        "dasMin": st.sampled_from([0, 100]),
        "profileIn": some_of("no-code", "simple"),
        "riskIn": some_of("high"),
        "complexityNotIn": some_of("trivial"),
        "flagsAll": some_of("a", "b"),
    },
)
GRID = {
    "cmis": [0, 25, 50, 75, 100],
    "das": [0, 100],
    "profile": [None, "no-code", "simple", "modular"],
    "risk": [None, "high", "low"],
    "complexity": [None, "trivial"],
    "flags": ["", "a", "b", "ab"],
}
EVERY = [dict(zip(GRID, values, strict=True)) for values in itertools.product(*GRID.values())]


def meets(row, facts):
    """The rules again, the plain way."""
    return (
        row.get("cmisMin", 0) <= facts["cmis"] <= row.get("cmisMax", 100)
        and row.get("dasMin", 0) <= facts["das"]
        and all(facts.get(fact) in row[f"{fact}In"] for fact in ("profile", "risk") if f"{fact}In" in row)
        and facts.get("complexity") not in row.get("complexityNotIn", [])
        and all(flag in facts["flags"] for flag in row.get("flagsAll", []))
    )


def fires(row, facts):
    return meets(row, facts) and (facts.get("profile") != "no-code" or "profileIn" in row)


@settings(max_examples=200)
@given(st.lists(conditions, min_size=1, max_size=4), conditions)
def test_the_audit_agrees_with_brute_force(rows, when):
    lines = ",\n".join(json.dumps({"reasonCode": str(number)} | row) for number, row in enumerate(rows, 1))
    table = read_table(
        read_json(
            '{"schemaVersion": 1, "flagsCatalog": {"a": 1, "b": 1}, "skills": {"s": {"triggers": [' + lines + "]}}}",
            "t",
        )
    )
    firing = [{n for n, facts in enumerate(EVERY) if fires(row, facts)} for row in rows]
    expected = set() if any(meets(when, facts) for facts in EVERY) else {("trigger-invalid", 1)}
    for line, own in enumerate(firing, 1):
        if not own:
            expected.add(("trigger-dead-row", line))
        elif any(own <= earlier for earlier in firing[: line - 1]):
            expected.add(("trigger-shadowed-row", line))
        elif any(meets(when, EVERY[n]) for n in own):
            expected.add(("trigger-invariant", line))
    found = list(table_faults(table, [msgspec.convert({"skills": ["s"], "when": when}, NeverRule)]))
    assert {(finding.code, finding.line) for finding in found} == expected
    assert all(meets(when, f.witness) and fires(rows[f.line - 1], f.witness) for f in found if f.witness)
    for n, facts in list(enumerate(EVERY))[::37]:
        first = [("s", str(line)) for line, own in enumerate(firing, 1) if n in own][:1]
        assert list(table.select(RoutingFacts(**facts))) == first


def test_a_witness_fires_in_route(studio):
    (found,) = skillvow.check(studio.edit("skill-triggers.json", '"dasMin": 25', '"dasMin": 20')).findings
    assert "split-epic" in [chosen.skill for chosen in skillvow.route(facts=found.witness, path=studio).selected]


def test_a_key_that_names_no_skill(studio):
    checked = skillvow.check(studio.edit("skill-triggers.json", '"build-story"', '"gone"'))
    assert places(checked, "unknown-skill-invoked") == [("skill-triggers.json", 19)]


def test_a_malformed_table_is_a_finding_and_route_says_so(studio):
    studio.edit("skill-triggers.json", '"schemaVersion": 1', '"schemaVersion": 2')
    assert places(skillvow.check(studio), "trigger-invalid") == [("skill-triggers.json", 2)]
    done = studio.run("route", "fix it")
    assert done.returncode == 2 and done.stderr.startswith("skill-triggers.json:2: could not use")
