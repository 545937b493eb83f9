"""A promptfoo config, with a case for each test, set of variables and prompt."""

import itertools
import math
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from skillvow.cases.fields import has_top_key
from skillvow.cases.formats.promptfoo_assertions import AssertionReader, skill_names
from skillvow.cases.formats.promptfoo_files import FILE, ConfigFiles, Prompt, Test
from skillvow.cases.model import AgentSettings, Case, Fixture, Scoring
from skillvow.cases.owners import is_sample, is_test_material, skill_of_file, with_unique_ids
from skillvow.cases.templates import NotPlainError, fill, names_in
from skillvow.core import paths
from skillvow.core.documents import mapping, strings
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

FORMAT = "promptfoo"
MAX_EXPANSION = 1000
_SKILL_FILE = re.compile(r"(?:^|/)SKILL\.md$")
_SKILL_KEY = re.compile(r"skill[_-]?(?:name|id|path|dir|file)?", re.IGNORECASE)


def claims(catalog: Catalog, path: str) -> bool:
    snapshot = catalog.snapshot
    if not path.endswith((".yaml", ".yml", "promptfooconfig.json")) or is_sample(catalog, path):
        return False
    if not has_top_key(snapshot, path, "prompts", "providers", "targets"):
        return False
    if not has_top_key(snapshot, path, "tests", "scenarios"):
        return False
    return "promptfoo" in path or any(sign in snapshot.text(path) for sign in ("assert:", FILE))


def read(catalog: Catalog, path: str) -> list[Case]:
    config = _Config(catalog, path)
    return with_unique_ids(case for test in config.files.tests() for case in config.cases(test))


