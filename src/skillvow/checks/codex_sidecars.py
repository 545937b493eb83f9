"""A skill's `agents/openai.yaml`, where Codex ignores it or a part of it."""

from collections.abc import Iterable, Iterator

from skillvow.checks.manifests import describe, may_be_built
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.manifest_shapes import CODEX_SIDECAR, CODEX_SIDECAR_SECTIONS, misfits
from skillvow.project import Project
from skillvow.skills.model import CODEX_SIDECAR_FILE, Skill

_ICONS = ("icon_small", "icon_large")
_IGNORES_THE_FILE = "so Codex ignores the whole file"


def check(project: Project) -> Iterable[Finding]:
    for skill in project.catalog.skills:
        path = paths.join(skill.folder, CODEX_SIDECAR_FILE)
        if not project.snapshot.is_file(path):
            continue
        try:
            document = project.snapshot.document(path)
        except SkillvowError as error:
            message = f"{error.message}, {_IGNORES_THE_FILE}"
            yield finding("host-quirk", path, error.line, message, skill=skill.id, subject="syntax")
            continue
        if mapping(document.data):
            yield from _wrong_keys(skill, document)
            yield from _missing_icons(project.snapshot, skill, document)


def _wrong_keys(skill: Skill, document: Document) -> Iterator[Finding]:
    for where, fault in misfits(document.data, CODEX_SIDECAR):
        yield _quirk(skill, document, where, f"{describe(document, where)} {fault}, {_IGNORES_THE_FILE}")
    data = mapping(document.data)
    for section, keys in CODEX_SIDECAR_SECTIONS.items():
        misplaced = [key for key in keys if key in data and key not in mapping(data.get(section))]
        if misplaced:
            named = ", ".join(f"`{key}`" for key in misplaced)
            yield _quirk(skill, document, (misplaced[0],), f"Codex reads {named} only under `{section}:`")


def _quirk(skill: Skill, document: Document, where: KeyPath, message: str) -> Finding:
    key = str(where[-1])
    line = document.line(*where)
    return finding("host-quirk", document.path, line, message, skill=skill.id, subject=key, cause=Cause("sidecar", key))


def _missing_icons(snapshot: Snapshot, skill: Skill, document: Document) -> Iterator[Finding]:
    for key in _ICONS:
        written = document.at("interface", key)
        if not isinstance(written, str) or not written.startswith(("./", "../", "assets/")):
            continue
        icon = paths.join(skill.folder, written)
        if paths.escapes(icon) or snapshot.exists(icon) or may_be_built(snapshot, icon):
            continue
        message = f"`{key}` names {written}, which does not exist"
        line = document.line("interface", key)
        cause = Cause("missing-icon", paths.name(icon))
        yield finding("file-missing", document.path, line, message, skill=skill.id, subject=written, cause=cause)
