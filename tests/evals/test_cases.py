import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

import skillvow

from support import codes, row, skill

STORIES = "epics/holds/stories.md"
CASES = ".claude/skills/split-epic/evals/evals.json"
JUDGE = """import json, sys
criterion = sys.stdin.read().split("<criterion>")[1].split("</criterion>")[0]
print("My verdict:", json.dumps({"pass": sys.argv[1] not in criterion, "quote": sys.argv[2], "reason": "scripted"}))
"""


def split(repo, **options):
    run = skillvow.test(["split-epic"], path=repo, **options)
    return run, next(result for result in run.results if result.tiers)


def ledger(repo):
    entries = {file.name: json.loads(file.read_text()) for file in (repo.path / ".skillvow/evidence").glob("*.json")}
    return {name: entry | {"time": ""} for name, entry in entries.items()}


def judged_by(repo, failing, quote="LOAN-HOLDS"):
    config = repo.read("skillvow.toml").partition("[judge]")[0]
    command = json.dumps([sys.executable, "judge.py", failing, quote])
    return repo.write({"judge.py": JUDGE, "skillvow.toml": f'{config}[judge]\nkind = "command"\ncommand = {command}\n'})


def test_the_example_becomes_ready_and_proven(studio):
    run = skillvow.test(path=studio, jobs=4)
    assert {result.outcome for result in run.results} == {"pass"} and run.findings == []
    assert [listed.id for listed in run.skills if listed.ready] == ["split-epic", "write-epic"]
    assert {listed.standing for listed in skillvow.verify(studio).skills} == {"proven"}
    assert not (studio.path / "epics").exists()


@pytest.mark.parametrize(
    ("lines", "tier", "code"),
    [
        ("echo x > AGENTS.md", "schema", "boundary"),
        ("ln -s /etc/passwd epics/link", "schema", "boundary"),
        (f"sed -i.x 's/7 days/9 days/' {STORIES}; rm {STORIES}.x", "golden", "golden-mismatch"),
        (f"[ $SKILLVOW_RUN = 1 ] || printf '\\n### Risks\\nSome.\\n' >> {STORIES}", "stability", "outline-unstable"),
        (f"echo nothing > {STORIES}", "handoff", "handoff-rejected"),
    ],
)
def test_each_tier_can_fail(scripted, lines, tier, code):
    run, result = split(scripted.behave(lines), runs=2)
    assert (result.outcome, result.tiers[tier]) == ("fail", "fail") and code in codes(run)
    assert row(skillvow.verify(scripted), "split-epic").tested.state == "failing"


def test_downstream_runs_the_next_skill_under_what_it_cannot_change(scripted):
    assert split(scripted, runs=1, downstream=True)[1].tiers["handoff"] == "pass"
    run, result = split(scripted.edit("agent.sh", "|[0-9]\\. ", ""), runs=1, downstream=True)
    assert result.tiers["handoff"] == "fail" and "Acceptance criteria" in run.findings[0].message


@pytest.mark.parametrize(
    "edit",
    [
        (".claude/skills/build-story/CONTRACT.md", "Builds", "Makes"),
        ("skillvow.toml", "= 60", "= 61"),
        ("agent.sh", "A scripted", "The"),
    ],
)
def test_evidence_rests_on_the_next_contract_and_the_runner(studio, edit):
    split(studio, runs=1)
    assert row(skillvow.verify(studio.edit(*edit)), "split-epic").tested.state == "stale"


def test_a_scripted_judge_breaks_each_judged_rule_of_the_example(studio):
    evals = studio.path / ".claude/skills/split-epic/evals"
    for rule in (rule for rule in skillvow.contract_show("split-epic", path=studio).rules if rule.judge):
        judged_by(studio, rule.text)
        verdict = skillvow.contract_check(
            "split-epic", input=evals / "epic.md", output=evals / "stories.md", judge=True, path=studio
        )
        assert [(finding.code, finding.line) for finding in verdict.findings] == [
            (f"{rule.severity}-constraint", rule.line)
        ]


def test_expectations_need_a_judge_that_quotes(studio):
    studio.edit(CASES, '"checks"', '"expectations": ["It is kind"], "checks"')
    assert split(studio, runs=1)[1].outcome == "skip"
    assert split(judged_by(studio, "kind", quote="made up"), runs=1)[1].outcome == "skip"
    assert "expectation-unmet" in codes(split(judged_by(studio, "kind"), runs=1, record=True)[0])
    (studio.path / "judge.py").unlink()
    assert "expectation-unmet" in codes(split(studio, replay=True)[0])


def test_a_replay_takes_a_new_rule_and_never_replaces_a_live_failure(scripted, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "sk-0123456789")
    split(scripted.behave('echo "$SOME_API_KEY"; [ -z "${BREAK:-}" ]'), runs=1, record=True)
    assert not any(content and b"sk-0123" in content for content in scripted.tree().values())
    scripted.calls.unlink()
    assert (
        split(
            scripted.edit(".claude/skills/split-epic/CONTRACT.md", "than five criteria", "than two criteria"),
            replay=True,
        )[1].outcome
        == "fail"
    )
    assert not scripted.calls.exists()
    scripted.git("checkout", ".claude")
    monkeypatch.setenv("BREAK", "1")
    assert (split(scripted, runs=1)[1].outcome, split(scripted, replay=True)[1].outcome) == ("error", "pass")
    assert row(skillvow.verify(scripted), "split-epic").tested.state == "failing"


