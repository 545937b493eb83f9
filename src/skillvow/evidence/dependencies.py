"""What a skill, a test file, a command or a run depends on: the files that it names, and those that they name."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from skillvow.contracts import boundary
from skillvow.core import globs, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.runner_table import RUNNER_KINDS
from skillvow.core.text import decode
from skillvow.evidence.imports import SHARED_PYTHON_CONFIG, is_code, loaded_by_test_runner
from skillvow.evidence.names import Named, NamedFiles
from skillvow.skills.model import Skill

if TYPE_CHECKING:
    from skillvow.evidence.digests import Digests

MARKDOWN = (".md", ".mdx", ".mdc", ".markdown")
_NOT_FOR_THE_AGENT = ("README.md", "CHANGELOG.md", "TESTS.md", "evals/")
"""In a skill's folder, what is written for people or for tests. What they name counts only if the skill names them."""
_MAX_SKILLS_OUTSIDE_AN_INDEX = 3
"""A shared page or an invoked skill that names more skills than this lists them, and does not use them."""
_RECIPES = {"make": "Makefile", "just": "justfile", **dict.fromkeys(("npm", "pnpm", "yarn"), "package.json")}
"""The file in which each of these programs looks up what to run."""
_PROGRAM = re.compile(r"(?m)(?:^|[;&|(!\[]|\b(?:if|then|do|run|exec) )[ \t]*+[\"']?(?=(\w+)(?:[\s\"';)]|$))")
"""A word where a command starts."""


