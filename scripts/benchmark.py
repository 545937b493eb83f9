"""Prints each speed ratio, measured side by side in one run.

The rows that compare with agnix need a checkout: everything-claude-code (--large), Claude-Code-Game-Studios (--small)
and NVIDIA/skills (--nvidia). A row whose checkout is not given is reported as skipped.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cached_property
from pathlib import Path

STUDIO = Path(__file__).resolve().parent.parent / "examples/studio"
VERIFY = ["skillvow", "verify", "--format", "json"]
HOOK = ["skillvow", "hook"]


def measure(command, folder, stdin="", allowed=(0, 1)):
    """Seconds, and peak memory in MiB."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as child:
        child.stdin.write(stdin)
        child.stdin.close()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in allowed:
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


def verdict(is_met):
    return "met" if is_met else "MISSED"


def report(work, ours, theirs, target):
    result = verdict(ours <= target * theirs)
    print(
        f"{work:<58}{ours:>7.3f} s /{theirs:>7.3f} s = {ours / theirs:>5.2f}   target {target:<5} {result}", flush=True
    )


def studio(folder, *, agent_also, files=0):
    """The example project with one more line in its scripted agent, among small files that are 100 to a folder."""
    shutil.copytree(STUDIO, folder)
    with open(folder / "agent.sh", "a") as agent:
        agent.write(f"{agent_also}\n")
    for number in range(files):
        parent = folder / f"lib/{number // 10_000}/{number // 100}"
        if number % 100 == 0:
            parent.mkdir(parents=True)
        (parent / f"{number}.txt").write_text(f"file {number % 100}\n")
    return commit(folder)


def event(folder, name, **fields):
    return HOOK, folder, json.dumps({"hook_event_name": name, "session_id": "s", "cwd": str(folder), **fields})


class Benchmark:
    def __init__(self, options, scratch):
        self.options = options
        self.scratch = scratch
        self.run_log = scratch / "runs.log"

    @cached_property
    def many_skills(self):
        return generate(self.scratch / "many-skills", 10_000)

    @cached_property
    def many_files(self):
        note_time = [sys.executable, "-S", "-c", "import time; print(time.time())"]
        line = f"{shlex.join(note_time)} >> {shlex.quote(str(self.run_log))}"
        return studio(self.scratch / "many-files", agent_also=line, files=self.options.files)

    def against_agnix(self, row, target):
        folder = getattr(self.options, row)
        if folder is None:
            print(f"verify / agnix: skipped, since --{row} is not given", flush=True)
            return
        times = in_turns(7, (VERIFY, folder), (["agnix", "--format", "json", "."], folder))
        report(f"verify {folder.resolve().name} / agnix", *times, target)

    def scale(self):
        few = generate(self.scratch / "few-skills", 1_000)
        report("verify 10,000 skills / 1,000", *in_turns(3, (VERIFY, self.many_skills), (VERIFY, few)), 11)
        memory = measure(VERIFY, self.many_skills)[1]
        work = "verify 10,000 skills, peak memory"
        print(f"{work:<58}{memory:>7.0f} MiB{'':<20}target 500   {verdict(memory <= 500)}", flush=True)

    def hook_write(self):
        folder = self.many_skills
        measure(*event(folder, "PreToolUse", tool_name="Skill", tool_input={"skill": "skill-00000"}))
        write = event(folder, "PreToolUse", tool_name="Write", tool_input={"file_path": "src/a"})
        times = in_turns(40, write, ([sys.executable, "-c", "pass"], folder))
        report("hook denies a write, 10,000 skills / python -c pass", *times, 2.2)

    def hook_prompt(self):
        few = studio(self.scratch / "few-files", agent_also="", files=100)
        prompts = [event(folder, "UserPromptSubmit", prompt="Why is it slow?") for folder in (self.many_files, few)]
        report(f"hook, a prompt among {self.options.files:,} files / among 100", *in_turns(15, *prompts), 1.5)

    def further_run(self):
        """The agent notes the time, so the gap between two notes is all that one more run costs."""
        command = ["skillvow", "test", "split-epic", "--runs", "6", "--jobs", "1"]
        status = (["git", "status"], self.many_files)
        (status_before,) = in_turns(5, status)
        total, _ = measure(command, self.many_files, allowed=(0,))
        (status_after,) = in_turns(5, status)
        notes = [float(line) for line in self.run_log.read_text().split()]
        each = (notes[-1] - notes[0]) / (len(notes) - 1)
        work = f"test, each further run among {self.options.files:,} files / git status"
        report(work, each, (status_before + status_after) / 2, 8)
        print(f"{f'test, all {len(notes)} runs, with the first copy':<58}{total:>7.3f} s", flush=True)

    def parallel(self):
        folder = studio(self.scratch / "slow-agent", agent_also="sleep 1")
        command = ["skillvow", "test", "split-epic", "--runs", "40", "--jobs", "8"]
        seconds = statistics.median(measure(command, folder, allowed=(0,))[0] for _ in range(3))
        report("test, 40 runs of a 1 s agent, 8 jobs / the ideal", seconds, 5, 1.25)


ROWS = {
    "large": lambda benchmark: benchmark.against_agnix("large", 0.8),
    "small": lambda benchmark: benchmark.against_agnix("small", 1.4),
    "nvidia": lambda benchmark: benchmark.against_agnix("nvidia", 1.5),
    "parallel": Benchmark.parallel,
    "scale": Benchmark.scale,
    "hook-write": Benchmark.hook_write,
    "hook-prompt": Benchmark.hook_prompt,
    "further-run": Benchmark.further_run,
}


def main():
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    for name in ("--large", "--small", "--nvidia"):
        parser.add_argument(name, type=Path, metavar="REPOSITORY")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, metavar="ROW", help=f"of {', '.join(ROWS)}")
    parser.add_argument("--files", type=int, default=100_000, help="for hook-prompt and further-run; default 100000")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options, Path(scratch))
        for row in dict.fromkeys(options.rows):
            ROWS[row](benchmark)


if __name__ == "__main__":
    main()
