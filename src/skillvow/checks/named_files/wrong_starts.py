"""`file-not-shipped`: a plugin reaches its own file from a folder in which an install does not put it."""

import re
from collections.abc import Iterator

from skillvow.checks.age import note_if_old
from skillvow.checks.named_files.anchored import end_in_the_repository
from skillvow.checks.named_files.page import (
    GUIDE_FOLDERS,
    HOME_VARIABLES,
    PLUGIN_FOLDER_VARIABLE,
    SCRIPT_ENDINGS,
    Fault,
    Page,
)
from skillvow.checks.named_files.shipping import assumes_the_home_folder, is_only_in_a_plugin, not_installed_there
from skillvow.checks.setup_texts import setup_texts
from skillvow.core import paths
from skillvow.core.findings import Cause
from skillvow.hosts.table import CLAUDE
from skillvow.references.links import parsable_markdown
from skillvow.references.named_files import NamedFile
from skillvow.skills.external import enabled_plugins

_CHANGES_FOLDER = r"\b(?:cd|pushd|docker exec) "
_PLACE_OF_AN_INSTALL = r"\.claude/(?:plugins/marketplaces|plugins/cache|skills)/|\.(?!claude/)"
"""Below the home folder. Another hidden folder is another program's."""
_MOVED_INTO_A_PLUGIN = r"\.claude/(?:skills|docs|prompts|references|agents|commands)/"
_SAYS_WHERE_PATHS_START = (
    r"(?i)CLAUDE_PLUGIN_ROOT|plugin(?:'s)?[-_ ](?:root|dir|folder)|relative to|levels? (?:above|up)\b"
    r"|插件(?:的)?根?目录|プラグインのルート"
)
_SAYS_HOW_TO_FIND_IT = r"(?:absolute|full) path|install(?:ation)? (?:dir|folder|path)|\.claude/plugins/|\bglob `?\*\*/"
_LEADS_A_COMMAND_FOR_ELSEWHERE = r"(?i)\b(?:checkout|maintainers?|(?:user's|the) project's)\b[^\n]*\n+```\w*\n[^`]*\Z"
_ORDERS_TO_READ = r"(?i)\b(?:read|load|follow):? [`*]*\Z"
_IS_FOR_A_CHECKOUT = r"(?i)\b(?:for maintainers|maintainers? only|(?:in|from) (?:a|the|this) checkout)\b"
_COPIES_AGENTS = r"(?i)\b(?:cp|ln|rsync|copy|copies)\b.*\.claude/(?:agents|commands)"
_COPIES_SCRIPTS = r"\b(?:cp|ln|rsync|install) .*scripts"


def assumes_the_project_folder(page: Page, named: NamedFile) -> Fault | None:
    """A plugin's page looks for a file of the plugin in `.claude/`, where it lay before the plugin was made."""
    root = page.plugin_root
    if root is None or named.variable or page.serves_this_project or not re.match(_MOVED_INTO_A_PLUGIN, named.tail):
        return None
    if page.skill and not is_only_in_a_plugin(page):
        return None
    inside = named.tail.removeprefix(".claude/")
    target = paths.join(root, inside)
    if not page.snapshot.is_file(target) or inside.endswith("/SKILL.md"):
        return None
    is_a_part = inside.startswith(("skills/", "agents/")) and not page.is_a_supporting_page
    if not page.wording(named).is_used and not (is_a_part and page.wording(named).region == "span"):
        return None
    if inside.startswith(("agents/", "commands/")) and _may_be_the_projects_copy(page, named, root):
        return None
    readme = parsable_markdown(page.project.catalog, "README.md")
    is_a_fallback = any(f"{start}/{inside}" in page.markdown.text for start in ("PLUGIN_ROOT}", ".agents"))
    in_a_project = rf"(?<!~/)(?<!HOME/)\.claude/{inside.partition('/')[0]}"
    if is_a_fallback or not page.needs(named) or (readme and re.search(in_a_project, readme.text)):
        return None  # it may be installed there too
    return not_installed_there(page, named, inside, Cause("unshipped-file", target))


def _may_be_the_projects_copy(page: Page, named: NamedFile, root: str) -> bool:
    if "overrid" in page.line_with(named).lower():
        return True
    return any(re.search(_COPIES_AGENTS, text) for text in setup_texts(page.project, root))