@pytest.mark.parametrize(
    ("lines", "detail", "stored"),
    [("yes", "more than 32 MiB", True), ("exit 3", "exit 3", True), ("exit 75", "exit 75", False)],
)
def test_an_agent_that_goes_wrong(scripted, lines, detail, stored):
    _, result = split(scripted.behave(lines))
    assert result.outcome == "error" and detail in result.detail
    assert len(scripted.calls.read_text().split()) == 1
    assert any("case" in entry for entry in ledger(scripted).values()) is stored


def test_no_runner_a_missing_one_and_a_malformed_case(studio):
    assert "no runner is chosen" in split(studio.write({"skillvow.toml": ""}))[1].detail
    done = studio.write({"skillvow.toml": "[runner]\nkind = 'claude'\ncommand = ['no-such-cli']"}).run("test")
    assert done.returncode == 1 and done.stdout.count("not on PATH") == 1
    done = studio.edit(CASES, '"prompt"', '"promt"').run("test")
    assert (done.returncode, done.stderr) == (2, f"{CASES}:6: `promt` is not a key; did you mean `prompt`?\n")
    assert codes(skillvow.check(studio)) == {"case-invalid"}


def test_shards_together_give_the_ledger_of_one_run(studio):
    skillvow.test(path=studio, runs=2)
    whole = ledger(studio)
    studio.git("clean", "-fdxq")
    counts = [
        len({(r.path, r.test) for r in skillvow.test(path=studio, runs=2, shard=(k, 4)).results}) for k in range(1, 5)
    ]
    assert (counts, ledger(studio)) == ([1, 1, 1, 1], whole)


@pytest.mark.parametrize(
    ("file", "selected"),
    [
        # Under the `command` runner, write-epic depends on split-epic, which it invokes, and so on build-story.
        (".claude/skills/build-story/CONTRACT.md", ["build-story", "split-epic", "write-epic"]),
        ("tests/chain.sh", ["split-epic", "write-epic"]),
    ],
)
def test_since_selects_by_inputs(studio, file, selected):
    studio.write({file: (Path(studio) / file).read_text() + "\n# More\n"})
    plan = skillvow.test(path=studio, since="HEAD", dry_run=True)
    assert sorted(result.skill for result in plan.results) == selected


def test_ablation_takes_the_skill_away(scripted):
    scripted.behave('[ -n "$SKILLVOW_SKILL" ] || [ ! -e .claude/skills/split-epic ]')
    run, result = split(scripted, ablate=True, jobs=2)
    gain = next(listed.ablation for listed in run.skills if listed.id == "split-epic")
    assert (result.outcome, gain.lift) == ("pass", 1) and 0 < gain.low < 1


def test_plugin_eval_folders(repo):
    graders = {
        "said": "---\ntype: regex\nflags: i\n---\nPARCEL",
        "made": "---\ntype: file_exists\npath: out.txt\n---",
        "odd": "---\ntype: baseline\n---",
    }
    repo.write(
        {".claude-plugin/plugin.json": '{"name": "post"}', "skills/a/SKILL.md": skill("a"), "evals/one/in/x": "parcel"}
    )
    repo.write({"evals/one/case.yaml": "execution: {prompt: Go}\nruns: 2\ncontext: {add_dirs: [in]}"})
    repo.write({f"evals/one/graders/{name}.md": text for name, text in graders.items()})
    repo.write({"skillvow.toml": "[runner]\nkind = 'command'\ncommand = ['sh', '-c', 'tee out.txt < in/x']"})
    (result,) = skillvow.test(path=repo).results
    assert (result.skill, result.outcome, result.runs, [item.text for item in result.unchecked]) == (
        "a",
        "skip",
        2,
        ["odd"],
    )
    (repo.path / "evals/one/graders/odd.md").unlink()
    assert skillvow.test(path=repo).results[0].outcome == "pass"
    assert skillvow.test(path=repo.write({"evals/one/in/x": "letter"})).results[0].outcome == "fail"


def test_ctrl_c_ends_the_children_and_keeps_what_was_finished(scripted):
    started = scripted.path.parent / "pid"
    scripted.behave(
        f'[ $SKILLVOW_SKILL != write-epic ] || {{ echo $$ > "{started}.x"; mv "{started}.x" "{started}"; sleep 60; }}'
    )
    with subprocess.Popen(
        ["skillvow", "test", "--runs", "1"], cwd=scripted, stdout=subprocess.PIPE, text=True
    ) as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.communicate()[0]
    assert subprocess.run(["kill", "-0", started.read_text().strip()], capture_output=True).returncode
    assert row(skillvow.verify(scripted), "split-epic").tested.state == "current"


def test_a_placeholder_key_is_not_cut_out_of_answers(scripted, monkeypatch):
    monkeypatch.setenv("LOCAL_KEY", "i")
    monkeypatch.setenv("DATABASE_PASSWORD", "librarian")
    scripted.edit("skillvow.toml", "[runner]\n", '[runner]\napi_key_env = "LOCAL_KEY"\n')
    assert split(scripted.behave("echo a librarian"), runs=1, record=True)[1].outcome == "pass"
    (recording,) = (scripted.path / ".skillvow/recordings").iterdir()
    assert "a librarian" in recording.read_text()


def test_a_junit_failure_holds_its_findings(scripted):
    done = scripted.behave("echo x > stray.txt").run("test", "split-epic", "--runs", "1", "--format", "junit")
    assert "stray.txt is outside the boundary" in ElementTree.fromstring(done.stdout).find(".//failure").text
