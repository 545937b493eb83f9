"""Gates in GitLab CI."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from skillvow.core import globs
from skillvow.core.documents import as_list, mapping, strings
from skillvow.core.snapshot import Snapshot
from skillvow.standing.ci.expressions import as_text, evaluate, regex_matches, truth
from skillvow.standing.ci.gitlab_config import GitLabPipeline
from skillvow.standing.ci.model import BASE, TOPIC_BRANCH, UNKNOWN, WORKSPACE, CiGate, Job, Script
from skillvow.standing.ci.tracer import Tracer

_MAX_CHILD_DEPTH = 2
_SHARED = {
    "CI": "true",
    "CI_PROJECT_DIR": WORKSPACE,
    "CI_DEFAULT_BRANCH": "main",
    "CI_COMMIT_TAG": "",
    "CI_COMMIT_MESSAGE": "A change",
    "CI_COMMIT_TITLE": "A change",
    "CI_OPEN_MERGE_REQUESTS": "",
}
_MERGE_REQUEST = {
    "CI_MERGE_REQUEST_ID": "1",
    "CI_MERGE_REQUEST_IID": "1",
    "CI_MERGE_REQUEST_DIFF_BASE_SHA": BASE,
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
    "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": TOPIC_BRANCH,
    "CI_OPEN_MERGE_REQUESTS": "project!1",
}


def _events() -> Iterator[dict[str, str]]:
    """The variables of an ordinary merge request, and of ordinary pushes."""
    request = {"CI_PIPELINE_SOURCE": "merge_request_event", "CI_COMMIT_BRANCH": "", "CI_COMMIT_REF_NAME": TOPIC_BRANCH}
    yield _SHARED | _MERGE_REQUEST | request
    for branch in ("main", "master", TOPIC_BRANCH):
        push = {"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": branch, "CI_COMMIT_REF_NAME": branch}
        yield _SHARED | dict.fromkeys(_MERGE_REQUEST, "") | push | {"CI_COMMIT_BEFORE_SHA": BASE}


class _Selection(Struct, frozen=True):
    """Decides rules for one event. A `path` of None stands for a change that suits the rules best."""

    snapshot: Snapshot
    variables: dict[str, str]

    def expand(self, text: str) -> str:
        return re.sub(r"\$\{?(\w+)\}?", lambda found: self.variables.get(found[1], UNKNOWN)[:1000], text)

    def condition(self, expression: str) -> bool | None:
        return truth(evaluate(expression, lambda name: self.variables.get(name.strip("${}"), UNKNOWN)))

    def _globs(self, written: Any) -> list[str]:
        """A `**` crosses folders only before a slash, so `skills/**` matches one level."""
        return [re.sub(r"\*\*$", "*", self.expand(glob)) for glob in strings(mapping(written).get("paths", written))]

    def _changed(self, rule: dict[str, Any], path: str | None) -> bool:
        if "changes" not in rule or path is None:
            return True
        return any(globs.matches(glob, path) for glob in self._globs(rule["changes"]))

    def _applies(self, rule: dict[str, Any], path: str | None) -> bool | None:
        if not self._changed(rule, path):
            return False
        if "exists" in rule and not any(map(self.snapshot.matching, self._globs(rule["exists"]))):
            return False
        return self.condition(as_text(rule["if"])) if "if" in rule else True

    def rules_gate(self, job: dict[str, Any], path: str | None) -> bool:
        """Whether every rule that may be the first to apply runs the job so that it can fail."""
        for rule in map(mapping, as_list(job.get("rules", [{}]))):
            applies = self._applies(rule, path)
            blocks = _blocks(job, rule)
            if applies is False or (path is None and "changes" in rule and not blocks):
                continue
            if applies or not blocks:
                return blocks
        return False

    def _is_ref(self, ref: str) -> bool | None:
        branch = self.variables["CI_COMMIT_BRANCH"]
        if not branch:
            return ref == "merge_requests"
        if ref.startswith("/"):
            return truth(regex_matches(ref, branch))
        return ref in ("branches", "pushes", branch)

    def _policy(self, written: Any, path: str | None) -> list[bool | None]:
        """What each key of `only` or `except` says."""
        policy = written if isinstance(written, dict) else {"refs": written}
        results = []
        if policy.get("refs") is not None:
            results.append(_any([self._is_ref(ref) for ref in strings(policy["refs"])]))
        if "variables" in policy:
            results.append(_any([self.condition(text) for text in strings(policy["variables"])]))
        if "changes" in policy and path is not None:
            results.append(self._changed(policy, path))
        return results

    def runs(self, job: dict[str, Any], workflow: dict[str, Any], path: str | None) -> bool:
        is_merge_request = not self.variables["CI_COMMIT_BRANCH"]
        if is_merge_request and not {"rules", "only"} & job.keys() and "rules" not in workflow:
            return False
        if not all(self._policy(job.get("only"), path)) or _any(self._policy(job.get("except"), path)) is not False:
            return False
        return self.rules_gate(workflow, path) and self.rules_gate(job, path)


def _any(results: list[bool | None]) -> bool | None:
    if True in results:
        return True
    return None if None in results else False


def _blocks(job: dict[str, Any], rule: dict[str, Any]) -> bool:
    """Whether the pipeline cannot pass unless the job does. A manual job is optional, unless a rule made it manual."""
    settings = job | rule
    when = settings.get("when")
    allowed = settings.get("allow_failure", when == "manual" and "when" not in rule)
    return when not in ("never", "on_failure") and (allowed is False or isinstance(allowed, dict))


class _Link(Struct, frozen=True):
    """A job, or the trigger of the child pipeline that holds it."""

    selection: _Selection
    job: dict[str, Any]
    workflow: dict[str, Any]


def gates(tracer: Tracer, path: str) -> Iterator[CiGate]:
    for event in _events():
        yield from _pipeline(tracer, path, path, event, ())


def _variables(written: Any) -> dict[str, str]:
    return {name: as_text(mapping(value).get("value", value)) for name, value in mapping(written).items()}


def _pipeline(
    tracer: Tracer, config: str, include: Any, event: dict[str, str], parents: tuple[_Link, ...]
) -> Iterator[CiGate]:
    snapshot = tracer.files.snapshot
    predefined = _Selection(snapshot, event)

    def is_included(rules: Any) -> bool:
        depends_on_paths = any("changes" in mapping(rule) for rule in as_list(rules))
        return not depends_on_paths and predefined.rules_gate({"rules": rules}, None)

    pipeline = GitLabPipeline(tracer, include, is_included)
    workflow = {}
    if "rules" in mapping(pipeline.data.get("workflow")):
        workflow["rules"] = pipeline.flattened(pipeline.data["workflow"]["rules"])
    jobs = list(pipeline.jobs())
    if all(job.get("stage") in (".pre", ".post") for job in jobs) and not pipeline.data.get("include"):
        workflow["rules"] = []  # GitLab starts no pipeline that has only these stages
    for job in jobs:
        own = _variables(job["variables"])
        written = _Selection(snapshot, event | own)
        selection = _Selection(snapshot, event | {name: written.expand(value) for name, value in own.items()})
        links = (*parents, _Link(selection, job, workflow))
        trigger = mapping(job.get("trigger"))
        if trigger.get("strategy") in ("depend", "mirror") and len(parents) < _MAX_CHILD_DEPTH:
            child = selection.variables | {"CI_PIPELINE_SOURCE": "parent_pipeline"}
            yield from _pipeline(tracer, config, trigger.get("include"), child, links)
        elif gate := _gate(tracer, config, tuple(pipeline.files), links):
            yield gate


def _gate(tracer: Tracer, config: str, files: tuple[str, ...], links: tuple[_Link, ...]) -> CiGate | None:
    def selected_by(path: str | None) -> bool:
        return all(link.selection.runs(link.job, link.workflow, path) for link in links)

    job = links[-1].job
    variables = links[-1].selection.variables
    text = "\n".join(strings(job.get("before_script")) + strings(job.get("script")))  # they share one shell
    if "script" not in job or not tracer.files.could_verify(text):
        return None
    script = Script(text=text, files=files, errexit=True, pipefail=True)
    if not selected_by(None):
        reason = "could not follow the job's rules to a run that can fail an ordinary push or merge request"
        tracer.refuse(script, reason)
        return None
    if variables.get("GIT_STRATEGY") in ("none", "empty") or variables.get("GIT_CHECKOUT") == "false":
        tracer.refuse(script, "the job does not check out the change, so it cannot fail one")
        return None
    allowances = [mapping(mapping(holder).get("allow_failure")) for holder in (job, *as_list(job.get("rules")))]
    allowed = [code for allowance in allowances for code in as_list(allowance.get("exit_codes"))]
    surroundings = Job(
        variables=tuple(variables.items()),
        pushed_branch=variables["CI_COMMIT_BRANCH"] or None,
        allowed_statuses=tuple(code for code in allowed if isinstance(code, int)),
    )
    scopes = tracer.scopes(script, surroundings)
    return CiGate(config, frozenset(scopes), selected_by) if scopes else None
