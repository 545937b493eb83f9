"""`new`."""

import os

from skillvow.api.handoff import require_authoring
from skillvow.api.opening import PathLike, open_project
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import ordered
from skillvow.core.text import command_line
from skillvow.handoffs import authoring, authoring_model, creation
from skillvow.handoffs.reading import read_document
from skillvow.handoffs.scaffold import NewResult
from skillvow.skills.names import name_problem


def new(
    name: str | None = None, *, handoff: PathLike | None = None, folder: str | None = None, path: PathLike = "."
) -> NewResult:
    """Scaffold a skill with its contract and first cases, from a name or from an authoring handoff that passes its gate."""
    if (name is None) == (handoff is None):
        raise SkillvowError("give either a name or --handoff")
    catalog = open_project(path).catalog
    if name is not None:
        if problem := name_problem(name):
            raise SkillvowError(f"'{name}' is no valid skill name: it {problem}")
        target = paths.join(creation.usual_skills_dir(catalog) if folder is None else folder, f"{name}/SKILL.md")
        task = f"{name.replace('-', ' ').capitalize()}: say here what this skill does, and when to use it"
        return creation.create(catalog, authoring_model.blank(target, name, task, "Say what a finished result is", []))
    document = read_document(file := os.fspath(handoff or ""))
    require_authoring(document)
    fix = command_line("new", "--handoff", file)
    model, findings, _ = authoring.gate(document, fix)
    if model and not findings:
        findings = list(creation.unmet_needs(catalog, model, document, fix))
    return creation.create(catalog, model) if model and not findings else NewResult(None, [], ordered(findings))
