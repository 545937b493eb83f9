"""The artifacts that skills name: files of the user's project, which one skill may write and another read.

Finding the paths is cheap, and working out a role is not. So a role is worked out only when it is asked for.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from msgspec import Struct

from skillvow.core import globs, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.markdown import Markdown
from skillvow.references.instructions import Source, instruction_texts
from skillvow.references.patterns import PathPattern, with_wildcards
from skillvow.references.roles import Role, role_at
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_MAX_HEAD = 80
# From a path's first slash to its end. A search that starts with a fixed character is many times faster.
_TAIL = r"/(?<![:/<]/)(?:[\w/*{}$~-]|\.(?=[\w*\[<{])|\[[\w -]{1,40}\](?!\()|<[\w -]{1,40}>){0,200}+"
_REVERSED_HEAD = r"(?:[\w.*{}$~-]++|\][\w -]{1,40}\[|>[\w -]{1,40}<)*+"
_ENDINGS = (".md", ".json", ".jsonl", ".yaml", ".yml", ".txt", ".csv", ".toml", ".html", ".log", "/")
_SCRIPT_ENDINGS = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1")
_AGENT_OR_COMMAND = r"(?:^|/)(?:agents|commands)/.*\.md$"
_NOT_AN_ARTIFACT = (
    r"^(?:[/~]|\.\./|(?:\*/)?(?:references?|scripts|assets|templates|steps)/|[\w-]+(?:\.[\w-]+)+/)|path/to/"
    r"|/(?:README\.md|CLAUDE\.md|AGENTS\.md|SKILL\.md|package\.json)$"
)


class PathMention(Struct, frozen=True):
    skill: Skill
    path: str
    """The file that holds it."""
    offset: int
    spelling: str
    """As the text has it, such as `out/<day>.md`."""


class Artifacts:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.texts = {skill: instruction_texts(catalog, skill) for skill in catalog.skills}
        self._sources: dict[str, Source] = {}
        self._roles: dict[tuple[str, int, str], Role] = {}

    @cached_property
    def mentions(self) -> dict[PathPattern, list[PathMention]]:
        """Every artifact that has a folder, with the places that name it."""
        by_spelling = defaultdict(list)
        for skill, texts in self.texts.items():
            for path, text in texts.items():
                for offset, spelling in _spelled_paths(text):
                    by_spelling[spelling].append(PathMention(skill, path, offset, spelling))
        mentions: dict[PathPattern, list[PathMention]] = defaultdict(list)
        for spelling, places in by_spelling.items():
            if pattern := artifact_pattern(spelling):
                mentions[pattern] += places
        return dict(mentions)

    def having(self, role: Role, pattern: PathPattern) -> list[PathMention]:
        return [mention for mention in self.mentions.get(pattern, []) if self.role(mention) is role]

    def role(self, mention: PathMention) -> Role:
        return self._role_in(mention.path, mention.offset, mention.spelling)

    def _role_in(self, path: str, offset: int, spelling: str) -> Role:
        place = (path, offset, spelling)
        if place not in self._roles:
            self._roles[place] = _role_of(self._source_of(path), self.catalog.snapshot.markdown(path), offset, spelling)
        return self._roles[place]

    def source(self, mention: PathMention) -> Source:
        return self._source_of(mention.path)

    def _source_of(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = Source(path, self.catalog.snapshot.markdown(path).text)
        return self._sources[path]

    def line(self, mention: PathMention) -> int:
        return self.catalog.snapshot.markdown(mention.path).line(mention.offset)

    def is_in_repository(self, pattern: PathPattern) -> bool:
        """Whether the repository has such a file or folder, at any depth."""
        literal = max(pattern.text.split("*"), key=len).strip("/")
        glob = f"**/{pattern.text}" if pattern.name else f"**/{pattern.text}**"
        return any(literal in path and globs.matches(glob, path) for path in self.catalog.snapshot.listing.files)

    def may_be_written(self, read: PathPattern, likely_writer: Skill) -> bool:
        """Whether a skill, a script of a skill or plugin, an agent or a command may write what the reader means.

        `docs/[name].md` fits every file in `docs/`, so it counts only in a skill that has to do with this one.
        """
        concerned = {likely_writer.id, *(mention.skill.id for mention in self.mentions[read])}
        for pattern in self.mentions:
            if not pattern.may_provide(read):
                continue
            fits_any_name = _fits_any_name(pattern, read)
            if any(not fits_any_name or write.skill.id in concerned for write in self.having(Role.WRITE, pattern)):
                return True
        return self._is_written_by_an_agent(read) or self._is_written_by_name(read) or self._is_in_a_script(read)

    def _is_written_by_an_agent(self, read: PathPattern) -> bool:
        for pattern, places in self._agent_paths.items():
            if not pattern.may_provide(read) or _fits_any_name(pattern, read):
                continue
            if any(self._role_in(path, offset, spelling) is Role.WRITE for path, offset, spelling in places):
                return True
        return False

    @cached_property
    def _agent_paths(self) -> dict[PathPattern, list[tuple[str, int, str]]]:
        """The artifacts that agents and commands name, with the file, offset and spelling of each mention."""
        places = defaultdict(list)
        snapshot = self.catalog.snapshot
        for path in snapshot.files:
            if not re.search(_AGENT_OR_COMMAND, path):
                continue
            try:
                text = snapshot.markdown(path).text
            except SkillvowError:
                continue  # other checks report a file that cannot be read
            for offset, spelling in _spelled_paths(text):
                if pattern := artifact_pattern(spelling):
                    places[pattern].append((path, offset, spelling))
        return places

    def _is_written_by_name(self, read: PathPattern) -> bool:
        """Whether a skill writes the bare file name, and does not say that it means another folder."""
        if not read.name or "*" in read.name:
            return False
        others = [pattern for pattern in self.mentions if pattern.name == read.name and pattern != read]
        elsewhere = {mention.skill for pattern in others for mention in self.mentions[pattern]}
        bare_name = re.compile(rf"(?<![\w/.-]){re.escape(read.name)}")
        return any(
            self.role(PathMention(skill, path, match.start(), read.name)) is Role.WRITE
            for skill, texts in self.texts.items()
            for path, text in texts.items()
            if skill not in elsewhere and read.name in text
            for match in bare_name.finditer(text)
        )

    def _is_in_a_script(self, read: PathPattern) -> bool:
        literal = read.name if read.name and "*" not in read.name else globs.stem(read.text)
        return any(literal.encode("utf-8", "replace") in script for script in self._scripts)

    def _is_in_a_plugin(self, path: str) -> bool:
        return any(paths.within(path, plugin.root) for plugin in self.catalog.plugins)

    @cached_property
    def _scripts(self) -> list[bytes]:
        scripts = []
        snapshot = self.catalog.snapshot
        for path in snapshot.files:
            if path.endswith(_SCRIPT_ENDINGS) and (self.catalog.owner(path) or self._is_in_a_plugin(path)):
                with suppress(SkillvowError):  # other checks report a file that cannot be read
                    scripts.append(snapshot.read(path, keep=False))
        return scripts


@lru_cache(maxsize=4096)
def artifact_pattern(spelling: str) -> PathPattern | None:
    """None for a path with no folder, and for one that is bundled, outside the project or in every project."""
    text = re.sub(r"\*(?:[-_]\*)+", "*", with_wildcards(spelling))
    if "/" not in text or re.search(_NOT_AN_ARTIFACT, text) or re.search(r"[{}]", text):
        return None
    literal_folders = [folder for folder in paths.parent(text).split("/") if "*" not in folder]
    if text.endswith("/") and len(literal_folders) < 2 and not text.startswith("."):
        return None
    return PathPattern(text)


def _fits_any_name(written: PathPattern, read: PathPattern) -> bool:
    return bool(read.name_words) and not written.name_words


def _role_of(source: Source, markdown: Markdown, offset: int, spelling: str) -> Role:
    column = offset - markdown.text.rfind("\n", 0, offset) - 1
    return role_at(source, markdown.line(offset) - 1, column, column + len(spelling))


def _spelled_paths(text: str) -> Iterator[tuple[int, str]]:
    """The offset and the text of each word that has a slash and ends as a data file or a folder does."""
    reversed_head = re.compile(_REVERSED_HEAD)
    for match in re.finditer(_TAIL, text):
        tail = match[0]
        is_bold = tail.endswith("**") and not tail.endswith("/**")
        if is_bold:
            tail = tail[:-2]
        if not tail.endswith(_ENDINGS):
            continue
        head = reversed_head.match(text[max(match.start() - _MAX_HEAD, 0) : match.start()][::-1])
        start = match.start() - (head.end() if head else 0)
        if is_bold and text.startswith("**", start):
            start += 2
        if start < match.start() and not text.endswith(("](", "/"), 0, start):
            yield start, text[start : match.start()] + tail
