"""Coverage-guided fuzzing of each parser that this project wrote. Needs `pip install atheris`.

Usage: python scripts/fuzz.py TARGET [-max_total_time=120]

A parser may refuse its input with a SkillvowError. Any other exception, or a hang, is a bug: make it a test.
"""

import contextlib
import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["skillvow"]):
    from skillvow.contracts import expressions, fields, payload, reader, subtyping
    from skillvow.core import documents, errors, globs, json_reader, schemas, snapshot, worktree, yaml_reader
    from skillvow.evals import golden
    from skillvow.evidence import attribution, junit, markers
    from skillvow.handoffs import assertions, page
    from skillvow.project import Project
    from skillvow.routing import derivation, signals
    from skillvow.standing.ci import github_events, recipes, syntax
    from skillvow.standing.ci.expressions import evaluate
    from skillvow.standing.ci.model import CannotFollowError
    from skillvow.standing.verdict import derive_standings

STUDIO = Path(__file__).resolve().parent.parent / "examples/studio"
SPLIT = ".claude/skills/split-epic"
FILES = {path.relative_to(STUDIO).as_posix(): path.read_bytes() for path in STUDIO.rglob("*") if path.is_file()}
CONTRACT = reader.read_contract(FILES[f"{SPLIT}/CONTRACT.md"].decode(), "c", "s", {})
STORIES = FILES[f"{SPLIT}/evals/stories.md"].decode()
SCRATCH = Path(tempfile.mkdtemp())
BRIEF = {path: FILES[path] for path in ("AGENTS.md", f"{SPLIT}/SKILL.md", ".claude/skills/build-story/SKILL.md")}


class InMemory:
    def __init__(self, files):
        self.files = files

    def listing(self):
        return worktree.Listing(sorted(self.files), {}, None)

    def read(self, path, limit):
        return self.files[path]


def in_repository(path, seed=None):
    """All of `verify`, with the input as one file of a small repository."""

    def verify(text):
        derive_standings(Project(snapshot.Snapshot(str(SCRATCH), InMemory(BRIEF | {path: text.encode()}))))

    return verify, seed or FILES[path].decode()


def small_parsers(text):
    first, _, rest = text.partition("\n")
    globs.matches(first, rest)
    github_events.filter_matches([first], rest)
    evaluate(first, lambda name: rest)
    with contextlib.suppress(CannotFollowError):
        syntax.pipelines(syntax.parse(text))
        recipes.recipe_scripts(text, [])
    list(recipes.tox_scripts(text, []))
    fields.FileFields(text).lacks(fields.parse_field(first) or fields.Field("bare", "a"))
    for ending in ("py", "sh", "js", "rs"):
        list(markers.markers(text, f"a.{ending}"))


def english(text):
    assertions.asserts(*text.partition("\n")[::2])
    golden.compare(text, "A book costs 5. It is not free.", None)
    page.read_page(text, markdown=len(text) % 2 == 0)
    own = signals.Signal((text[:20],), adds={"cmis": 5})
    derivation.derive_facts(signals.Request(text, ()), [own], [text[:9]], {})


def compare_schemas(text):
    pair = documents.as_list(json_reader.read_json(text, "f").data)[:2]
    if len(pair) == 2:
        subtyping.doubts(*(schemas.Schema(documents.Document(schema, "f")).inlined for schema in pair))


def evaluate(text):
    with contextlib.suppress(expressions.CheckError):
        expressions.holds(text, {"input": {"a": [1, 2]}, "output": [{"a": "x"}], "text": "t", "changed": []})


def report(text):
    (SCRATCH / "r.xml").write_text(text)
    for case in junit.read_report(str(SCRATCH / "r.xml"), "r.xml"):
        for path in ("a/b.py", "a/b.go", "a/b.rs", "a/b.js"):
            attribution.MarkedSource(path, text).holds(case)


SCHEMA = CONTRACT.output.schema.data
JOB = (
    "a: {extends: .b, rules: [{changes: [x], if: y}], only: {refs: [x]}}\n.b: {script: [skillvow verify]}\ninclude: [x]"
)
TARGETS = {
    "json": (lambda text: json_reader.read_json(text, "f").line("a", 0), '{"a": [1, "\\u00e9", {"b": null}]}'),
    "yaml": (
        lambda text: yaml_reader.read_yaml(text, "f").line("a"),
        "a: &x [1, 0x1f, .5]\nb: {<<: *x}\nc: !!str |\n  d",
    ),
    "skill": in_repository(f"{SPLIT}/SKILL.md"),
    "surface": in_repository(
        "AGENTS.md", "@a.md `/split-epic` skill://a Skill(b) [c](skills/c/SKILL.md) $d-e `f` skill"
    ),
    "manifest": in_repository(
        ".claude-plugin/marketplace.json", '{"plugins": [{"name": "a", "source": "./", "skills": ["b"]}]}'
    ),
    "contract": in_repository(f"{SPLIT}/CONTRACT.md"),
    "config": in_repository("skillvow.toml"),
    "table": in_repository("skill-triggers.json"),
    "github": in_repository(".github/workflows/skills.yml"),
    "gitlab": in_repository(".gitlab-ci.yml", JOB),
    "evals": in_repository(f"{SPLIT}/evals/evals.json"),
    "tests-md": in_repository(".claude/skills/build-story/TESTS.md"),
    "payload": (lambda text: payload.read_payload(text, "f.md", CONTRACT.output.structure, SCHEMA), STORIES),
    "structure": (lambda text: payload.read_payload(STORIES, "f.md", text, SCHEMA), CONTRACT.output.structure),
    "schemas": (compare_schemas, json.dumps([SCHEMA, CONTRACT.input.schema.data])),
    "checks": (evaluate, "input.a.all(x, x > 0) && !output.map(o, o.a).exists_one(a, a == 'x.all(')"),
    "junit": (
        report,
        '<testsuite name="a"><testcase classname="a.b" name="c" file="a/b.py"><skipped/></testcase></testsuite>',
    ),
    "small": (
        small_parsers,
        "a/**/{b,c}\nall: b\n\tif ! x | y; then exit 1; fi <<E\n# tests-skill: a\n[tox]\nenvlist=a",
    ),
    "english": (english, "We aren't a bank, so fix src/a.py.\nWe are a bank, a shop, or a broker <p id=a>x</p>"),
}


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {' '.join(TARGETS)}")
    parse, seed = TARGETS[sys.argv[1]]
    (corpus := SCRATCH / "corpus").mkdir()
    (corpus / "seed").write_text(seed)

    def one_input(data):
        with contextlib.suppress(errors.SkillvowError):
            parse(data.decode("utf-8", "replace"))

    atheris.Setup([sys.argv[0], str(corpus), "-timeout=5", f"-artifact_prefix={SCRATCH}/", *sys.argv[2:]], one_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
