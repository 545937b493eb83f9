"""A small contract cannot take the machine's memory or time, and neither can a large Markdown file."""

import json
import resource

import pytest

from support import skill

CONTRACT = "skills/a/CONTRACT.md"


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def contract(schema=None, check="true", example="{}"):
    return (
        f"## Rules\n- Fits `check: {check}`\n## Output Schema\n```json\n{json.dumps(schema or {})}\n```\n"
        f"## Examples of Valid Output\n```json\n{example}\n```\n"
    )


def doubling(double, prefix="#/$defs/", levels=40):
    definitions = {f"d{n}": {"$anchor": f"d{n}", **double({"$ref": f"{prefix}d{n + 1}"})} for n in range(levels)}
    return {"$defs": definitions | {f"d{levels}": {"$anchor": f"d{levels}", "type": "object"}}, "$ref": f"{prefix}d0"}


COSTLY = {
    "allOf": contract(doubling(lambda ref: {"allOf": [ref, ref]})),
    "properties": contract(doubling(lambda ref: {"properties": {"a": ref, "b": ref}})),
    "anchors": contract(doubling(lambda ref: {"allOf": [ref, ref]}, "#")),
    "unevaluated": contract(doubling(lambda ref: {"allOf": [ref, ref]}, "#") | {"unevaluatedProperties": False}),
    "replace": contract(check='size("aaaaaaaaaa"' + '.replace("a", "aaaaaaaaaa")' * 10 + ") > 0"),
    "plus": contract(check="[[output]]" + ".map(x, x + x)" * 28 + ".exists(x, unique(x))"),
}


def findings(repo, files):
    repo.write(
        {"skills/a/SKILL.md": skill("a"), "skills/b/SKILL.md": skill("b") + "\n[x](references/gone.md)\n", **files}
    )
    found = repo.json("check", preexec_fn=capped)["findings"]
    assert any(finding["path"] == "skills/b/SKILL.md" for finding in found)
    return [(finding["code"], finding["path"]) for finding in found if finding["path"].startswith("skills/a/")]


@pytest.mark.parametrize("name", COSTLY)
def test_a_costly_contract_is_a_finding_and_the_rest_is_judged(repo, name):
    assert set(findings(repo, {CONTRACT: COSTLY[name]})) == {("too-large", CONTRACT)}


def test_a_pattern_that_backtracks_is_a_finding(repo):
    text = contract({"items": {"pattern": r"^(a*)*\1b$"}}, example=json.dumps(["a" * 60] * 3000))
    assert findings(repo, {CONTRACT: text}) == [("contract-example", CONTRACT)]


def test_a_large_schema_and_a_long_list_still_work(repo):
    schema = {"$defs": {"n": {"type": "integer"}}, "properties": {f"k{n}": {"$ref": "#/$defs/n"} for n in range(5000)}}
    example = json.dumps({"k1": 1, "list": list(range(4000))})
    assert findings(repo, {CONTRACT: contract(schema, "unique(output.list.map(n, n + 1))", example)}) == []


@pytest.mark.parametrize("line", ["[a](b) /b\n", "/b /b /bb "])
def test_a_30_mb_file_in_a_skill_is_refused(repo, line):
    assert findings(repo, {"skills/a/big.md": line * 3_000_000}) == [("too-large", "skills/a/big.md")]


@pytest.mark.parametrize("unit", ["# a\n", "- a\n", "|a|\n|-|\n", "*a* ", "ab ", "a,"])
def test_a_30_mb_payload_is_refused(repo, unit):
    repo.write({"skills/a/SKILL.md": skill("a"), CONTRACT: contract(), "a.md": unit * (30_000_000 // len(unit))})
    done = repo.run("contract", "check", "a", "--output", "a.md", preexec_fn=capped)
    assert (done.returncode, done.stderr.startswith("a.md:1:"), "limit" in done.stderr) == (2, True, True)


SLOW = 'size("aaaaaaaaaa"' + '.replace("a", "aaaaaaaaaa")' * 6 + ") > 0"


@pytest.mark.parametrize(
    "text",
    [
        "## Rules\n" + "".join(f"- Rule {n} `check: {SLOW}`\n" for n in range(2000)) + contract(),
        contract(check=SLOW) + "```json\n{}\n```\n" * 2000,
    ],
    ids=["checks", "examples"],
)
def test_slow_checks_share_one_limit(repo, text):
    assert findings(repo, {CONTRACT: text}) == [("too-large", CONTRACT)]
