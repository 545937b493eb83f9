"""`file-missing` as a warning: a path means a bundled file, and there is none."""

import re

from msgspec.structs import replace

from skillvow.checks.named_files.page import GUIDE_FOLDERS, HOME_VARIABLES, SCRIPT_ENDINGS, Fault, Page
from skillvow.core import paths
from skillvow.core.findings import Cause
from skillvow.references.layout import enclosing_headings, heading_above
from skillvow.references.named_files import NamedFile
from skillvow.references.wording import teaches_authoring

_BUNDLE_FOLDERS = (*GUIDE_FOLDERS, "scripts", "assets", "templates", "resources", "steps", "workflows", "rules")
_PLACEHOLDER = (
    r"(?i)path/to|\.\.\.|(?-i:NN|XX|YYYY)|(?:^|/)(?:your|my|some)[-_]|(?:^|/)custom[-_]\w+\.(?:ya?ml|json)$|(?:script|file|skill|tool)[-_]name\."
    r"|(?:^|/)(?:foo|bar|baz|[xyz]|xxx|file|filename|name|topic|script|example)\d?\.\w+$"
)
_EXAMPLE_HEADING = r"\W*(?:worked |usage )?examples?\b"
_HEADING_ALLOWS_ABSENCE = r"\b(?:future|planned|if (?:available|present|any))\b"


def missing(page: Page, named: NamedFile, candidates: list[str]) -> Fault | None:
    absent = _bundled_path(page, named, candidates)
    if absent is None or _may_be_saved_state(page, named) or is_an_example(page, named) or not page.needs(named):
        return None
    message = f"names {named.written}, which does not exist"
    cause = Cause("missing-files", page.path)
    same_name = page.own_files_named(named)
    if page.skill and len(same_name) == 1:
        starts_at_the_root = not named.variable and page.after_own_folder(named) is not None
        meant = same_name[0] if starts_at_the_root else same_name[0].removeprefix(page.folder).lstrip("/")
        message += f"; did you mean {meant}?"
        cause = Cause("moved-file", same_name[0])
    found = page.finding("file-missing", named, message, cause=cause)
    if not same_name and _is_doubtful(page, named) and page.project.has_stood(page.path, found.line):
        found = replace(found, level="note")
    return Fault(found, absent)


def _is_doubtful(page: Page, named: NamedFile) -> bool:
    """Whether the repository never had the file, and the text may as well mean a sample or another project's file."""
    if _was_deleted(page, named) or page.wording(named).is_pointed_at:
        return False
    if page.is_a_supporting_page and not page.is_certainly_bundled(named):
        return True
    return is_in_a_worked_example(page, named)


def is_in_a_worked_example(page: Page, named: NamedFile) -> bool:
    return any(re.match(_EXAMPLE_HEADING, title) for title in enclosing_headings(page.markdown, named.start))


def _bundled_path(page: Page, named: NamedFile, candidates: list[str]) -> str | None:
    """Where the file should be, unless it may be one of the user's project."""
    if not candidates or _starts_with_the_checkouts_name(page, named) or _is_own_file_in_another_layout(page, named):
        return None
    if _leads_into_an_ignored_namesake(page, named):
        return None
    if named.variable in HOME_VARIABLES and "git clone " in page.markdown.text:
        return None  # the page has its user put another repository there
    if page.is_certainly_bundled(named) or _looks_like_the_skills_own(page, named):
        return candidates[0]
    if _is_the_projects_own_tooling(page, named):
        return named.tail
    if _is_own_file_by_a_wrong_way(page, named):
        return paths.join(paths.parent(page.path), named.rest)
    for path in candidates:
        is_bundled = _leads_into_a_skill(page, named, path) or _lies_beside_the_page(page, named, path)
        if is_bundled and page.wording(named).is_used:
            return path
    return None


def _starts_with_the_checkouts_name(page: Page, named: NamedFile) -> bool:
    """As `boats/.claude/skills/sail/knots.md` does in the repository `boats`."""
    first, _, rest = named.rest.partition("/")
    if named.variable or first.startswith(".") or page.snapshot.exists(first):
        return False
    return "/" in rest and page.snapshot.exists(paths.join("", rest))


def _leads_into_an_ignored_namesake(page: Page, named: NamedFile) -> bool:
    """Whether it leads through another folder of the skill's name, which git ignores because an installer fills it."""
    if named.variable or page.after_own_folder(named) is None or paths.within(named.tail, page.folder):
        return False
    return bool(page.snapshot.ignored([named.tail]))


def _is_own_file_in_another_layout(page: Page, named: NamedFile) -> bool:
    """A reader finds the skill's `a.md` from `skills/GROUP/NAME/a.md`, whatever the group. Only a shell does not."""
    own = page.after_own_folder(named)
    if own is None or not page.snapshot.exists(paths.join(page.folder, own)):
        return False
    return not (own.endswith(SCRIPT_ENDINGS) and page.wording(named).is_run)


def _looks_like_the_skills_own(page: Page, named: NamedFile) -> bool:
    tail = named.tail
    first_folder, slash, _ = tail.partition("/")
    if not slash or not page.skill or page.files.ending_with(tail):
        return False
    wording = page.wording(named)
    if first_folder in GUIDE_FOLDERS and tail.endswith(".md"):
        has_guides = page.snapshot.is_folder(paths.join(page.folder, first_folder))
        return wording.is_read or (has_guides and wording.is_consulted)
    folder = paths.parent(tail)
    if not page.snapshot.is_folder(paths.join(page.folder, folder)):
        return False
    if paths.name(page.path) != "SKILL.md":
        is_a_guide = tail.endswith(".md") and folder != "docs" and wording.is_pointed_at
        return is_a_guide or (wording.is_read and _names_a_file_in(page, folder))
    if not wording.is_used or wording.is_among_project_commands:
        return False
    return first_folder in _BUNDLE_FOLDERS or _names_a_file_in(page, folder)


