"""The files of a new skill."""

import json
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.findings import Finding
from skillvow.core.text import one_line, printable
from skillvow.handoffs.authoring import normal
from skillvow.handoffs.authoring_model import AuthoringHandoff, SkillContract, SupportingAsset
from skillvow.handoffs.quoting import prose, yaml_string
from skillvow.hosts.table import SPEC_DESCRIPTION_LIMIT

_ON_UNKNOWN = {"ask": "ask the user", "report": "report it", "defer": "defer it and go on", "stop": "stop"}


class NewResult(Struct, frozen=True, tag_field="schema", tag="skillvow.new.v1"):
    skill: str | None
    written: list[str]
    findings: list[Finding]
    """Why nothing was written."""


def skill_name(handoff: AuthoringHandoff) -> str:
    return paths.name(paths.parent(normal(handoff.asset_graph.skill.path)))


def scaffold(handoff: AuthoringHandoff) -> dict[str, str]:
    graph, promise, name = handoff.asset_graph, handoff.skill_contract, skill_name(handoff)
    folder = paths.parent(normal(graph.skill.path))
    case = {"id": 1, "prompt": promise.recurring_task, "expected_output": promise.expected_result, "files": []}
    cases = {
        "skill_name": name,
        "evals": [case | {"expectations": promise.completion_criteria or [promise.expected_result]}],
    }
    queries = [{"query": text, "should_trigger": True} for text in promise.use_when or [promise.recurring_task]]
    queries += [{"query": text, "should_trigger": False} for text in promise.do_not_use_when]
    return {
        f"{folder}/SKILL.md": _frontmatter(handoff, name) + "\n".join(_body(handoff)),
        f"{folder}/CONTRACT.md": "\n".join(_contract(promise, name)),
        f"{folder}/evals/evals.json": json.dumps(cases, indent=2, ensure_ascii=False) + "\n",
        f"{folder}/evals/triggers.json": json.dumps(queries, indent=2, ensure_ascii=False) + "\n",
        **{f"{folder}/{resource}/.gitkeep": "" for resource in graph.skill.resources},
        **{normal(a.path): _asset(a, graph.skill.owner) for a in graph.supporting_assets if a.disposition == "create"},
    }


def description(promise: SkillContract) -> str:
    """What it does, when to use it and when not. If that is too long, the longest part gives way."""

    def listed(lead: str, items: list[str]) -> str:
        bare = (re.sub(r"(?i)^(?:(?:do not )?use )?when ", "", one_line(item)).rstrip(".") for item in items)
        return f"{lead} {'; '.join(bare)}." if items else ""

    task = one_line(promise.recurring_task)
    parts = [
        task + "." * task[-1:].isalnum(),
        listed("Use when", promise.use_when),
        listed("Do not use when", promise.do_not_use_when),
    ]
    parts = [re.sub("-{3,}", "—", printable(part)) for part in parts if part]
    room = SPEC_DESCRIPTION_LIMIT - len(parts)
    most = next(size for size in range(room, 0, -1) if sum(min(len(part), size) for part in parts) <= room)
    return " ".join(one_line(part, most) for part in parts) or "Not described yet."


def _frontmatter(handoff: AuthoringHandoff, name: str) -> str:
    skill = handoff.asset_graph.skill
    lists = {
        "tags": skill.tags,
        "requires-context": skill.requires_context,
        "optional-context": skill.optional_context,
        "requires-lens": skill.requires_lens,
        "optional-lens": skill.optional_lens,
    }
    metadata = {"id": skill.id, "title": skill.title, "owner": skill.owner} if skill.owner != "unassigned" else {}
    metadata |= {
        key: json.dumps(values, ensure_ascii=False, separators=(",", ":")) for key, values in lists.items() if values
    }
    is_word = re.fullmatch(r"[a-z][a-z0-9-]*", name) and name not in ("true", "false", "null", "yes", "no", "on", "off")
    lines = ["---", f"name: {name if is_word else yaml_string(name)}"]
    lines += [f"description: {yaml_string(description(handoff.skill_contract))}", "metadata:", "  status: draft"]
    return "\n".join([*lines, *(f"  renma.{key}: {yaml_string(value)}" for key, value in metadata.items()), "---", ""])


def _section(title: str, bullets: Iterable[str]) -> Iterator[str]:
    if lines := [f"- {bullet}" for bullet in bullets]:
        yield from (f"## {title}", "", *lines, "")


def _body(handoff: AuthoringHandoff) -> Iterator[str]:
    promise, known, progress = handoff.skill_contract, handoff.current_understanding, handoff.progression
    yield from (f"# {prose(handoff.asset_graph.skill.title)}", "", prose(promise.recurring_task), "")
    yield from ("## Result", "", prose(promise.expected_result), "")
    yield from _section("Use when", map(prose, promise.use_when))
    yield from _section("Do not use when", map(prose, promise.do_not_use_when))
    yield from _section("Inputs", map(prose, promise.required_inputs))
    yield from ("## Steps", "", "<!-- Write the procedure here, then remove `status: draft`. -->", "")
    yield from _section("Completion criteria", map(prose, promise.completion_criteria))
    yield from _section("On failure", map(prose, promise.failure_behavior))
    assets = handoff.asset_graph.supporting_assets
    yield from _section(
        "Context", (f"{prose(normal(a.path))} ({a.relationship}): {prose(a.justification)}" for a in assets)
    )
    sources = ((s.source, s.status, [s.authority or "", *(s.evidence or ())]) for s in handoff.source_authorities)
    yield from _section("Sources", (_stated(*source) for source in sources))
    yield from _section(
        "Security decisions", (_stated(d.decision, d.state, [d.rationale or ""]) for d in handoff.security_decisions)
    )
    unknowns = ((u.unknown, _ON_UNKNOWN[u.behavior], [u.condition or ""]) for u in handoff.runtime_unknown_handling)
    yield from _section("When something is unknown", (_stated(*unknown) for unknown in unknowns))
    states = {"confirmed": known.confirmed, "proposed": known.proposed, "unresolved": known.unresolved}
    states |= {"reversible default": progress.reversible_defaults, "deferred": progress.deferred}
    held = {state: set(items) for state, items in states.items()}
    every = dict.fromkeys(item for items in states.values() for item in items)
    yield from _section(
        "What is settled", (_stated(item, ", ".join(s for s in held if item in held[s]), []) for item in every)
    )


def _stated(text: str, state: str, details: list[str]) -> str:
    more = "; ".join(prose(detail) for detail in details if detail)
    return f"{prose(text)} (**{state}**){more and ': '}{more}"


def _contract(promise: SkillContract, name: str) -> Iterator[str]:
    yield from (f"# {name} contract", "", "## Role", "", prose(promise.recurring_task), "")
    yield from (
        "## Domain Boundaries",
        "",
        "<!-- List paths under **Can Read:**, **Can Write:** and **Cannot Touch:**. -->",
        "",
    )
    yield from _section("Preconditions", (f"It is given: {prose(text)}" for text in promise.required_inputs))
    yield from _section("Output Guarantees", (f"{prose(text)} `judge`" for text in promise.completion_criteria))
    yield from _section("Hard Constraints", map(prose, promise.failure_behavior))


def _asset(asset: SupportingAsset, owner: str) -> str:
    kind = "type: context_lens\n" if asset.kind == "context_lens" else ""
    frontmatter = (
        f"---\nid: {yaml_string(asset.id.strip())}\n{kind}owner: {yaml_string(owner)}\nstatus: experimental\n---\n"
    )
    return f"{frontmatter}# {prose(asset.id)}\n\nWhy it is a file of its own: {prose(asset.justification)}\n"
