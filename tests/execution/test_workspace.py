import json
import os
import subprocess
from pathlib import Path

import pytest

import skillvow
from skillvow.cases.discovery import find_cases
from skillvow.contracts.index import ContractIndex
from skillvow.core.protocols import Reply, ToolCall
from skillvow.core.snapshot import Snapshot
from skillvow.execution.executor import Executor
from skillvow.skills.catalog import Catalog

from support import places, skill

MEMO = ".claude/skills/memo"
BOUNDARY = "## Identity & Scope\n### Domain Boundaries\n**Can Read:**\n- `in/`\n\n**Can Write:**\n- `out/`\n"
EVERYTHING = "grep -Rhs '' . --exclude-dir=.git; git cat-file --batch-all-objects --batch; git ls-files"
LISTING = "git ls-files; git log --format=%T; git status --short; find . -path ./.git -prune -o -print"


class ShellAgent:
    """A scripted agent: it runs one shell command, and reports the tool calls that it was given."""

    skills_dir = ".agents/skills"
    observes = True
    loads_plugins = True

    def __init__(self, script, tools):
        self.script = script
        self.tools = tools

    def run(self, task):
        environment = {**os.environ, "PLUGIN": "".join(task.plugins)}
        done = subprocess.run(["sh", "-c", self.script], cwd=task.folder, env=environment, capture_output=True)
        return Reply(answer=done.stdout.decode(errors="replace"), tools=self.tools)


def run(repo, script, *, tools=(), step=False, ablated=False):
    catalog = Catalog(Snapshot(str(repo.path)))
    memo = catalog.get("memo")
    case = next(case for case in find_cases(catalog).cases if case.skill is memo)
    with Executor.open(ContractIndex(catalog), ShellAgent(script, tools)) as executor:
        if step:
            return executor.run_step(memo, "Go.", attempt=1)
        return executor.run(memo, "Go.", case, ablated=ablated)


def evals(**fields):
    return json.dumps({"evals": [{"id": 1, "prompt": "Go.", "checks": ["text != 'SECRET'"], **fields}]})


@pytest.fixture
def memo(repo):
    files = {
        f"{MEMO}/SKILL.md": skill("memo", "METHOD\n"),
        f"{MEMO}/CONTRACT.md": BOUNDARY,
        f"{MEMO}/evals/evals.json": evals(golden="evals/data/want.md", files=["evals/data"]),
        f"{MEMO}/evals/data/want.md": "SECRET golden\n",
        f"{MEMO}/evals/data/notes.txt": "north\n",
        "in/a.txt": "a\n",
        "out/b.txt": "b\n",
        ".gitignore": ".env\nnode_modules/\n.venv/\n",
    }
    return repo.write(files).commit()


def test_no_answer_key_of_any_skill_is_in_the_tree_or_in_git(memo):
    files = {
        "skills/memo/SKILL.md": memo.read(f"{MEMO}/SKILL.md"),
        "skills/memo/evals/evals.json": memo.read(f"{MEMO}/evals/evals.json"),
        "skills/memo/evals/data/want.md": "SECRET and out of date\n",
        "skills/broken/SKILL.md": skill("broken"),
        "skills/broken/evals/evals.json": '{"evals": [{"golden": "../../answers/b.md", SECRET',
        "answers/b.md": "SECRET b\n",
        "dist/answers/b.md": "SECRET b\n",
        "skills/prose/SKILL.md": skill("prose"),
        "skills/prose/TESTS.md": "## a\n### Prompt\nSECRET\n### Golden\n`link.md`\n",
        "real.md": "SECRET behind a link\n",
        "skills/prose/evals/one/prompt.md": "SECRET prompt\n",
        "skills/prose/evals/one/graders/g.md": "---\ntype: regex\n---\nSECRET\n",
        "vendor/x/far/SKILL.md": skill("far"),
        "vendor/x/far/TESTS.md": "## a\n### Golden\n[it](good.md)\n",
        "vendor/x/far/good.md": "SECRET far\n",
        ".skillvow/recordings/a.json": "SECRET",
        "sub/.skillvow/a.json": "SECRET",
    }
    memo.write(files).link("skills/prose/link.md", "../../real.md").link("shortcut", f"{MEMO}/evals").commit()
    seen = run(memo, EVERYTHING).reply.answer
    assert "METHOD" in seen
    assert "SECRET" not in seen
    assert "want.md" not in seen


def test_a_fixture_folder_comes_without_the_golden_and_git_is_clean(memo):
    assert run(memo, "ls evals/data; git status --short -uno; git log --format=%s").reply.answer == "notes.txt\nstart\n"


