"""A path that is one of several places to try, of which another works."""

import re

from skillvow.checks.named_files.page import BUNDLE_FOLDERS, Page
from skillvow.core import paths
from skillvow.references.layout import lead_of_its_list
from skillvow.references.named_files import NamedFile

_NEAR_LINES = 3
_OFFERS_A_CHOICE = (
    r"(?i)\b(?:first (?:match|one that|found|existing)|th(?:is|e following) order|fall(?:s|ing)?[ -]?back|otherwise"
    r"|depend(?:s|ing) on (?:how|where)|whichever|else|elif)\b|\|\|"
)
_LEADS_PLACES_TO_TRY = r"(?i)\b(?:check|look|search|find|try)\b.*\b(?:locations|places|(?:one|any|first) of)\b.*:\W*$"


def is_a_second_choice(page: Page, named: NamedFile) -> bool:
    return _has_another_start(page, named) or _is_in_a_list_of_places(page, named)


def has_a_sound_alternative(page: Page, named: NamedFile) -> bool:
    """As in "check `ci/a.yml` or `.github/b.yml`", where the project has the other one."""
    for other in page.named:
        if page.markdown.text[min(named.end, other.end) : max(named.start, other.start)] == "` or `":
            return any(map(page.snapshot.exists, page.candidates(other)))
    return False


def _is_in_a_list_of_places(page: Page, named: NamedFile) -> bool:
    """Whether a line such as "Look in these places:" leads its list, and another item there names a file that exists.

    A list of the skill's own guides is more often one to read whole.
    """
    if page.is_certainly_bundled(named) or named.tail.startswith(BUNDLE_FOLDERS) or page.was_deleted(named):
        return False
    line = page.markdown.line(named.start)
    lead = lead_of_its_list(page.markdown, line)
    if lead is None or not re.search(_LEADS_PLACES_TO_TRY, page.markdown.line_text(lead)):
        return False
    items = (each for each in page.named if lead_of_its_list(page.markdown, page.markdown.line(each.start)) == lead)
    return any(page.snapshot.exists(path) for each in items for path in page.candidates(each))


def _has_another_start(page: Page, named: NamedFile) -> bool:
    """Whether a line nearby reaches the file from another start, and the words there offer a choice."""
    line = page.markdown.line(named.start)
    first = max(line - _NEAR_LINES, 1)
    last = line + _NEAR_LINES
    namesakes = (each for each in page.named if paths.name(each.rest) == paths.name(named.rest))
    near = (
        each for each in namesakes if each.written != named.written and first <= page.markdown.line(each.start) <= last
    )
    end = "/" + "/".join(named.tail.split("/")[-2:])
    places = (path for each in near for path in page.candidates(each) if f"/{path}".endswith(end))
    if not any(map(page.snapshot.exists, places)):
        return False
    lines = page.markdown.text.split("\n")[first - 1 : last]
    return bool(re.search(_OFFERS_A_CHOICE, "\n".join(lines)))
