"""Scripts that a Claude Code hook runs, and that are gone, out of its reach or lack the execute bit."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.named_files.executable import execute_bit_command, is_made_executable_at_setup, lacks_execute_bit
from skillvow.checks.plugin_hooks import hook_documents
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding, unreadable
from skillvow.core.snapshot import Snapshot
from skillvow.project import Project
from skillvow.references.paths import is_template
from skillvow.skills.catalog import Catalog

_SETTINGS = "/.claude/settings.json"
_PLUGIN_ROOT = r"\$\{?CLAUDE_PLUGIN_ROOT\}?\"?/"
_PROJECT_FOLDER = r"(?:\$\{?CLAUDE_PROJECT_DIR(?::-[.$\w]+)?\}?|\$\(git rev-parse --show-toplevel\))\"?"
_RELATIVE = r"(?=[\w.-]+/[\w./-]*\.\w)"
_PROJECT_ROOT = rf"(?:{_PROJECT_FOLDER}/|{_RELATIVE})"
"""A project's hook starts in the project's folder, so a relative path does too."""
_INTERPRETER = (
    r"(?:python[\d.]*|(?:ba|z)?sh|node|bun|ruby|perl|npx tsx|(?:bun|uv|deno) run(?: python3?)?)(?: +-[\w-]+)* +"
)


def check(project: Project) -> Iterable[Finding]:
    snapshot = project.snapshot
    for root, document in hook_documents(project.catalog):
        yield from _faults(project.catalog, document, root, _PLUGIN_ROOT)
        yield from _relative_to_the_plugin(snapshot, document, root)
    for path in snapshot.named("settings.json"):
        root = f"/{path}".removesuffix(_SETTINGS).lstrip("/")
        if not f"/{path}".endswith(_SETTINGS) or (root and not _has_skills_of_its_own(project, root)):
            continue
        try:
            yield from _faults(project.catalog, snapshot.document(path, repeats=True), root, _PROJECT_ROOT)
        except SkillvowError as error:
            yield replace(unreadable(error), level="warn")


def _relative_to_the_plugin(snapshot: Snapshot, document: Document, root: str) -> Iterator[Finding]:
    """A hook starts in the user's project, where the plugin's scripts are not."""
    for where, command in _commands(document):
        match = _script_in(command, _RELATIVE)
        if match is None:
            continue
        places = (paths.join(start, match["path"]) for start in (root, paths.parent(document.path)))
        if found := next(filter(snapshot.is_file, places), None):
            script = found.removeprefix(f"{root}/")
            message = f"a hook looks for {match['path']} in the user's project; write ${{CLAUDE_PLUGIN_ROOT}}/{script}"
            yield finding("file-not-shipped", document.path, document.line(*where), message, subject=script)


def _has_skills_of_its_own(project: Project, folder: str) -> bool:
    """Settings in any other subfolder are often a sample."""
    is_a_sample = is_template(f"{folder}/", "")
    return not is_a_sample and any(path.startswith(f"{folder}/.claude/") for path in project.catalog.by_path)


def _script_in(command: str, root_pattern: str) -> re.Match[str] | None:
    """The script that a command starts with. After `||`, the command has a way to do without it."""
    start = rf"(?:cd \"?{_PROJECT_FOLDER} && )?(?P<interpreter>{_INTERPRETER})?\"?{root_pattern}"
    return re.match(rf"{start}(?P<path>[\w./-]+)(?=[\" ]|\Z)(?!.*\|\|)", command)


def _commands(document: Document) -> Iterator[tuple[KeyPath, str]]:
    for event, groups in mapping(mapping(document.data).get("hooks")).items():
        for group_index, group in enumerate(as_list(groups)):
            for index, hook in enumerate(as_list(mapping(group).get("hooks"))):
                if isinstance(command := mapping(hook).get("command"), str):
                    yield ("hooks", event, group_index, "hooks", index, "command"), command


def _faults(catalog: Catalog, document: Document, root: str, root_pattern: str) -> Iterator[Finding]:
    """`root_pattern` matches how a path in the folder `root` starts. Each script is reported once."""
    snapshot = catalog.snapshot
    seen = set()
    for where, command in _commands(document):
        match = _script_in(command, root_pattern)
        if match is None:
            continue
        script = paths.join(root, match["path"])
        if script in seen or paths.escapes(script):
            continue
        line = document.line(*where)
        if not snapshot.exists(script) and not snapshot.ignored([script]):
            seen.add(script)
            message = f"a hook runs {script}, which does not exist"
            yield finding("file-missing", document.path, line, message, subject=script)
        elif not match["interpreter"] and lacks_execute_bit(snapshot, script):
            if is_made_executable_at_setup(catalog, script):
                continue
            seen.add(script)
            message = f"a hook runs {script} directly, but git has it without the execute bit"
            fix = execute_bit_command(snapshot, script)
            yield finding("script-not-executable", document.path, line, message, subject=script, fix=fix)
