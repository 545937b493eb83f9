"""Scripts that a hook runs, and that are gone, out of its reach or lack the execute bit."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks import hook_variables
from skillvow.checks.age import note_if_old
from skillvow.checks.hook_commands import (
    PLUGIN_ROOT,
    PROJECT_FOLDER,
    RELATIVE,
    HookCommand,
    commands_of_settings,
    has_a_fallback,
    hook_commands,
    script_in,
)
from skillvow.checks.hook_reach import out_of_reach
from skillvow.checks.hook_shapes import hook_documents
from skillvow.checks.manifests import component_paths, local_claude_entries, manifests_in_use
from skillvow.checks.named_files.executable import is_made_executable_at_setup, lacks_execute_bit, unexecutable_script
from skillvow.checks.named_files.removed import missing_script
from skillvow.core import paths
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, unreadable
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.loaded_files import LoadedFile
from skillvow.references.paths import is_template

_SETTINGS = "/.claude/settings.json"
_OTHER_HOSTS_FILES = (".codex/hooks.json", ".cursor/hooks.json", ".gemini/settings.json")
_ANY_PLUGINS_ROOT = r"(?:\$\{?(?:\w*PLUGIN_ROOT|extensionPath)\}?\"?/|\./)"
_PROJECT_ROOT = rf"(?:{PROJECT_FOLDER}/|{RELATIVE})"
"""A project's hook starts in the project's folder, so a relative path does too."""
_SCRIPT_OF_THE_PLUGIN = rf"(?<!=)(?<!=\"){PLUGIN_ROOT}([\w./-]+\.(?:py|sh|rb|[cm]?[jt]s))(?=[\"' ;)]|\Z)"
_GUIDE_OF_THE_PLUGIN = rf"\bcat +\"?{PLUGIN_ROOT}([\w./-]+\.md)(?=[\"' ;)]|\Z)"
_MAY_DO_WITHOUT = r"(?:\[|\btest) +(?:! +)?-[efrsx] |exists|\btry ?\{|\.local\.|\brun build\b| # "
_WRITES_OR_LISTS = (
    r"\b(?:echo|printf|cp|ln|tee|curl|touch|rm|ls)\b[^&;|]*PLUGIN_ROOT|(?:>| -o| --out\S*) *\"?\$\{?CLAUDE_PLUGIN_ROOT"
)
_SETUP_SCRIPT = r"(?:setup|install|bootstrap)[\w-]*\.\w+"


def check(project: Project) -> Iterable[Finding]:
    snapshot = project.snapshot
    of_claude_plugins = list(hook_documents(project.catalog))
    by_plugin = [(root, hook_commands(document)) for root, document in of_claude_plugins]
    for root, marketplace, where in local_claude_entries(project.catalog):
        by_plugin.append((root, hook_commands(marketplace, where)))
    for root, commands in by_plugin:
        faults = [
            *_faults_in_a_plugin(project, commands, root),
            *out_of_reach(snapshot, commands, root),
            *hook_variables.of_a_plugin(commands),
        ]
        yield from faults
        faulty_lines = {found.line for found in faults}
        if unquoted := hook_variables.first_without_quotes(
            [each for each in commands if each.line not in faulty_lines]
        ):
            yield note_if_old(project, unquoted)
    for file in project.loaded_files:
        if "hooks" in file.frontmatter.data and file.path.startswith(".claude/"):
            yield from _faults_in_frontmatter(project, file)
    for path in snapshot.named("settings.json"):
        root = f"/{path}".removesuffix(_SETTINGS).lstrip("/")
        if not f"/{path}".endswith(_SETTINGS) or (root and not _has_skills_of_its_own(project, root)):
            continue
        try:
            commands = commands_of_settings(snapshot.document(path, repeats=True))
        except SkillvowError as error:
            yield replace(unreadable(error), level="warn")
            continue
        yield from _faults(project, commands, root, _PROJECT_ROOT)
        yield from hook_variables.of_a_project(commands)
        if relative := hook_variables.first_relative_guard(snapshot, commands, root):
            yield note_if_old(project, relative)
    yield from _faults_for_other_hosts(project, checked={document.path for _, document in of_claude_plugins})


def _faults_in_a_plugin(project: Project, commands: list[HookCommand], root: str) -> Iterator[Finding]:
    """Every install has the same files, so a missing one is a fault wherever it stands, and even before `|| true`."""
    found = {each.subject: each for each in _faults(project, commands, root, PLUGIN_ROOT)}
    for command in commands:
        if re.search(_MAY_DO_WITHOUT, command.text) or re.search(_WRITES_OR_LISTS, command.text):
            continue
        written = re.findall(_SCRIPT_OF_THE_PLUGIN, command.text) + re.findall(_GUIDE_OF_THE_PLUGIN, command.text)
        named = [paths.join(root, path) for path in written]
        if has_a_fallback(command.text) and any(map(project.snapshot.exists, named)):
            continue
        for script in named:
            if missing := missing_script(project, command.runner, script, command.document.path, command.line):
                found.setdefault(script, missing)
    yield from found.values()


def _faults_for_other_hosts(project: Project, checked: set[str]) -> Iterator[Finding]:
    snapshot = project.snapshot
    starts = dict.fromkeys((*_OTHER_HOSTS_FILES, *snapshot.matching(".github/hooks/*.json")), ("", _PROJECT_ROOT))
    for manifest in manifests_in_use(project.catalog):
        if manifest.host not in (CLAUDE, None) and not manifest.is_marketplace:
            listed = (written for _, written in component_paths(mapping(manifest.document.data), "hooks", ()))
            for written in ("hooks/hooks.json", *listed):
                starts[paths.join(manifest.root, written)] = (manifest.root, _ANY_PLUGINS_ROOT)
    for path, (root, root_pattern) in starts.items():
        if path in checked:
            continue
        try:
            document = snapshot.document(path, repeats=True)
        except SkillvowError:
            continue  # it is not there, or has comments, as some hosts allow
        for found in _faults(project, hook_commands(document), root, root_pattern):
            # Some versions start a hook in the folder of its file.
            from_the_root = found.subject.removeprefix(f"{root}/")
            if not snapshot.exists(paths.join(paths.parent(path), from_the_root)):
                yield found


def _faults_in_frontmatter(project: Project, file: LoadedFile) -> Iterator[Finding]:
    """A skill's own script is left to the check of named files, which reads the frontmatter too."""
    folder = paths.parent(file.path)
    for found in _faults(project, hook_commands(file.frontmatter.document), "", _PROJECT_ROOT):
        is_own = paths.within(found.subject, folder) and file.skill and found.code == "file-missing"
        if not is_own and not project.snapshot.exists(paths.join(folder, found.subject)):
            yield replace(found, skill=file.skill)