def assumes_the_users_scripts(page: Page, named: NamedFile) -> Fault | None:
    """A plugin's page runs one of the plugin's scripts from `~/.claude/scripts/`, where nothing puts it."""
    root = page.plugin_root
    if root is None or named.variable not in HOME_VARIABLES or not named.rest.startswith(".claude/scripts/"):
        return None
    inside = named.rest.removeprefix(".claude/")
    if page.serves_this_project or not page.snapshot.is_file(paths.join(root, inside)) or not page.needs(named):
        return None
    if _scripts_are_copied(page, root) or f"PLUGIN_ROOT}}/{inside}" in page.markdown.text:
        return None
    return not_installed_there(page, named, inside, Cause("from-the-checkout", root))


def _scripts_are_copied(page: Page, root: str) -> bool:
    return any(re.search(_COPIES_SCRIPTS, text) for text in (page.markdown.text, *setup_texts(page.project, root)))


def script_from_the_checkout(page: Page) -> Iterator[Fault]:
    """The first command that reaches a plugin's script from the repository's root. It starts in the user's project."""
    root = page.plugin_root
    if not root or page.is_a_supporting_page or page.serves_this_project or "CLAUDE_" in page.markdown.text:
        return
    for named in page.named:
        is_own_script = paths.within(named.tail, root) and named.tail.endswith(SCRIPT_ENDINGS)
        if named.variable or named.rest.startswith("../") or not is_own_script or not page.snapshot.is_file(named.tail):
            continue
        if not _is_run_in_a_block(page, named) or not _is_for_other_projects(page) or _works_on_a_checkout(page, root):
            continue
        inside = named.tail.removeprefix(f"{root}/")
        message = f"runs {named.written}, which only a checkout of this repository has; write ${{CLAUDE_PLUGIN_ROOT}}/{inside}"
        yield Fault(page.finding("file-not-shipped", named, message, cause=Cause("from-the-checkout", root)))
        return


def guide_from_the_checkout(page: Page) -> Iterator[Fault]:
    """The first order to read one of the plugin's files by its path from the repository's root."""
    root = page.plugin_root
    if not root or page.is_a_supporting_page or page.serves_this_project or "CLAUDE_" in page.markdown.text:
        return
    for named in page.named:
        if named.written != named.tail or not paths.within(named.tail, root) or named.tail.endswith(SCRIPT_ENDINGS):
            continue
        if not page.snapshot.is_file(named.tail) or page.snapshot.exists(paths.join(page.folder, named.tail)):
            continue
        if not _is_ordered_to_be_read(page, named) or _works_on_a_checkout(page, root):
            continue
        if page.needs(named) and _is_for_other_projects(page) and not page.may_be_about_skills:
            inside = named.tail.removeprefix(f"{root}/")
            message = f"reads {named.written}, which only a checkout of this repository has; write ${{CLAUDE_PLUGIN_ROOT}}/{inside}"
            found = page.finding("file-not-shipped", named, message, cause=Cause("from-the-checkout", root))
            yield Fault(note_if_old(page.project, found))
            return


def script_from_the_plugins_root(page: Page) -> Iterator[Fault]:
    """The first command that reaches a plugin's script from the plugin's root, which the agent is not told of."""
    root = page.plugin_root
    if not root or page.is_a_supporting_page or page.serves_this_project:
        return
    for named in page.named:
        if named.variable or not named.tail.startswith("scripts/") or not named.tail.endswith(SCRIPT_ENDINGS):
            continue
        if not _lies_only_at_the_plugins_root(page, named, root):
            continue
        if not _is_run_in_a_block(page, named) or not _is_for_other_projects(page):
            continue
        if re.search(_SAYS_WHERE_PATHS_START, page.markdown.text) or page.snapshot.exists(named.tail):
            return
        text_before = page.markdown.text[max(named.start - 500, 0) : named.start]
        if re.search(_LEADS_A_COMMAND_FOR_ELSEWHERE, text_before) or _scripts_are_copied(page, root):
            return
        message = f"runs {named.written}, which is at the plugin's root, where no command starts; write ${{CLAUDE_PLUGIN_ROOT}}/{named.tail}"
        yield Fault(page.finding("file-not-shipped", named, message, cause=Cause("from-the-plugins-root", root)))
        return


