"""The authoring handoff, in the format that Renma publishes as `renma.skill-authoring-handoff.v1`.

Its JSON Schema is generated from these types, so that a validator can report every violation at once.
"""

from functools import cache
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from skillvow.core.documents import Document
from skillvow.core.schemas import Schema

VERSION = "renma.skill-authoring-handoff.v1"


def _schema(**keywords: Any) -> Meta:
    return Meta(extra_json_schema=keywords)


_UNIQUE = _schema(uniqueItems=True)
Text = Annotated[str, _schema(pattern=r"\S")]
Texts = Annotated[list[Text], _UNIQUE]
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
    path: Annotated[str, _schema(pattern=r"^(?:skills|\.agents/skills)/.+/SKILL\.md$")]
    id: Text
    title: Text
    owner: Annotated[str, _schema(pattern=r"\S", **{"not": {"const": "unowned"}})]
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


class Unknown(HandoffPart, frozen=True):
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
    runtime_unknown_handling: list[Unknown]


@cache
def structure() -> Schema:
    return Schema(Document(msgspec.json.schema(AuthoringHandoff), "authoring.schema.json"))


def blank(path: str, name: str, task: str, result: str, blocking: list[str]) -> AuthoringHandoff:
    """A handoff in which nothing is settled but a name."""
    skill = SkillAsset(path, f"skill.{name}", name, "unassigned", [], [], [], [], [], [])
    return AuthoringHandoff(
        "renma.skill-authoring-handoff.v1",
        "skill",
        Understanding([], [], []),
        Progression(blocking, [], []),
        SkillContract(task, result, [], [], [], [], []),
        AssetGraph(skill, []),
        [],
        [],
        [],
    )
