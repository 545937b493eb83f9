"""A README's commands that install a plugin from the repository's own marketplace, and that Claude Code refuses."""

import re
from collections.abc import Iterable

from skillvow.checks.manifests import claude_marketplaces
from skillvow.core.documents import mapping
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.text import did_you_mean
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.references.wording import is_placeholder
from skillvow.skills.manifests import Manifest, marketplace_entries

_README = "README.md"
_INSTALL = r"(?:/|\bclaude )plugins? install (?P<plugin>[\w.-]+)@(?P<source>[\w-]+)(?![\w/-]|\.\w)"
_ADD = r"marketplace add (?:https://github\.com/|github:)?(\S+?)(?:\.git)?(?=[\s`]|\Z)"


def check(project: Project) -> Iterable[Finding]:
    marketplace = next((each for each in claude_marketplaces(project.catalog) if not each.root), None)
    readme = parsable_markdown(project.catalog, _README)
    if marketplace is None or readme is None:
        return
    own_name = marketplace.document.at("name")
    listed = {str(entry.get("name")) for _, entry in marketplace_entries(marketplace)}
    renamed = mapping(marketplace.document.at("renames"))
    if not isinstance(own_name, str):
        return
    for match in re.finditer(_INSTALL, readme.text):
        plugin, source = match["plugin"], match["source"]
        added = re.findall(_ADD, readme.text[: match.start()])
        is_a_sample = is_placeholder(plugin) or f'"name": "{plugin}"' in readme.text
        if source == own_name and plugin not in listed and not renamed.get(plugin) and not is_a_sample:
            problem = f"{marketplace.document.path} lists no such plugin{did_you_mean(plugin, listed, 0.8)}"
        elif source != own_name and plugin in listed and added and _stands_for(source, added[-1]):
            if not _is_this_repository(project, marketplace, added[-1]):
                continue
            problem = f"the marketplace goes by its `name`; write {plugin}@{own_name}"
        else:
            continue
        message = f"installs {plugin}@{source}, but {problem}"
        line = readme.line(match.start())
        cause = Cause("install-command", source)
        yield finding("manifest-mismatch", _README, line, message, subject=f"{plugin}@{source}", cause=cause)


def _stands_for(source: str, repository: str) -> bool:
    """As `acme`, `skills` and `acme-skills` do for `acme/skills`."""
    owner, _, name = repository.lower().partition("/")
    return source.lower() in (owner, name, f"{owner}-{name}")


def _is_this_repository(project: Project, marketplace: Manifest, repository: str) -> bool:
    """Whether the marketplace has its name, or a manifest gives its address."""
    if repository.partition("/")[2] == marketplace.document.at("name"):
        return True
    address = rf"(?i)github\.com/{re.escape(repository)}(?![\w-])"
    return any(re.search(address, str(manifest.document.data)) for manifest in project.catalog.manifests)
