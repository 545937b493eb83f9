"""A path that is one of several places to try, of which another works."""

import re

from skillvow.checks.named_files.page import Page
from skillvow.core import paths
from skillvow.references.named_files import NamedFile

_NEAR_LINES = 3
_OFFERS_A_CHOICE = (
    r"(?i)\b(?:first (?:match|one that|found|existing)|th(?:is|e following) order|fall(?:s|ing)?[ -]?back|otherwise"
    r"|depend(?:s|ing) on (?:how|where)|whichever|else|elif)\b|\|\|"
)


def is_a_second_choice(page: Page, named: NamedFile) -> bool:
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
