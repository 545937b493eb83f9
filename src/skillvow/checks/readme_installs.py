"""A README's commands that install a plugin from the repository's own marketplace, and that Claude Code refuses."""

import re
from collections.abc import Iterable

from skillvow.checks.own_marketplace import own_marketplace, why_unknown
from skillvow.core.findings import Cause, Finding, finding
from skillvow.project import Project
from skillvow.references.links import parsable_markdown
from skillvow.references.wording import is_placeholder
from skillvow.skills.manifests import Manifest, entry_names

_README = "README.md"
_INSTALL = r"(?:/|\bclaude )plugins? install (?P<plugin>[\w.-]+)@(?P<source>[\w-]+)(?![\w/-]|\.\w)"
_ADD = r"marketplace add (?:https://github\.com/|github:)?(\S+?)(?:\.git)?(?=[\s`]|\Z)"


def check(project: Project) -> Iterable[Finding]:
    marketplace = own_marketplace(project.catalog)
    readme = parsable_markdown(project.catalog, _README)
    if marketplace is None or readme is None:
        return
    own_name = marketplace.document.at("name")
    if not isinstance(own_name, str):
        return
    listed = entry_names(marketplace)
    for match in re.finditer(_INSTALL, readme.text):
        plugin, source = match["plugin"], match["source"]
        problem = None
        if source == own_name and not _is_a_sample(plugin, readme.text):
            problem = why_unknown(marketplace, plugin)
        elif source != own_name and plugin in listed:
            added = re.findall(_ADD, readme.text[: match.start()])
            if added and _stands_for(source, added[-1]) and _is_this_repository(project, marketplace, added[-1]):
                problem = f"the marketplace goes by its `name`; write {plugin}@{own_name}"
        if problem is None:
            continue
        message = f"installs {plugin}@{source}, but {problem}"
        line = readme.line(match.start())
        cause = Cause("install-command", source)
        yield finding("manifest-mismatch", _README, line, message, subject=f"{plugin}@{source}", cause=cause)


def _is_a_sample(plugin: str, readme: str) -> bool:
    """Whether the name is a placeholder, or the README shows a made-up entry for it."""
    return is_placeholder(plugin) or f'"name": "{plugin}"' in readme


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
