"""Signs that a link is not its author's pointer to a file: it is a sample of output, or came with a copied page."""

import re
from bisect import bisect_right
from functools import cached_property

from skillvow.core import paths
from skillvow.core.markdown import Markdown
from skillvow.references.layout import headings_of

_HEAD_CHARACTERS = 1000
_GENERATED = (
    r"(?im)^(?:<!--|[>#*_ ])*(?:this (?:file|page|document) (?:is|was) )?"
    r"(?:auto(?:matically)?[- ]?generated\b|(?:code )?generated (?:by|from|with)\b|do not edit\b)"
)
_SOURCE_ADDRESS = (
    r"(?im)^(?:<!--|[>*_ -])*(?:(?:source|origin(?:al)?|canonical|upstream)?[ _-]?url|source|canonical|(?:scraped|fetched|mirrored|crawled) from)"
    r"\W{1,8}(?:[^\[\]\n]{1,80}\]\()?https?://"
)
_SOURCE_IN_A_COMMENT = (
    r"(?im)^<!-- *(?:(?:upstream )?source|upstream|(?:copied|vendored|synced) from):? (?:https?://|[\w-]+/[\w-]+ )"
    r"|^<!-- *(?:auto-?)?(?:mirrored|scraped|downloaded) from\b"
)
_WHOLE_SITE = (
    r"(?im)\bcontains all (?:the )?documentation\b.{0,30}\bsingle (?:document|file)"
    r"|^<SYSTEM>This is the (?:full|abridged)\b|^\*\*Pages:\*\* \d+\s*$"
)
"""How the tools that join a site's pages into one file, such as llms-full.txt, begin it."""
_SOURCE_OF_A_SITE = (
    r"(?m)^---\n+import .* from [\"']@|\bGenerated from \[?(?:https?://)?[\w.-]+\.(?:com|org|io|dev)\b"
    r"|^(?:ms\.(?:date|topic)|sidebar_(?:position|label)|sidebarTitle|nav_order|permalink): "  # keys for a site's generator
)
_BADGE_OR_LOGO = r'img\.shields\.io|/badge\.svg|<(?:p|div) align="center">'
"""How a project's README begins."""
_SITE_FURNITURE = (
    r"\[(?:¶|#|\u200b|Skip to (?:main )?content)?\]\(#",
    r"\"(?:Direct link to|Permanent link|Permalink)",
    r"\n##{0,5} \[[^\n\]]+\]\(#[^\s)]+\)\n",  # a heading that is its own permalink
)
"""Kept apart, because a pattern that starts with a fixed character is searched many times faster."""
_SAMPLE_HEADING = (
    r"(?i)\b(?:(?:output|response|report) (?:format|template|example)|(?:example|sample) (?:output|response))"
)
_SAMPLE_TAG = r"(?im)^ *<([\w-]*(?:example|sample|template|output)[\w-]*)(?: [^<>\n]*)?> *$"
_SAMPLE_WORDS = r"(?:output|response|report|example|sample)[\W_]{1,20}(?:format|template|example|output|response)"
_SAMPLE_LEAD = (
    r"(?i)(?:\be\.g\.|\bsuch as|\blike|\b(?:format|syntax|write|bad|good|wrong|correct|incorrect|pass|fail)\**:|[✅❌])"
    r"[\s,*\"“]*!?\[[^\[\]]*\]\($"
)
_MAY_BE_ABSENT = (
    r"(?i)[*,]* \(?(?:if|when) (?:it exists|present|available|∃)"
    r"|[^\[\]]*(?:\((?:planned|future|todo|tbd|to be \w+)\)|\bcoming soon)"
    r"|[^\[\]]*[(,] ?(?:created|generated|written|installed) (?:by `|at |during |on first )"
)
_OPEN_QUOTATION = r'[\s(]["“]\w[^"“”]*\($'
_NUMBERED_STAND_IN = r"(?i)(?:^|/)(?:related|file|doc|page|link|topic|item)\d\.\w+$"
_ROW_OF_DOTS = r"\| *(?:\.\.\.|…) *\|"
_PLACEHOLDER_TEXT = r"\[(?:[^\[\]`]*\{[^\[\]]*|<[^\[\]]*>|(?i:(?:link |[^\[\]]*alt )?text|alt|title|description))\]\($"

_LINK_AFTER_TO = r" \[(?i:(?<=(?:to|as) \[)|(?<=(?:to|as): \[))"
"""A quick test for a part of `_SAVED_TO`, which is slow."""
_SAVED_TO = (
    r"(?i)\b(?:sav(?:e|es|ed)|writ(?:e|es|ten)|export(?:s|ed)?)\b"
    r"(?:(?!\b(?:see|refer|according|conform|adhere)\b)[^.|;\n]){0,50} (?:to|as|into):? \[[^\]\n]*\]\(([^\s)]+)"
)
_ENSURED = r"\]\(([^\s)]+)\) exists\W{1,3}(?:or |else |otherwise )?create\b"
_LIST_OF_OUTPUTS = (
    r"(?im)^[#* ]*(?:files (?:created|generated|written|produced)|(?:created|generated|output) files)[*: ]*\n+"
    r"((?: *(?:[-*+]|\d+\.) .*\n?)+)"
)
_TREE_OF_OUTPUTS = r"(?im)^.*\b(?:generat|creat|writ|produc|output).*\n+```\w*\n([^`]+)```"


