"""Vally: a YAML file with `stimuli`."""

from collections.abc import Iterator, Sequence

from skillvow.cases.assertions import SkillsFired, Unsupported, expectation
from skillvow.cases.fields import Field, has_top_key
from skillvow.cases.formats.vally_graders import JUDGED_TYPES, read_graders, read_rubric
from skillvow.cases.formats.vally_params import FilledFile
from skillvow.cases.model import AgentSettings, Assertion, Case, Fixture, Scoring
from skillvow.cases.owners import is_sample, skill_of_file
from skillvow.core import paths
from skillvow.core.documents import mapping, strings
from skillvow.core.errors import ForeignCasesError
from skillvow.core.snapshot import Snapshot
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_PROJECT_FILE = ".vally.yaml"
_TRAJECTORY_VARIABLE = "EVALUATE_GRADER_INPUT"


def claims(catalog: Catalog, path: str) -> bool:
    if not path.endswith((".yaml", ".yml")) or is_sample(catalog, path):
        return False
    return has_top_key(catalog.snapshot, path, "stimuli")


def read(catalog: Catalog, path: str) -> Iterator[Case]:
    """A stimulus that names none of the repository's skills tests something else, and is left out."""
    file = FilledFile(catalog.snapshot, path)
    if not list(file.top["stimuli"]):
        raise file.top["stimuli"].error("`stimuli` must list at least one stimulus")
    for stimulus in file.top["stimuli"]:
        if case := _read_stimulus(catalog, file, stimulus):
            yield case


def _read_stimulus(catalog: Catalog, file: FilledFile, stimulus: Field) -> Case | None:
    top = file.top
    path = top.document.path
    folder = paths.parent(path)
    prompt, *follow_ups = stimulus["turns"].texts() or (stimulus["prompt"].text(),)
    environments = [_environment(catalog.snapshot, holder) for holder in (top, stimulus)]
    fixtures = tuple(fixture for settings in environments for fixture in _fixtures(settings, folder))
    grading_fixtures = tuple(
        fixture for holder in (top, stimulus) for fixture in _fixtures(holder["grading_environment"], folder)
    )
    assertions = _assertions(catalog.snapshot, top, stimulus, (*fixtures, *grading_fixtures))
    skills = _skills(catalog, top, stimulus, environments, assertions)
    if not skills:
        return None
    defaults = top["defaults"] or top["config"]
    variables = {name: value.text() for settings in environments for name, value in settings["env"].entries()}
    project_files = {settings.document.path for settings in environments} - {path}
    return Case(
        skills=skills,
        path=path,
        id=stimulus["name"].text(),
        line=stimulus.line,
        format="vally",
        prompt=prompt,
        follow_ups=tuple(follow_ups),
        invoke=False,
        empty_workspace=True,
        fixtures=fixtures,
        grading_fixtures=grading_fixtures,
        setup_commands=tuple(line for settings in environments for line in settings["commands"].texts()),
        agent=AgentSettings(timeout=_timeout(file, stimulus, defaults), env=variables),
        assertions=tuple(assertions),
        scoring=_scoring(top["scoring"]["threshold"]),
        runs=None if file.unfilled_in(defaults["runs"]) else defaults["runs"].integer(minimum=1),
        skip_reason=_skip_reason(file, stimulus, environments),
        sources=(*file.sources, *project_files),
    )


def _environment(snapshot: Snapshot, holder: Field) -> Field:
    """It is written in place, or is the name of one in the nearest `.vally.yaml`. Its paths start at the eval file."""
    field = holder["agent_environment"] or holder["environment"]
    path = holder.document.path
    if not isinstance(field.value, str):
        return field
    above = (paths.join(folder, _PROJECT_FILE) for folder in paths.ancestors(path))
    project_file = next(filter(snapshot.is_file, above), None)
    if project_file is None:
        message = f"no {_PROJECT_FILE} lies above this file to define an environment called '{field.value}'"
        raise ForeignCasesError(message, path, field.line)
    if named := Field.root(snapshot.document(project_file))["environments"][field.value]:
        return named
    raise field.error(f"no {_PROJECT_FILE} above this file has an environment called '{field.value}'")


