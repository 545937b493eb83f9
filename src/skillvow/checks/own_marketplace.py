"""The marketplace for Claude Code at the repository's root, from which its settings and README install plugins."""

from skillvow.checks.manifests import claude_marketplaces
from skillvow.core.documents import mapping
from skillvow.core.text import did_you_mean
from skillvow.skills.catalog import Catalog
from skillvow.skills.manifests import Manifest, entry_names


def own_marketplace(catalog: Catalog) -> Manifest | None:
    return next((each for each in claude_marketplaces(catalog) if not each.root), None)


def why_unknown(marketplace: Manifest, plugin: str) -> str | None:
    """The end of a message, if the marketplace neither lists the plugin nor says that it was renamed."""
    listed = entry_names(marketplace)
    if plugin in listed or mapping(marketplace.document.at("renames")).get(plugin):
        return None
    return f"{marketplace.document.path} lists no such plugin{did_you_mean(plugin, listed, 0.8)}"
