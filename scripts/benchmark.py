"""Prints each speed ratio, measured side by side in one run.

Usage: scripts/benchmark [--large REPOSITORY] [--small REPOSITORY]

The targets are set for everything-claude-code (--large) and Claude-Code-Game-Studios (--small). Rows whose repository
is not given are left out.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STUDIO = Path(__file__).resolve().parent.parent / "examples/studio"
VERIFY = ["skillvow", "verify", "--format", "json"]


def measure(command, folder, stdin=""):
    """Seconds, and peak memory in MiB."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as child:
        child.stdin.write(stdin)
        child.stdin.close()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} exited with {child.returncode}")
    return time.perf_counter() - start, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def in_turns(rounds, *jobs):
    """The median seconds of each job. They take turns, so that a busy moment costs all of them alike."""
    times = [[measure(*job)[0] for job in jobs] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def commit(folder):
    who = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]
    for command in (["init", "-q"], ["add", "--all"], [*who, "commit", "-qm", "start"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


def generate(folder, count):
    """Skills of about 2 KB that call each other. One in ten has a contract and a test, and one in fifty a fault."""
    chance = random.Random(1)
    words = ["".join(chance.choices("aeioubcdfgklmnprst", k=chance.randint(4, 9))) for _ in range(3000)]

    def text(length):
        return " ".join(chance.choices(words, k=length))

    for number in range(count):
        name, other = f"skill-{number:05}", f"skill-{chance.randrange(count):05}"
        steps = "".join(f"{step}. {text(25)}\n" for step in range(1, 11))
        fault = "Then skill://gone, and [notes](gone.md).\n" * (number % 50 == 0)
        files = {
            f".claude/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: {text(25)}\n---\n{steps}\nRun `/{other}`.\n{fault}"
        }
        if number % 10 == 0:
            files[f".claude/skills/{name}/CONTRACT.md"] = (
                f"**Can Write:**\n- `out/{name}/`\n\n**Next skill:** /{other}\n"
            )
            files[f"tests/{name}.sh"] = f"# tests-skill: {name}\n"
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(content)
    (folder / "CLAUDE.md").write_text("Start with `/skill-00000`.\n")
    return commit(folder)


def report(work, ours, theirs, target):
    verdict = "met" if ours <= target * theirs else "MISSED"
    print(
        f"{work:<52}{ours:>7.3f} s /{theirs:>7.3f} s = {ours / theirs:>5.2f}   target {target:<5} {verdict}", flush=True
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--large", type=Path)
    parser.add_argument("--small", type=Path)
    given = parser.parse_args()
    for folder, target in ((given.large, 1.0), (given.small, 1.5)):
        if folder:
            times = in_turns(15, (VERIFY, folder), (["agnix", "--format", "json", "."], folder))
            report(f"verify {folder.resolve().name} / agnix", *times, target)
    with tempfile.TemporaryDirectory() as scratch:
        few, many = (generate(Path(scratch, str(count)), count) for count in (1_000, 10_000))
        report("verify 10,000 skills / 1,000", *in_turns(3, (VERIFY, many), (VERIFY, few)), 12)
        print(f"{'verify 10,000 skills, peak memory':<52}{measure(VERIFY, many)[1]:>7.0f} MiB{'':<19}target 500")

        def event(tool, **arguments):
            common = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(many)}
            return ["skillvow", "hook"], many, json.dumps(common | {"tool_name": tool, "tool_input": arguments})

        measure(*event("Skill", skill="skill-00000"))
        times = in_turns(40, event("Write", file_path="src/a"), ([sys.executable, "-c", "pass"], many))
        report("hook denies a write, 10,000 skills / python -c pass", *times, 3)

        studio = Path(shutil.copytree(STUDIO, Path(scratch, "studio")))
        (studio / "agent.sh").write_text((studio / "agent.sh").read_text() + "sleep 1\n")
        command = ["skillvow", "test", "split-epic", "--runs", "40", "--jobs", "8"]
        report("test, 40 runs of a 1 s agent, 8 jobs / the ideal", measure(command, commit(studio))[0], 5, 1.25)


if __name__ == "__main__":
    main()
