"""A skill held to its own contract: does its output template have what the contract guarantees?"""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from skillvow.contracts.fields import FileFields, TableField, parse_field
from skillvow.contracts.file_handoffs import PromiseFault
from skillvow.contracts.index import ContractIndex
from skillvow.contracts.model import Contract, FileRow
from skillvow.contracts.writers import Writer, contains
from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import finding
from skillvow.core.outline import parse_label, words
from skillvow.references.templates import Template, find_templates
from skillvow.skills.model import Skill

_PLACEHOLDER = r"\[[^\]\n]{0,200}\]|<[^>\n]{0,200}>|\{[^}\n]{0,200}\}"
_OPEN_VALUE = r"[\[<{$|/]|\.\.\.|…|\bor\b"


def unkept_guarantees(index: ContractIndex) -> Iterator[PromiseFault]:
    for skill, contract in index.contracts.items():
        try:
            yield from _skill_faults(index, skill, contract)
        except SkillvowError:
            continue  # a template past the Markdown reader's limits shows nothing either way


def _skill_faults(index: ContractIndex, skill: Skill, contract: Contract) -> Iterator[PromiseFault]:
    rows = [row for row in contract.output.files if row.glob.endswith(".md")]
    if not rows:
        return
    templates = find_templates(index.catalog, skill, lambda glob: any(_names(glob, row) for row in rows))
    whole = [template for template in templates if not template.is_fragment]
    unlisted = [template for template in whole if not any(_names(template.target, row) for row in rows)]
    for row in rows:
        fields = _added_fields(contract, row)
        own = [template for template in whole if _names(template.target, row)]
        if not own:
            similar = [template for template in unlisted if _is_template_for(template, row, fields)]
            own = [template for template in similar if template.target is None]
            if similar and not own:
                message = f"the template is for {similar[0].target}, but the contract guarantees {row.glob}"
                yield _fault(contract, row, similar[0], row.glob, message)
        if own:
            fragments = [each for each in templates if each.is_fragment and _names(each.target, row)]
            yield from _field_faults(contract, row, fields, own + fragments)


def _field_faults(
    contract: Contract, row: FileRow, fields: dict[str, TableField], templates: list[Template]
) -> Iterator[PromiseFault]:
    text = "\n\n".join(template.text for template in templates)
    for name in _lacking(text, fields):
        message = f"the template of {row.glob} lacks `{name}`, which the contract guarantees"
        yield _fault(contract, row, templates[0], name, message)


def _fault(contract: Contract, row: FileRow, template: Template, missing: str, message: str) -> PromiseFault:
    message = f"{message} at {contract.path}:{row.line}"
    found = finding("contract-unkept", template.source, template.line, message, skill=contract.skill, subject=missing)
    return PromiseFault(found, contract.skill, missing)


def _added_fields(contract: Contract, row: FileRow) -> dict[str, TableField]:
    """The fields that the skill must write itself: not those that the file has before the skill updates it."""
    given = {field for needed in Writer(contract, [row]).own_inputs for field in needed.fields}
    return {text: field for text in row.fields if text not in given and (field := parse_field(text))}


def _names(target: str | None, row: FileRow) -> bool:
    """Whether a path in the skill's text means the row's files. It may leave out folders, as `EPIC.md` does."""
    if target is None:
        return False
    return contains(f"**/{target}", row.glob) or contains(f"**/{row.glob}", target)


def _is_template_for(template: Template, row: FileRow, fields: dict[str, TableField]) -> bool:
    """Whether a template not tied to the row has half of its headings and labels, or is named after it."""
    if template.target is None and template.line == 1:
        file_words = set(words(paths.name(row.glob)).split()) - {"md"}
        if file_words and file_words == set(words(paths.name(template.source)).split()) - {"md", "template"}:
            return True
    names = {text: replace(field, value="") for text, field in fields.items() if field.kind != "bare"}
    return bool(names) and 2 * len(_lacking(template.text, names)) <= len(names)


def _lacking(text: str, fields: dict[str, TableField]) -> list[str]:
    readings = [FileFields(text), FileFields(re.sub(_PLACEHOLDER, "", text))]
    return [
        name
        for name, field in fields.items()
        if all(reading.lacks(field) for reading in readings) and not _may_be_filled_in(text, field)
    ]


def _may_be_filled_in(text: str, field: TableField) -> bool:
    """Whether the template leaves room for the field, as `Status: [Draft | Ready]` does for `Status: Ready`."""
    if field.kind == "bare":
        return f" {field.name} " in f" {words(text)} "
    if not field.value:
        return False
    labels = (parse_label(line) for line in text.split("\n"))
    first = next((label for label in labels if label and words(label.name) == field.name), None)
    if first is None:
        return not FileFields(text).lacks(replace(field, value=""))  # it is in a table, or shares a line
    return not first.value or bool(re.search(_OPEN_VALUE, first.value))
