"""Run by `scripts/compare-promptfoo`. Each grader meets an answer that should pass it and one that should not.

promptfoo runs with an empty environment and home, and with telemetry off. No model is asked: the agent is a script
that repeats its prompt.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

import skillvow

SCHEMA = {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}}
HAS_A = {"type": "contains", "value": "a"}
HAS_B = {"type": "contains", "value": "b"}

GRADERS: list[tuple[str, Any, str, str]] = [
    ("contains", "Paris", "in Paris", "in paris"),
    ("contains", 42, "it is 42", "it is 41"),
    ("contains", "{{city}}", "Oslo", "Bergen"),
    ("contains", "file://word.txt", "a parcel", "a letter"),
    ("icontains", "ÉCOLE", "une école", "une ecole"),
    ("contains-all", ["a", "b"], "b a", "a B"),
    ("contains-all", 'red, "green, blue"', "red green, blue", "red green blue"),
    ("contains-any", ["cat", "dog"], "a dog", "a Dog"),
    ("icontains-all", ["A", "b"], "a B", "a"),
    ("icontains-any", "cat, dog", "DOG", "bird"),
    ("equals", "yes", "yes", "yes."),
    ("equals", {"a": [1, 2]}, '{ "a": [1, 2] }', '{"a": [2, 1]}'),
    ("starts-with", "Dear", "Dear all", "Oh Dear"),
    ("regex", r"\d{3}-\d{2}", "123-45", "١٢٣-٤٥"),
    ("regex", "^b", "b\na", "a\nb"),
    ("regex", "done$", "all done", "done\nnot"),
    ("regex", r"(?<word>\w+) \k<word>", "so so", "so far"),
    ("regex", "a[^]b", "a\nb", "ab"),
    ("is-json", None, "[1]", "here: [1]"),
    ("is-json", SCHEMA, '{"n": 1}', '{"n": "1"}'),
    ("is-json", None, '{"n": 1}', '```json\n{"n": 1}\n```'),
    ("contains-json", None, 'see {"n": 1} there', "none"),
    ("contains-json", SCHEMA, 'see {"n": 1}', 'see {"m": 1}'),
    ("word-count", 2, "two words", "one"),
    ("word-count", {"min": 2, "max": 3}, "a b c", "a b c d"),
    ("javascript", "output.length === 3", "abc", "abcd"),
    ("javascript", "const n = output.length; n > 3", "abcd", "abc"),
    (
        "javascript",
        "const ok = output === context.vars.city;\nreturn {pass: ok, score: +ok, reason: 'r'};",
        "Oslo",
        "x",
    ),
    ("javascript", "output.split('a').length - 1", "banana", "kiwi"),
    ("javascript", "JSON.parse(output).n === 1", '{"n": 1}', "not JSON"),
    ("javascript", "file://check.cjs", "ok", "no"),
    ("javascript", "file://check.mjs:isShort", "ok", "too long"),
    ("python", "len(output) == 3", "abc", "abcd"),
    ("python", "ok = output == context['vars']['city']\nreturn {'pass': ok, 'score': 1, 'reason': 'r'}", "Oslo", "x"),
    ("python", "json.loads(output)['n'] == 1", '{"n": 1}', "not JSON"),
    ("python", "file://check.py", "ok", "no"),
]
"""A type, its value, an answer that passes, and one that fails. Each is tried with `not-` too."""

SCORED: list[tuple[dict[str, Any], str, str]] = [
    ({"threshold": 0.75, "assert": [{**HAS_A, "weight": 3}, HAS_B]}, "a", "b"),
    ({"assert": [HAS_A, {**HAS_B, "weight": 0}]}, "a", "b"),
    ({"assert": [{"type": "javascript", "value": "output.length / 4", "threshold": 0.5}]}, "ab", "a"),
    ({"threshold": 0.8, "assert": [HAS_A, {"type": "javascript", "value": "output.length / 4"}]}, "abc", "ab"),
    ({"assert": [{"type": "assert-set", "assert": [HAS_A, HAS_B]}]}, "ab", "a"),
    ({"assert": [{"type": "assert-set", "threshold": 0.5, "assert": [HAS_A, HAS_B]}]}, "b", "c"),
    ({"threshold": 0.7, "assert": [HAS_A, {"type": "assert-set", "assert": [HAS_A, HAS_B]}]}, "a", "b"),
]

FILES = {
    "skills/echo/SKILL.md": "---\nname: echo\ndescription: Repeats what it is told.\n---\nRepeat it.\n",
    "skillvow.toml": '[runner]\nkind = "command"\ncommand = ["sh", "agent.sh"]\n',
    "agent.sh": """{ [ $# -gt 0 ] && printf '%s\\n' "$1" || cat; } | sed -n '/^<<$/,/^>>$/p' | sed '1d;$d'\n""",
    "evals/echo/word.txt": "parcel\n",
    "evals/echo/check.cjs": "module.exports = async (output) => output === 'ok';\n",
    "evals/echo/check.mjs": "export const isShort = (output) => output.length < 3;\n",
    "evals/echo/check.py": "def get_assert(output, context):\n    return output == 'ok'\n",
}


def make_tests() -> list[dict[str, Any]]:
    rows = list(SCORED)
    for kind, value, passing, failing in GRADERS:
        for written in (kind, f"not-{kind}"):
            check = {"type": written} if value is None else {"type": written, "value": value}
            rows.append(({"assert": [check]}, passing, failing))
    return [
        {**test, "description": f"{number} {side}", "vars": {"answer": answer, "city": "Oslo"}}
        for number, (test, *answers) in enumerate(rows)
        for side, answer in zip("ab", answers, strict=True)
    ]


def write_repository(root: Path, tests: list[dict[str, Any]]) -> None:
    config = {
        "prompts": ["Say:\n<<\n{{answer}}\n>>\nThanks."],
        "providers": [f"exec:sh {root}/agent.sh"],
        "tests": tests,
    }
    for name, text in {**FILES, "evals/echo/promptfooconfig.yaml": yaml.safe_dump(config)}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
    subprocess.run(["git", "add", "."], cwd=root, check=True)


def promptfoo_verdicts(program: str, root: Path, home: Path) -> dict[str, str]:
    switches = ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")
    env = {"PATH": os.environ["PATH"], "HOME": str(home), **{f"PROMPTFOO_DISABLE_{name}": "1" for name in switches}}
    output = home / "results.json"
    command = [program, "eval", "--no-cache", "--no-table", "--no-progress-bar", "--output", str(output)]
    ended = subprocess.run(command, cwd=root / "evals/echo", env=env, capture_output=True, text=True, check=False)
    if not output.exists():
        sys.exit(f"promptfoo wrote no results:\n{ended.stdout}{ended.stderr}")
    results = json.loads(output.read_text(encoding="utf-8"))["results"]["results"]
    return {result["testCase"]["description"]: "pass" if result["success"] else "fail" for result in results}


def main(program: str) -> int:
    tests = make_tests()
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as home:
        write_repository(Path(root), tests)
        ours = {result.test: result.outcome for result in skillvow.test(path=root, runs=1).results}
        theirs = promptfoo_verdicts(os.path.abspath(program), Path(root), Path(home))
    differing = [test for test in tests if ours.get(test["description"]) != theirs[test["description"]]]
    for test in differing:
        name = test["description"]
        print(f"skillvow {ours.get(name)}, promptfoo {theirs[name]}: {test['assert']} on {test['vars']['answer']!r}")
    passed = list(theirs.values()).count("pass")
    print(f"{len(tests) - len(differing)} of {len(tests)} verdicts agree, on {len(tests) // 2} graders")
    print(f"promptfoo passed {passed} and failed {len(tests) - passed}")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
