"""Coverage-guided fuzzing of each parser that this project wrote. Needs `pip install atheris`, and `fork`.

Usage: python scripts/fuzz.py TARGET... [-max_total_time=120]

The targets run one after another, each for that time. A parser may refuse its input with a SkillvowError. Any other
exception, or a hang, is a bug: make it a test. The first input that raises at each place is saved, and fuzzing goes on.

In a seed of several files, a line `=== PATH` starts each file.
"""

# ruff: noqa: E402
import contextlib
import json
import os
import random
import re
import sys
import tempfile
import tomllib
import traceback
from importlib import import_module
from pathlib import Path

import atheris

atheris.instrument_imports(include=["skillvow"]).__enter__()  # never left, since most parsers are imported late

from skillvow.cases.assertions import Dialect, Pattern
from skillvow.contracts import expressions, fields, payload, reader, subtyping
from skillvow.contracts.prose.derive import derive_rules
from skillvow.core import documents, errors, globs, json_reader, model_answers, schemas, snapshot, worktree, yaml_reader
from skillvow.core.config import RunnerSettings
from skillvow.core.processes import ProcessResult
from skillvow.core.protocols import OfferedSkill, Task
from skillvow.evals import golden
from skillvow.evals.graders import patterns
from skillvow.evals.mutation.instructions import MarkdownFile
from skillvow.evidence import attribution, junit, markers
from skillvow.evidence.source import MarkedSource
from skillvow.handoffs import assertions, page
from skillvow.hosts.hooks.table import sender_of
from skillvow.project import Project
from skillvow.routing import derivation, signals
from skillvow.runners import claude, codex, copilot, gemini, opencode
from skillvow.runners.launch import stream_events
from skillvow.standing.ci import github_events, recipes, syntax
from skillvow.standing.ci.discovery import find_gates
from skillvow.standing.ci.expressions import evaluate as evaluate_condition
from skillvow.standing.ci.model import CannotFollowError
from skillvow.standing.verdict import derive_standings
from skillvow.visibility.settings import SettingsReader
from skillvow.visibility.setups import claude as claude_setup
from skillvow.visibility.setups import codex as codex_setup
from skillvow.visibility.setups import copilot as copilot_setup
from skillvow.visibility.setups import gemini as gemini_setup
from skillvow.visibility.setups import opencode as opencode_setup

TOP = Path(__file__).resolve().parent.parent
STUDIO = TOP / "examples/studio"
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


def in_repository(path, text=None):
    """All of `verify`, with the input as one file of a small repository."""

    def verify(text):
        derive_standings(Project(snapshot.Snapshot(str(SCRATCH), InMemory(BRIEF | {path: text.encode()}))))

    return verify, text or FILES[path].decode()


def small_parsers(text):
    first, _, rest = text.partition("\n")
    globs.matches(first, rest)
    github_events.filter_matches([first], rest)
    evaluate_condition(first, lambda name: rest)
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
        sources = [MarkedSource(path, text) for path in ("a/b.py", "a/b.go", "a/b.rs", "a/b.js")]
        list(attribution.SourceIndex(sources).holders(case))


def seed(name):
    return (TOP / f"scripts/fuzz_seeds/{name}.txt").read_text()


def split_files(text):
    parts = re.split(r"(?m)^=== (.*)\n", text)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def in_files(read, *seeds):
    """`read` on a project of several files. Only their texts vary: a path that no seed has is dropped."""
    known = {path for text in seeds for path in split_files(text)}

    def read_files(text):
        files = POST | {path: body.encode() for path, body in split_files(text).items() if path in known}
        read(Project(snapshot.Snapshot(str(SCRATCH), InMemory(files))))

    return read_files, *seeds


def cases(name):
    return in_files(lambda project: project.tests, seed(name))


def checks(*names):
    """The checks of these modules, from the repositories that their tests use."""

    def check(project):
        for name in names:
            list(import_module(f"skillvow.checks.{name}").check(project))

    return in_files(check, *(text for name in names for text in check_examples(name)))


def check_examples(name):
    for rule in tomllib.loads((TOP / f"tests/checks/examples/{name}.toml").read_text()).values():
        for example in [*rule.get("fails", []), *rule.get("passes", [])]:
            yield "".join(f"=== {path}\n{text}\n" for path, text in example.get("files", {}).items())


def prose_rule(text):
    headings = ("## Output Contract\n### Validation Rules", "### Output Guarantees", "## Soft Constraints")
    contract = reader.read_contract(FILE_TABLES + "".join(f"\n{line}\n- {text}\n" for line in headings), "c", "s", {})
    derive_rules(contract, {"input": CONTRACT.input.schema.data, "output": SCHEMA})


def sentences():
    """The rules of the example contract, and what the manual's tables quote."""
    yield from re.findall(r"(?m)^- ([^`\n]+)", FILES[f"{SPLIT}/CONTRACT.md"].decode())
    for manual_page in sorted((TOP / "docs").glob("*rules.md")):
        yield from re.findall(r"(?m)^\| ([^|\n]{12,}) \|", manual_page.read_text())


def regex_dialects(text):
    for dialect in Dialect:
        with contextlib.suppress(patterns.BadPatternError, patterns.SlowPatternError):
            patterns.PatternMatcher().count(Pattern(text, dialect), ["a\nb 1"])


