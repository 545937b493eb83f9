"""`file-not-shipped`: a path works for its author, and not for someone who installs the skill."""

import os
import re
from collections.abc import Iterator

from msgspec.structs import replace

from skillvow.checks.named_files.examples import is_an_example
from skillvow.checks.named_files.page import GUIDE_FOLDERS, HOME_VARIABLES, SCRIPT_ENDINGS, Fault, Page
from skillvow.core import paths
from skillvow.core.findings import Cause, Finding
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.references.layout import heading_above
from skillvow.references.links import parsable_markdown
from skillvow.references.named_files import NamedFile, links_upwards
from skillvow.references.surfaces import describes
from skillvow.skills.frontmatter import read_frontmatter

INVENTED_VARIABLE = r"CLAUDE_(?!SKILL_DIR\b|PLUGIN_ROOT\b)(?:CURRENT_)?(?:SKILLS?|PLUGINS?)_(?:ROOT|DIR|PATH|HOME)"
_RECORD_OF_A_DECISION = r"(?i)(?:^|/)(?:adrs?|decisions|rfcs?)/"
"""A link to one is there for people, and not for the agent to follow."""
_SETS_OR_TESTS_A_VARIABLE = (
    r"CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)(?:=|:[-+=?]|\W{0,2} is (?:not |un)?set)|-[nz] \W{1,3}CLAUDE_"
)
_HEADS_UPKEEP = r"\W*(?:maintenance|(?:for )?maintainers|maintaining this skill|维护|メンテナンス|유지 ?보수)\W*"
_IN_THE_MANUAL = r"(?:^|/)docs/.*\.md$"
_LOCAL_FILE = r"(?:^|/)(?:dist|build|out|node_modules|\.?venv)/|\.local\."
_COPIES_INTO_THE_HOME = (
    r"\b(?:(?:cp -[rRa]\w*|ln -s\w*|git clone) \S+|cd(?= \S+skills/?\s)) \"?(?:~|\$HOME)/\.claude/skills"
)
_MANUAL_INSTALL = r"(?i)\binstall\w* (?:it )?(?:manually|by hand|globally)|\b(?:manual(?:ly)?|personal(?: skill)?) install|\binstall\w*`? (?:puts|copies|links)\b|\bafter `[\w/]*install\.sh`|手[动動](?:方式|安装|安裝|インストール)"


def ignored_by_git(project: Project, path: str, missing: Finding) -> Finding | None:
    """What a finding about a missing file becomes when git ignores its path. One that is nowhere may be generated."""
    was_tracked = project.was_a_file_before_the_change(path)
    if not _is_source(path) or not (was_tracked or os.path.isfile(f"{project.snapshot.root}/{path}")):
        return None
    message = f"git ignores {path}, so nobody who clones the repository has it"
    return replace(missing, code="file-not-shipped", level="warn", message=message, cause=None)


def _is_source(path: str) -> bool:
    """A script or guide. Other ignored files, such as settings and build output, are meant to stay local."""
    if re.search(_LOCAL_FILE, path):
        return False
    return path.endswith(SCRIPT_ENDINGS) or paths.name(paths.parent(path)) in GUIDE_FOLDERS


def invented_variable(page: Page, named: NamedFile) -> Fault | None:
    is_assigned = f"{named.variable}=" in page.markdown.text
    if is_assigned or not page.wording(named).is_needed:
        return None
    real = "CLAUDE_SKILL_DIR" if "SKILL" in named.variable else "CLAUDE_PLUGIN_ROOT"
    message = f"no host sets {named.variable}, so {named.written} leads nowhere; did you mean ${{{real}}}?"
    return Fault(page.finding("file-not-shipped", named, message))


def variable_without_braces(page: Page) -> Iterator[Fault]:
    """The first command that counts on `$CLAUDE_PLUGIN_ROOT`. The host fills in only the form with braces."""
    text = page.markdown.text
    if "$CLAUDE_" not in text or re.search(_SETS_OR_TESTS_A_VARIABLE, text):
        return
    loaded = next((file for file in page.project.loaded_files if file.path == page.path and CLAUDE in file.hosts), None)
    if loaded is None:
        return
    body = loaded.frontmatter.body  # a hook in the frontmatter does get the variables
    for named in page.named:
        if named.start < body or not named.written.startswith(("$CLAUDE_PLUGIN_ROOT/", "$CLAUDE_SKILL_DIR/")):
            continue
        wording = page.wording(named)
        if wording.is_run and wording.is_needed and not wording.is_in_sample_code and not is_an_example(page, named):
            message = f"runs {named.written}, but the shell has no such variable; write ${{{named.variable}}}"
            yield Fault(page.finding("file-not-shipped", named, message, cause=Cause("no-braces", named.variable)))
            return


