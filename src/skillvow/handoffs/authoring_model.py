"""The authoring handoff, in the format that Renma publishes as `renma.skill-authoring-handoff.v1`.

Its JSON Schema is generated from these types, so that a validator can report every violation at once.
"""

from functools import cache
from typing import Annotated, Final, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from skillvow.core import paths
from skillvow.core.documents import Document
from skillvow.core.schemas import Schema

VERSION: Final = "renma.skill-authoring-handoff.v1"
NO_OWNER = "unassigned"

_UNIQUE = Meta(extra_json_schema={"uniqueItems": True})
Text = Annotated[str, Meta(extra_json_schema={"pattern": r"\S"})]
Texts = Annotated[list[Text], _UNIQUE]
SkillPath = Annotated[str, Meta(extra_json_schema={"pattern": r"^(?:skills|\.agents/skills)/.+/SKILL\.md$"})]
Owner = Annotated[str, Meta(extra_json_schema={"pattern": r"\S", "not": {"const": "unowned"}})]
Certainty = Literal["confirmed", "proposed", "unresolved"]


class HandoffPart(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    pass


class Understanding(HandoffPart, frozen=True):
    confirmed: Texts
    proposed: Texts
    unresolved: Texts


class Progression(HandoffPart, frozen=True):
    blocking: Texts
    reversible_defaults: Texts
    deferred: Texts


class SkillContract(HandoffPart, frozen=True):
    recurring_task: Text
    expected_result: Text
    required_inputs: Texts
    completion_criteria: Texts
    failure_behavior: Texts
    use_when: Texts
    do_not_use_when: Texts


class SkillAsset(HandoffPart, frozen=True):
    path: SkillPath
    id: Text
    title: Text
    owner: Owner
    tags: Texts
    resources: Annotated[list[Literal["references", "scripts", "assets"]], _UNIQUE]
    requires_context: Texts
    optional_context: Texts
    requires_lens: Texts
    optional_lens: Texts


class SupportingAsset(HandoffPart, frozen=True):
    kind: Literal["context", "context_lens"]
    id: Text
    path: Text
    disposition: Literal["reuse", "create"]
    relationship: Literal["required", "optional"]
    justification: Text


class AssetGraph(HandoffPart, frozen=True):
    skill: SkillAsset
    supporting_assets: list[SupportingAsset]


class SourceAuthority(HandoffPart, frozen=True):
    source: Text
    status: Literal["provided", "consulted", "designated_unconsulted"]
    authority: Text | UnsetType = UNSET
    evidence: Texts | UnsetType = UNSET


class SecurityDecision(HandoffPart, frozen=True):
    decision: Text
    state: Certainty
    rationale: Text | UnsetType = UNSET


class RuntimeUnknown(HandoffPart, frozen=True):
    unknown: Text
    behavior: Literal["ask", "report", "defer", "stop"]
    condition: Text | UnsetType = UNSET


class AuthoringHandoff(HandoffPart, frozen=True):
    schema_version: Literal["renma.skill-authoring-handoff.v1"]
    topic: Literal["skill"]
    current_understanding: Understanding
    progression: Progression
    skill_contract: SkillContract
    asset_graph: AssetGraph
    source_authorities: list[SourceAuthority]
    security_decisions: list[SecurityDecision]
    runtime_unknown_handling: list[RuntimeUnknown]


@cache
def authoring_schema() -> Schema:
    return Schema(Document(msgspec.json.schema(AuthoringHandoff), "authoring.schema.json"))


def normalise_path(path: str) -> str:
    """
    >>> normalise_path(" ./contexts//rates.md")
    'contexts/rates.md'
    """
    return paths.join("", path.strip().replace("\\", "/"))


def skill_name(skill: SkillAsset) -> str:
    """The name of the folder that holds its SKILL.md."""
    return paths.name(paths.parent(normalise_path(skill.path)))


def blank_handoff(*, path: str, name: str, task: str, result: str, blocking: list[str]) -> AuthoringHandoff:
    """A handoff with only these values, and every other list empty."""
    skill = SkillAsset(
        path=path,
        id=f"skill.{name}",
        title=name,
        owner=NO_OWNER,
        tags=[],
        resources=[],
        requires_context=[],
        optional_context=[],
        requires_lens=[],
        optional_lens=[],
    )
    contract = SkillContract(
        recurring_task=task,
        expected_result=result,
        required_inputs=[],
        completion_criteria=[],
        failure_behavior=[],
        use_when=[],
        do_not_use_when=[],
    )
    return AuthoringHandoff(
        schema_version=VERSION,
        topic="skill",
        current_understanding=Understanding(confirmed=[], proposed=[], unresolved=[]),
        progression=Progression(blocking=blocking, reversible_defaults=[], deferred=[]),
        skill_contract=contract,
        asset_graph=AssetGraph(skill=skill, supporting_assets=[]),
        source_authorities=[],
        security_decisions=[],
        runtime_unknown_handling=[],
    )
