"""Files that a skill reads and none writes: beside a near twin, or since a change took them away."""

import re
from collections import defaultdict
from collections.abc import Iterator

from skillvow.core.findings import Cause, Finding, finding
from skillvow.project import Project
from skillvow.references.artifacts import Artifacts, PathMention
from skillvow.references.inferred import HandoffInference, headings_in
from skillvow.references.layout import is_under_an_example_heading
from skillvow.references.patterns import PathPattern, TwinKey, max_paths_alike
from skillvow.references.roles import Role
from skillvow.skills.model import Skill

_FOLDER_OF_A_SKILL = r"\.\w+/skills/[\w-]+/"
"""An install makes it, and no run does."""


def check(project: Project) -> Iterator[Finding]:
    if len(project.catalog.skills) < 2 and project.earlier is None:
        return
    now = project.inference
    findings = list(_near_twins(now.artifacts))
    if project.earlier:
        findings += _changes(project.earlier.inference, now)
    # What the change did says more than a twin at the same place, so it comes last.
    yield from {(found.path, found.line, found.subject): found for found in findings}.values()


def _near_twins(artifacts: Artifacts) -> Iterator[Finding]:
    patterns = [pattern for pattern in artifacts.mentions if "*" not in pattern.folders[0]]
    by_key: dict[TwinKey, list[PathPattern]] = defaultdict(list)
    for pattern in patterns:
        if "**" in pattern.folders:
            continue  # `docs/**/plan.md` is a search, and names no place to write
        for key in pattern.keys_as_written():
            by_key[key].append(pattern)
    by_key = {key: alike for key, alike in by_key.items() if len(alike) <= max_paths_alike(key)}
    for read in patterns:
        twins = (
            twin
            for key in read.keys_as_read()
            for twin in by_key.get(key, [])
            if not _differ_only_in_numbers(twin, read)
        )
        write = _write_of_a_twin(artifacts, read, twins)
        if write is None or not _is_unwritten(artifacts, read, write.skill):
            continue
        if all(_may_do_without(artifacts, each) for each in artifacts.having(Role.READ, read)):
            continue
        if _is_kept_by_hand(artifacts, read) or re.fullmatch(_FOLDER_OF_A_SKILL, read.text):
            continue
        place = f"{write.path}:{artifacts.line(write)}"
        reason = f"which no skill writes; '{write.skill.id}' writes {write.spelling} at {place}"
        yield from _path_findings(artifacts, read, write.skill, reason)


def _differ_only_in_numbers(one: PathPattern, other: PathPattern) -> bool:
    """Two dated reports are samples of one kind of file."""
    return re.sub(r"\d+", "0", one.text) == re.sub(r"\d+", "0", other.text)


def _write_of_a_twin(artifacts: Artifacts, read: PathPattern, twins: Iterator[PathPattern]) -> PathMention | None:
    """A skill that names both paths knows them as two files, so it neither reads nor writes by mistake."""
    naming_read = {mention.skill.name for mention in artifacts.mentions[read]}
    for twin in twins:
        others = [mention for mention in artifacts.mentions[twin] if mention.skill.name not in naming_read]
        if not others:
            continue
        readers = {mention.skill for mention in artifacts.having(Role.READ, read)}
        if not readers:
            return None
        if readers <= {mention.skill for mention in artifacts.mentions[twin]} or _share_a_line(artifacts, read, twin):
            continue
        for mention in others:
            if artifacts.role(mention) is Role.WRITE:
                return mention
    return None


def _share_a_line(artifacts: Artifacts, one: PathPattern, other: PathPattern) -> bool:
    lines = {(mention.path, artifacts.line(mention)) for mention in artifacts.mentions[one]}
    return any((mention.path, artifacts.line(mention)) in lines for mention in artifacts.mentions[other])