class _Config:
    def __init__(self, catalog: Catalog, path: str) -> None:
        self.catalog = catalog
        self.path = path
        self.files = ConfigFiles(catalog.snapshot, path)
        self.prompts = self.files.prompts()
        self.provider = self.files.provider()

    def cases(self, test: Test) -> Iterator[Case]:
        """None for a test that is about no skill, such as one of an application's own prompts."""
        skills = self._skills(test)
        if not skills:
            return
        case = Case(
            skills=skills,
            path=test.own.document.path,
            id=test.own["description"].text("").strip() or f"test {test.number}",
            line=test.own.line,
            format=FORMAT,
            prompt="",
            sources=(self.path, *(layer.document.path for layer in test.layers)),
        )
        for variables in self._variable_sets(test):
            for prompt in self._prompts_with_skill(variables):
                try:
                    yield self._filled(case, test, prompt, variables)
                except NotPlainError as error:
                    yield replace(case, skip_reason=str(error))

    def _skills(self, test: Test) -> tuple[Skill, ...]:
        path = test.own.document.path
        used = [name for check in test.checks if check["type"].value == "skill-used" for name in skill_names(check)]
        named = [skill for name in used for skill in self.catalog.resolve(name, path)[:1]]
        if named:
            return tuple({skill.id: skill for skill in named}.values())
        skill = skill_of_file(self.catalog, path, *self._stated_names(test)) or skill_of_file(self.catalog, self.path)
        if skill:
            return (skill,)
        avoided = [check for check in test.checks if check["type"].value == "not-skill-used"]
        skill = skill_of_file(self.catalog, path, *(name for check in avoided for name in skill_names(check)))
        return (skill,) if skill else tuple(skill for skill in self.catalog.skills if not skill.folder)

    def _stated_names(self, test: Test) -> Iterator[str]:
        for key, value in (*test.merged("vars").items(), *test.merged("metadata").items()):
            if isinstance(value, str) and (_SKILL_FILE.search(value) or _SKILL_KEY.fullmatch(str(key))):
                yield value.removeprefix(FILE)
        yield from (prompt.path for prompt in self.prompts if _SKILL_FILE.search(prompt.path))
        listed = strings(self.provider["config"]["skills"].value)
        if len(listed) == 1:
            yield listed[0].rpartition(":")[2]

    def _variable_sets(self, test: Test) -> list[dict[str, Any]]:
        """A list of texts stands for one test with each of them."""
        variables = test.merged("vars")
        if test.merged("options").get("disableVarExpansion"):
            return [variables]
        choices = [value if _is_list_of_texts(value) else [value] for value in variables.values()]
        if math.prod(map(len, choices)) > MAX_EXPANSION:
            raise test.own.error(f"the lists in `vars` make more than {MAX_EXPANSION} cases")
        return [dict(zip(variables, chosen, strict=True)) for chosen in itertools.product(*choices)]

    def _prompts_with_skill(self, variables: dict[str, Any]) -> list[Prompt]:
        """Where only some prompts hold the skill's text, the others are baselines."""
        holders = [re.escape(str(name)) for name, value in variables.items() if _is_skill_file(value)]
        if not holders:
            return self.prompts
        place = re.compile(rf"\{{\{{\s*(?:{'|'.join(holders)})\b")
        return [prompt for prompt in self.prompts if place.search(prompt.system + prompt.user)] or self.prompts

    def _filled(self, case: Case, test: Test, prompt: Prompt, written: dict[str, Any]) -> Case:
        if reason := test.skip_reason or prompt.skip_reason or self._skip_reason(test):
            raise NotPlainError(reason)
        variables, variable_files = self.files.load_variables(written)
        # The runner starts the skill, so a run without the skill must not find its text in the prompt.
        shown = {name: "" if _is_skill_file(written[name]) else value for name, value in variables.items()}
        options = test.merged("options")
        request = fill("".join([*strings(options.get("prefix")), prompt.user, *strings(options.get("suffix"))]), shown)
        if (names := names_in(prompt.user)) and names.isdisjoint(variables):
            raise NotPlainError(f"it sets none of the variables of its prompt: {', '.join(sorted(names))}")
        reader = AssertionReader(self.files, variables, request, transformed=self._is_transformed(options))
        assertions = reader.read(test.checks)
        threshold = test.last("threshold")
        sources = {*case.sources, prompt.path, *reader.paths, *variable_files} - {case.path}
        case = replace(
            case,
            prompt=request.strip(),
            invoke=not any(check["type"].text().endswith("skill-used") for check in test.checks),
            assertions=tuple(assertions),
            scoring=Scoring(threshold=threshold.number()) if threshold else None,
            sources=tuple(sorted(path for path in sources if is_test_material(self.catalog, path, self.path))),
        )
        return self._as_routing_query(self._with_provider(case, fill(prompt.system, shown).strip()), test)

    def _is_transformed(self, options: dict[str, Any]) -> bool:
        return bool(options.get("transform") or options.get("postprocess") or self.provider["transform"])

    def _skip_reason(self, test: Test) -> str | None:
        provider = test.last("provider").value or self.provider["id"].value
        provider_id = str(mapping(provider).get("id", provider))
        if "simulated-user" in provider_id:
            return "it needs a simulated user"
        if provider_id == "echo" or test.last("providerOutput"):
            return "it grades a fixed text, and asks no agent"
        if test.last("assertScoringFunction") or test.merged("options").get("transformVars"):
            return "its variables or its score are made by code"
        if self.provider["config"]["output_format"] or self.provider["config"]["output_schema"]:
            return "it needs the provider's structured output"
        return None

    def _with_provider(self, case: Case, system_prompt: str) -> Case:
        config = self.provider["config"]
        tools = config["custom_allowed_tools"].value or config["tools"].value
        agent = AgentSettings(
            max_turns=config["max_turns"].value if isinstance(config["max_turns"].value, int) else None,
            allowed_tools=tuple(tools) if _is_list_of_texts(tools) else None,
            system_prompt="\n\n".join(filter(None, [system_prompt, *strings(config["append_system_prompt"].value)])),
        )
        case = replace(case, agent=agent, empty_workspace=True)
        if not config["working_dir"]:
            return case
        folder = paths.join(self.files.folder, fill(config["working_dir"].text(), {}))
        if paths.escapes(folder) or not (folder == "" or self.catalog.snapshot.is_folder(folder)):
            raise NotPlainError("its `working_dir` is not a folder of the repository")
        if paths.within(self.path, folder):
            return replace(case, empty_workspace=False)
        return replace(case, fixtures=(Fixture(folder, ""),))

    def _as_routing_query(self, case: Case, test: Test) -> Case:
        """Read the test as a routing query if it expects a custom provider to answer with the skill's name."""
        if not self.provider["id"].text("").startswith((FILE, "exec:", "python:")):
            return case
        if [(check["type"].value, check["value"].value) for check in test.checks] != [("equals", case.skill.name)]:
            return case
        return replace(case, invoke=False, assertions=(), scoring=None, should_trigger=True)


def _is_list_of_texts(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], str)


def _is_skill_file(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(FILE) and _SKILL_FILE.search(value) is not None
