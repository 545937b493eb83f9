"""Scripts that a Claude Code hook runs, and that are gone or lack the execute bit."""

import re
from collections.abc import Iterable, Iterator

from skillvow.checks.named_files.executable import lacks_execute_bit, setting_execute_bit
from skillvow.checks.plugin_hooks import hook_documents
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath, as_list, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.project import Project

_SETTINGS = ".claude/settings.json"
_SCRIPT = (
    r"\A(?P<interpreter>(?:python[\d.]*|(?:ba|z)?sh|node|bun|ruby|perl|(?:bun|uv|deno) run)(?: +-[\w-]+)* +)?"
    r"\"?\$\{?VARIABLE\}?\"?/(?P<path>[\w./-]+)(?=[\" ]|\Z)(?!.*\|\|)"
)
"""The script that a command starts with. After `||`, the command has a way to do without it."""


def check(project: Project) -> Iterable[Finding]:
    snapshot = project.snapshot
    for root, document in hook_documents(project.catalog):
        yield from _faults(snapshot, document, root, "CLAUDE_PLUGIN_ROOT")
    if not snapshot.is_file(_SETTINGS):
        return
    try:
        settings = snapshot.document(_SETTINGS, repeats=True)
    except SkillvowError:
        return
    yield from _faults(snapshot, settings, "", "CLAUDE_PROJECT_DIR")


def _commands(document: Document) -> Iterator[tuple[KeyPath, str]]:
    for event, groups in mapping(mapping(document.data).get("hooks")).items():
        for group_index, group in enumerate(as_list(groups)):
            for index, hook in enumerate(as_list(mapping(group).get("hooks"))):
                if isinstance(command := mapping(hook).get("command"), str):
                    yield ("hooks", event, group_index, "hooks", index, "command"), command


def _faults(snapshot: Snapshot, document: Document, root: str, variable: str) -> Iterator[Finding]:
    """`variable` stands for the folder `root`. Each script is reported once."""
    seen = set()
    for where, command in _commands(document):
        match = re.search(_SCRIPT.replace("VARIABLE", variable), command)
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
            seen.add(script)
            message = f"a hook runs {script} directly, but git has it without the execute bit"
            fix = setting_execute_bit(snapshot, script)
            yield finding("script-not-executable", document.path, line, message, subject=script, fix=fix)