def streams(text):
    process = ProcessResult("exited", 0, text, "")
    settings = RunnerSettings(kind="gemini", price=(1, 2))
    task = Task("Go", str(SCRATCH), OfferedSkill("post", "Posts.", "skills/post/SKILL.md"), invoke=True)
    claude._read_reply(process)
    codex._Thread(settings, 1)._read_reply(process)
    gemini.GeminiRunner(settings)._read_reply(process)
    copilot._CopilotSession(settings, 1, SCRATCH / "usage.json")._read_reply(process, task)
    opencode._OpenCodeSession(settings, 1)._read_reply(process, task)
    model_answers.objects_in(text)


def hook_payloads(text):
    for event in stream_events(text):
        with contextlib.suppress(ValueError):
            sender_of(event).parse(event)


def host_settings(text):
    """The folder is both the project and the home."""
    folder = SCRATCH / "settings"
    files = split_files(text)
    for path in split_files(seed("host-settings")):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(files.get(path, ""))
    for host in (claude_setup, codex_setup, copilot_setup, gemini_setup, opencode_setup):
        host.read_setup(SettingsReader(str(folder), str(folder))).override("post", "SKILL.md")


def instructions(text):
    file = MarkdownFile("SKILL.md", text)
    file.without(file.instructions[::2])


POST = {"skills/post/SKILL.md": b"---\nname: post\ndescription: Posts a letter.\n---\nPost it.\n"}
FILE_TABLES = re.search(r"```markdown\n(.*?)```", (TOP / "docs/file-rules.md").read_text(), re.DOTALL)[1]
CASE_FORMATS = ("evals-json", "plugin-eval", "vally", "scenarios", "waza", "promptfoo", "tessl", "markdown-spec")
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
    **{name: cases(name) for name in CASE_FORMATS},
    "plugins": checks("manifests", "mcp_tools", "command_names"),
    "agents": checks("agent_files", "agent_names", "load_commands"),
    "named-files": checks("anchors", "links", "named_files"),
    "inferred": checks("artifacts"),
    "prose": (prose_rule, *sentences()),
    "shell": in_files(lambda project: find_gates(project.snapshot), seed("shell")),
    "dialects": (regex_dialects, r"(?i)^(?<a>[[:alpha:]\w-]{1,2})\k<a>\b\p{L}\u{1F600}\x41\cA\Q.\E(?s:.)[^\D]\z$"),
    "streams": (streams, seed("streams"), *(path.read_text() for path in TOP.glob("tests/runners/streams/*-tools.*"))),
    "hook": (hook_payloads, *seed("hook").splitlines()),
    "host-settings": (host_settings, seed("host-settings")),
    "instructions": (instructions, FILES[f"{SPLIT}/SKILL.md"].decode(), seed("markdown-spec") + "> a\n\n|a|\n|-|\n|b|"),
}
ODD_VALUES = (
    "null",
    "true",
    "-1",
    "0",
    "1e999",
    ".nan",
    "9" * 400,
    '""',
    "[]",
    "{}",
    "[[1]]",
    '{"a": {}}',
    '"\\u0000"',
)
VALUE = re.compile(rb'"[^"\n]*"|\[[^][]*\]|\{[^{}]*\}|[\w.-]+')


def mutate(data, max_size, random_seed):
    """Half of the time, swap one value for another. Changes to bytes alone seldom leave JSON or YAML valid."""
    chance = random.Random(random_seed)
    values = list(VALUE.finditer(data, chance.randrange(len(data) + 1)))
    if not values or chance.random() < 0.5:
        return atheris.Mutate(data, max_size)
    other = chance.choice([chance.choice(ODD_VALUES).encode(), chance.choice(values)[0]])
    return (data[: values[0].start()] + other + data[values[0].end() :])[:max_size]


def fuzz(name, flags):
    parse, *seeds = TARGETS[name]
    (corpus := SCRATCH / f"corpus-{name}").mkdir()
    for number, text in enumerate(seeds):
        (corpus / f"seed-{number}").write_text(text)

    def one_input(data):
        try:
            parse(data.decode("utf-8", "replace"))
        except errors.SkillvowError:
            return
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            saved = SCRATCH / f"crash-{name}-{Path(place.filename).stem}-{place.lineno}"
            if not saved.exists():
                saved.write_bytes(data)
                print(f"{traceback.format_exc(-4)}The input is in {saved}", file=sys.stderr)

    arguments = [sys.argv[0], str(corpus), "-timeout=5", f"-artifact_prefix={SCRATCH}/crash-{name}-", *flags]
    atheris.Setup(arguments, one_input, custom_mutator=mutate)
    atheris.Fuzz()


def main():
    flags = [argument for argument in sys.argv[1:] if argument.startswith("-")]
    names = [argument for argument in sys.argv[1:] if argument not in flags]
    if not names or not set(names) <= set(TARGETS):
        sys.exit(f"{__doc__}\nTargets: {' '.join(TARGETS)}")
    for name in names:
        print(f"Target: {name}", file=sys.stderr)
        parse, first_seed, *_ = TARGETS[name]
        parse(first_seed)  # does the late imports, which would count as a hang
        if os.fork() == 0:  # libFuzzer ends the process that it runs in
            fuzz(name, flags)
        os.wait()
    if crashes := sorted(SCRATCH.glob("crash-*")):
        sys.exit("\n".join(map(str, crashes)))


if __name__ == "__main__":
    main()
