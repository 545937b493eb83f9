"""In generated repositories, evidence that is still current is still true, and an unrelated edit keeps it current.

The skill is a program: its test, or a scripted agent, follows each `Read`, `Run` and `Invoke` line of SKILL.md, and
fails on a file that is missing or says BROKEN. So what a skill depends on is decided by running it.
"""

import json
import random

import pytest

import skillvow

from support import Repo, row, skill

FOLLOW = """follow() {
  test -f "$1" && ! grep -q BROKEN "$1" || exit 1
  while read -r verb what; do
    case $verb in
      Read) follow "$what" ;;
      Open) what=${what#*(}; follow "$(dirname "$1")/${what%)}" ;;
      Run) $what || exit 1 ;;
      Invoke) follow "skills/${what#skill://}/SKILL.md" ;;
    esac
  done < "$1"
}
"""
ENTRY = "skills/memo/SKILL.md"


class Generated:
    def __init__(self, path, seed):
        self.random = random.Random(seed)
        self.repo = Repo(path)
        self.files = {}
        self.repo.git("init", "--quiet")
        is_case = seed % 2 == 1
        lines = [self.step("../../") for _ in range(2)]
        self.files["lib/follow.sh"] = FOLLOW
        if is_case:
            self.add_case(lines)
        else:
            self.files["tests/memo.sh"] = f"# tests-skill: memo\n. lib/follow.sh\n{self.script()} && follow {ENTRY}\n"
        self.files[ENTRY] = skill("memo", "".join(lines))
        used = set(self.files)
        self.step("")  # files of the same kinds, which nothing names
        self.files |= {"README.md": "See docs/.\n", "skills/other/SKILL.md": skill("other", "Read README.md\n")}
        self.unrelated = set(self.files) - used
        self.repo.write(self.files)
        for script in self.repo.path.glob("tools/*.sh"):
            script.chmod(0o755)

    def add(self, folder, extension, text):
        path = f"{folder}/f{len(self.files)}{extension}"
        self.files[path] = text
        return path

    def step(self, to_root):
        kind = self.random.choice(["name", "link", "script", "symlink"])
        if kind == "script":
            return f"Run {self.script()}\n"
        page = self.add("docs", ".md", self.step("../") if self.random.random() < 0.4 else "Be brief.\n")
        if kind == "link":
            return f"Open [this]({to_root}{page})\n"
        if kind == "symlink" and to_root == "../../":
            self.repo.link(f"skills/memo/{page}", f"../../../{page}")
            return f"Read skills/memo/{page}\n"
        return f"Read {page}\n"

    def script(self):
        data = self.add("data", ".txt", "fine\n")
        if self.random.random() < 0.5:
            helper = self.add("tools", ".sh", f"grep -q fine {data} && ! grep -q BROKEN {data}\n")
            source = self.random.choice([helper, f'"$(dirname "$0")/{helper.removeprefix("tools/")}"'])
            return "./" + self.add("tools", ".sh", f"#!/bin/sh\n. {source}\n")
        module = self.add("tools", ".py", f"assert open({data!r}).read() == 'fine\\n'\n")
        return "python3 -SB " + self.add("tools", ".py", f"import {module.removeprefix('tools/')[:-3]}\n")

    def add_case(self, lines):
        command = self.random.choice([["sh", "./agent.sh"], ["sh", "-c", "sh agent.sh"]])
        self.files["skillvow.toml"] = f'[runner]\nkind = "command"\ncommand = {json.dumps(command)}\n'
        self.files["agent.sh"] = '. lib/follow.sh\nfollow AGENTS.md\nfollow "$SKILLVOW_SKILL_PATH"\necho done\n'
        self.files["AGENTS.md"] = "Be kind.\n"
        self.files["skills/stamp/SKILL.md"] = skill("stamp", self.step("../../" + "./"))
        case = {"id": 1, "prompt": "Go.", "checks": ["text.contains('done')"]}
        self.files["skills/memo/evals/evals.json"] = json.dumps({"evals": [case]})
        lines.append("Invoke skill://stamp\n")

    def edit(self, path):
        kind = self.random.choice(["break", "delete", "chmod"])
        if kind == "chmod" and path.startswith("tools/") and path.endswith(".sh"):
            (self.repo.path / path).chmod(0o644)
        elif kind == "delete" and path not in (ENTRY, "skillvow.toml"):
            (self.repo.path / path).unlink()
        elif path.endswith((".toml", ".json")):
            self.repo.write({path: self.files[path].replace("agent.sh", "none.sh").replace("done", "BROKEN")})
        else:
            self.repo.write({path: self.files[path] + "BROKEN || exit 1\n"})
        self.repo.git("add", "--all")

    def is_current(self):
        return row(skillvow.verify(self.repo), "memo").tested.state == "current"

    def passes(self):
        return [result.outcome for result in skillvow.test(["memo"], runs=1, path=self.repo).results] == ["pass"]


@pytest.mark.parametrize("seed", range(8))
def test_current_evidence_is_true_and_unrelated_edits_keep_it(tmp_path, seed):
    generated = Generated(tmp_path / "repo", seed)
    generated.repo.commit()
    assert generated.passes()
    generated.repo.commit()
    for path in sorted(generated.files):
        generated.edit(path)
        is_current = generated.is_current()
        if is_current:
            assert generated.passes(), path
        assert is_current == (path in generated.unrelated), path
        generated.repo.git("reset", "--quiet", "--hard")
