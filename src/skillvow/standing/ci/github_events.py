"""The ordinary pushes and pull requests that start a GitHub workflow."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core.documents import mapping, strings
from skillvow.standing.ci.model import BASE, MAIN_BRANCHES, OWN_REPOSITORY, TOPIC_BRANCH, WORKSPACE

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "?", "+": "+"}


class Event(Struct, frozen=True):
    name: str
    filters: dict[str, Any]
    branch: str
    """The branch that is pushed to, or that a pull request is for."""

    def selects(self, path: str) -> bool:
        return _passes(self.filters, "paths", path)

    def context(self) -> dict[str, Any]:
        """What expressions see, by name. An empty `github.event.X` stands for all that is below it."""
        shared = {
            "github.event_name": self.name,
            "github.workspace": WORKSPACE,
            "github.repository": OWN_REPOSITORY,
            "github.repository_owner": OWN_REPOSITORY,
            "github.event.repository.full_name": OWN_REPOSITORY,
            "github.sha": BASE if self.name == "pull_request_target" else "HEAD",
            "github.ref_type": "branch",
            "github.actor": "a-person",
            "github.event.repository.default_branch": self.branch if self.branch != TOPIC_BRANCH else "main",
        }
        if self.name == "push":
            return shared | {
                "github.ref": f"refs/heads/{self.branch}",
                "github.ref_name": self.branch,
                "github.base_ref": "",
                "github.head_ref": "",
                "github.event.before": BASE,
                "github.event.head_commit.message": "A change",
                "github.event.pull_request": None,
            }
        if self.name == "merge_group":
            return shared | {"github.event.merge_group.base_sha": BASE, "github.event.pull_request": None}
        return shared | {
            "github.ref": "refs/pull/1/merge",
            "github.base_ref": self.branch,
            "github.head_ref": TOPIC_BRANCH,
            "github.event.action": "synchronize",
            "github.event.pull_request": True,
            "github.event.pull_request.draft": False,
            "github.event.pull_request.head.sha": "HEAD",
            "github.event.pull_request.base.sha": BASE,
            "github.event.pull_request.base.ref": self.branch,
        }


def change_events(on: Any) -> Iterator[Event]:
    events = on if isinstance(on, dict) else dict.fromkeys(strings(on))
    for name in ("pull_request", "push", "merge_group", "pull_request_target"):
        if name not in events:
            continue
        filters = mapping(events[name])
        if name.startswith("pull_request") and "synchronize" not in strings(filters.get("types", "synchronize")):
            continue
        if {"tags", "tags-ignore"} & filters.keys() and not {"branches", "branches-ignore"} & filters.keys():
            continue
        named = [branch for branch in strings(filters.get("branches")) if re.fullmatch(r"[\w./-]+", branch)]
        branches = [branch for branch in (*MAIN_BRANCHES, *named[:5]) if _passes(filters, "branches", branch)]
        for branch in list(dict.fromkeys(branches))[:2]:
            yield Event(name, filters, branch)
        if name == "push" and _passes(filters, "branches", TOPIC_BRANCH):
            yield Event(name, filters, TOPIC_BRANCH)


def _passes(filters: dict[str, Any], key: str, name: str) -> bool:
    if key in filters and not filter_matches(strings(filters[key]), name):
        return False
    return not filter_matches(strings(filters.get(f"{key}-ignore")), name)


def filter_matches(patterns: list[str], path: str) -> bool:
    """GitHub's filter patterns: the last one that matches decides, and `?` and `+` repeat the character before.

    >>> filter_matches(["**.md", "!docs/**"], "docs/a.md"), filter_matches(["*.jsx?"], "a.js")
    (False, True)
    """
    matched = False
    for pattern in patterns:
        tokens = re.findall(r"\*\*/|\*\*|\[[\w-]+\]|\\.|.", re.sub(r"\*{3,}", "**", pattern.removeprefix("!")))
        if sum(token in _WILDCARDS for token in tokens) > 5:  # it could backtrack for very long
            continue
        try:
            if re.fullmatch("".join(map(_token_pattern, tokens)), path):
                matched = not pattern.startswith("!")
        except re.error:
            continue
    return matched


def _token_pattern(token: str) -> str:
    if token.startswith("[") and len(token) > 1:
        return token
    return _WILDCARDS.get(token) or re.escape(token[-1])
