"""Gates in GitHub Actions."""

import itertools
import re
import shlex
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, structs

from skillvow.core import paths
from skillvow.core.documents import as_list, mapping, strings
from skillvow.standing.ci.alterations import could_alter
from skillvow.standing.ci.expressions import as_text, evaluate, is_unknown, truth
from skillvow.standing.ci.github_events import Event, change_events
from skillvow.standing.ci.model import UNKNOWN, WORKSPACE, Alteration, CannotFollowError, CiGate, Job, Script
from skillvow.standing.ci.tracer import Tracer

_EXPRESSION = re.compile(r"\$\{\{(.{0,1000}?)\}\}", re.DOTALL)
_MAX_CALL_DEPTH = 10
_MAX_MATRIX = 32


class _Scope(Struct, frozen=True, kw_only=True):
    """What holds for a job or a step."""

    path: str
    event: Event
    values: dict[str, Any]
    callers: tuple[str, ...] = ()
    defaults: dict[str, Any] = {}
    checkout: str = WORKSPACE
    alterations: frozenset[Alteration] = frozenset()
    obstacle: str | None = None
    """Why nothing here can be a gate."""

    def but(self, **changes: Any) -> "_Scope":
        return structs.replace(self, **changes)

    def blocked(self, reason: str | None) -> "_Scope":
        return self.but(obstacle=self.obstacle or reason)

    def lookup(self, name: str) -> Any:
        if name in self.values:
            return self.values[name]
        is_under_nothing = any(self.values.get(name[:at], True) is None for at, char in enumerate(name) if char == ".")
        return None if is_under_nothing else UNKNOWN

    def value(self, written: Any) -> Any:
        if not isinstance(written, str):
            return written
        if written.count("${{") == 1 and (whole := _EXPRESSION.fullmatch(written.strip())):
            return evaluate(whole[1], self.lookup)
        return _EXPRESSION.sub(lambda found: as_text(evaluate(found[1], self.lookup))[:1000], written)

    def text(self, written: Any) -> str:
        return as_text(self.value(written))

    def adding(self, context: str, written: Any) -> "_Scope":
        added = {f"{context}.{name}": self.value(value) for name, value in mapping(written).items()}
        return self.but(values=self.values | added)

    def calling(self, path: str, declared: Any, given: Any) -> "_Scope":
        """The scope of a local action or a reusable workflow."""
        inputs = {name: mapping(spec).get("default", "") for name, spec in mapping(declared).items()} | mapping(given)
        return self.adding("inputs", inputs).but(path=path, callers=(*self.callers, self.path), defaults={})

    def can_call(self, path: str) -> bool:
        return path != self.path and path not in self.callers and len(self.callers) < _MAX_CALL_DEPTH


def gates(tracer: Tracer, path: str) -> Iterator[CiGate]:
    text = tracer.files.text(path)
    workflow = tracer.files.data(path)
    uses_action = re.search(r"""uses"?: *["']?(\./|\S{1,100}/(skillvow|prek-action)|pre-commit/action)""", text)
    if not uses_action and not tracer.files.could_verify(text.replace("\\n", "\n")):
        return
    events = list(change_events(workflow.get("on")))
    for event in events:
        scopes = frozenset(_workflow(tracer, workflow, _Scope(path=path, event=event, values=event.context())))
        if scopes:
            yield CiGate(path, scopes, event.selects)
    if not events and "workflow_call" not in text:
        reason = "the workflow does not run on a push or a pull request, so it cannot fail one"
        never = _Scope(path=path, event=Event("", {}, ""), values={}, obstacle=reason)
        list(_workflow(tracer, workflow, never))


def _runs(item: dict[str, Any], scope: _Scope) -> bool | None:
    written = as_text(item.get("if", True))
    return truth(scope.value(written) if "${{" in written else evaluate(written, scope.lookup))


def _skip_reason(item: dict[str, Any], scope: _Scope) -> str | None:
    written = as_text(item.get("if", True))
    runs = _runs(item, scope)
    if runs is None:
        return f"could not follow the condition `{written[:100]}`"
    if not runs:
        return f"`if: {written[:100]}` is false on an ordinary change, so it cannot fail one"
    return None


def _obstacle(item: dict[str, Any], scope: _Scope) -> str | None:
    """Why a job or a step cannot fail on a change, if so."""
    tolerated = scope.text(item.get("continue-on-error", False))
    if is_unknown(tolerated):
        return "could not follow `continue-on-error`"
    if tolerated not in ("false", ""):
        return "with `continue-on-error` it cannot fail"
    return _skip_reason(item, scope)