def project_files(markdown: Markdown) -> set[str]:
    """The names of the files that the page saves or creates, lists as its output, or places in the `docs` of its user."""
    text = markdown.text
    found = re.findall(r"`/?docs/([\w./-]+)`", text)
    if re.search(_LINK_AFTER_TO, text):
        found += re.findall(_SAVED_TO, text)
    found += re.findall(r"(?m)\w +> ([\w./-]+\.\w+)$", text) if " > " in text else []
    for made_when_needed in re.findall(_ENSURED, text):
        found += (made_when_needed, paths.parent(made_when_needed))
    for items in re.findall(_LIST_OF_OUTPUTS, text):
        found += re.findall(r"(?m)^ *\S+ \[[^\]\n]*\]\(([^\s)]+)", items)
    if "── " in text:
        for tree in re.findall(_TREE_OF_OUTPUTS, text):
            found += re.findall(r"── ([\w.-]+)", tree)
    return {paths.name(path) for path in found}


def is_scraped(markdown: Markdown) -> bool:
    """Whether the page was copied from a site, whose layout and anchors its links still assume."""
    text = markdown.text
    head = text[:_HEAD_CHARACTERS]
    signs = (_SOURCE_ADDRESS, _SOURCE_IN_A_COMMENT, _WHOLE_SITE, _SOURCE_OF_A_SITE, _BADGE_OR_LOGO)
    if any(re.search(pattern, head) for pattern in signs):
        return True
    return any(re.search(pattern, text) for pattern in _SITE_FURNITURE)


def is_generated(markdown: Markdown) -> bool:
    return bool(re.search(_GENERATED, markdown.text[:_HEAD_CHARACTERS]))


def has_a_title_to_fill_in(markdown: Markdown) -> bool:
    """As in "# Plan: [Feature]"."""
    title = re.search(r"(?m)^# .*", markdown.text[:_HEAD_CHARACTERS])
    return title is not None and bool(re.search(r"(?<= )(?:\[[\w -]+\](?![(\[])|\{+[\w -]+\}|<[\w -]+>)", title[0]))


def holds_other_documents(markdown: Markdown) -> bool:
    """Whether it has more titles than its own, as a page of samples does."""
    return sum(heading.level == 1 for heading in headings_of(markdown)) > 1


def names_called_templates(text: str) -> list[str]:
    """As `letter.md` is in "fill in the `letter.md` template"."""
    return [part.rpartition("`")[2] for part in text.split("` template")[:-1]]


def calls_it_a_skeleton(text: str, folder: str) -> bool:
    """As in "`starter/` is a skeleton to copy"."""
    return bool(re.search(rf"`{re.escape(folder)}/`[^`.\n]*\b(?:skeleton|scaffold|boilerplate)\b", text))


def calls_it_a_template(text: str, name: str) -> bool:
    """Whether a line that names the file calls it one."""
    lines = (line for line in text.split("\n") if name in line)
    return any(re.search(r"(?i)\btemplate\b", line) for line in lines)


def is_optional(link: str, line_text: str) -> bool:
    """Whether the words after the link allow that its target is absent."""
    after = line_text.partition(f"({link})")[2]
    return bool(re.match(_MAY_BE_ABSENT, after))


def is_other_checkout(written: str, line_text: str) -> bool:
    """Whether a link such as `../../billing` is said to lead to another repository's folder."""
    is_folder_above = re.fullmatch(r"(?:\.\./)+[\w-]+/?", written)
    return bool(is_folder_above and re.search(r"(?i)\b(?:repo|repository|checkout|clone)\b", line_text))


class Samples:
    """Tells the links that show what to write from those that are there to be followed."""

    def __init__(self, markdown: Markdown) -> None:
        self._markdown = markdown

    def _closes_a_quotation(self, link: str, line: int) -> bool:
        """Whether the link's line ends a quoted sentence that an earlier line began."""
        text = self._markdown.line_text(line)
        return text.count('"') == 1 and bool(re.search(rf'\({re.escape(link)}\)[^"]*[.?!]"$', text))

    def holds(self, link: str, line: int) -> bool:
        before = self._markdown.line_text(line).partition(f"({link}")[0][-200:] + "("
        if re.search(_SAMPLE_LEAD, before) or re.search(_PLACEHOLDER_TEXT, before):
            return True
        if re.search(_OPEN_QUOTATION, before) or re.search(_NUMBERED_STAND_IN, link):
            return True
        if self._closes_a_quotation(link, line) or any(line in lines for lines in self._lines_in_sample_tags):
            return True
        if before.startswith("|") and re.match(_ROW_OF_DOTS, self._markdown.line_text(line + 1)):
            return True
        if re.search(rf"(?:example|e\.g\.),? `{re.escape(link)}`", self._markdown.line_text(line)):
            return True
        if before.startswith(">") and re.match(r"(?i)\W*examples?\b", self._heading_above(line)):
            return True  # a quoted answer
        return self._may_have_a_sample_heading and bool(re.search(_SAMPLE_HEADING, self._heading_above(line)))

    def _heading_above(self, line: int) -> str:
        headings = headings_of(self._markdown)
        index = bisect_right(headings, line, key=lambda heading: heading.line) - 1
        return headings[index].title if index >= 0 else ""

    @cached_property
    def _lines_in_sample_tags(self) -> list[range]:
        """As between `<good_example>` and `</good_example>`."""
        text = self._markdown.text
        spans = []
        for tag in re.finditer(_SAMPLE_TAG, text):
            end = text.find(f"</{tag[1]}>", tag.end())
            if end >= 0:
                spans.append(range(self._markdown.line(tag.start()), self._markdown.line(end) + 1))
        return spans

    @cached_property
    def _may_have_a_sample_heading(self) -> bool:
        """Parsing is slow, and few pages have the words of such a heading anywhere."""
        return bool(re.search(_SAMPLE_WORDS, self._markdown.text.lower()))
