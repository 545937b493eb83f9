"""Gates in Majordomus's `ci/gates.yaml`, which count only beside an active rule that validates skills."""

from functools import partial
from typing import Any

from skillvow.core import globs
from skillvow.core.documents import Document, as_list, mapping, strings
from skillvow.core.errors import SkillvowError
from skillvow.core.majordomus import MajordomusLayout
from skillvow.core.snapshot import Snapshot
from skillvow.skills.frontmatter import read_frontmatter
from skillvow.standing.ci.files import CiFiles
from skillvow.standing.ci.model import CiGate, FoundGates, Job, Script, UnfollowedStep
from skillvow.standing.ci.tracer import TooComplexError, Tracer


def find_model_gates(snapshot: Snapshot, layout: MajordomusLayout) -> FoundGates:
    try:
        model = _read_model(snapshot, layout.gates)
    except SkillvowError as error:
        return FoundGates([], [error])
    has_rule, errors = _find_skills_rule(snapshot, layout)
    if not has_rule:
        reason = f"no active rule in {layout.rules} has `x-majordomus.validator: skills`"
        return FoundGates([], errors, [UnfollowedStep(layout.gates, 1, reason)])
    tracer = Tracer(CiFiles(snapshot))
    try:
        gates = _gates(tracer, model)
    except TooComplexError:
        reason = "could not follow a file with this many ways to go"
        return FoundGates([], errors, [UnfollowedStep(layout.gates, 1, reason)])
    return FoundGates(gates, errors, list(tracer.unfollowed.values()))


def _read_model(snapshot: Snapshot, path: str) -> Document:
    model = snapshot.document(path)
    if not isinstance(model.data, dict):
        raise SkillvowError("must have a list of `gates`", path, 1)
    for key in ("gates", "classes"):
        entries = model.data.get(key) or []
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise SkillvowError(f"`{key}` must be a list of entries such as `- id: name`", path, model.line(key))
    return model


def _find_skills_rule(snapshot: Snapshot, layout: MajordomusLayout) -> tuple[bool, list[SkillvowError]]:
    """Whether an active rule validates skills, and the faults of the rules that may have been meant to."""
    found = False
    errors = []
    for path in snapshot.under(layout.rules, every=True):
        if not path.endswith(".md") or not snapshot.is_file(path):
            continue
        try:
            text = snapshot.markdown(path).text
        except SkillvowError as error:
            errors.append(error)
            continue
        if "validator" not in text or "skills" not in text:
            continue
        rule = read_frontmatter(text, path)
        if rule.error:
            errors.append(rule.error)
        elif not rule.missing and rule.text("status") == "active":
            found |= mapping(rule.data.get("x-majordomus")).get("validator") == "skills"
    return found, errors


def _gates(tracer: Tracer, model: Document) -> list[CiGate]:
    planner = _Planner(model.data)
    gates = []
    for index, gate in enumerate(as_list(model.data.get("gates"))):
        command = gate.get("runs")
        if not isinstance(command, str) or not tracer.files.could_verify(command):
            continue
        script = Script(text=command, files=(model.path,), line=model.line("gates", index, "runs"))
        if gate.get("on-demand"):
            tracer.refuse(script, "the gate is `on-demand`, so an ordinary change does not select it")
        elif scopes := tracer.scopes(script, Job()):
            gates.append(CiGate(model.path, frozenset(scopes), partial(planner.selects, _id(gate))))
    return gates


def _id(gate: dict[str, Any]) -> str:
    return str(gate.get("id"))


class _Planner:
    """Which gates a changed path selects. An `on-demand` gate is never selected, and so implies nothing."""

    def __init__(self, model: dict[str, Any]) -> None:
        self._gates = {_id(gate): gate for gate in as_list(model.get("gates")) if not gate.get("on-demand")}
        self._classes = as_list(model.get("classes"))

    def selects(self, gate_id: str, path: str) -> bool:
        classes = [path_class for path_class in self._classes if _is_in_class(path, path_class)]
        named = [name for path_class in classes for name in strings(path_class.get("gates"))]
        if not classes or "full" in named:
            return True
        always = [name for name, gate in self._gates.items() if gate.get("always") is True]
        return gate_id in self._with_implied(named + always)

    def _with_implied(self, names: list[str]) -> set[str]:
        selected = set()
        pending = list(names)
        while pending:
            name = pending.pop()
            if name in self._gates and name not in selected:
                selected.add(name)
                pending += strings(self._gates[name].get("implies")) + strings(self._gates[name].get("requires"))
        return selected


def _is_in_class(path: str, path_class: dict[str, Any]) -> bool:
    """`**` crosses folders also where a name follows it, as in `.ai/**.md`."""
    return any(globs.matches(pattern.replace("**.", "**/*."), path) for pattern in strings(path_class.get("paths")))
