"""Tessl's scenarios: a folder with the prompt in `task.md` and a weighted checklist in `criteria.json`."""

import re
from collections.abc import Iterator

from skillvow.cases.assertions import Rubric
from skillvow.cases.fields import Field
from skillvow.cases.model import Case, Fixture, Scoring
from skillvow.core import paths
from skillvow.core.documents import Document, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_FULL_MARKS = Scoring(threshold=1)
"""Tessl reports a score and has no pass mark."""
_TILE_MANIFESTS = ("tile.json", ".tessl-plugin/plugin.json")


def claims(catalog: Catalog, path: str) -> bool:
    if paths.name(path) != "criteria.json" or "/evals/" not in f"/{path}":
        return False
    if not catalog.snapshot.is_file(_beside(path, "task.md")) or is_other_dialect(catalog.snapshot, path):
        return False
    return bool(_skills_around(catalog, path))


def is_other_dialect(snapshot: Snapshot, path: str) -> bool:
    """Other harnesses use the same two file names, with `criteria` in place of `checklist`."""
    try:
        keys = mapping(snapshot.document(path).data)
    except SkillvowError:
        return False
    return "criteria" in keys and "checklist" not in keys


def read(catalog: Catalog, path: str) -> Iterator[Case]:
    snapshot = catalog.snapshot
    folder = paths.parent(path)
    criteria = Field.root(snapshot.document(path))
    assertions = _checklist(criteria)
    task = _beside(path, "task.md")
    prompt = snapshot.text(task).strip()
    if not prompt:
        raise SkillvowError("the task is empty", task, 1)
    scenario = _scenario(snapshot, _beside(path, "scenario.json"))
    skills = _skills_around(catalog, path)
    skills = _named_in(criteria["context"].text(""), skills) or skills
    scripts = _setup_scripts(snapshot, scenario, folder)
    sources = (task, scenario.document.path, _beside(path, "capability.txt"))
    yield Case(
        format="tessl",
        skills=skills,
        path=path,
        id=paths.name(folder),
        prompt=prompt,
        invoke=len(skills) == 1,
        empty_workspace=True,
        fixtures=tuple(dict.fromkeys(_fixtures(snapshot, scenario, folder, prompt))),
        setup=scripts[0] if scripts else None,
        assertions=assertions,
        scoring=_FULL_MARKS,
        skip_reason=_skip_reason(scenario, scripts),
        sources=tuple(filter(snapshot.is_file, sources)),
    )


def _beside(path: str, name: str) -> str:
    return paths.join(paths.parent(path), name)


def _skills_around(catalog: Catalog, path: str) -> tuple[Skill, ...]:
    """The skill that holds `evals/`, or else the skills of the tile beside it."""
    if owner := catalog.owner(path):
        return (owner,)
    tile = f"/{path}".rpartition("/evals/")[0][1:]
    skills = [skill for skill in catalog.skills if any(paths.within(copy.path, tile) for copy in skill.copies)]
    in_tiles = [skill for skill in skills if _is_in_a_tile(catalog.snapshot, skill)]
    return tuple(in_tiles or skills)


def _is_in_a_tile(snapshot: Snapshot, skill: Skill) -> bool:
    """False for a skill that the repository only uses, such as one in `.claude/skills`."""
    if all(copy.hosts and not copy.shipped for copy in skill.copies):
        return False
    folders = paths.ancestors(skill.source)
    return any(snapshot.is_file(paths.join(folder, name)) for folder in folders for name in _TILE_MANIFESTS)


def _named_in(context: str, skills: tuple[Skill, ...]) -> tuple[Skill, ...]:
    """A name of one word may be plain English, so it counts only before the word "skill"."""
    names = set(re.findall(r"\w+(?:-\w+)+|\w+(?=`? skill\b)", context))
    return tuple(skill for skill in skills if skill.name in names)


def _checklist(criteria: Field) -> tuple[Rubric, ...]:
    context = criteria["context"].text("").strip()
    checklist = tuple(_criterion(item, context) for item in criteria["checklist"])
    if not checklist:
        raise criteria["checklist"].must_be("a list of criteria")
    return checklist


def _criterion(item: Field, context: str) -> Rubric:
    texts = [text for key in ("name", "criterion", "description") if (text := item[key].text("").strip())]
    if not texts:
        raise item.error("a criterion needs a `description`")
    criterion = ": ".join(texts)
    if context:
        criterion += f"\n\nBackground, which is not itself to be judged: {context}"
    return Rubric(name=texts[0], criterion=criterion, weight=item["max_score"].number(1))


def _scenario(snapshot: Snapshot, path: str) -> Field:
    return Field.root(snapshot.document(path) if snapshot.is_file(path) else Document({}, path))


def _fixtures(snapshot: Snapshot, scenario: Field, folder: str, prompt: str) -> Iterator[Fixture]:
    """What the scenario includes keeps its path. So does a folder beside the task that the task speaks of."""
    for included in scenario["include"].one_or_many():
        yield Fixture(included.repository_path(folder), included.workspace_path())
    for name in ("inputs", "resources"):
        if f"{name}/" in prompt and snapshot.is_folder(paths.join(folder, name)):
            yield Fixture(paths.join(folder, name), name)
    for fixture in _declared_fixtures(scenario):
        if fixture["type"].text("") == "directory":
            target = fixture["installPath"].workspace_path() if fixture["installPath"] else ""
            yield Fixture(fixture["path"].repository_path(folder), target)


def _declared_fixtures(scenario: Field) -> list[Field]:
    return scenario["fixture"].one_or_many() + [fixture for _, fixture in scenario["fixtures"].entries()]


def _setup_scripts(snapshot: Snapshot, scenario: Field, folder: str) -> list[str]:
    if scenario["setup"]:
        return [script.repository_path(folder) for script in scenario["setup"].one_or_many()]
    return list(filter(snapshot.is_file, [paths.join(folder, "setup.sh")]))


def _skip_reason(scenario: Field, scripts: list[str]) -> str | None:
    for fixture in _declared_fixtures(scenario):
        if (kind := fixture["type"].text("")) != "directory":
            return f"it needs a fixture of type '{kind}'"
    if len(scripts) > 1:
        return "it has several setup scripts"
    return None
