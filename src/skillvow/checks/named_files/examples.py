"""Paths that show the reader what to write, and name no file that must exist."""

import re

from skillvow.checks.named_files.page import BUNDLE_FOLDERS, SCRIPT_ENDINGS, Page
from skillvow.core import paths
from skillvow.references.layout import heading_above, is_under_an_example_heading, list_intro
from skillvow.references.named_files import NamedFile
from skillvow.references.wording import has_skills_for_its_topic, teaches_authoring

_PLACEHOLDER = (
    r"(?i)path/to|\.\.\.|xxx|(?-i:NN|XX|YYYY|[a-z-]N\.|/[A-Z_]*(?:NAME|SCRIPT|COMMAND|TOOL)$)|(?:^|/)(?:your|my|some)[-_]|(?:^|/)custom[-_]\w+\.(?:ya?ml|json)$|(?:script|file|skill|tool)[-_]name\."
    r"|(?:^|/)(?:foo|bar|baz|[xyz]|file|filename|name|topic|script|example)\d?\.\w+$"
)
_HEADING_ALLOWS_ABSENCE = r"\b(?:future|planned|source material|if (?:available|present|any|already))\b"
_LEADS_EXAMPLES = r"(?i)\bfor (?:example|instance)\W*:\W*$|^\W*(?:future|planned)\b.*:\W*$"
_COLUMN_OF_EXAMPLES = r"examples?$|e\.g|not ok|bad|wrong|don.t"


def is_an_example(page: Page, named: NamedFile) -> bool:
    if re.search(_PLACEHOLDER, named.rest):
        return True
    if re.search(_HEADING_ALLOWS_ABSENCE, heading_above(page.markdown.text, named.start)):
        return True
    if _is_in_a_list_of_examples(page, named) or _follows_a_sample_request(page, named):
        return True
    column = page.tables.column_at(named.start)
    if column and re.match(_COLUMN_OF_EXAMPLES, column.title) and not named.tail.startswith(BUNDLE_FOLDERS):
        return True
    if page.wording(named).is_in_sample_code and not _is_the_plugins_own_setting(page, named):
        return True
    return _is_in_a_lesson_on_skills(page, named) and not page.lists_among_own_files(named)


def is_in_a_worked_example(page: Page, named: NamedFile) -> bool:
    return is_under_an_example_heading(page.markdown, named.start)


def _is_in_a_list_of_examples(page: Page, named: NamedFile) -> bool:
    """Below "For example:" or "Future additions:". A list below "Examples:" often points at the skill's own."""
    intro = list_intro(page.markdown, page.markdown.line(named.start))
    return bool(re.search(_LEADS_EXAMPLES, intro)) and not page.is_certainly_bundled(named)


def _follows_a_sample_request(page: Page, named: NamedFile) -> bool:
    """As in `"the front page" -> site/index.html`. A path to one of the skill's guides routes the request."""
    if named.variable or named.tail.endswith((".md", *SCRIPT_ENDINGS)) or named.tail.startswith(BUNDLE_FOLDERS):
        return False
    return bool(re.search(rf'" *(?:->|→) *`{re.escape(named.written)}`', page.line_with(named)))


def _is_the_plugins_own_setting(page: Page, named: NamedFile) -> bool:
    """A block of settings more often shows the reader what to write for a plugin of their own."""
    if not named.variable or page.plugin_root is None or paths.name(page.path) != "SKILL.md":
        return False
    return page.was_deleted(named) or not page.project.past.is_known


def _is_in_a_lesson_on_skills(page: Page, named: NamedFile) -> bool:
    name = page.skill.name if page.skill else paths.name(page.path)
    if teaches_authoring(name):
        return True
    title = page.skill.frontmatter.text("name").lower().replace(" ", "-") if page.skill else name
    if any(map(has_skills_for_its_topic, (name, title))) and _may_be_part_of_the_lesson(page, named):
        return True
    is_in_a_kit = any(teaches_authoring(folder) for folder in page.folder.split("/"))
    return is_in_a_kit and page.wording(named).region == "block" and not page.wording(named).is_run


def _may_be_part_of_the_lesson(page: Page, named: NamedFile) -> bool:
    wording = page.wording(named)
    if page.was_deleted(named) or wording.is_pointed_at:
        return False
    if page.is_a_supporting_page:
        return True
    is_needed = wording.is_run or page.is_certainly_bundled(named) or not page.project.past.is_known
    return not (is_needed and _has_its_folder(page, named))


def _has_its_folder(page: Page, named: NamedFile) -> bool:
    return any(page.snapshot.is_folder(paths.parent(path)) for path in page.candidates(named)[:1])
