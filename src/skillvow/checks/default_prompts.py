"""The prompt that Codex offers for a skill in `agents/openai.yaml`, where it calls a skill that does not exist."""

import re
from collections.abc import Iterable

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Cause, Finding, finding
from skillvow.hosts.table import BUNDLED
from skillvow.project import Project
from skillvow.references.wording import is_placeholder
from skillvow.skills.model import CODEX_SIDECAR_FILE, Skill

_PROMPT = ("interface", "default_prompt")
_CALL = r"(?<!\S)\$([a-z][a-z\d]*(?:[-:][a-z\d]+)+)(?![\w/{<-])"


def check(project: Project) -> Iterable[Finding]:
    for skill in project.catalog.skills:
        path = paths.join(skill.folder, CODEX_SIDECAR_FILE)
        if project.snapshot.is_file(path) and (found := _wrong_call(project, skill, path)):
            yield found


def _wrong_call(project: Project, skill: Skill, path: str) -> Finding | None:
    """A prompt that calls any skill of the repository may call others' too."""
    try:
        document = project.snapshot.document(path)
    except SkillvowError:
        return None
    prompt = document.at(*_PROMPT)
    names = re.findall(_CALL, prompt) if isinstance(prompt, str) else []
    if len(set(names)) != 1 or re.search(rf"[$:]{re.escape(skill.name)}\b(?!-)", prompt):
        return None
    name = names[0]
    if name in BUNDLED or is_placeholder(name):
        return None
    catalog = project.catalog
    if name.rpartition(":")[2] in catalog.names or name in catalog.plugin_names or catalog.is_external(name):
        return None
    own_name = skill.frontmatter.text("name") or skill.name
    message = f"the default prompt calls skill '{name}', which does not exist; this one is '{own_name}'"
    line = document.line(*_PROMPT)
    cause = Cause("missing-skill", name)
    return finding("unknown-skill-mentioned", path, line, message, skill=skill.id, subject=name, cause=cause)