class Dependencies:
    def __init__(self, digests: "Digests") -> None:
        self._digests = digests
        self._catalog = digests.catalog
        self._snapshot = digests.snapshot
        self.names = NamedFiles(self._catalog)
        self._of_skill: dict[Skill, set[str]] = {}
        self._of_command: dict[tuple[str, ...], set[str]] = {}
        self._programs: dict[str, set[str]] = {}

    def of_skill(self, skill: Skill) -> set[str]:
        """Its own inputs, and what its pages and scripts name outside them."""
        if skill not in self._of_skill:
            own = self._digests.inputs_of(skill)
            named = {key for key in self._named_by_skill(skill) if not self._is_covered(key, own)}
            self._of_skill[skill] = {*own, *named}
        return self._of_skill[skill]

    def own_texts(self, skill: Skill) -> list[str]:
        """The skill's files in which to start looking for names."""
        texts = []
        for key in self._digests.inputs_of(skill):
            skipped = tuple(key + name for name in _NOT_FOR_THE_AGENT)
            texts += [path for path in self._digests.files(key) if not path.startswith(skipped)]
        return texts

    def _named_by_skill(self, skill: Skill) -> set[str]:
        found: set[str] = set()
        pending = self.own_texts(skill)
        followed = set(pending)
        while pending:
            path = pending.pop()
            if path.endswith(MARKDOWN):
                named = self._named_in_page(path, skill)
            elif is_code(path):
                named = self._code_inputs(path)
            else:
                continue
            for key in named - found:
                if self._is_output(key, skill):
                    continue
                found.add(key)
                unseen = [file for file in self._files_to_follow(key, path) if file not in followed]
                followed.update(unseen)
                pending += unseen
        return found

    def _files_to_follow(self, key: str, named_in: str) -> list[str]:
        """A script takes Markdown as data, so what that Markdown names is of no concern to it."""
        if named_in.endswith(MARKDOWN):
            return self._digests.files(key)
        return [path for path in self._digests.files(key) if is_code(path)]

    def _named_in_page(self, path: str, skill: Skill) -> set[str]:
        """Without the steps by which every skill would come to depend on every other."""
        named = self._real_inputs(self.names.in_markdown(path))
        page_owner = self._catalog.owner(path)
        if page_owner is skill:
            return named
        if page_owner:
            return {key for key in named if key not in self._catalog.by_path}
        owners = {key: self._catalog.owner(key) for key in named}
        if len(set(owners.values()) - {None}) > _MAX_SKILLS_OUTSIDE_AN_INDEX:
            return {key for key in named if owners[key] is None}
        return named

    def _code_inputs(self, path: str) -> set[str]:
        return self._real_inputs(self.names.in_code(path))

    def _real_inputs(self, named: Named) -> set[str]:
        return {key for key in named.inputs if self._digests.members(key)}

    def _is_output(self, path: str, skill: Skill) -> bool:
        """Whether the skill's contract says that it writes the file, and not that it reads it."""
        contract = self._digests.contract_index.contracts.get(skill)
        if contract is None or any(boundary.names(row.glob, path) for row in contract.input.files):
            return False
        return any(boundary.names(row.glob, path) for row in contract.output.files)

    def _is_covered(self, key: str, inputs: list[str]) -> bool:
        return any(key.startswith(folder) for folder in inputs if folder.endswith("/"))

    def of_test_file(self, path: str) -> set[str]:
        names = loaded_by_test_runner(path)
        candidates = [paths.join(folder, name) for folder in paths.ancestors(path) for name in names]
        loaded = [candidate for candidate in candidates if self._is_loaded(candidate)]
        inputs = self.through_code([*loaded, *self._code_inputs(path)])
        scripts = [path, *filter(is_code, inputs)]
        programs = {program for script in scripts for program in self._programs_in(script)}
        return inputs | self.through_code(self._recipes_of(programs))

    def _is_loaded(self, path: str) -> bool:
        if paths.name(path) in SHARED_PYTHON_CONFIG:
            return self._snapshot.is_file(path) and bool(re.search(rb"\[(?:tool[.:])?pytest", self.names.content(path)))
        return self._snapshot.is_file(path)

    def _programs_in(self, script: str) -> set[str]:
        if script not in self._programs:
            content = self.names.content(script) if self._snapshot.is_file(script) else b""
            self._programs[script] = set(_PROGRAM.findall(decode(content, script, lossy=True)))
        return self._programs[script]

    def _recipes_of(self, programs: Iterable[str]) -> set[str]:
        """The Makefile for `make`, say, and the files that it names."""
        inputs = set()
        for program in programs:
            recipes = _RECIPES.get(program)
            if recipes and self._snapshot.is_file(recipes):
                inputs |= {recipes, *self._code_inputs(recipes)}
        return inputs

    def written_by_test_file(self, path: str) -> set[str]:
        """What the test and its scripts write and do not read, such as an `out/memo.md` that the skill names too."""
        read = self.of_test_file(path)
        scripts = [path, *(key for key in read if self._snapshot.is_file(key) and is_code(key))]
        return {output for script in scripts for output in self.names.in_code(script).outputs} - read

    def through_code(self, keys: Iterable[str]) -> set[str]:
        """These inputs, and all that the scripts among them source, import or name."""
        found = set(keys)
        pending = list(found)
        while pending:
            for path in self._digests.files(pending.pop()):
                if is_code(path):
                    unseen = self._code_inputs(path) - found
                    found |= unseen
                    pending += unseen
        return found

    def of_command(self, command: tuple[str, ...]) -> set[str]:
        """The scripts behind a command that runs in the root, and what they name."""
        if command not in self._of_command:
            inputs = self._real_inputs(self.named_in_command(command))
            inputs |= self._recipes_of(re.findall(r"\w+", " ".join(command)))
            self._of_command[command] = self.through_code(inputs)
        return self._of_command[command]

    def named_in_command(self, command: Sequence[str]) -> Named:
        root = self._snapshot.root.replace("\\", "/") + "/"
        named = self.names.in_source("\n".join(command).replace(root, "./"))
        named.inputs.update(paths.join("", word) for word in command if self._snapshot.is_file(word))
        return named

    def of_agent(self, skills: Iterable[Skill], runner_kind: str | None, *, empty_workspace: bool = False) -> set[str]:
        """What decides a run besides the skill: the runner's and judge's scripts, and the root instructions.

        If the runner cannot show which skills fired, the skills that these invoke stand in for them.
        """
        inputs = set()
        for command in self.agent_commands(runner_kind):
            inputs |= self.of_command(command)
        kind = RUNNER_KINDS.get(runner_kind or "command", RUNNER_KINDS["command"])
        if not empty_workspace:
            inputs |= self._with_imports(path for glob in kind.instructions for path in self._snapshot.matching(glob))
        if not kind.observes:
            for invoked in self.invoked_by(skills):
                inputs |= self._of_invoked_skill(invoked)
        return inputs

    def invoked_by(self, skills: Iterable[Skill]) -> set[Skill]:
        """Through any number of steps, but not onward from an invoked skill that is an index, such as `help`."""
        calls = self._digests.graph.calls
        found = {invoked for skill in skills for invoked in calls.get(skill, ())}
        pending = list(found)
        while pending:
            further = calls.get(pending.pop(), set())
            if len(further) <= _MAX_SKILLS_OUTSIDE_AN_INDEX:
                pending += further - found
                found |= further
        return found

    def _of_invoked_skill(self, skill: Skill) -> set[str]:
        """Without the skills that it names in turn. A `help` skill names them all, and many skills invoke it."""
        own = self._digests.inputs_of(skill)
        return {key for key in self.of_skill(skill) if key in own or key not in self._catalog.by_path}

    def agent_commands(self, runner_kind: str | None) -> list[tuple[str, ...]]:
        """`--runner` with another kind sets `[runner]` aside."""
        config = self._snapshot.config
        runner = config.runner if config.runner and config.runner.kind == runner_kind else None
        return [(*settings.command, *settings.args) for settings in (runner, config.judge) if settings]

    def _with_imports(self, instructions: Iterable[str]) -> set[str]:
        """The files, and those that a line such as `@docs/style.md` loads with them."""
        found = set(instructions)
        pending = list(found)
        while pending:
            for imported in self.imports_of(pending.pop()):
                if imported not in found and self._digests.members(imported):
                    found.add(imported)
                    pending.append(imported)
        return found

    def imports_of(self, path: str) -> list[str]:
        try:
            markdown = self._snapshot.markdown(path).as_commonmark
        except SkillvowError:
            return []
        folders = {paths.parent(path), paths.parent(self._snapshot.resolve(path) or path)}
        imports = []
        for match in re.finditer(r"(?<![\w/.])@((?:\\ |[\w~./+-])+)", markdown.text):
            if markdown.region(match.start()) == "prose":
                imports += [paths.join(folder, match[1].replace("\\ ", " ").rstrip(".")) for folder in folders]
        return imports

    @cached_property
    def configured(self) -> set[str]:
        """The files and submodules that `[tests] inputs` names. A folder stands for all that is in it."""
        patterns = self._snapshot.config.tests.inputs
        if not patterns:
            return set()
        listing = self._snapshot.listing
        matched = [path for path in (*listing.files, *listing.submodule_commits) if globs.covers(patterns, path)]
        keys = [f"{path}/" if self._snapshot.is_folder(path) else path for path in matched]
        keys += filter(None, (self._digests.submodule_of(globs.stem(pattern)) for pattern in patterns))
        return {key for key in keys if self._digests.members(key)}
