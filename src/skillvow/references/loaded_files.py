"""Skills, agents and commands in one shape, for the checks that treat them alike."""

from collections.abc import Iterable

from msgspec import Struct

from skillvow.core.markdown import Markdown
from skillvow.hosts.agents import FileKind
from skillvow.hosts.table import CLAUDE, Host
from skillvow.references.agent_files import AgentFile
from skillvow.skills.catalog import Catalog
from skillvow.skills.frontmatter import Frontmatter
from skillvow.skills.manifests import Plugin


class LoadedFile(Struct, frozen=True):
    path: str
    markdown: Markdown
    frontmatter: Frontmatter
    hosts: tuple[Host, ...]
    plugins: tuple[Plugin, ...]
    """Those that ship it."""
    skill: str | None = None
    is_agent: bool = False

    @property
    def claude_plugin(self) -> Plugin | None:
        return next((plugin for plugin in self.plugins if plugin.host is CLAUDE), None)


def loaded_files(catalog: Catalog, agent_files: Iterable[AgentFile]) -> list[LoadedFile]:
    files = [
        LoadedFile(
            path=file.path,
            markdown=file.markdown,
            frontmatter=file.frontmatter,
            hosts=(file.host,) if file.host else (),
            plugins=(file.plugin,) if file.plugin else (),
            is_agent=file.kind is FileKind.AGENT,
        )
        for file in agent_files
    ]
    for skill in catalog.skills:
        for file in skill.files:
            if file.error or file.advisory:
                continue
            copies = [copy for copy in skill.copies if copy.file == file.path]
            files.append(
                LoadedFile(
                    path=file.path,
                    markdown=file.markdown,
                    frontmatter=file.frontmatter,
                    hosts=file.hosts,
                    plugins=tuple(shipment.plugin for copy in copies for shipment in copy.shipped),
                    skill=skill.id,
                )
            )
    return files
