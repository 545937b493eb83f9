"""What Codex leaves out of a plugin that it installs, or of a project: prompts, pictures and files of hooks."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.manifests import component_paths, describe, invalid_at, manifests_in_use, may_be_built
from skillvow.core import paths
from skillvow.core.documents import Document, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Cause, Finding, unreadable
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.manifest_shapes import CODEX_HOOK_FILE_KEYS, CODEX_MAX_DEFAULT_PROMPTS, CODEX_PICTURES
from skillvow.project import Project
from skillvow.skills.manifests import CODEX, Manifest

_PROJECTS_HOOKS = ".codex/hooks.json"


def check(project: Project) -> Iterable[Finding]:
    hook_files = {_PROJECTS_HOOKS}
    for manifest in manifests_in_use(project.catalog):
        if manifest.host is not CODEX or manifest.is_marketplace:
            continue
        yield from _spare_prompts(manifest.document)
        yield from _faults_of_pictures(project.snapshot, manifest)
        listed = component_paths(mapping(manifest.document.data), "hooks", ())
        written = [path for _, path in listed] if manifest.document.at("hooks") else ["hooks/hooks.json"]
        hook_files.update(paths.join(manifest.root, path) for path in written)
    for path in sorted(hook_files):
        if path.endswith(".json") and project.snapshot.is_file(path):
            yield from _faults_of_hook_file(project.snapshot, path)


def _spare_prompts(document: Document) -> Iterator[Finding]:
    where = ("interface", "defaultPrompt")
    prompts = document.at(*where)
    if isinstance(prompts, list) and len(prompts) > CODEX_MAX_DEFAULT_PROMPTS:
        message = (
            f"{describe(document, where)} has {len(prompts)} prompts, "
            f"and Codex drops all but the first {CODEX_MAX_DEFAULT_PROMPTS}"
        )
        yield invalid_at(document, where, message, "warn", Cause("spare-prompts", ""))


def _faults_of_pictures(snapshot: Snapshot, manifest: Manifest) -> Iterator[Finding]:
    document = manifest.document
    for key in CODEX_PICTURES:
        for where, written in component_paths(mapping(document.at("interface")), key, ("interface",)):
            picture = paths.join(manifest.root, written)
            if paths.escapes(picture):
                continue
            if not written.startswith("./"):
                if snapshot.is_file(picture):
                    message = f"{describe(document, where)} does not start with ./, so Codex ignores it"
                    yield invalid_at(document, where, message, "warn", Cause("wrong-shape", document.path))
            elif not snapshot.exists(picture) and not may_be_built(snapshot, picture):
                message = f"{describe(document, where)} leads to {picture}, which does not exist"
                yield invalid_at(document, where, message, "warn", Cause("path-absent", document.path))


def _faults_of_hook_file(snapshot: Snapshot, path: str) -> Iterator[Finding]:
    try:
        document = snapshot.document(path, repeats=True)
    except SkillvowError as error:
        if path == _PROJECTS_HOOKS:
            yield replace(unreadable(error), level="warn")
        return
    unknown = [key for key in mapping(document.data) if key not in CODEX_HOOK_FILE_KEYS]
    if unknown:
        message = f"has the key `{unknown[0]}`, so Codex runs none of these hooks; it allows `hooks` and `description`"
        yield invalid_at(document, (unknown[0],), message, "warn")
