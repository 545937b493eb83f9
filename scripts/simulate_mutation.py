"""The figures of docs/mutation.md: 60 instructions in 10 sections, of which 4 matter, and a scripted agent.

With `--command` it runs `skillvow mutate` itself, once for each row. Otherwise it runs only the search, on 1,000 seeds.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from skillvow.evals.mutation.instructions import Instruction
from skillvow.evals.mutation.search import Group, Search

SECTIONS = [tuple(Instruction("", (6 * row + n,), "", row, 0) for n in range(6)) for row in range(10)]
AGENT = """read -r fails < "$1"; tail -n +2 "$1" > "$1.new"; mv "$1.new" "$1"
[ "$fails" = True ] || cat .claude/skills/memo/SKILL.md
"""


class Tally(NamedTuple):
    runs: int
    found: int
    wrong: int
    unclear: int


def choose_needed(chance: random.Random) -> set[int]:
    """Each in a section of its own, which costs the most runs."""
    return {6 * section + chance.randrange(6) for section in chance.sample(range(10), 4)}


def tally(runs: int, verdicts: list[str], needed: set[int]) -> Tally:
    caught = {number for number, verdict in enumerate(verdicts) if verdict == "caught"}
    return Tally(runs, len(caught & needed), len(caught - needed), verdicts.count("unclear"))


def simulate(seed: int, runs: int, noise: float) -> Tally:
    chance = random.Random(seed)
    needed = choose_needed(chance)
    made = 0

    def trial(_case: int, removed: Group, _index: int) -> bool:
        nonlocal made
        made += 1
        return chance.random() >= noise and not any(one.lines[0] in needed for one in removed)

    search = Search(trial, [runs])
    search.run(SECTIONS)
    return tally(made, [search.decisions[one].verdict for section in SECTIONS for one in section], needed)


def run_command(seed: int, runs: int, noise: float) -> Tally:
    chance = random.Random(seed)
    needed = choose_needed(chance)
    body = "".join(f"\n# Part {n // 6}\n\n" * (n % 6 == 0) + f"- Say word{n}.\n" for n in range(60))
    case = {"id": "all", "prompt": "Write.", "checks": [f"text.contains('word{n}.')" for n in needed]}
    with tempfile.TemporaryDirectory() as folder:
        files = {
            "failures": "".join(f"{chance.random() < noise}\n" for _ in range(2000)),
            "repo/.claude/skills/memo/SKILL.md": f"---\nname: memo\ndescription: Writes memos.\n---\n{body}",
            "repo/.claude/skills/memo/evals/evals.json": json.dumps({"evals": [case]}),
            "repo/skillvow.toml": f'[runner]\nkind = "command"\ncommand = ["sh", "agent.sh", "{folder}/failures"]\n',
            "repo/agent.sh": AGENT,
        }
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        subprocess.run(["git", "init", "-q"], cwd=f"{folder}/repo", check=True)
        command = [sys.executable, "-m", "skillvow", "mutate", "memo", "--runs", str(runs), "--format", "json"]
        result = json.loads(subprocess.check_output(command, cwd=f"{folder}/repo"))
    return tally(result["runs"], [one["verdict"] for one in result["instructions"]], needed)


def main() -> None:
    measure, seeds = (run_command, 1) if "--command" in sys.argv else (simulate, 1000)
    for noise in (0, 0.1):
        for runs in (1, 2, 5):
            tallies = [measure(seed, runs, noise) for seed in range(seeds)]
            made, found, wrong, unclear = map(mean, zip(*tallies, strict=True))
            worst = max(one.wrong for one in tallies)
            cells = [f"{noise:.0%}", runs, f"{made:.0f} ({made / 60 / runs:.0%})", f"{found:.2f}"]
            cells += [f"{wrong / 56:.2%}", f"{worst / 56:.1%}", f"{unclear / 60:.1%}"]
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
