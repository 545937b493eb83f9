"""The files of a new skill."""

import json
from typing import Any

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.findings import Finding
from skillvow.handoffs.authoring_model import (
    AuthoringHandoff,
    SkillContract,
    SupportingAsset,
    normalise_path,
    skill_name,
)
from skillvow.handoffs.markdown_blocks import join_blocks, list_section, section
from skillvow.handoffs.quoting import prose, yaml_string
from skillvow.handoffs.skill_file import skill_file_text

_BOUNDARIES_HINT = "<!-- List paths under **Can Read:**, **Can Write:** and **Cannot Touch:**. -->"
_OUTPUT_HINT = (
    "<!-- A first shape for the answer. Change its schema, rules and example together, and SKILL.md with them. -->"
)
_OUTPUT_SCHEMA = {"type": "object", "required": ["summary"], "properties": {"summary": {"type": "string"}}}
_OUTPUT_RULE = "`summary` must be at least 10 characters"
_OUTPUT_EXAMPLE = {"summary": "What was done, and what came of it."}
_ANSWER_HINT = f"End with one JSON object, such as `{json.dumps(_OUTPUT_EXAMPLE)}`."


class NewResult(Struct, frozen=True, tag_field="schema", tag="skillvow.new.v1"):
    skill: str | None
    written: list[str]
    findings: list[Finding]
    """Why nothing was written."""


def scaffold(handoff: AuthoringHandoff) -> dict[str, str]:
    """The text of each file, by its path."""
    skill = handoff.asset_graph.skill
    contract = handoff.skill_contract
    name = skill_name(skill)
    folder = paths.parent(normalise_path(skill.path))
    contents = {
        f"{folder}/SKILL.md": skill_file_text(handoff) + "\n" + join_blocks([section("Answer", _ANSWER_HINT)]),
        f"{folder}/CONTRACT.md": _contract_text(contract, name),
        f"{folder}/evals/evals.json": _evals_text(contract, name),
        f"{folder}/evals/triggers.json": _triggers_text(contract),
    }
    for resource in skill.resources:
        contents[f"{folder}/{resource}/.gitkeep"] = ""
    for asset in handoff.asset_graph.supporting_assets:
        if asset.disposition == "create":
            contents[normalise_path(asset.path)] = _asset_text(asset, skill.owner)
    return contents


def _contract_text(contract: SkillContract, name: str) -> str:
    return join_blocks(
        [
            f"# {name} contract",
            section("Role", prose(contract.recurring_task)),
            section("Domain Boundaries", _BOUNDARIES_HINT),
            list_section("Preconditions", [f"It is given: {prose(text)}" for text in contract.required_inputs]),
            list_section("Output Guarantees", [f"{prose(text)} `judge`" for text in contract.completion_criteria]),
            list_section("Hard Constraints", map(prose, contract.failure_behavior)),
            section("Output Contract", _OUTPUT_HINT),
            f"### Schema Definition\n\n```json\n{_json_text(_OUTPUT_SCHEMA)}```",
            f"### Validation Rules\n\n- {_OUTPUT_RULE}",
            f"### Examples of Valid Output\n\n```json\n{_json_text(_OUTPUT_EXAMPLE)}```",
        ]
    )


def _evals_text(contract: SkillContract, name: str) -> str:
    case: dict[str, Any] = {
        "id": 1,
        "prompt": contract.recurring_task,
        "expected_output": contract.expected_result,
        "files": [],
        "expectations": contract.completion_criteria,
    }
    if not contract.completion_criteria:
        case["checks"] = []  # the contract decides; without this key, `expected_output` would need a judge
    return _json_text({"skill_name": name, "evals": [case]})


def _triggers_text(contract: SkillContract) -> str:
    should_trigger = contract.use_when or [contract.recurring_task]
    queries = [{"query": text, "should_trigger": True} for text in should_trigger]
    queries += [{"query": text, "should_trigger": False} for text in contract.do_not_use_when]
    return _json_text(queries)


def _json_text(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _asset_text(asset: SupportingAsset, owner: str) -> str:
    lines = ["---", f"id: {yaml_string(asset.id.strip())}"]
    if asset.kind == "context_lens":
        lines.append("type: context_lens")
    lines += [
        f"owner: {yaml_string(owner)}",
        "status: experimental",
        "---",
        f"# {prose(asset.id)}",
        "",
        f"Why it is a file of its own: {prose(asset.justification)}",
    ]
    return "\n".join(lines) + "\n"
