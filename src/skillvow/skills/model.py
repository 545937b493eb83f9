"""A skill, its files, and the paths that lead to them."""

from enum import Enum, auto
from functools import cached_property
from typing import Any

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.markdown import Markdown
from skillvow.hosts.table import Host
from skillvow.skills.frontmatter import Frontmatter
from skillvow.skills.manifests import Shipment

SKILL = "SKILL.md"
CODEX_SIDECAR_FILE = "agents/openai.yaml"
INACTIVE = ("draft", "deprecated", "suspended", "archived")


class PathFaultKind(Enum):
    WRONG_CASE = auto()
    """The file is `skill.md`, say, and not `SKILL.md`."""
    BROKEN_LINK = auto()
    OUTSIDE_LINK = auto()
    FLATTENED_LINK = auto()
    """A symlink that git checked out as a text file."""
    TOO_DEEP = auto()
    RESERVED_NAME = auto()


class PathFault(Struct, frozen=True):
    """Why a host never sees the skill at a path."""

    kind: PathFaultKind
    message: str
    only_for: tuple[Host, ...] = ()
    """The hosts that it affects, if it does not affect all."""

    def affects(self, host: Host) -> bool:
        return not self.only_for or host in self.only_for


class HostDir(Struct, frozen=True):
    """The folder that hosts read, such as `.claude/skills`, as one skill in it sees it."""

    readers: tuple[Host, ...]
    """Every host that looks there, and not only its owner."""
    way: tuple[str, ...]
    """The folders from there down to the skill's own."""
    is_in_subproject: bool = False


class SkillCopy(Struct, frozen=True):
    """One path at which a skill is found."""

    path: str
    name: str
    file: str | None
    """The file behind any symlinks. None when there is none to read."""
    skills_dir: str
    """The folder of skills that holds it."""
    hosts: tuple[Host, ...] = ()
    shipped: tuple[Shipment, ...] = ()
    scope: str = ""
    """The plugin, parent skill or group that sets it apart from another skill of its name."""
    fault: PathFault | None = None
    translated: bool = False
    is_link: bool = False
    """Whether `path` itself is a symlink, and not only a folder above it."""
    is_inside_skill: bool = False
    host_dir: HostDir | None = None

    @property
    def readers(self) -> tuple[Host, ...]:
        """The hosts that look in its folder. `hosts` has only the folder's owner, and those of its plugins."""
        return self.host_dir.readers if self.host_dir else ()

    @property
    def is_found_by_hosts_or_installers(self) -> bool:
        """Installers look in the top `skills/` and at the root."""
        return self.has_host or self.skills_dir in ("skills", "")

    @property
    def has_host(self) -> bool:
        """Whether a host reads its folder, or a plugin ships it."""
        return bool(self.hosts or self.shipped)


class SkillFile(Struct, dict=True, frozen=True):
    """A SKILL.md, read once however many paths lead to it."""

    path: str
    markdown: Markdown
    frontmatter: Frontmatter
    hosts: tuple[Host, ...] = ()
    """The hosts of the copies that lead to it, and those that the config names."""
    advisory: bool = False
    """No host loads it, so it gets notes only."""
    bom: bool = False
    error: SkillvowError | None = None
    is_named_by_id: bool = False
    """It has `id` and `title` in place of `name`, as in Majordomus's layout."""
    forbids_implicit_invocation: bool = False
    """The `agents/openai.yaml` beside it says so."""

    @cached_property
    def folder(self) -> str:
        return paths.parent(self.path)

    @property
    def is_skill_md(self) -> bool:
        """False for the target of a symlink such as `mail/SKILL.md -> ../docs/mail.md`."""
        return paths.name(self.path).lower() == "skill.md"

    @property
    def body(self) -> str:
        return self.markdown.text[self.frontmatter.body :]


class Skill(Struct, frozen=True, eq=False, dict=True):
    id: str
    copies: tuple[SkillCopy, ...]
    """The main copy comes first. Reports show the skill at its path."""
    files: tuple[SkillFile, ...]
    """The file behind the first copy comes first."""
    frontmatter: Frontmatter
    aliases: tuple[str, ...] = ()
    """For a skill that is copied into plugins, the id that each copy would have alone, such as `mail:sort`."""
    identical_folders: tuple[str, ...] = ()
    """The folders of those copies, with the main one first."""

    @property
    def name(self) -> str:
        """The id without its plugin."""
        return self.copies[0].name

    @property
    def path(self) -> str:
        return self.copies[0].path

    @cached_property
    def source(self) -> str:
        """The file to edit, which is where findings point."""
        return self.files[0].path if self.files else self.path

    @cached_property
    def folder(self) -> str:
        return paths.parent(self.source)

    @property
    def is_the_projects_own(self) -> bool:
        """Whether every copy lies in a folder that hosts read, and no plugin ships one."""
        return all(copy.host_dir and not copy.shipped for copy in self.copies)

    @property
    def description(self) -> str:
        return self.frontmatter.text("description")

    @property
    def body(self) -> str:
        return self.files[0].body if self.files else ""

    @cached_property
    def status(self) -> str:
        candidates = (
            self.frontmatter.meta("status"),
            self.frontmatter.meta("renma", "status"),
            self.frontmatter.data.get("status"),
        )
        for status in candidates:
            if isinstance(status, str) and status.strip():
                return status.strip().lower()
        return "active"

    @property
    def active(self) -> bool:
        return self.status not in INACTIVE

    @property
    def provenance(self) -> dict[str, Any] | None:
        block = mapping(self.frontmatter.data.get("provenance"))
        provenance = {}
        for key in ("origin", "ledger", "decision"):
            value = block.get(key, self.frontmatter.meta("provenance", key))
            if value is not None:
                provenance[key] = value
        return provenance or None

    def file_of(self, copy: SkillCopy) -> SkillFile | None:
        for file in self.files:
            if file.path == copy.file:
                return file
        return None

    def first_copy_of(self, file: SkillFile) -> SkillCopy:
        return next(copy for copy in self.copies if copy.file == file.path)
