"""A skill, and the places where it stands."""

from typing import Any

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.markdown import Markdown
from skillvow.hosts.table import Host
from skillvow.skills.frontmatter import Frontmatter
from skillvow.skills.manifests import ManifestEntry, Plugin

SKILL = "SKILL.md"
INACTIVE = ("draft", "deprecated", "suspended", "archived")


class SkillCopy(Struct, frozen=True):
    """One path at which a skill is found."""

    path: str
    name: str
    file: str | None
    """The file behind any symlinks. None when there is none to read."""
    skills_dir: str
    """The folder of skills that holds it."""
    hosts: tuple[Host, ...] = ()
    shipped: tuple[tuple[Plugin, ManifestEntry], ...] = ()
    scope: str = ""
    """The plugin, parent skill or group that sets it apart from another skill of its name."""
    fault: str | None = None
    """Why its host never sees it."""
    translated: bool = False

    @property
    def loaded(self) -> bool:
        return bool(self.hosts or self.shipped)


class SkillFile(Struct, frozen=True):
    """A SKILL.md, read once however many paths lead to it."""

    path: str
    markdown: Markdown
    frontmatter: Frontmatter
    hosts: tuple[Host, ...]
    advisory: bool
    """No host loads it, so it gets notes only."""
    bom: bool = False
    error: SkillvowError | None = None

    @property
    def folder(self) -> str:
        return paths.parent(self.path)

    @property
    def body(self) -> str:
        return self.markdown.text[self.frontmatter.body :]


class Skill(Struct, frozen=True, eq=False):
    id: str
    copies: tuple[SkillCopy, ...]
    """The one that it is listed at comes first."""
    files: tuple[SkillFile, ...]
    """The file behind the first copy comes first."""
    frontmatter: Frontmatter

    @property
    def name(self) -> str:
        """The id without its plugin."""
        return self.copies[0].name

    @property
    def path(self) -> str:
        return self.copies[0].path

    @property
    def source(self) -> str:
        """The file to edit, which is where findings point."""
        return self.files[0].path if self.files else self.path

    @property
    def folder(self) -> str:
        return paths.parent(self.source)

    @property
    def description(self) -> str:
        return self.frontmatter.text("description")

    @property
    def body(self) -> str:
        return self.files[0].body if self.files else ""

    @property
    def status(self) -> str:
        written = (
            self.frontmatter.meta("status"),
            self.frontmatter.meta("renma", "status"),
            self.frontmatter.data.get("status"),
        )
        return next((value.strip().lower() for value in written if isinstance(value, str) and value.strip()), "active")

    @property
    def active(self) -> bool:
        return self.status not in INACTIVE

    @property
    def provenance(self) -> dict[str, Any] | None:
        block = mapping(self.frontmatter.data.get("provenance"))
        found = {
            key: block.get(key, self.frontmatter.meta("provenance", key)) for key in ("origin", "ledger", "decision")
        }
        return {key: value for key, value in found.items() if value is not None} or None