def guide_from_the_plugins_root(page: Page) -> Iterator[Fault]:
    """The first guide that a SKILL.md names as its own, or imports with `@`, and that lies at its plugin's root."""
    root = page.plugin_root
    if root is None or page.is_a_supporting_page or page.folder == root or not is_only_in_a_plugin(page):
        return
    for named in page.named:
        if named.variable or not named.rest.endswith(".md"):
            continue
        is_imported = page.markdown.text.endswith("\n@", 0, named.start) and "/" in named.tail
        if not is_imported and not named.rest.startswith("references/"):
            continue
        if not _lies_only_at_the_plugins_root(page, named, root):
            continue
        if re.search(_SAYS_WHERE_PATHS_START, page.markdown.text) or "../references/" in page.markdown.text:
            return
        wording = page.wording(named)
        if wording.is_needed and (wording.is_read or wording.is_consulted):
            message = f"names {named.written}, which is at the plugin's root and not in the skill; write ${{CLAUDE_PLUGIN_ROOT}}/{named.tail}"
            found = page.finding("file-not-shipped", named, message, cause=Cause("from-the-plugins-root", root))
            yield Fault(note_if_old(page.project, found))
            return


def guide_from_an_unknown_folder(page: Page) -> Iterator[Fault]:
    """The first order in a plugin's agent or command to read its guide by a relative path. Neither knows where it lies."""
    root = page.plugin_root
    if root is None or page.skill or page.serves_this_project or page.may_be_about_skills:
        return
    for named in page.named:
        target = _own_guide(page, named, root)
        if target is None or not _is_ordered_to_be_read(page, named) or not page.needs(named):
            continue
        inside = target.removeprefix(f"{root}/")
        is_explained = re.search(f"{_SAYS_WHERE_PATHS_START}|{_SAYS_HOW_TO_FIND_IT}", page.markdown.text)
        if _is_for_other_projects(page) and not is_explained and not _is_copied_into_projects(page, root, inside):
            message = f"reads {named.written}, which the agent seeks in its user's project; write ${{CLAUDE_PLUGIN_ROOT}}/{inside}"
            found = page.finding("file-not-shipped", named, message, cause=Cause("from-the-plugins-root", root))
            yield Fault(note_if_old(page.project, found))
        return


def _is_copied_into_projects(page: Page, root: str, inside: str) -> bool:
    command = rf"\b(?:cp|rsync|[Cc]opy) .*PLUGIN_ROOT\}}\"?/{re.escape(inside.partition('/')[0])}\b"
    pages = (each for each in page.project.loaded_files if paths.within(each.path, root))
    return any(re.search(command, each.markdown.text) for each in pages)


def _own_guide(page: Page, named: NamedFile, root: str) -> str | None:
    """The plugin's page that a path leads to from the page or the plugin's root, unless a project may have its own."""
    if named.variable or "/" not in named.tail or not named.rest.endswith(".md"):
        return None
    if named.tail.startswith((".", "docs/")):
        return None
    is_a_plugins_folder = named.rest.startswith("../") or named.tail.startswith((*GUIDE_FOLDERS, "skills/", "agents/"))
    if not root and not is_a_plugins_folder:
        return None  # where the plugin is the whole repository, any other folder may be the user's
    places = (paths.join(start, named.rest) for start in (page.folder, root))
    target = next((path for path in places if paths.within(path, root) and page.snapshot.is_file(path)), None)
    if target in page.project.catalog.by_path:
        return None  # the agent can call a skill by its name
    return target


def _is_ordered_to_be_read(page: Page, named: NamedFile) -> bool:
    follows_an_order = re.search(_ORDERS_TO_READ, page.markdown.text[max(named.start - 20, 0) : named.start])
    return bool(follows_an_order) and page.wording(named).region != "block"


def unexplained_start(page: Page) -> Iterator[Fault]:
    """The first path from a name such as `$PLUGIN_ROOT` that has no value. Only a skill is told where it lies."""
    root = page.plugin_root
    if root is None or page.skill or page.serves_this_project or "CLAUDE_" in page.markdown.text:
        return
    for named in page.named:
        if not re.fullmatch(PLUGIN_FOLDER_VARIABLE, named.variable) or page.may_be_about_skills:
            continue
        if not page.snapshot.is_file(paths.join(root, named.rest)) or not page.wording(named).is_used:
            continue
        if _is_for_other_projects(page) and page.needs(named) and not _is_explained(page, root, named.variable):
            start = named.written.partition("/")[0]
            message = f"names {named.written}, but nothing gives {start} a value; write ${{CLAUDE_PLUGIN_ROOT}}"
            found = page.finding("file-not-shipped", named, message, cause=Cause("unset-variable", named.variable))
            yield Fault(note_if_old(page.project, found))
        return


