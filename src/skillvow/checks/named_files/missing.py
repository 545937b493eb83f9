"""`file-missing` as a warning: a path means a bundled file, and there is none."""

import re

from msgspec.structs import replace

from skillvow.checks.age import note_if_old
from skillvow.checks.named_files.bundled import bundled_path
from skillvow.checks.named_files.examples import is_an_example, is_in_a_worked_example
from skillvow.checks.named_files.misplaced import with_the_right_climb
from skillvow.checks.named_files.page import BUNDLE_FOLDERS, BUNDLE_VARIABLES, SCRIPT_ENDINGS, Fault, Page
from skillvow.checks.named_files.stale import has_a_template, likely_new_place, tells_of_the_past
from skillvow.core import paths
from skillvow.core.findings import Cause
from skillvow.references.layout import enclosing_headings
from skillvow.references.links import parsable_markdown
from skillvow.references.moved_files import similar_neighbour, twin_in_another_case
from skillvow.references.named_files import NamedFile
from skillvow.skills.model import Skill

_MANY_FILES = 5
_FROM_A_REPOSITORYS_ROOT = r"(?i)\bfrom (?:the |your )?(?:repo|repository)(?:'s)? root\b"
_CALLS_ITSELF_A_STUB = r"(?im)^[#* ]*status[*:\s]+[^.\n]{0,20}\b(?:stub|not (?:yet )?implemented)\b"
MADE_FOLDER = r"(?:^|/)(?:dist|upstream|vendor|node_modules|\.?venv)/|^references?/\.\w+/"


def missing(page: Page, named: NamedFile, candidates: list[str]) -> Fault | None:
    misspelt = _with_the_wrong_separator(page, named)
    absent = misspelt or bundled_path(page, named, candidates)
    if absent is None or _may_be_saved_state(page, named) or is_an_example(page, named):
        return None
    if not misspelt and not page.needs(named):
        return None
    if has_a_template(page, absent) or _is_printed_in_the_skill(page, named):
        return None
    message = f"names {named.written}, which does not exist"
    cause = Cause("missing-files", page.path)
    same_name = page.own_files_named(named)
    if twin := twin_in_another_case(page.snapshot, absent, page.folder) or twin_in_another_case(page.snapshot, absent):
        message += f" where letter case counts, as on Linux; did you mean {twin.removeprefix(f'{page.folder}/')}?"
    elif climb := with_the_right_climb(page, named):
        message += f"; did you mean {named.written.removesuffix(named.rest)}{climb}?"
    elif page.skill and len(same_name) == 1:
        starts_at_the_root = not named.variable and page.after_own_folder(named) is not None
        meant = same_name[0] if starts_at_the_root else same_name[0].removeprefix(page.folder).lstrip("/")
        message += f"; did you mean {meant}?"
        cause = Cause("moved-file", same_name[0])
    elif flattened := _flattened_link_above(page, absent):
        message += f"; {flattened} is a file that holds a path, as a symlink does that was copied as text"
    elif plugin := _plugin_that_has_it(page, named):
        message += f" for this copy, which lies in no plugin; the file is in {plugin}"
    elif owner := _only_other_owner(page, named):
        message += f" in this skill; '{owner.id}' has such a file"
    elif nearby := likely_new_place(page, absent) or _in_its_plugin(page, named):
        message += f"; did you mean {nearby}?"
    elif neighbour := similar_neighbour(page.snapshot, absent):
        message += f"; did you mean {paths.name(neighbour)}?"
    found = page.finding("file-missing", named, message, cause=cause)
    if not same_name and _is_a_remark(page, named):
        found = replace(found, level="note")
    elif not same_name and _is_doubtful(page, named):
        found = note_if_old(page.project, found)
    return Fault(found, absent)


def _with_the_wrong_separator(page: Page, named: NamedFile) -> str | None:
    """Where the script would be, if the skill has it with hyphens for its underscores, or the reverse."""
    if not page.skill or named.variable or "/" not in named.tail or not named.rest.endswith(SCRIPT_ENDINGS):
        return None
    absent = paths.join(page.folder, named.rest)
    name = paths.name(absent)
    others = (paths.join(paths.parent(absent), each) for each in (name.replace("_", "-"), name.replace("-", "_")))
    return absent if any(map(page.snapshot.is_file, others)) and page.wording(named).is_needed else None


def _in_its_plugin(page: Page, named: NamedFile) -> str | None:
    """The way to a file that the page looks for in its skill, and that lies in the plugin's own folder."""
    own = named.rest if named.variable == "CLAUDE_SKILL_DIR" else page.after_own_folder(named)
    if own is None or page.plugin_root is None or not page.snapshot.is_file(paths.join(page.plugin_root, own)):
        return None
    return f"${{CLAUDE_PLUGIN_ROOT}}/{own}"