def _is_the_projects_own_tooling(page: Page, named: NamedFile) -> bool:
    """Whether a page in a host's folder follows a command, an agent or a rule of that same folder."""
    top = re.escape(page.path.partition("/")[0])
    if named.variable or not page.serves_this_project or not re.match(rf"{top}/(?:commands|agents|rules)/", named.tail):
        return False
    wording = page.wording(named)
    return wording.is_told_to_read or (wording.is_consulted and page.snapshot.is_folder(paths.parent(named.tail)))


def _is_own_file_by_a_wrong_way(page: Page, named: NamedFile) -> bool:
    """As `../knots.md` is, where the skill has the guide in another folder."""
    if not page.skill or not named.rest.startswith("../") or not named.rest.endswith(".md"):
        return False
    own = [path for path in page.own_files_named(named) if path.endswith(f"/{named.tail}")]
    is_universal = paths.name(named.rest) in ("SKILL.md", "README.md", "index.md")
    return len(own) == 1 and not is_universal and page.wording(named).is_read


def _leads_into_a_skill(page: Page, named: NamedFile, path: str) -> bool:
    """Whether the name spells out the folder of another skill, as `skills/mail/scripts/sort.py` does."""
    if "skills/" not in named.rest and not named.rest.startswith("../"):
        return False
    owner = page.project.catalog.owner(path)
    if owner is None or owner is page.skill or f"/{owner.name}/" not in named.rest:
        return False
    return owner.name != "skills" and not page.files.ending_with(named.tail)


def _lies_beside_the_page(page: Page, named: NamedFile, path: str) -> bool:
    """Whether an agent or a command means a script or guide in a folder of its own plugin, or of `.claude/`."""
    folder = paths.parent(path)
    if page.skill or paths.name(folder) not in _BUNDLE_FOLDERS or not page.snapshot.is_folder(folder):
        return False
    if "/" not in named.rest or page.files.ending_with(named.tail):
        return False
    if paths.name(folder) in GUIDE_FOLDERS or named.rest.startswith("../"):
        return True
    is_in_own_hosts_folder = named.rest.startswith(".") and named.rest.split("/")[0] == page.path.split("/")[0]
    return is_in_own_hosts_folder and page.wording(named).is_run


def _names_a_file_in(page: Page, folder: str) -> bool:
    """Whether the page names a file that does exist in this folder of the skill."""
    siblings = (other.rest for other in page.named if paths.parent(other.rest.removeprefix("./")) == folder)
    return any(page.snapshot.is_file(paths.join(page.folder, sibling)) for sibling in siblings)


def _may_be_saved_state(page: Page, named: NamedFile) -> bool:
    """Whether a run or a build may make it: data outside the bundled folders, or anything in `dist/` or `reference/.state/`."""
    if "/dist/" in f"/{named.rest}" or re.match(r"references?/\.\w+/", named.rest):
        return True
    is_a_guide = named.rest.endswith(".md") and named.variable not in HOME_VARIABLES
    if is_a_guide or named.rest.endswith(SCRIPT_ENDINGS) or page.own_files_named(named):
        return False
    return not any(folder in _BUNDLE_FOLDERS for folder in named.rest.split("/"))


def is_an_example(page: Page, named: NamedFile) -> bool:
    name = page.skill.name if page.skill else paths.name(page.path)
    if re.search(_PLACEHOLDER, named.rest) or teaches_authoring(name):
        return True
    if re.search(_HEADING_ALLOWS_ABSENCE, heading_above(page.markdown.text, named.start)):
        return True
    column = page.tables.column_at(named.start)
    if (
        column
        and re.match(r"examples?$|e\.g|not ok|bad|wrong|don.t", column.title)
        and not named.tail.startswith(_BUNDLE_FOLDERS)
    ):
        return True
    if page.wording(named).is_in_sample_code and not _is_the_plugins_own_setting(page, named):
        return True
    title = page.skill.frontmatter.text("name").lower().replace(" ", "-") if page.skill else name
    if any(map(_has_skills_for_its_topic, (name, title))) and _may_be_part_of_the_lesson(page, named):
        return True
    is_in_a_kit = any(teaches_authoring(folder) for folder in page.folder.split("/"))
    return is_in_a_kit and page.wording(named).region == "block" and not page.wording(named).is_run


def _is_the_plugins_own_setting(page: Page, named: NamedFile) -> bool:
    """A block of settings more often shows the reader what to write for a plugin of their own."""
    if not named.variable or page.plugin_root is None or paths.name(page.path) != "SKILL.md":
        return False
    return _was_deleted(page, named) or not page.project.past.is_known


def _may_be_part_of_the_lesson(page: Page, named: NamedFile) -> bool:
    wording = page.wording(named)
    if _was_deleted(page, named) or wording.is_pointed_at:
        return False
    if page.is_a_supporting_page:
        return True
    is_needed = wording.is_run or page.is_certainly_bundled(named) or not page.project.past.is_known
    return not (is_needed and _has_its_folder(page, named))


def _has_its_folder(page: Page, named: NamedFile) -> bool:
    return any(page.snapshot.is_folder(paths.parent(path)) for path in page.candidates(named)[:1])


def _has_skills_for_its_topic(name: str) -> bool:
    """As `plugin-tips` and `better-skills` do. `mail-skill` is about mail."""
    return bool(re.search(r"\b(?:skill|plugin)(?:s\b|-)", name))


def _was_deleted(page: Page, named: NamedFile) -> bool:
    return not page.project.past.deleted.isdisjoint(page.candidates(named))