def _is_explained(page: Page, root: str, variable: str) -> bool:
    """Whether the README or one of the plugin's files has the name other than at the start of a path."""
    on_its_own = rf"(?<!\w){re.escape(variable)}(?![}}>\"]*/|\w)"
    files = (path for path in page.snapshot.under(root) if path.endswith((".md", ".json", *SCRIPT_ENDINGS)))
    texts = (file.text for path in ("README.md", *files) if (file := parsable_markdown(page.project.catalog, path)))
    return any(re.search(on_its_own, text) for text in texts if variable in text)


def own_folder_in_the_home(page: Page) -> Iterator[Fault]:
    """A plugin's skill that sets a variable to its folder under `~/.claude/skills`, or changes to that folder."""
    if page.skill is None or "/.claude/skills/" not in page.markdown.text or not is_only_in_a_plugin(page):
        return
    folder = (
        rf"(?P<written>(?:~|\$HOME|\$\{{HOME\}})/(?P<rest>\.claude/skills/{re.escape(page.skill.name)}(?:/scripts)?))"
    )
    match = re.search(rf'(?m)^ *(?:cd |[A-Z_]+=)"?{folder}/?"?(?: *$| &&)', page.markdown.text)
    if match is None or "CLAUDE_" in page.markdown.text:
        return
    start, end = match.span("written")
    named = NamedFile(written=match["written"], variable="HOME", rest=match["rest"], start=start, end=end)
    if assumes_the_home_folder(page, named):
        message = f"starts from {named.written}, but a plugin is not installed there; start from ${{CLAUDE_SKILL_DIR}}"
        yield Fault(page.finding("file-not-shipped", named, message))


def script_in_its_authors_checkout(page: Page) -> Iterator[Fault]:
    """The first command that reaches a plugin's script by a way through the home folder that no install makes."""
    root = page.plugin_root
    if root is None or page.is_a_supporting_page or page.serves_this_project:
        return
    for named in page.named:
        if named.variable not in HOME_VARIABLES or re.match(_PLACE_OF_AN_INSTALL, named.rest):
            continue
        target = end_in_the_repository(page, named.rest)
        if target is None or not paths.within(target, root) or not target.endswith(SCRIPT_ENDINGS):
            continue
        if not _is_run_in_a_block(page, named) or not _is_for_other_projects(page):
            continue
        readme = parsable_markdown(page.project.catalog, "README.md")
        if readme is None or named.rest.removesuffix(f"/{target}") not in readme.text:
            inside = target.removeprefix(f"{root}/")
            message = (
                f"runs {named.written}, but a plugin is not installed there; write ${{CLAUDE_PLUGIN_ROOT}}/{inside}"
            )
            yield Fault(page.finding("file-not-shipped", named, message, cause=Cause("from-the-checkout", root)))
        return


def _works_on_a_checkout(page: Page, root: str) -> bool:
    """Whether the page says so, or names the folder that holds the repository's plugins."""
    names_the_plugins = "/" in root and f"`{paths.parent(root)}/`" in page.markdown.text
    return names_the_plugins or bool(re.search(_IS_FOR_A_CHECKOUT, page.markdown.text))


def _lies_only_at_the_plugins_root(page: Page, named: NamedFile, root: str) -> bool:
    lies_beside_the_page = page.snapshot.exists(paths.join(page.folder, named.rest))
    return not lies_beside_the_page and page.snapshot.is_file(paths.join(root, named.rest))


def _is_run_in_a_block(page: Page, named: NamedFile) -> bool:
    wording = page.wording(named)
    return wording.is_in_shell_fence and wording.is_run and wording.is_needed


def _is_for_other_projects(page: Page) -> bool:
    """Whether it is part of a plugin for Claude Code alone, which this project does not use on itself."""
    plugins = [each for each in page.project.catalog.plugins if each.root == page.plugin_root]
    if {each.host for each in plugins} != {CLAUDE}:
        return False  # other hosts have no variable for the plugin's folder
    if plugins[0].name in enabled_plugins(page.snapshot) or re.search(_CHANGES_FOLDER, page.markdown.text):
        return False
    return page.skill is None or is_only_in_a_plugin(page)