def _needs_obstacle(tracer: Tracer, jobs: dict[str, Any], job: dict[str, Any], scope: _Scope) -> str | None:
    """A job is skipped with any job that it needs, unless its condition asks otherwise."""
    seen: set[str] = set()
    pending = [job]
    while pending:
        tracer.spend()
        current = pending.pop()
        if re.search(r"always\(\)|cancelled\(\)", as_text(current.get("if"))):
            continue
        for name in sorted(set(strings(current.get("needs"))) - seen):
            seen.add(name)
            if name not in jobs or _skip_reason(mapping(jobs[name]), scope):
                return f"could not follow `needs`: the job `{name}` is not shown to run on a change"
            pending.append(mapping(jobs[name]))
    return None


def _matrix(job: dict[str, Any]) -> list[dict[str, Any]]:
    matrix = mapping(mapping(job.get("strategy")).get("matrix"))
    axes = {name: as_list(values) for name, values in matrix.items() if name not in ("include", "exclude")}
    product = itertools.islice(itertools.product(*axes.values()), _MAX_MATRIX)
    rows = [dict(zip(axes, values, strict=True)) for values in product if axes]
    for excluded in map(mapping, as_list(matrix.get("exclude"))):
        rows = [row for row in rows if row | excluded != row]
    added = []
    for included in map(mapping, as_list(matrix.get("include"))[:_MAX_MATRIX]):
        fitting = [row for row in rows if all(row[name] == included[name] for name in axes.keys() & included)]
        for row in fitting:
            row.update(included)
        if not fitting:
            added.append(included)
    names = {name for row in rows + added for name in row}
    return [dict.fromkeys(names) | row for row in rows + added] or [{}]


def _workflow(tracer: Tracer, workflow: dict[str, Any], scope: _Scope) -> Iterator[str]:
    jobs = mapping(workflow.get("jobs"))
    scope = scope.adding("env", workflow.get("env"))
    for job in map(mapping, jobs.values()):
        for row in _matrix(job):
            inner = scope.adding("matrix", row).adding("env", job.get("env"))
            inner = inner.blocked(_obstacle(job, inner) or _needs_obstacle(tracer, jobs, job, inner))
            called = _local_path(job)
            if called is not None and inner.can_call(called):
                reused = tracer.files.data(called)
                declared = mapping(mapping(reused.get("on")).get("workflow_call")).get("inputs")
                yield from _workflow(tracer, reused, inner.calling(called, declared, job.get("with")))
            defaults = _run_defaults(workflow) | _run_defaults(job)
            if any("windows" in inner.text(label).lower() for label in as_list(job.get("runs-on"))):
                defaults.setdefault("shell", "pwsh")
            yield from _steps(tracer, job.get("steps"), inner.but(defaults=defaults))


def _run_defaults(holder: dict[str, Any]) -> dict[str, Any]:
    return mapping(mapping(holder.get("defaults")).get("run"))


def _local_path(item: dict[str, Any]) -> str | None:
    uses = as_text(item.get("uses"))
    return paths.join("", uses) if uses.startswith("./") else None


def _steps(tracer: Tracer, steps: Any, scope: _Scope) -> Iterator[str]:
    listed = [mapping(step) for step in as_list(steps)]
    for index, step in enumerate(listed):
        tracer.spend()
        if step.get("continue-on-error") and _fails_later(tracer, step, listed[index + 1 :], scope):
            step = step | {"continue-on-error": False}
        inner = scope.adding("env", step.get("env"))
        inner = inner.blocked(_obstacle(step, inner))
        folder = _local_path(step)
        if as_text(step.get("uses")).startswith("actions/checkout@"):
            scope = _checked_out(mapping(step.get("with")), scope)
        elif folder is None:
            yield from _step(tracer, step, inner)
            scope = scope.but(alterations=_alterations_after(tracer, step, inner))
        else:
            for path in filter(inner.can_call, (paths.join(folder, "action.yml"), paths.join(folder, "action.yaml"))):
                action = tracer.files.data(path)
                called = inner.calling(path, action.get("inputs"), step.get("with"))
                yield from _steps(tracer, mapping(action.get("runs")).get("steps"), called)


def _alterations_after(tracer: Tracer, step: dict[str, Any], scope: _Scope) -> frozenset[Alteration]:
    if not could_alter(as_text(step.get("run"))) or _runs(step, scope) is False:
        return scope.alterations
    folder = paths.join(WORKSPACE, scope.text((scope.defaults | step).get("working-directory")))
    script = Script(text=scope.text(step.get("run")), files=(scope.path,), folder=folder)
    return tracer.alterations(script, _job(scope))