def _has_skills_of_its_own(project: Project, folder: str) -> bool:
    """Settings in any other subfolder are often a sample."""
    is_a_sample = is_template(f"{folder}/", "")
    return not is_a_sample and any(path.startswith(f"{folder}/.claude/") for path in project.catalog.by_path)


def _faults(project: Project, commands: list[HookCommand], root: str, root_pattern: str) -> Iterator[Finding]:
    """`root_pattern` matches how a path in the folder `root` starts. Each script is reported once."""
    snapshot = project.snapshot
    seen = set()
    for command in commands:
        match = script_in(command.text, root_pattern)
        if match is None or has_a_fallback(command.text):
            continue
        script = paths.join(root, match["path"])
        if script in seen or paths.escapes(script):
            continue
        path = command.document.path
        if found := missing_script(project, command.runner, script, path, command.line):
            seen.add(script)
            yield replace(found, level="note") if _may_be_installed(project, commands, script) else found
        elif not match["interpreter"] and lacks_execute_bit(snapshot, script):
            if is_made_executable_at_setup(project.catalog, script):
                continue
            seen.add(script)
            yield unexecutable_script(snapshot, command.runner, script, path, command.line)


def _may_be_installed(project: Project, commands: list[HookCommand], script: str) -> bool:
    """Whether the repository keeps the script in another place, and a hook sets things up when a session starts."""
    if script in project.past.deleted or not project.snapshot.named(paths.name(script)):
        return False
    at_the_start = (command.text for command in commands if "SessionStart" in command.where)
    for command in at_the_start:
        runs_another_script = re.search(_SETUP_SCRIPT, command) and paths.name(script) not in command
        if runs_another_script or re.search(r"\b(?:cp|ln|rsync) ", command):
            return True
    return False