def _fixtures(settings: Field, folder: str) -> list[Fixture]:
    return [Fixture(file["src"].repository_path(folder), file["dest"].workspace_path()) for file in settings["files"]]


def _assertions(snapshot: Snapshot, top: Field, stimulus: Field, fixtures: tuple[Fixture, ...]) -> list[Assertion]:
    kinds = {grader["type"].text() for grader in stimulus["graders"]}
    runs_programs = "program" in kinds and not _reads_trajectory(snapshot, stimulus, fixtures)
    assertions = read_graders(stimulus, top["scoring"]["weights"], runs_programs=runs_programs)
    rubric = read_rubric(stimulus)
    if not kinds:
        assertions += map(expectation, rubric)
    elif rubric and kinds.isdisjoint(JUDGED_TYPES):
        assertions.append(Unsupported(name="rubric", type_name="rubric with no prompt grader", weight=0))
    required = stimulus["constraints"]["expect_skills"].texts()
    forbidden = stimulus["constraints"]["reject_skills"].texts()
    if required or forbidden:
        assertions.append(SkillsFired(name="constraints", required=required, forbidden=forbidden))
    for key in ("expect_tools", "reject_tools"):
        if stimulus["constraints"][key]:
            assertions.append(Unsupported(name=key, type_name=f"constraints.{key}", weight=0))
    return assertions


def _reads_trajectory(snapshot: Snapshot, stimulus: Field, fixtures: tuple[Fixture, ...]) -> bool:
    """Whether a `program` grader may read Vally's own record of the run, which is not written here."""
    graders = str(stimulus["graders"].value)
    files = [path for source, _ in fixtures for path in (source, *snapshot.under(source)) if snapshot.is_file(path)]
    renamed = {source for source, target in fixtures if paths.name(target) in graders}
    scripts = [path for path in files if path in renamed or paths.name(path) in graders]
    return _TRAJECTORY_VARIABLE in graders or any(_TRAJECTORY_VARIABLE.encode() in snapshot.read(s) for s in scripts)


def _skills(
    catalog: Catalog, top: Field, stimulus: Field, environments: list[Field], assertions: list[Assertion]
) -> tuple[Skill, ...]:
    """The skill that the tags or the path name, and those that must fire. With neither, those that are loaded."""
    path = top.document.path
    tagged = strings(mapping(stimulus["tags"].value).get("skill") or mapping(top["tags"].value).get("skill"))
    loaded = [
        catalog.owner(paths.join(paths.join(paths.parent(path), entry.removesuffix("SKILL.md")), "SKILL.md"))
        for settings in environments
        for entry in settings["skills"].texts()
    ]
    required = [name for assertion in assertions if isinstance(assertion, SkillsFired) for name in assertion.required]
    fired = [skill for name in required for skill in catalog.resolve(name, path)[:1]]
    named = skill_of_file(catalog, path, *tagged)
    namesakes = [skill for skill in loaded if skill and named and skill.name == named.name]
    subjects: Sequence[Skill | None]
    if namesakes:
        subjects = namesakes
    elif named:
        subjects = [named]
    else:
        subjects = fired or loaded
    return tuple({skill.id: skill for skill in (*subjects, *fired) if skill}.values())


def _timeout(file: FilledFile, stimulus: Field, defaults: Field) -> float | None:
    field = stimulus["constraints"]["max_duration"] or defaults["timeout"]
    return None if file.unfilled_in(field) else field.seconds() or None


def _scoring(threshold: Field) -> Scoring | None:
    if not threshold:
        return None
    if threshold.number() > 1:
        raise threshold.must_be("a number from 0 to 1")
    return Scoring(threshold=threshold.number(), averages_runs=True)


def _skip_reason(file: FilledFile, stimulus: Field, environments: list[Field]) -> str | None:
    if stimulus["simulation"].mapping():
        return "it needs simulated tools"
    if list(stimulus["attachments"]):
        return "it needs attachments"
    for settings in environments:
        if settings["mcpServers"].mapping():
            return "it needs MCP servers"
        if settings["git"]:
            return "it needs a git checkout as its workspace"
        if any(entry["dest_root"].value == "assets" for entry in settings["files"]):
            return "it needs Vally's assets folder"
    if name := file.unfilled_in(stimulus):
        return f"it needs one value for the parameter {name}"
    return None