def _fails_later(tracer: Tracer, step: dict[str, Any], later: list[dict[str, Any]], scope: _Scope) -> bool:
    """Whether a later step is an `exit 1` under a condition such as `steps.ID.outcome == 'failure'`."""
    if "id" not in step:
        return False
    tracer.spend(len(later))
    failed = scope.adding(f"steps.{step['id']}", {"outcome": "failure"})
    passed = scope.adding(f"steps.{step['id']}", {"outcome": "success"})
    return any(
        _only_fails(as_text(other.get("run"))) and not _obstacle(other, failed) and _skip_reason(other, passed)
        for other in later
    )


def _only_fails(script: str) -> bool:
    """Whether the script is `exit 1`, with nothing before it but plain messages."""
    *messages, last = [line.strip() for line in script.strip().split("\n")]
    is_plain = all(re.fullmatch(r"""echo ("[^"\\]*"|'[^']*'|[\w .:,!-]*)""", line) for line in messages)
    return is_plain and re.fullmatch(r"exit [1-9]", last) is not None


def _checked_out(given: dict[str, Any], scope: _Scope) -> _Scope:
    folder = paths.join(WORKSPACE, scope.text(given.get("path")))
    ref = as_text(given.get("ref"))
    names_change = re.search(r"head[._](sha|ref)|github\.(sha|ref)\b|refs/pull/", ref) is not None
    is_default = not ref and scope.event.name != "pull_request_target"
    repository = as_text(given.get("repository"))
    is_ours = not repository or re.search(r"github\.repository\b|head\.repo", repository) is not None
    if is_ours and (names_change or is_default):
        return scope.but(checkout=folder, alterations=frozenset())
    if folder == scope.checkout:
        return scope.but(checkout="/<not checked out>")
    return scope


def _step(tracer: Tracer, step: dict[str, Any], scope: _Scope) -> Iterator[str]:
    action = as_text(step.get("uses")).partition("@")[0]
    given = mapping(step.get("with"))
    settings = scope.defaults | step if not action else {}
    if action.endswith("/skillvow"):
        text = shlex.join(["skillvow", "verify", "--", scope.text(given.get("path", "."))])
    elif action in ("pre-commit/action", "j178/prek-action"):
        text = "pre-commit run " + scope.text(given.get("extra_args", given.get("extra-args", "--all-files")))
    else:
        text = scope.text(step.get("run"))
    if not tracer.files.could_verify(text):
        return
    folder = paths.join(WORKSPACE, scope.text(settings.get("working-directory")))
    line = tracer.files.first_line(scope.path, as_text(step.get("uses") or step.get("run")))
    script = Script(text=text, files=(scope.path,), line=line, folder=folder)
    if scope.obstacle:
        tracer.refuse(script, scope.obstacle)
        return
    try:
        script = _in_shell(script, scope.text(settings.get("shell")))
    except CannotFollowError as error:
        tracer.refuse(script, f"could not follow {error}")
        return
    yield from tracer.scopes(script, _job(scope))


def _job(scope: _Scope) -> Job:
    variables = {}
    for name, value in scope.values.items():
        context, _, key = name.partition(".")
        if context == "env":
            variables[key] = as_text(value)
        elif context == "github" and "." not in key:
            variables[f"GITHUB_{key.upper()}"] = as_text(value)
    pushed = scope.event.branch if scope.event.name == "push" else None
    return Job(
        variables=tuple(variables.items()), checkout=scope.checkout, pushed_branch=pushed, alterations=scope.alterations
    )


def _in_shell(script: Script, shell: str) -> Script:
    """The script with the options that GitHub gives this shell."""
    from skillvow.standing.ci.programs import SHELLS, shell_start

    if shell in ("", "sh", "bash"):
        return structs.replace(script, errexit=True, pipefail=shell == "bash")
    if shell in ("pwsh", "powershell", "cmd"):  # only the last program's status counts
        if not re.fullmatch(r"[\w \n./=@:-]*", script.text) or re.search(r"(?i)\b(exit|return|set|sl)\b", script.text):
            raise CannotFollowError(f"a `{shell}` script that is more than plain commands")
        return script
    words = shell.split() or [""]
    if paths.name(words[0]) in SHELLS:
        start, rest = shell_start(words[1:])
        if rest == ["{0}"]:
            return structs.replace(script, errexit=start.errexit, pipefail=start.pipefail)
    raise CannotFollowError(f"the shell `{shell}`")
