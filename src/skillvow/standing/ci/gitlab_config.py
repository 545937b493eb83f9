"""A GitLab pipeline as GitLab puts it together: includes, `extends`, `!reference` and defaults."""

from collections.abc import Callable
from typing import Any

from skillvow.core import paths
from skillvow.core.documents import as_list, mapping, strings
from skillvow.standing.ci.tracer import Tracer

_MAX_DEPTH = 11
_KEYWORDS = ("default", "include", "stages", "variables", "workflow", "spec")


class GitLabPipeline:
    def __init__(self, tracer: Tracer, include: Any, is_included: Callable[[Any], bool]) -> None:
        """`is_included` is given the rules of an include."""
        self._tracer = tracer
        self._is_included = is_included
        self.files: list[str] = []
        self.data = self._included(include)

    def _included(self, includes: Any) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for include in as_list(includes):
            rules = mapping(include).get("rules")
            if rules is not None and not self._is_included(rules):
                continue
            for written in strings(mapping(include).get("local", include)):
                self._tracer.spend()
                for path in self._tracer.files.snapshot.matching(paths.join("", written.lstrip("/"))):
                    if path not in self.files:
                        self.files.append(path)
                        own = self._tracer.files.data(path, after_header=True)
                        merged = self._merge(merged, self._merge(self._included(own.get("include")), own))
        return merged

    def _merge(self, base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
        merged = dict(base)
        for key, value in over.items():
            if isinstance(value, dict) and isinstance(base.get(key), dict):
                self._tracer.spend()
                value = self._merge(base[key], value)
            merged[key] = value
        return merged

    def jobs(self) -> list[dict[str, Any]]:
        return [self._job(name) for name in self.data if not name.startswith(".") and name not in _KEYWORDS]

    def _job(self, name: str) -> dict[str, Any]:
        job = self._extended(name, ())
        inherit = mapping(job.get("inherit"))
        defaults = {"before_script": self.data.get("before_script")} | mapping(self.data.get("default"))
        variables = _inherited(mapping(self.data.get("variables")), inherit.get("variables", True))
        job = _inherited(defaults, inherit.get("default", True)) | job
        job["variables"] = variables | mapping(job.get("variables"))
        for key in job.keys() & {"before_script", "script", "rules"}:
            job[key] = self.flattened(job[key])
        return job

    def _extended(self, name: str, heirs: tuple[str, ...]) -> dict[str, Any]:
        self._tracer.spend()
        job = mapping(self.data.get(name))
        merged: dict[str, Any] = {}
        for base in strings(job.get("extends")):
            if base not in heirs and len(heirs) < _MAX_DEPTH:
                merged = self._merge(merged, self._extended(base, (*heirs, name)))
        return self._merge(merged, job)

    def flattened(self, value: Any, depth: int = 0) -> list[Any]:
        """The items of nested lists. `!reference [.job, script]` is read without its tag, so it is known by its shape."""
        self._tracer.spend()
        if not isinstance(value, list):
            return as_list(value)
        if depth > _MAX_DEPTH:
            return []
        if len(value) == 2 and strings(value) == value and value[1] in (job := self._extended(value[0], ())):
            return self.flattened(job[value[1]], depth + 1)
        return [item for part in value for item in self.flattened(part, depth + 1)]


def _inherited(values: dict[str, Any], wanted: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if wanted is True or name in strings(wanted)}