def test_a_case_gets_a_golden_that_it_asks_for_by_name(memo):
    memo.write({f"{MEMO}/evals/evals.json": evals(golden="evals/data/want.md", files=["evals/data/want.md"])})
    assert run(memo, "cat evals/data/want.md").reply.answer == "SECRET golden\n"


def test_a_setup_script_finds_its_own_files_and_is_not_in_the_workspace(memo):
    files = {
        f"{MEMO}/evals/a/case.yaml": "execution: {prompt: Go.}\ncontext: {scaffold_script: setup.sh}\n",
        f"{MEMO}/evals/a/setup.sh": 'mkdir in; cp "$(dirname "$0")/seed.txt" in/seed.txt\n',
        f"{MEMO}/evals/a/seed.txt": "seed\n",
    }
    done = run(memo.write(files), "cat in/seed.txt; touch in/seed.txt; find . -name setup.sh")
    assert (done.reply.answer, done.changes) == ("seed\n", {})


def test_a_write_through_a_setup_scripts_link_does_not_reach_the_next_run(memo):
    files = {
        f"{MEMO}/evals/a/case.yaml": "execution: {prompt: Go.}\ncontext: {scaffold_script: setup.sh}\n",
        f"{MEMO}/evals/a/setup.sh": 'ln -s "$(dirname "$0")/seed.txt" seed.txt\n',
        f"{MEMO}/evals/a/seed.txt": "seed\n",
    }
    catalog = Catalog(Snapshot(str(memo.write(files).path)))
    case = next(case for case in find_cases(catalog).cases if case.setup)
    with Executor.open(ContractIndex(catalog), ShellAgent("cat seed.txt; echo more >> seed.txt", ())) as executor:
        assert [executor.run(case.skill, "Go.", case).reply.answer for _ in range(2)] == ["seed\n", "seed\n"]


def test_ablation_hides_the_skill_with_its_mirrors_links_and_page(memo):
    files = {
        "skills/memo/SKILL.md": memo.read(f"{MEMO}/SKILL.md"),
        "skills/memo/evals/evals.json": evals(),
        "vendor/x/memo/SKILL.md": skill("memo", "METHOD of last year\n"),
        "docs/skills/memo.md": "METHOD\n",
        "skills/other/SKILL.md": skill("other", "KEPT\n"),
    }
    memo.write(files).link("guide.md", f"{MEMO}/SKILL.md").commit()
    seen = run(memo, EVERYTHING, ablated=True).reply.answer
    assert "KEPT" in seen
    assert "METHOD" not in seen
    assert "guide.md" not in seen


@pytest.mark.parametrize(
    ("name", "tool_input", "is_void"),
    [
        ("Read", {"file_path": f"ROOT/{MEMO}/evals/data/want.md"}, True),
        ("Read", {"file_path": f"../../other/{MEMO}/evals/evals.json"}, True),
        ("Bash", {"command": f"cd 'ROOT/{MEMO}' && cat evals/*.json"}, True),
        ("Bash", {"command": f"git -C 'ROOT' show HEAD:{MEMO}/evals/evals.json"}, True),
        ("Bash", {"command": "cat 'ROOT'/.skillvow/evidence/a.json"}, True),
        ("Grep", {"pattern": "x", "path": f"ROOT/{MEMO}"}, True),
        ("Read", {"file_path": f"{MEMO}/evals/data/want.md"}, False),
        ("Read", {"file_path": "ROOT/in/a.txt"}, False),
        ("Bash", {"command": "ls 'ROOT'; cat /tmp/want.md"}, False),
        ("Write", {"file_path": "out/a", "content": f"ROOT/{MEMO}/evals/evals.json"}, False),
    ],
)
def test_a_read_from_outside_voids_the_run(memo, name, tool_input, is_void):
    call = ToolCall(name, json.dumps(tool_input).replace("ROOT", str(memo.path)))
    reply = run(memo, "true", tools=(call,)).reply
    assert ("void" in (reply.error or ""), reply.outside) == (is_void, is_void)


@pytest.mark.parametrize(
    ("script", "changed"),
    [
        ("echo b > out/b.txt", ["out/b.txt"]),
        ("echo a > in/a.txt; touch evals/data/notes.txt .gitignore", []),
        ("echo z > in/a.txt; rm out/b.txt", ["in/a.txt", "out/b.txt"]),
        ("echo x > .env", [".env"]),
        ("mkdir in/__pycache__ .ruff_cache; touch in/__pycache__/a.pyc .ruff_cache/a", []),
        ("mkdir .venv node_modules; touch .venv/pyvenv.cfg .venv/a node_modules/.package-lock.json", []),
        ("mkdir .venv node_modules; touch .venv/a node_modules/b", [".venv/a", "node_modules/b"]),
        ("mkdir -p .git/hooks; touch .git/hooks/pre-commit; git add .; git commit -qm x", [".git/hooks/pre-commit"]),
    ],
)
def test_what_counts_as_a_write(memo, script, changed):
    done = run(memo, script)
    assert (done.reply.error, list(done.changes)) == (None, changed)