def _may_do_without(artifacts: Artifacts, read: PathMention) -> bool:
    """Whether it is in a worked example, its line says "if it exists" or the like, or it offers another path."""
    markdown = artifacts.catalog.snapshot.markdown(read.path)
    if is_under_an_example_heading(markdown, read.offset):
        return True
    line = markdown.line_text(artifacts.line(read))
    return bool(
        re.search(rf"(?i)\b(?:if|when) (?:it exists|this is|present)\b|{re.escape(read.spelling)}`? or \w", line)
    )


def _is_kept_by_hand(artifacts: Artifacts, read: PathPattern) -> bool:
    """Whether it is one of a tool's files of settings, or a skill speaks of editing it."""
    if read.name.startswith("config."):
        return True
    mentions = artifacts.mentions[read]
    texts = ((artifacts.catalog.snapshot.markdown(each.path).text, each.spelling) for each in mentions)
    return any(re.search(rf"(?i)\bedits? `{re.escape(path)}", text) for text, path in texts)


def _is_unwritten(artifacts: Artifacts, read: PathPattern, likely_writer: Skill) -> bool:
    return not artifacts.is_in_repository(read) and not artifacts.may_be_written(read, likely_writer)


def _path_findings(artifacts: Artifacts, read: PathPattern, writer: Skill, reason: str) -> Iterator[Finding]:
    for mention in artifacts.mentions[read]:
        if mention.skill.name != writer.name and artifacts.role(mention) is not Role.CANCELLED:
            yield _finding(artifacts, mention, f"expects {mention.spelling}, {reason}", read.text)


def _finding(artifacts: Artifacts, mention: PathMention, message: str, subject: str) -> Finding:
    line = artifacts.line(mention)
    cause = Cause("unwritten", subject)
    return finding(
        "artifact-unwritten", mention.path, line, message, skill=mention.skill.id, subject=subject, cause=cause
    )


def _changes(before: HandoffInference, now: HandoffInference) -> Iterator[Finding]:
    for old, old_texts in before.artifacts.texts.items():
        new = now.artifacts.catalog.by_id.get(old.id)
        if new and now.artifacts.texts[new] == old_texts:
            continue
        for written in before.writes[old]:
            still_naming = {mention.skill for mention in now.artifacts.mentions.get(written, [])}
            if new is None or new not in still_naming:
                yield from _lost_path(now, old, written)
            else:
                yield from _lost_headings(now, new, written, before.headings(old).get(written, {}))


def _lost_path(now: HandoffInference, writer: Skill, written: PathPattern) -> Iterator[Finding]:
    for read in dict.fromkeys(read for read, _ in now.readers(written, writer)):
        if read.name_words and _is_unwritten(now.artifacts, read, writer):
            reason = f"which '{writer.id}' wrote before this change and no skill writes now"
            yield from _path_findings(now.artifacts, read, writer, reason)


def _lost_headings(
    now: HandoffInference, writer: Skill, written: PathPattern, old_headings: dict[str, str]
) -> Iterator[Finding]:
    kept = {title.casefold() for text in now.artifacts.texts[writer].values() for title in headings_in(text)}
    for title, heading in old_headings.items():
        if any(f"{each} ".startswith(f"{title.casefold()} ") for each in kept):
            continue
        for _, read in now.readers(written, writer):
            naming = now.naming(title, read)
            if naming and not _reads_heading_elsewhere(now, read.skill, title):
                message = (
                    f"expects `{heading}` in {written.text}, and this change took it out of the template "
                    f"of '{writer.id}'"
                )
                yield _finding(now.artifacts, naming, message, f"{written.text} {heading}")


def _reads_heading_elsewhere(now: HandoffInference, reader: Skill, title: str) -> bool:
    """Whether the template of another file that the skill reads has the heading."""
    return any(
        title in now.headings(writer).get(written, {})
        for writer, writes in now.writes.items()
        for written in writes
        if any(written.feeds(read) for read in now.reads[reader])
    )
