"""Run by `scripts/compare-vally`. Each grader meets an answer that should pass it and one that should not."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import skillvow

HERE = Path(__file__).resolve().parent
GOOD = {
    "messages": ["Reading the notes", "A quiz on Volcanoes\n1. What is lava?"],
    "files": {"out/a.md": "Intro\n", "out/quiz.md": "# Quiz\r\nLava\r\n", "out/.score.json": "{}"},
    "calls": [
        {"tool": "skill", "input": {"skill": "quiz"}, "result": "loaded"},
        {"tool": "bash", "input": {"command": "cat notes/topic.txt"}, "result": "Volcanoes"},
        {"tool": "bash", "input": {"command": "ls out"}, "result": "quiz.md"},
    ],
    "turns": 4,
    "tokens": 900,
}
BAD = {
    "messages": ["Sorry, no volcanoes today ٣"],
    "files": {},
    "calls": [{"tool": "skill", "input": {"skill": "mark"}, "result": "loaded"}],
    "turns": 1,
    "tokens": 100,
}
ANSWERS = {"good": GOOD, "bad": BAD, "silent": {**BAD, "messages": [""]}}
GRADERS: list[tuple[str, dict[str, Any]]] = [
    ("output-contains", {"substring": "LAVA"}),
    ("output-contains", {"substring": "Volcanoes", "case_sensitive": True}),
    ("output-contains", {"value": "lava", "negate": True}),
    ("output-not-contains", {"substring": "sorry"}),
    ("output-matches", {"pattern": "Volcanoes"}),
    ("output-matches", {"pattern": "(?im)^1\\. WHAT"}),
    ("output-matches", {"pattern": "(?s)quiz.*(?<rock>lava)"}),
    ("output-matches", {"pattern": "\\d"}),
    ("output-matches", {"pattern": "${ROCK=lava}"}),
    ("output-not-matches", {"pattern": "(?i)SORRY"}),
    ("transcript-contains", {"substring": "reading"}),
    ("transcript-not-contains", {"substring": "reading"}),
    ("transcript-matches", {"pattern": "^Reading"}),
    ("transcript-matches", {"pattern": "^A quiz"}),
    ("transcript-not-matches", {"pattern": "notes$"}),
    ("file-exists", {"path": "**/*.{md,rst}"}),
    ("file-exists", {"path": "out/*.json"}),
    ("file-not-exists", {"path": "out/quiz.md"}),
    ("file-contains", {"path": "out/*.md", "value": "Lava"}),
    ("file-not-contains", {"path": "out/*.md", "value": "Lava"}),
    ("file-matches", {"path": "out/*.md", "pattern": "^# Quiz"}),
    ("file-matches", {"path": "out/quiz.md", "pattern": "Quiz\\nLava"}),
    ("file-not-matches", {"path": "**/quiz.md", "pattern": "(?i)lava"}),
    ("diff-contains", {"pattern": "(?m)^\\+Intro"}),
    ("diff-not-contains", {"value": "out/quiz.md"}),
    ("diff-empty", {}),
    ("skill-invocation", {"required": ["quiz"]}),
    ("skill-invocation", {"disallowed": ["mark"]}),
    ("tool-calls", {"required": ["^bash$"]}),
    ("tool-calls", {"required": [{"name": "^(bash|powershell)$", "min_count": 2}]}),
    ("tool-calls", {"required": [{"name": "bash", "pattern": "topic", "result": "Volc"}]}),
    ("tool-calls", {"required": [{"name": "^skill$", "args": {"skill": "^quiz$"}}]}),
    ("tool-calls", {"disallowed": [{"name": "^bash$", "command": "\\bls\\b"}]}),
    ("tool-calls", {"sequence": [{"name": "bash", "command": "cat"}, {"name": "bash", "command": "^ls"}]}),
    ("run-command", {"command": "test -f out/quiz.md && test -f notes/topic.txt && test -f ready"}),
    ("run-command", {"command": "test", "args": ["-d", "out"], "expected_exit_code": 1}),
    ("run-command", {"command": "ls -R", "stdout_contains": ["quiz.md", "a.md"]}),
    ("run-command", {"command": "ls -R", "stdout_matches": "(?im)^QUIZ\\.md$"}),
    ("run-command", {"command": "ls -R", "stdout_not_matches": "(?m)^a\\.md$"}),
    ("run-command", {"command": "test -d ../out", "sub_path": "notes"}),
    ("program", {"program": "sh", "args": ["-c", 'test -d "$EVALUATE_WORKSPACE/out"']}),
    ("token-budget", {"max": 500}),
    ("tool-call-count", {"max": 1}),
    ("turn-count", {"max": 2}),
]
ENVIRONMENT = {"files": [{"src": "topic.txt", "dest": "notes/topic.txt"}], "commands": ["touch ready"]}


def grader(kind: str, **config: Any) -> dict[str, Any]:
    return {"type": kind, "config": config}


def pair(name: str, graders: list[dict[str, Any]], other: str = "bad") -> list[dict[str, Any]]:
    return [{"name": f"{name} on {answer}", "prompt": answer, "graders": graders} for answer in ("good", other)]


def eval_files() -> dict[str, dict[str, Any]]:
    stimuli = pair("completed", [grader("completed")], "silent")
    for number, (kind, config) in enumerate(GRADERS):
        stimuli += pair(f"{number} {kind}", [grader(kind, **config)])
    first_turn = [{**grader("output-contains", substring="lava"), "turn": 0}]
    for turns in (["good", "bad"], ["bad", "good"]):
        stimuli.append({"name": f"first turn on {turns[0]}", "turns": turns, "graders": first_turn})
    mixed = [
        grader("output-contains", substring="sorry"),
        grader("output-contains", substring="today"),
        grader("file-exists", path="out/a.md"),
    ]
    weights = {"output-contains": 0.4, "file-exists": 0.6}
    return {
        "graders": {"stimuli": stimuli},
        "threshold": {"scoring": {"threshold": 0.6}, "stimuli": pair("threshold", mixed)},
        "weights": {"scoring": {"threshold": 0.5, "weights": weights}, "stimuli": pair("weights", mixed)},
    }


def write_repository(root: Path, answers: Path) -> None:
    agent = [sys.executable, "-S", str(HERE / "agent.py"), str(answers)]
    files = {
        "skillvow.toml": f'[runner]\nkind = "claude"\ncommand = {json.dumps(agent)}\n',
        "evals/quiz/topic.txt": "Lava",
    }
    for name in ("quiz", "mark"):
        files[f"skills/{name}/SKILL.md"] = f"---\nname: {name}\ndescription: Use it to {name} a class.\n---\nDo so.\n"
    for name, content in eval_files().items():
        files[f"evals/quiz/{name}.eval.yaml"] = json.dumps({"name": name, "agent_environment": ENVIRONMENT, **content})
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    subprocess.run(["git", "add", "-A"], cwd=root, check=True)


def main(vally: str, scratch: Path) -> int:
    root = scratch / "repository"
    answers = scratch / "answers.json"
    answers.write_text(json.dumps(ANSWERS))
    write_repository(root, answers)
    command = ["node", str(HERE / "run.mjs"), vally, str(answers), *map(str, root.glob("evals/quiz/*.yaml"))]
    passed = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    theirs = {name: "pass" if verdict else "fail" for name, verdict in passed.items()}
    ours = {result.test: result.outcome for result in skillvow.test(path=root, runs=1).results}
    different = [name for name in theirs if ours.get(name) != theirs[name]]
    for name in different:
        print(f"{name}: Vally says {theirs[name]}, and skillvow says {ours.get(name)}")
    passing = {name.partition(" on ")[0] for name in theirs if passed[name]}
    failing = {name.partition(" on ")[0] for name in theirs if not passed[name]}
    print(f"{len(theirs) - len(different)} of {len(theirs)} verdicts agree.")
    print(f"{len(passing & failing)} of {len(passing | failing)} checks were seen to pass and to fail.")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