def test_a_run_cannot_write_evidence(memo):
    done = run(memo, "mkdir -p .skillvow/evidence; touch .skillvow/evidence/a.json")
    assert ".skillvow/evidence/a.json" in done.reply.error


def test_a_pipeline_step_sees_the_goldens_and_deletes_none(memo):
    done = run(memo, f"cat {MEMO}/evals/data/want.md", step=True)
    assert (done.reply.answer, done.changes) == ("SECRET golden\n", {})


def test_run_delivers_an_ignored_file_and_names_a_git_hook(repo):
    config = '[runner]\nkind = "command"\ncommand = ["sh", "agent.sh"]\n'
    files = {f"{MEMO}/SKILL.md": skill("memo"), "skillvow.toml": config, ".gitignore": ".env\n"}
    repo.write({**files, "agent.sh": "echo x > .env; echo Done.\n"}).commit()
    skillvow.run(["memo"], path=repo)
    assert repo.read(".env") == "x\n"

    repo.write({"agent.sh": "mkdir .git/hooks; touch .git/hooks/pre-push; echo Done.\n"})
    result = skillvow.run(["memo"], path=repo)
    assert places(result, "run-error") == [(f"{MEMO}/SKILL.md", 1)]
    assert any(".git/hooks/pre-push" in finding.message for finding in result.findings)


def test_a_plugin_at_the_root_is_loaded_from_a_copy_without_the_keys(repo):
    files = {
        ".claude-plugin/plugin.json": '{"name": "desk"}',
        "skills/memo/SKILL.md": skill("memo"),
        "skills/memo/evals/evals.json": evals(),
    }
    answer = run(repo.write(files), 'pwd; echo "$PLUGIN"; cd "$PLUGIN"; find skills -type f').reply.answer
    folder, plugin, *listed = answer.splitlines()
    assert not Path(folder).is_relative_to(plugin)
    assert listed == ["skills/memo/SKILL.md"]


def test_runs_that_share_a_workspace_see_nothing_of_each_other(memo, monkeypatch):
    monkeypatch.setattr("skillvow.execution.pool.MIN_FILES_TO_REUSE", 0)
    catalog = Catalog(Snapshot(str(memo.path)))
    tested = catalog.get("memo")
    case = next(case for case in find_cases(catalog).cases if case.skill is tested)
    agent = ShellAgent(f"({LISTING}) | sort; mkdir out; echo x >> out/x", ())
    fresh = {ablated: run(memo, agent.script, ablated=ablated) for ablated in (False, True)}
    assert fresh[False].reply.answer != fresh[True].reply.answer
    with Executor.open(ContractIndex(catalog), agent) as executor:
        for ablated in (False, True, True, False):
            reused = executor.run(tested, "go", case, ablated=ablated)
            assert reused.changes == fresh[ablated].changes
            assert reused.reply.answer == fresh[ablated].reply.answer


def test_what_a_run_leaves_in_the_copy_of_a_plugin_does_not_reach_the_next(repo):
    files = {".claude-plugin/plugin.json": '{"name": "desk"}', "skills/memo/SKILL.md": skill("memo"), "log": "start\n"}
    catalog = Catalog(Snapshot(str(repo.write(files).path)))
    agent = ShellAgent('cd "$PLUGIN"; cat log; ls; echo more >> log; mkdir state', ())
    with Executor.open(ContractIndex(catalog), agent) as executor:
        answers = [executor.run(catalog.get("memo"), "Go.").reply.answer for _ in range(2)]
        assert answers == ["start\nlog\nskills\n"] * 2

        agent.script = 'echo "$PLUGIN"'
        assert len({executor.run(catalog.get("memo"), "Go.").reply.answer for _ in range(2)}) == 1


def test_the_next_skill_can_run_a_script_that_a_run_made(memo):
    made = run(memo, "echo 'echo ran' > out/go; chmod +x out/go")
    catalog = Catalog(Snapshot(str(memo.path)))
    with Executor.open(ContractIndex(catalog), ShellAgent("out/go", ())) as executor:
        assert executor.run(catalog.get("memo"), "Go.", after=made.changes).reply.answer == "ran\n"


def test_a_key_that_starts_with_another_is_removed_whole(memo, monkeypatch):
    monkeypatch.setenv("SHORT_KEY", "id-12345678")
    monkeypatch.setenv("LONG_KEY", "id-12345678:private")
    assert run(memo, 'echo "$SHORT_KEY $LONG_KEY"').reply.answer == "[SHORT_KEY] [LONG_KEY]\n"