def not_shipped(page: Page, named: NamedFile, target: str) -> Fault | None:
    if target in page.project.catalog.by_path and named.variable in HOME_VARIABLES:
        return None  # a skill has no need to read itself, so this is its user's version
    if assumes_the_home_folder(page, named):
        reason = f"a plugin is not installed there; write ${{CLAUDE_SKILL_DIR}}/{page.after_own_folder(named)}"
    elif _leaves_the_plugin(page, named, target):
        reason = "it is outside the plugin, and only the plugin's folder is installed"
    else:
        return None
    if not is_only_in_a_plugin(page) or not page.needs(named):
        return None
    message = f"names {named.written}, but {reason}"
    return Fault(page.finding("file-not-shipped", named, message, cause=Cause("unshipped-file", target)))


def not_installed_there(page: Page, named: NamedFile, inside: str, cause: Cause) -> Fault:
    """`inside` is the file's path from the plugin's root."""
    message = f"names {named.written}, but a plugin is not installed there; write ${{CLAUDE_PLUGIN_ROOT}}/{inside}"
    return Fault(page.finding("file-not-shipped", named, message, cause=cause))


def links_out_of_the_plugin(page: Page) -> Iterator[Fault]:
    """Links that the agent is told to follow. Others, such as one to the licence, are for people."""
    if "](../" not in page.markdown.text or not is_only_in_a_plugin(page):
        return
    for named in links_upwards(page.markdown.text):
        target = paths.join(paths.parent(page.path), named.rest)
        if paths.escapes(target) or not page.snapshot.is_file(target) or describes(target):
            continue
        if re.search(_RECORD_OF_A_DECISION, target):
            continue
        wording = page.wording(named)
        if wording.region == "span" or not wording.is_read:
            continue
        if fault := not_shipped(page, named, target):
            yield fault


def assumes_the_home_folder(page: Page, named: NamedFile) -> bool:
    """A page that explains how to install the skill by hand is right to name that folder."""
    if named.variable not in HOME_VARIABLES or not named.rest.startswith(".claude/skills/"):
        return False
    if re.search(_MANUAL_INSTALL, page.markdown.text) or re.search(_COPIES_INTO_THE_HOME, page.markdown.text):
        return False
    if named.rest.replace(".claude/", ".agents/", 1) in page.markdown.text:
        return False  # it is one of the places where an installer may have put the skill
    readme = parsable_markdown(page.project.catalog, "README.md")
    if readme is None or not re.search(r"(?:~|HOME\}?)/\.claude/skills", readme.text):
        return True
    if named.rest in readme.text:
        return False  # the README gives this very path
    is_for_people = paths.name(page.path) != "SKILL.md"
    return not (is_for_people or page.project.has_stood(page.path, page.markdown.line(named.start)))


def _leaves_the_plugin(page: Page, named: NamedFile, target: str) -> bool:
    if "../" not in named.rest or paths.within(target, page.plugin_root or ""):
        return False
    kind = page.project.page_index.surfaces.get(target)
    is_invocable = target in page.project.catalog.by_path or kind in ("agent", "command")
    if is_invocable and not named.variable:
        return False  # the agent can call another plugin's skill, command or agent by its name
    if paths.name(target) == "marketplace.json" and not named.variable:
        return False  # it is the marketplace of a plugin that the skill works on
    if re.fullmatch(_HEADS_UPKEEP, heading_above(page.markdown.text, named.start)):
        return False  # its maintainers have the whole repository
    if re.search(_IN_THE_MANUAL, target) and not named.variable and not page.project.catalog.owner(target):
        return False  # further reading
    if named.start < read_frontmatter(page.markdown.text, page.path).body and not named.variable:
        return False  # a team's own list of related files
    return page.is_certainly_bundled(named) or page.wording(named).is_used


def is_only_in_a_plugin(page: Page) -> bool:
    if page.skill is None or page.plugin_root is None:
        return False
    copies = page.skill.copies
    is_in_a_hosts_folder = any(part.startswith(".") for copy in copies for part in copy.path.split("/"))
    return any(copy.shipped for copy in copies) and not is_in_a_hosts_folder