def _only_other_owner(page: Page, named: NamedFile) -> Skill | None:
    """The one other skill that has a file at this path of its own."""
    if page.skill is None or page.is_certainly_bundled(named):
        return None
    owners = {page.project.catalog.owner(path) for path in page.files_ending_with(named.tail)} - {page.skill}
    return owners.pop() if len(owners) == 1 else None


def _flattened_link_above(page: Page, absent: str) -> str | None:
    for path in filter(page.snapshot.is_file, paths.ancestors(absent)):
        file = parsable_markdown(page.project.catalog, path)
        if file and re.fullmatch(r"\.\./\S+\n?", file.text):
            return path
    return None


def _plugin_that_has_it(page: Page, named: NamedFile) -> str | None:
    """For a skill that was copied out of its plugin, and still counts on the plugin's root."""
    if named.variable != "CLAUDE_PLUGIN_ROOT" or page.plugin_root is not None:
        return None
    roots = (plugin.root for plugin in page.project.catalog.plugins)
    return next((root for root in roots if page.snapshot.is_file(paths.join(root, named.rest))), None)


def _is_a_remark(page: Page, named: NamedFile) -> bool:
    """Whether it stands in a stub, a record of past work, a list of another project's files, or `docs/` with no word to read it."""
    is_in_docs = page.is_a_supporting_page and paths.within(page.path, paths.join(page.folder, "docs"))
    if tells_of_the_past(page) or (is_in_docs and not page.wording(named).is_sent_to):
        return True
    if _is_in_a_stub(page, named):
        return True
    return _is_in_another_projects_list(page, named)


def _is_in_a_stub(page: Page, named: NamedFile) -> bool:
    """By the status of a section round it. One under a heading such as "Overview" is that of the whole page."""
    for status in re.finditer(_CALLS_ITSELF_A_STUB, page.markdown.text):
        headings = enclosing_headings(page.markdown, status.end())
        scope = [title for title in headings if not re.search(r"\b(?:status|overview)\b", title)]
        if enclosing_headings(page.markdown, named.start)[: len(scope)] == scope:
            return not page.was_deleted(named)
    return False


def _is_in_another_projects_list(page: Page, named: NamedFile) -> bool:
    """Whether the page names many files in its folder, and the skill has none of them and lost none."""
    alike = [each for each in page.named if paths.parent(each.tail) == paths.parent(named.tail)]
    if page.is_a_supporting_page:
        is_a_list = len({each.tail for each in alike}) >= _MANY_FILES
    else:
        is_a_list = len({each.tail for each in alike}) > 1 and _runs_in_a_checkout(page, named)
    if not is_a_list or page.is_certainly_bundled(named):
        return False
    return not page.own_files_beside(named) and not any(map(page.was_deleted, alike))


def _runs_in_a_checkout(page: Page, named: NamedFile) -> bool:
    """Whether it is a script in a published SKILL.md, which says that commands start at some repository's root."""
    if page.skill is None or page.serves_this_project or not named.tail.startswith("scripts/"):
        return False
    return bool(re.search(_FROM_A_REPOSITORYS_ROOT, page.markdown.text))


def _is_doubtful(page: Page, named: NamedFile) -> bool:
    """Whether the repository never had the file, and the text may as well mean a sample or another project's file."""
    if page.was_deleted(named) or not page.project.past.is_known:
        return False
    if page.is_a_supporting_page and not page.is_certainly_bundled(named):
        return True
    return not page.wording(named).is_pointed_at and is_in_a_worked_example(page, named)


def _may_be_saved_state(page: Page, named: NamedFile) -> bool:
    """Whether a run, a build or an install may make it: data outside the bundled folders, or anything in `dist/`."""
    if re.search(MADE_FOLDER, named.rest):
        return True
    starts_in_the_bundle = named.variable in ("", *BUNDLE_VARIABLES) or page.in_own_plugin(named)
    is_a_guide = named.rest.endswith(".md") and starts_in_the_bundle
    if is_a_guide or named.rest.endswith(SCRIPT_ENDINGS):
        return False
    if page.own_files_named(named) or with_the_right_climb(page, named):
        return False
    if "/" in named.rest and _in_its_plugin(page, named):
        return False
    is_in_a_bundled_folder = any(folder in BUNDLE_FOLDERS for folder in named.rest.split("/"))
    return not is_in_a_bundled_folder and not page.wording(named).is_listed_as_bundled


def _is_printed_in_the_skill(page: Page, named: NamedFile) -> bool:
    """Whether one of the skill's pages gives the script's source, for the agent to write."""
    if not page.skill or not named.rest.endswith(SCRIPT_ENDINGS) or named.variable or page.was_deleted(named):
        return False
    source = rf"(?m)^(?:#+|Save|Create|Write) .*{re.escape(named.rest)}.*\n+```(?:ts|typescript|js|javascript|py|python|ruby)\n"
    guides = (path for path in page.snapshot.under(page.folder) if path.endswith(".md"))
    texts = (parsable_markdown(page.project.catalog, path) for path in guides)
    return any(each and re.search(source, each.text) for each in texts)
