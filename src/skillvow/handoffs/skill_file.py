"""The SKILL.md of a new skill."""

import json
import re
from collections.abc import Iterator

from skillvow.core.text import one_line, printable
from skillvow.handoffs.authoring_model import (
    NO_OWNER,
    AuthoringHandoff,
    RuntimeUnknown,
    SecurityDecision,
    SkillAsset,
    SkillContract,
    SourceAuthority,
    SupportingAsset,
    normalise_path,
    skill_name,
)
from skillvow.handoffs.markdown_blocks import join_blocks, list_section, section
from skillvow.handoffs.quoting import prose, yaml_string
from skillvow.hosts.table import SPEC_DESCRIPTION_LIMIT

_YAML_KEYWORDS = ("true", "false", "null", "yes", "no", "on", "off")
_WHEN_PREFIX = r"(?i)^(?:(?:do not )?use )?when "
_BEHAVIOR_TEXTS = {"ask": "ask the user", "report": "report it", "defer": "defer it and go on", "stop": "stop"}


def skill_file_text(handoff: AuthoringHandoff) -> str:
    return _frontmatter(handoff) + _body(handoff)


def _frontmatter(handoff: AuthoringHandoff) -> str:
    skill = handoff.asset_graph.skill
    lines = [
        "---",
        f"name: {_yaml_name(skill_name(skill))}",
        f"description: {yaml_string(_description(handoff.skill_contract))}",
        "metadata:",
        "  status: draft",
    ]
    for key, value in _renma_metadata(skill).items():
        lines.append(f"  renma.{key}: {yaml_string(value)}")
    lines.append("---")
    return "\n".join(lines) + "\n"


def _yaml_name(name: str) -> str:
    """Quoted only if YAML might not read it as a string, as with `2024` or `no`."""
    if re.fullmatch(r"[a-z][a-z0-9-]*", name) and name not in _YAML_KEYWORDS:
        return name
    return yaml_string(name)


def _renma_metadata(skill: SkillAsset) -> dict[str, str]:
    """Metadata values must be strings, so a list is written as JSON."""
    metadata = {}
    if skill.owner != NO_OWNER:
        metadata = {"id": skill.id, "title": skill.title, "owner": skill.owner}
    lists = {
        "tags": skill.tags,
        "requires-context": skill.requires_context,
        "optional-context": skill.optional_context,
        "requires-lens": skill.requires_lens,
        "optional-lens": skill.optional_lens,
    }
    for key, values in lists.items():
        if values:
            metadata[key] = json.dumps(values, ensure_ascii=False, separators=(",", ":"))
    return metadata


def _description(contract: SkillContract) -> str:
    """What the skill does, when to use it and when not. If that is too long, the longest parts are cut."""
    task = one_line(contract.recurring_task)
    if task[-1:].isalnum():
        task += "."
    parts = [
        task,
        _when_sentence("Use when", contract.use_when),
        _when_sentence("Do not use when", contract.do_not_use_when),
    ]
    parts = [re.sub("-{3,}", "—", printable(part)) for part in parts if part]
    room = SPEC_DESCRIPTION_LIMIT - len(parts)
    max_length = room
    while sum(min(len(part), max_length) for part in parts) > room:
        max_length -= 1
    return " ".join(one_line(part, max_length) for part in parts) or "Not described yet."


def _when_sentence(opening: str, situations: list[str]) -> str:
    """
    >>> _when_sentence("Use when", ["When a parcel arrives.", "asked for a weight"])
    'Use when a parcel arrives; asked for a weight.'
    """
    if not situations:
        return ""
    clauses = [re.sub(_WHEN_PREFIX, "", one_line(situation)).rstrip(".") for situation in situations]
    return f"{opening} {'; '.join(clauses)}."


def _body(handoff: AuthoringHandoff) -> str:
    contract = handoff.skill_contract
    return join_blocks(
        [
            f"# {prose(handoff.asset_graph.skill.title)}",
            prose(contract.recurring_task),
            section("Result", prose(contract.expected_result)),
            list_section("Use when", map(prose, contract.use_when)),
            list_section("Do not use when", map(prose, contract.do_not_use_when)),
            list_section("Inputs", map(prose, contract.required_inputs)),
            section("Steps", "<!-- Write the procedure here, then remove `status: draft`. -->"),
            list_section("Completion criteria", map(prose, contract.completion_criteria)),
            list_section("On failure", map(prose, contract.failure_behavior)),
            list_section("Context", map(_asset_item, handoff.asset_graph.supporting_assets)),
            list_section("Sources", map(_source_item, handoff.source_authorities)),
            list_section("Security decisions", map(_decision_item, handoff.security_decisions)),
            list_section("When something is unknown", map(_unknown_item, handoff.runtime_unknown_handling)),
            list_section("What is settled", _statement_items(handoff)),
        ]
    )


def _asset_item(asset: SupportingAsset) -> str:
    return f"{prose(normalise_path(asset.path))} ({asset.relationship}): {prose(asset.justification)}"


def _source_item(source: SourceAuthority) -> str:
    evidence = source.evidence or []
    return _item_with_state(source.source, source.status, [source.authority or "", *evidence])


def _decision_item(decision: SecurityDecision) -> str:
    return _item_with_state(decision.decision, decision.state, [decision.rationale or ""])


def _unknown_item(unknown: RuntimeUnknown) -> str:
    return _item_with_state(unknown.unknown, _BEHAVIOR_TEXTS[unknown.behavior], [unknown.condition or ""])


def _statement_items(handoff: AuthoringHandoff) -> Iterator[str]:
    """Each statement once, with all of its states, such as "proposed, deferred"."""
    statements_by_state = {
        "confirmed": handoff.current_understanding.confirmed,
        "proposed": handoff.current_understanding.proposed,
        "unresolved": handoff.current_understanding.unresolved,
        "reversible default": handoff.progression.reversible_defaults,
        "deferred": handoff.progression.deferred,
    }
    states_by_statement: dict[str, list[str]] = {}
    for state, statements in statements_by_state.items():
        for statement in statements:
            states_by_statement.setdefault(statement, []).append(state)
    for statement, states in states_by_statement.items():
        yield _item_with_state(statement, ", ".join(states), [])


def _item_with_state(text: str, state: str, details: list[str]) -> str:
    item = f"{prose(text)} (**{state}**)"
    if details_text := "; ".join(prose(detail) for detail in details if detail):
        item += f": {details_text}"
    return item
