"""Whenever a generated step is called a gate, real bash fails it with a failing stub in skillvow's place.

For a longer run: GATE_SCRIPTS=5000 scripts/test tests/standing/test_gates_against_bash.py -n0 -s
"""

import os
import random
import subprocess
from collections import Counter

from skillvow.core.snapshot import Snapshot
from skillvow.standing.ci.files import CiFiles
from skillvow.standing.ci.model import Job, Script
from skillvow.standing.ci.tracer import TooComplexError, Tracer

VERIFY = [
    *["skillvow verify"] * 4,
    "skillvow verify > out 2>&1",
    "A=1 skillvow verify",
    "env A=1 skillvow verify",
    "exec skillvow verify",
    "out=$(skillvow verify)",
    "export out=$(skillvow verify)",
    'echo "$(skillvow verify)"',
    "skillvow verify || rc=$?",
    "skillvow verify; rc=$?",
    "skillvow verify --help",
    "skillvow verify <<END\ntext\nEND\n:",
    "bash -c 'skillvow verify; echo'",
    "sh -ec 'skillvow verify; echo'",
    "bash strict.sh",
    "bash loose.sh",
    ". ./loose.sh",
]
OTHER = [
    *("true", "false", "echo hi", "echo hi > out", "tool", "tool > out", "cat", "exit", "exit 0", "exit 1", "exit 256"),
    *("exit $rc", 'exit "${rc:-0}"', "exit $?", "rc=$?", "rc=0", "rc=1", "rc=$(tool)", "unset rc", "local rc=0", "f"),
    *("set +e", "set -e", "set -o pipefail", "set +o pipefail", "set +o errexit", "return", "return 0", "return $rc"),
    *("break", "continue", '[ "$rc" = 0 ]', "[ $? -ne 0 ]", "[[ $rc -eq 1 ]]", 'test -z "$rc"', "[ -f missing ]"),
    *("trap 'exit 0' EXIT", "trap 'echo bye' EXIT", "trap 'exit $rc' EXIT", "trap 'exit 0' ERR", "trap - EXIT"),
    *("trap 'exit' EXIT", "trap false EXIT", "eval 'exit 0'", "(( rc ))", "wait", "skillvow() { true; }"),
]
SHAPES = [
    *["@\n@", "@; @", "@ && @", "@ || @", "@ | @"] * 2,
    *(
        "! @",
        "( @ )",
        "{ @; }",
        "{ @; } > out",
        "{ @; } &\n@",
        "f() { @; }\n@\nf",
        "f() ( @ )\nf || @",
        "f() { @; }; @",
    ),
    *("if @; then @; fi", "if @; then @; else @; fi", "if @; then @; elif @; then @; else @; fi", "out=$( @ )"),
    *("for i in a b; do @; done", "for i in $(tool); do @; done", "while @; do @; break; done", "@ \\\n && @"),
    *("case $rc in 0) @;; *) @;; esac", "@ # note\n@", "set +e\n@\nrc=$?\n@\nexit $rc"),
]


def generate(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(VERIFY if rng.random() < 0.45 else OTHER)
    first, *rest = rng.choice(SHAPES).split("@")
    return first + "".join(generate(rng, depth - 1) + text for text in rest)


def test_real_bash_fails_every_step_that_is_called_a_gate(repo, tmp_path):
    repo.write({"strict.sh": "set -e\nskillvow verify\necho\n", "loose.sh": "skillvow verify\necho\n"})
    snapshot = Snapshot.open(os.fspath(repo))
    stubs = {"skillvow": '[ "$2" = --help ]', "tool": 'exit "$TOOL_STATUS"'}
    for name, body in stubs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    rng = random.Random(int(os.environ.get("GATE_SEED", "1")))
    counts = Counter()
    wrong = []
    for _ in range(int(os.environ.get("GATE_SCRIPTS", "300"))):
        text = rng.choice(["", "rc=0\n"]) + generate(rng, rng.randint(1, 3))
        script = Script(text=text, files=("step",), errexit=rng.random() < 0.8, pipefail=rng.random() < 0.5)
        try:
            is_gate = bool(Tracer(CiFiles(snapshot)).scopes(script, Job()))
        except TooComplexError:
            is_gate = False
        counts[is_gate] += 1
        options = ["-e" if script.errexit else "+e", "-o" if script.pipefail else "+o", "pipefail"]
        for tool_status in ("0", "1") if is_gate else ():
            done = subprocess.run(
                ["timeout", "2", "bash", *options, "-c", text],
                cwd=snapshot.root,
                env={"PATH": f"{tmp_path}:{os.defpath}", "TOOL_STATUS": tool_status},
                input=b"",
                capture_output=True,
            )
            if done.returncode == 0:
                wrong.append((options, text))
    print(f"{counts[True]} gates, {counts[False]} refused, {len(wrong)} wrong", *wrong[:15], sep="\n")
    assert not wrong
    assert counts[True] > counts.total() / 10
