"""Gates in GitLab CI."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from skillvow.core import globs, paths
from skillvow.core.documents import as_list, mapping, strings
from skillvow.standing.ci.model import CiGate
from skillvow.standing.ci.tracer import Tracer

CONFIG = ".gitlab-ci.yml"
_BY_HAND = frozenset(("schedules", "web", "api", "triggers", "tags"))


def gates(tracer: Tracer) -> Iterator[CiGate]:
    if not tracer.snapshot.is_file(CONFIG):
        return
    pipeline = _with_includes(tracer, CONFIG, set())
    for name in pipeline:
        job = mapping(pipeline.get("default")) | _extended(pipeline, name, set())
        if not name.startswith(".") and "script" in job:
            lines = [*_lines(pipeline, job.get("before_script")), *_lines(pipeline, job["script"])]
            if scopes := frozenset(scope for line in lines for scope in tracer.scopes(line, pipefail=True)):
                yield CiGate(CONFIG, scopes, partial(_selected, mapping(pipeline.get("workflow")), job))


def _with_includes(tracer: Tracer, path: str, opened: set[str]) -> dict[str, Any]:
    opened.add(path)
    own = tracer.data(path)
    merged: dict[str, Any] = {}
    for include in as_list(own.get("include")):
        for written in strings(mapping(include).get("local", include)):
            for included in set(tracer.snapshot.matching(paths.join("", written.lstrip("/")))) - opened:
                merged |= _with_includes(tracer, included, opened)
    return merged | own


def _extended(pipeline: dict[str, Any], name: str, opened: set[str]) -> dict[str, Any]:
    opened.add(name)
    job = mapping(pipeline.get(name))
    merged: dict[str, Any] = {}
    for base in strings(job.get("extends")):
        if base not in opened and len(opened) < 50:
            merged |= _extended(pipeline, base, opened)
    return merged | job


def _lines(pipeline: dict[str, Any], script: Any) -> Iterator[str]:
    words = strings(script)
    if len(words) == 2 and words[0] in pipeline and words[1].endswith("script"):  # !reference [.job, script]
        yield from strings(mapping(pipeline[words[0]]).get(words[1]))
        return
    for item in as_list(script):
        yield from _lines(pipeline, item) if isinstance(item, list) else strings(item)


def _selected(workflow: dict[str, Any], job: dict[str, Any], path: str) -> bool:
    only, never = job.get("only"), mapping(job.get("except"))
    refs = strings(mapping(only).get("refs", only))
    if (refs and _BY_HAND.issuperset(refs)) or not _changed(mapping(only), path):
        return False
    if "changes" in never and _changed(never, path):
        return False
    return _runs(workflow, path) and _runs(job, path)


def _runs(job: dict[str, Any], path: str) -> bool:
    """Whether some change runs the job so that it can fail. A rule with a condition leaves room for the next."""
    for rule in map(mapping, as_list(job.get("rules", [{}]))):
        condition = str(rule.get("if", ""))
        by_hand = r"\$CI_PIPELINE_SOURCE *== *[\"'](?:schedule|web|api|trigger)[\"']|\$CI_COMMIT_TAG"
        if not _changed(rule, path) or all(re.fullmatch(by_hand, term.strip()) for term in condition.split("||")):
            continue
        settings = job | rule
        if settings.get("when") not in ("never", "manual") and not settings.get("allow_failure"):
            return True
        if not condition:
            return False
    return False


def _changed(rule: dict[str, Any], path: str) -> bool:
    changes = rule.get("changes")
    return changes is None or any(globs.matches(g, path) for g in strings(mapping(changes).get("paths", changes)))
