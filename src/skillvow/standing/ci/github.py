"""Gates in GitHub Actions."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from skillvow.core import paths
from skillvow.core.documents import as_list, mapping, strings
from skillvow.standing.ci.model import CiGate
from skillvow.standing.ci.tracer import Tracer

_ON_CHANGE = ("push", "pull_request", "pull_request_target", "merge_group")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "?", "+": "+"}


def gates(tracer: Tracer) -> Iterator[CiGate]:
    for path in tracer.snapshot.under(".github/workflows", every=True):
        if path.endswith((".yml", ".yaml")) and path.count("/") == 2:
            workflow = tracer.data(path)
            on = workflow.get("on")
            events = on if isinstance(on, dict) else dict.fromkeys(strings(on))
            filters = [mapping(events[event]) for event in _ON_CHANGE if event in events]
            if filters and (scopes := frozenset(_workflow(tracer, workflow, {path}))):
                yield CiGate(path, scopes, partial(_selected, filters))


def _selected(filters: list[dict[str, Any]], path: str) -> bool:
    for event in filters:
        tags_only = "tags" in event and not {"branches", "branches-ignore"} & event.keys()
        wanted = "paths" not in event or filter_matches(strings(event["paths"]), path)
        if wanted and not tags_only and not filter_matches(strings(event.get("paths-ignore")), path):
            return True
    return False


def filter_matches(patterns: list[str], path: str) -> bool:
    """GitHub's filter patterns: the last one that matches decides, and `?` and `+` repeat the character before.

    >>> filter_matches(["**.md", "!docs/**"], "docs/a.md"), filter_matches(["*.jsx?"], "a.js")
    (False, True)
    """
    matched = False
    for pattern in patterns:
        tokens = re.findall(r"\*\*/|\*\*|\[[\w-]+\]|\\.|.", re.sub(r"\*{3,}", "**", pattern.removeprefix("!")))
        parts = [_WILDCARDS.get(t) or (t if t[0] == "[" and len(t) > 1 else re.escape(t[-1])) for t in tokens]
        try:
            if pattern.count("*") <= 12 and re.fullmatch("".join(parts), path):
                matched = not pattern.startswith("!")
        except re.error:
            continue
    return matched


def _counts(item: dict[str, Any]) -> bool:
    """Whether a job or step runs on a change, and its failure is one."""
    condition = str(item.get("if", "")).strip().removeprefix("${{").removesuffix("}}").strip()
    by_hand = r"github\.event_name *== *'(?:schedule|workflow_dispatch|release)'"
    never = all(
        any(re.fullmatch(rf"(?i)false|0|{by_hand}", term.strip(" ()")) for term in option.split("&&"))
        for option in condition.split("||")
    )
    return not never and str(item.get("continue-on-error", False)).strip("${} ").lower() == "false"


def _workflow(tracer: Tracer, workflow: dict[str, Any], opened: set[str]) -> Iterator[str]:
    jobs = mapping(workflow.get("jobs"))
    for job in map(mapping, jobs.values()):
        skipped = any(mapping(jobs.get(name)).get("if") is False for name in strings(job.get("needs")))
        if not _counts(job) or (skipped and "if" not in job):
            continue
        if (called := _local(job)) is not None and called not in opened:
            yield from _workflow(tracer, tracer.data(called), opened | {called})
        defaults = _run_defaults(workflow) | _run_defaults(job)
        yield from _steps(tracer, job.get("steps"), defaults, opened)


def _run_defaults(holder: dict[str, Any]) -> dict[str, Any]:
    return mapping(mapping(holder.get("defaults")).get("run"))


def _local(item: dict[str, Any]) -> str | None:
    uses = str(item.get("uses", ""))
    return paths.join("", uses) if uses.startswith("./") else None


def _steps(tracer: Tracer, steps: Any, defaults: dict[str, Any], opened: set[str]) -> Iterator[str]:
    for step in filter(_counts, map(mapping, as_list(steps))):
        action, given = str(step.get("uses", "")).partition("@")[0], mapping(step.get("with"))
        if (folder := _local(step)) is not None:
            for path in (paths.join(folder, name) for name in ("action.yml", "action.yaml")):
                if path not in opened:
                    yield from _steps(tracer, mapping(tracer.data(path).get("runs")).get("steps"), {}, opened | {path})
        elif action.endswith("/skillvow"):
            yield paths.join("", str(given.get("path", "")))
        elif action == "pre-commit/action":
            yield from tracer.scopes(f"pre-commit run {given.get('extra_args', '')}")
        elif isinstance(script := step.get("run"), str):
            settings = defaults | step
            folder = paths.join("", re.sub(r"\$\{\{.*\}\}/?", "", str(settings.get("working-directory", ""))))
            script = re.sub(r"\$\{\{[^}]*\}\}", "$VALUE", script)
            yield from tracer.scopes(script, folder, pipefail=settings.get("shell") == "bash")
