"""Which checks say something about the content of a run. A case cannot pass unless one of them held.

`size(output.stories) <= 5` is such a check. `input.count > 0` and `size(changed) < 3` hold of a refusal too.
"""

from collections.abc import Iterable

from skillvow.contracts.checker import Evaluation
from skillvow.contracts.expressions import variables_of
from skillvow.contracts.model import Contract, ContractRule, Side
from skillvow.contracts.payload import Payload
from skillvow.contracts.shape import shape_of
from skillvow.core.documents import mapping, strings
from skillvow.core.payloads import looks_like_json

_CONTENT_VARIABLES = {"input": {"input"}, "output": {"output", "text"}}
_ANNOTATIONS = {"$schema", "$id", "$comment", "$defs", "definitions", "title", "description", "examples", "default"}
_SCHEMA_FAULTS = ("schema", "contract-invalid", "too-large")


def content_held(contract: Contract, side: Side, payloads: list[Payload], evaluation: Evaluation) -> bool:
    """Whether the side's schema, or a rule about its content, held in an evaluation of both."""
    if not payloads:
        return False
    if any(map(_has_data, payloads)) and schema_held(contract, side, evaluation):
        return True
    rules = [rule for rule in contract.rules if rule.stage == side]
    return any_rule_held(rules, side, evaluation)


def _has_data(payload: Payload) -> bool:
    """Prose such as "I cannot do that" reads as `{}`, which meets any schema that requires no key."""
    return payload.document.data != {} or looks_like_json(payload.text)


def schema_held(contract: Contract, side: Side, evaluation: Evaluation) -> bool:
    """A schema that asks for nothing, such as `{}`, does not count."""
    schema = contract.for_side(side).schema
    if schema is None or mapping(schema.data).keys() <= _ANNOTATIONS:
        return False
    return not any(finding.code in _SCHEMA_FAULTS for finding in evaluation.findings)


def any_rule_held(rules: Iterable[ContractRule], side: Side, evaluation: Evaluation) -> bool:
    """A rule that was evaluated has held unless it is named by a finding or as unchecked."""
    not_held = {finding.subject for finding in evaluation.findings} | {item.text for item in evaluation.unchecked}
    return any(_reads_content(rule, side) and rule.text not in not_held for rule in rules)


def _reads_content(rule: ContractRule, side: Side) -> bool:
    if rule.check is None:
        return rule.judge
    return bool(variables_of(rule.check) & _CONTENT_VARIABLES[side])


def has_output_shape(contract: Contract, payload: Payload, evaluation: Evaluation) -> bool:
    """Whether the payload is an attempt at the contract's output, even a faulty one, and not some other text."""
    data = payload.document.data
    if isinstance(data, str) or data in (None, {}):
        return False
    if schema_held(contract, "output", evaluation):
        return True
    keys = mapping(data).keys()
    if contract.output.structure:
        shape = shape_of(contract.output.structure, None)
        if any(key in shape.repeated or key in shape.section_keys for key in keys):
            return True
    schema = contract.output.schema
    required = set(strings(mapping(schema.data).get("required"))) if schema else set()
    return bool(required) and required <= keys
