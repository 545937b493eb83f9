"""The code fences of CONTRACT.md, which hold each side's schema, structure and examples."""

import re

from skillvow.contracts.model import Contract, Side
from skillvow.contracts.sections import Section
from skillvow.core.documents import Document, mapping
from skillvow.core.errors import SkillvowError
from skillvow.core.outline import Block
from skillvow.core.payloads import read_data

_SCHEMA_KEYWORDS = ("$schema", "$ref", "properties", "required", "allOf", "anyOf", "oneOf")


class FenceReader:
    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        self._is_first_fence = True
        """Whether no fence has been read since the last heading that we know."""

    def start_section(self) -> None:
        self._is_first_fence = True

    def read(self, fence: Block, section: Section, side: Side | None) -> None:
        if side is None:
            return
        contract_side = self._contract.for_side(side)
        if _holds_schema(fence, section) and contract_side.schema is None:
            try:
                contract_side.schema = read_data(fence.text, self._contract.path, fence.line, fence.info)
            except SkillvowError as error:
                self._contract.errors.append(error)
        elif section is Section.STRUCTURE and contract_side.structure is None:
            contract_side.structure = fence.text
        elif section is Section.EXAMPLES:
            contract_side.examples.append(fence)
        elif _holds_schema(fence, section) and self._is_another_schema(fence, section, contract_side.schema):
            self._report(f"a second {side} schema; keep one, or join them with allOf", fence)
        elif section is Section.STRUCTURE and self._is_another_structure(fence, contract_side.structure):
            self._report(f"a second {side} structure; keep one", fence)
        self._is_first_fence = False

    def _is_another_schema(self, fence: Block, section: Section, first: Document | None) -> bool:
        """A sample of data may follow a schema, and is not one."""
        has_own_heading = self._is_first_fence and section is Section.SCHEMA
        try:
            data = mapping(read_data(fence.text, self._contract.path, fence.line, fence.info).data)
        except SkillvowError:
            return has_own_heading
        if first and data == first.data:
            return False
        has_keyword = any(keyword in data for keyword in _SCHEMA_KEYWORDS)
        return has_own_heading or has_keyword or data.get("type") in ("object", "array")

    def _is_another_structure(self, fence: Block, first: str | None) -> bool:
        """A filled-in sample may follow a structure under the same heading, and is not one."""
        if fence.text == first or not re.search(r"(?m)^#+ ", fence.text):
            return False
        return self._is_first_fence or bool(re.search(r"(?m)^#+ .*\[|^\[.*\]$", fence.text))

    def _report(self, message: str, fence: Block) -> None:
        opening_line = fence.line - 1
        self._contract.errors.append(SkillvowError(message, self._contract.path, opening_line))


def _holds_schema(fence: Block, section: Section) -> bool:
    if section is Section.SIDE:
        return fence.info == "json" and '"type"' in fence.text
    return section is Section.SCHEMA and bool(fence.text.strip())
