"""The case folders of `claude plugin eval`: `case.yaml` or `prompt.md`, and `graders/`."""

from typing import Any

from skillvow.cases.formats.evals_json import Owner
from skillvow.cases.model import Case, Grader
from skillvow.core import paths
from skillvow.core.documents import as_list, mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.skills.frontmatter import read_frontmatter


def _with_frontmatter(snapshot: Snapshot, path: str) -> tuple[dict[str, Any], str]:
    text = snapshot.text(path)
    frontmatter = read_frontmatter(text, path)
    if frontmatter.error and not frontmatter.missing:
        raise frontmatter.error
    return ({}, text.strip()) if frontmatter.missing else (frontmatter.data, text[frontmatter.body :].strip())


def folder_case(snapshot: Snapshot, folder: str, owner: Owner) -> Case | None:
    described, prompted = f"{folder}/case.yaml", f"{folder}/prompt.md"
    settings = mapping(snapshot.document(described).data) if snapshot.is_file(described) else {}
    prompt = mapping(settings.get("execution")).get("prompt")
    if snapshot.is_file(prompted):
        more, prompt = _with_frontmatter(snapshot, prompted)
        settings |= more
    sources = [*filter(snapshot.is_file, (described, prompted)), *snapshot.under(f"{folder}/graders")]
    if not isinstance(prompt, str) or not prompt.strip():
        raise SkillvowError("a case needs a prompt, under `execution` or in prompt.md", sources[0])
    graders = [
        Grader(str(item.get("name", "grader")), item, "") for item in map(mapping, as_list(settings.get("graders")))
    ]
    in_files = (path for path in snapshot.under(f"{folder}/graders") if path.endswith(".md"))
    graders += [Grader(paths.name(path)[:-3], *_with_frontmatter(snapshot, path)) for path in in_files]
    named = (g.settings.get("input_match") for g in graders if g.settings.get("tool") == "Skill")
    context, runs = mapping(settings.get("context")), settings.get("runs")
    setup = next((paths.join(folder, name) for name in strings(context.get("scaffold_script"))), None)
    if not (skills := owner(next(named, None))):
        return None
    return Case(
        skills,
        sources[0],
        paths.name(folder),
        1,
        prompt,
        invoke=False,
        fixtures=tuple((paths.join(folder, name), paths.join("", name)) for name in strings(context.get("add_dirs"))),
        setup=setup,
        graders=tuple(graders),
        runs=runs if type(runs) is int and 0 < runs <= 100 else None,
        sources=(*sources[1:], *filter(None, [setup])),
    )
