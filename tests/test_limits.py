"""Each reader refuses what is past a limit, under a memory cap, and reads awkward input below it."""

import json
import resource

import pytest

SKILL = ".claude/skills/split-epic"
DEEP = "[" * 200_000 + "]" * 200_000
ALIASES = "k0: &k0 x\n" + "".join(f"k{n}: &k{n} [{f'*k{n - 1},' * 9}]\n" for n in range(1, 15))
HUGE = None
"""Stands for 2 GiB of nothing."""
PAYLOAD = ("contract", "check", "split-epic", "--output")
HANDOFF = ("handoff", "check", "--schema", ".claude/skills/write-epic/epic.schema.json")


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def laid(repo, path, text):
    repo.write({path: text or ""})
    if text is HUGE:
        with open(repo.path / path, "wb") as stream:
            stream.truncate(2 << 30)
    return repo


def ids(value):
    return value[:24] if isinstance(value, str) else None


@pytest.mark.parametrize(
    ("path", "text"),
    [
        *(
            (path, HUGE)
            for path in (
                f"{SKILL}/SKILL.md",
                f"{SKILL}/CONTRACT.md",
                "skill-triggers.json",
                "AGENTS.md",
                f"{SKILL}/TESTS.md",
            )
        ),
        *((f"{SKILL}/SKILL.md", f"---\n{text}\n---\n") for text in (f"a: {DEEP}", ALIASES)),
        (f"{SKILL}/CONTRACT.md", f"## Input Contract\n### Schema\n```json\n{DEEP}\n```"),
        (f"{SKILL}/CONTRACT.md", f"## Input Contract\n### Schema\n```yaml\n{ALIASES}\n```"),
        (f"{SKILL}/CONTRACT.md", "## Rules\n" + "- " * 100_000 + "a"),
        *((path, DEEP) for path in ("skill-triggers.json", f"{SKILL}/evals/evals.json", ".claude-plugin/plugin.json")),
        *((".github/workflows/skills.yml", text) for text in (HUGE, DEEP, ALIASES)),
    ],
    ids=ids,
)
def test_one_file_is_refused_and_the_rest_goes_on(studio, path, text):
    verified = laid(studio, path, text).json("verify", preexec_fn=capped)
    assert [finding["path"] for finding in verified["findings"] if finding["code"] == "too-large"] == [path]
    assert len(verified["skills"]) == 3


@pytest.mark.parametrize(
    ("command", "path", "text"),
    [
        *(
            (command, path, text)
            for command in (PAYLOAD, HANDOFF)
            for path, text in (("a.json", HUGE), ("a.json", DEEP), ("a.yaml", ALIASES))
        ),
        (PAYLOAD, "a.md", ">" * 200_000 + " a"),
        (("record",), "a.xml", HUGE),
        (("record",), "a.xml", "<testsuite>" * 200_000),
        (("route", "x", "--table"), "a.json", DEEP),
        *((("verify",), "skillvow.toml", text) for text in (HUGE, f"a = {DEEP}", "a." * 200_000 + "a = 1")),
    ],
    ids=ids,
)
def test_an_argument_is_refused_with_exit_2(studio, command, path, text):
    done = laid(studio, path, text).run(*command, path, preexec_fn=capped)
    assert (done.returncode, done.stderr.startswith(f"{path}:"), done.stderr.count("\n")) == (2, True, 1)
    assert any(cause in done.stderr for cause in ("limit", "deep", "aliases"))


@pytest.mark.parametrize("damaged", [HUGE, DEEP, json.dumps({"version": "1"})], ids=ids)
def test_a_ledger_entry_past_a_limit_is_only_unreadable(studio, damaged):
    verified = laid(studio, ".skillvow/evidence/a.json", damaged).json("verify", preexec_fn=capped)
    assert [f["code"] for f in verified["findings"] if f["path"].startswith(".skillvow")] in (
        ["evidence-unreadable"],
        ["too-large"],
    )
