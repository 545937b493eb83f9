"""Keys of a plugin.json that Claude Code does not know, and that `claude plugin validate` warns of."""

from collections import Counter
from collections.abc import Iterable

from skillvow.checks.manifests import invalid_at, is_template
from skillvow.core.documents import mapping
from skillvow.core.findings import Cause, Finding
from skillvow.core.rules import Level
from skillvow.core.text import did_you_mean, one_line
from skillvow.hosts.manifest_shapes import CLAUDE_PLUGIN, CLAUDE_UNCHECKED_KEYS
from skillvow.hosts.table import CLAUDE
from skillvow.project import Project

_KNOWN = frozenset((*CLAUDE_PLUGIN.keys, *CLAUDE_UNCHECKED_KEYS))
_FOR_OTHER_READERS = frozenset(("category", "tags", "logo", "rules", "interface", "apps", "extensions"))
"""Other hosts and catalogues read the same file."""
_MIN_TEAM_KEY = 3
_COMMENT_MARKS = ("$", "_", "x-", "//")


def check(project: Project) -> Iterable[Finding]:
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
