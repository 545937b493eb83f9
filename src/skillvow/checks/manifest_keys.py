"""Keys of a plugin.json or an entry that Claude Code does not know, and that `claude plugin validate` warns of."""

from collections import Counter
from collections.abc import Iterable, Iterator

from skillvow.checks.manifests import claude_marketplaces, invalid_at, is_template
from skillvow.core.documents import mapping
from skillvow.core.findings import Cause, Finding
from skillvow.core.rules import Level
from skillvow.core.text import did_you_mean, one_line
from skillvow.hosts.manifest_shapes import CLAUDE_PLUGIN, CLAUDE_UNCHECKED_KEYS
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project
from skillvow.skills.manifests import marketplace_entries

_KNOWN = frozenset((*CLAUDE_PLUGIN.keys, *CLAUDE_UNCHECKED_KEYS))
_FOR_OTHER_READERS = frozenset(("category", "tags", "logo", "rules", "interface", "apps", "extensions"))
"""Other hosts and catalogues read the same file."""
_NEARLY_A_PART = {
    **dict.fromkeys(("mcp", "mcps", "mcpServer", "mcp_servers", "mcp-servers"), "mcpServers"),
    **dict.fromkeys(("lsp", "lspServer", "lsp_servers"), "lspServers"),
}
_MIN_TEAM_KEY = 3
_COMMENT_MARKS = ("$", "_", "x-", "//")


def check(project: Project) -> Iterable[Finding]:
    yield from _of_plugins(project)
    yield from _of_entries(project)


def _of_entries(project: Project) -> Iterator[Finding]:
    """Catalogues add many keys to an entry, so only one that is nearly a part's counts, as `mcp` is."""
    for marketplace in claude_marketplaces(project.catalog):
        for where, entry in marketplace_entries(marketplace):
            for key, value in entry.items():
                meant = _NEARLY_A_PART.get(key)
                if meant and meant not in entry and value and isinstance(value, dict):
                    message = f"has the key `{key}`, which {CLAUDE.title} ignores; did you mean '{meant}'?"
                    yield invalid_at(marketplace.document, (*where, key), message, "warn", Cause("unknown-key", key))


def _of_plugins(project: Project) -> Iterator[Finding]:
    manifests = [each for each in project.catalog.manifests if each.host is CLAUDE and not each.is_marketplace]
    uses = Counter(key for manifest in manifests for key in mapping(manifest.document.data))
    for manifest in manifests:
        if is_template(manifest):
            continue
        document = manifest.document
        for key, value in mapping(document.data).items():
            if key in _KNOWN or key in _FOR_OTHER_READERS or key.startswith(_COMMENT_MARKS):
                continue
            hint = did_you_mean(key, _KNOWN, 0.8)
            message = f"has the key `{one_line(key, 70)}`, which {CLAUDE.title} ignores{hint}"
            # A word, an address or a key of many plugins is the team's own. A path was meant to load something.
            is_rare = isinstance(value, list | dict) and uses[key] < _MIN_TEAM_KEY
            is_a_setting = "./" in str(value) or (is_rare and f'"{key}"' not in project.old_text(document.path))
            level: Level = "warn" if is_a_setting or hint else "note"
            yield invalid_at(document, (key,), message, level, Cause("unknown-key", key))
