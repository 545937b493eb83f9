"""One ordinary case of `evals.json`, in any of its dialects."""

from msgspec.structs import replace

from skillvow.cases.assertions import AnyOf, SkillsFired, Unsupported
from skillvow.cases.fields import Field
from skillvow.cases.fixtures import named_fixture
from skillvow.cases.formats.evals_json_assertions import ASSERTION_KEYS, DESCRIPTION_KEYS, read_assertions
from skillvow.cases.formats.trigger_queries import alternatives, expected_skill, label_of, wants_no_skill
from skillvow.cases.model import Assertion, Case, CaseText, Fixture, InlineFile
from skillvow.cases.typos import refuse_typos
from skillvow.core import paths
from skillvow.core.documents import mapping
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

PROMPT_KEYS = ("prompt", "query", "question")
_KEYS_CHECKED_FOR_TYPOS = (
    *("id", "name", "skill", "prompt", "query", "files", "input", "golden", "should_trigger"),
    *("checks", "expectations", "assertions", "expected_output", "expected_behavior", "unexpected_behavior"),
)
_OTHER_TOOLS_KEYS = {"skills", "fixes", "expected_outputs", *ASSERTION_KEYS}
"""Some are one letter from a key of ours, and no typo."""


def checks_output(item: Field) -> bool:
    """Whether the case checks more than which skill fires. Raises on a misspelt key, which would hide a check."""
    if any(item[key].value for key in (*ASSERTION_KEYS, *DESCRIPTION_KEYS, "golden")):
        return True
    refuse_typos(
        sorted(set(map(str, item.value)) - _OTHER_TOOLS_KEYS),
        ("checks", "expectations", "assertions"),
        item.document,
        item.where,
    )
    return False


def read_case(catalog: Catalog, item: Field, skills: tuple[Skill, ...], default_id: int) -> Case:
    keys = [key for key in mapping(item.value) if key not in _OTHER_TOOLS_KEYS]
    refuse_typos(keys, _KEYS_CHECKED_FOR_TYPOS, item.document, item.where)
    path = item.document.path
    files = _Files(catalog, skills[0], path)
    fields = mapping(item.value)
    has_only_turns = bool(fields.get("turns")) and fields.keys().isdisjoint(PROMPT_KEYS)
    prompt = "" if has_only_turns else _prompt(item)
    golden = files.text(item["golden"])
    assertions = read_assertions(item, golden)
    routing = _routing_check(catalog, item, skills[0])
    case = Case(
        format="evals-json",
        skills=skills,
        path=path,
        id=str(item.value.get("id", item.value.get("name", default_id))),
        line=item.line,
        prompt=prompt,
        invoke=routing is None or isinstance(routing, Unsupported),
        input=files.text(item["input"]),
        fixtures=tuple(files.fixtures(item)),
        inline_files=tuple(_inline_files(item["files"])),
        assertions=(*assertions, routing) if routing else assertions,
    )
    if has_only_turns:
        return replace(case, skip_reason="it has `turns`, which only its own harness can play")
    if not item["skill_should_trigger"]:
        return case
    hooks = paths.join(paths.parent(path), "hooks.py")
    skip_reason = f"it needs {hooks}, which only its own harness can call" if catalog.snapshot.is_file(hooks) else None
    return replace(case, empty_workspace=True, skip_reason=skip_reason)


def _prompt(item: Field) -> str:
    fields = mapping(item.value)
    key = next((key for key in PROMPT_KEYS if key in fields), None)
    parts = item[key].one_or_many() if key else []
    if not all(isinstance(part.value, str) for part in parts):
        raise item[str(key)].error(f"`{key}` must be text")
    prompt = "\n".join(part.value for part in parts)
    if not prompt.strip():
        raise item.error("a case needs a `prompt`")
    if not item.where and isinstance(fields.get("context"), str):
        return f"{prompt}\n\n{fields['context']}"
    return prompt


def _routing_check(catalog: Catalog, item: Field, skill: Skill) -> Assertion | None:
    label = label_of(item)
    expected = expected_skill(item)
    if label is False:
        if wants_no_skill(item):
            return SkillsFired(name="no skill fires", allows_others=False)
        return SkillsFired(name=f"{skill.name} does not fire", forbidden=(skill.name,))
    if label is None and not expected:
        return None
    named = catalog.resolve(expected, item.document.path) if expected else [skill]
    if not named:
        return Unsupported(name=f"{expected} fires, which is no skill here", type_name="expected_skill")
    names = dict.fromkeys((named[0].name, *alternatives(item)))
    checks = tuple(SkillsFired(name=f"{name} fires", required=(name,)) for name in names)
    if len(checks) == 1:
        return checks[0]
    return AnyOf(name=f"{' or '.join(names)} fires", parts=checks)


def _inline_files(files: Field) -> list[InlineFile]:
    entries = [entry for entry in files.one_or_many() if "content" in mapping(entry.value)]
    return [InlineFile(_target(entry), entry["content"].text()) for entry in entries]


def _target(entry: Field) -> str:
    if entry["name"] and not entry["path"]:
        return entry["name"].workspace_path()
    return entry["path"].workspace_path()


class _Files:
    """Finds the files that a case names."""

    def __init__(self, catalog: Catalog, skill: Skill, path: str) -> None:
        self._snapshot = catalog.snapshot
        folder = paths.parent(path)
        above_the_skills = paths.parent(paths.parent(skill.folder))  # such as a plugin's root
        self._starts = (skill.folder, paths.parent(folder), folder, "", above_the_skills)

    def text(self, field: Field) -> CaseText | None:
        written = field.texts()
        return CaseText(self._locate(written[0])) if written else None

    def fixtures(self, item: Field) -> list[Fixture]:
        fixtures = []
        if item["skill_should_trigger"] and item["workspace"]:
            fixtures.append(Fixture(self._source(item["workspace"]), ""))
        for entry in item["files"].one_or_many():
            if isinstance(entry.value, str):
                fixtures.append(named_fixture(self._locate(entry.value), entry.value))
            elif not isinstance(entry.value, dict):
                raise entry.must_be("a path, or a `path` with a `content` or a `source`")
            elif "content" not in entry.value:
                refuse_typos(entry.value, ("path", "source", "content"), entry.document, entry.where)
                fixtures.append(Fixture(self._source(entry["source"] or entry["path"]), _target(entry)))
        return fixtures

    def _source(self, field: Field) -> str:
        source = self._locate(field.text())
        return source if self._snapshot.exists(source) else field.repository_path(self._starts[0])

    def _locate(self, written: str) -> str:
        """A path may start at the skill's folder, the folder above the file's, the file's own, the root or its plugin's."""
        candidates = [paths.join(start, written) for start in self._starts]
        return next(filter(self._snapshot.exists, candidates), candidates[0])
