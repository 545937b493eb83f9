"""Handoffs inferred from prose: one skill writes a file, another reads it, and may name its headings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from skillvow.references.artifacts import Artifacts, PathMention, artifact_pattern
from skillvow.references.patterns import PathPattern
from skillvow.references.roles import Role, is_optional
from skillvow.references.templates import find_templates
from skillvow.skills.model import Skill

_HEADING = r"(?m)^[ \t]*(#{2,6})[ \t]+(?:\d+[.)] )?([^\n\[<{(]{1,100})"


class InferredHandoff(Struct, frozen=True, kw_only=True):
    writer: str
    reader: str
    written: str
    """The path as the writer spells it."""
    read: str
    written_at: str
    """A file and a line, such as `skills/plan/SKILL.md:12`."""
    read_at: str
    headings: list[str]
    """The headings of the writer's template that the reader names, such as `## Goal`."""
    optional: bool
    """Whether each line that reads the file allows for it to be absent."""


class HandoffInference:
    def __init__(self, artifacts: Artifacts) -> None:
        self.artifacts = artifacts
        self._headings: dict[Skill, dict[PathPattern, dict[str, str]]] = {}

    @cached_property
    def writes(self) -> dict[Skill, dict[PathPattern, PathMention]]:
        """The first place where each skill writes each artifact."""
        return self._first_mentions(Role.WRITE)

    @cached_property
    def reads(self) -> dict[Skill, dict[PathPattern, PathMention]]:
        return self._first_mentions(Role.READ)

    def _first_mentions(self, role: Role) -> dict[Skill, dict[PathPattern, PathMention]]:
        first: dict[Skill, dict[PathPattern, PathMention]] = {skill: {} for skill in self.artifacts.texts}
        for pattern in self.artifacts.mentions:
            if "*" in pattern.folders[0]:
                continue
            for mention in self.artifacts.having(role, pattern):
                first[mention.skill].setdefault(pattern, mention)
        return first

    @cached_property
    def _reads_by_root(self) -> dict[str, list[tuple[PathPattern, PathMention]]]:
        by_root = defaultdict(list)
        for reads in self.reads.values():
            for pattern, mention in reads.items():
                by_root[pattern.folders[0]].append((pattern, mention))
        return by_root

    def readers(self, written: PathPattern, writer: Skill) -> Iterator[tuple[PathPattern, PathMention]]:
        """What other skills read that is written at this pattern."""
        for read, mention in self._reads_by_root.get(written.folders[0], []):
            if mention.skill.name != writer.name and written.feeds(read):
                yield read, mention

    @cached_property
    def handoffs(self) -> list[InferredHandoff]:
        """One for each writer, reader and written path."""
        handoffs: list[InferredHandoff] = []
        for writer, writes in self.writes.items():
            for written, write in writes.items():
                if self.artifacts.catalog.snapshot.is_file(written.text):
                    continue
                by_reader: dict[Skill, InferredHandoff] = {}
                for read, mention in self.readers(written, writer):
                    if mention.skill not in by_reader:
                        by_reader[mention.skill] = self._handoff(written, write, read, mention)
                handoffs += by_reader.values()
        return sorted(handoffs, key=lambda handoff: (handoff.writer, handoff.written, handoff.reader))

    def handoffs_of(self, skill: Skill) -> list[InferredHandoff]:
        return [handoff for handoff in self.handoffs if skill.id in (handoff.writer, handoff.reader)]

    def _handoff(
        self, written: PathPattern, write: PathMention, read: PathPattern, mention: PathMention
    ) -> InferredHandoff:
        artifacts = self.artifacts
        headings = self.headings(write.skill).get(written, {})
        own_reads = [each for each in artifacts.having(Role.READ, read) if each.skill is mention.skill]
        return InferredHandoff(
            writer=write.skill.id,
            reader=mention.skill.id,
            written=write.spelling,
            read=mention.spelling,
            written_at=f"{write.path}:{artifacts.line(write)}",
            read_at=f"{mention.path}:{artifacts.line(mention)}",
            headings=[heading for title, heading in headings.items() if self.naming(title, mention)],
            optional=all(is_optional(artifacts.source(each).lines[artifacts.line(each) - 1]) for each in own_reads),
        )

    def headings(self, skill: Skill) -> dict[PathPattern, dict[str, str]]:
        """For each artifact that the skill has a template of, its headings by title: `{"Goal": "## Goal"}`."""
        if skill in self._headings:
            return self._headings[skill]
        writes = self.writes[skill]
        headings: dict[PathPattern, dict[str, str]] = defaultdict(dict)
        for template in find_templates(self.artifacts.catalog, skill, lambda glob: artifact_pattern(glob) in writes):
            if template.is_fragment or template.target is None:
                continue
            for written in writes:
                if written == artifact_pattern(template.target) or written.name == template.target:
                    headings[written] |= headings_in(template.text)
        self._headings[skill] = dict(headings)
        return self._headings[skill]

    def naming(self, title: str, read: PathMention) -> PathMention | None:
        """The first place where the skill that makes this read names the heading."""
        words = re.escape(title)
        forms = [rf"`#+ {words}`", rf"(?<![\w#])(?<!# ){words}[*\"`]* (?:section|heading|list|table|field)\b"]
        if " " in title:
            path = re.escape(read.spelling)
            forms += [rf"{path}.{{0,200}}\b{words}\b", rf"\b{words}\b.{{0,200}}{path}"]
        for path, text in self.artifacts.texts[read.skill].items():
            if title in text and (match := re.search("|".join(forms), text)):
                return PathMention(read.skill, path, match.start(), match[0])
        return None


def headings_in(text: str) -> dict[str, str]:
    """The headings below the title, each up to its first placeholder or remark.

    >>> headings_in("# Plan\\n## Goal (short)\\n### [name]")
    {'Goal': '## Goal'}
    """
    headings = {}
    for marks, words in re.findall(_HEADING, text):
        title = words.strip(" \t\r:*—-")
        if title[:1].isalpha() and not title[0].islower():
            headings[title] = f"{marks} {title}"
    return headings
