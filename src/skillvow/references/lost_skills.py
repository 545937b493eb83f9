"""Whether a line that has the name of a lost skill still counts on that skill."""

import re

from skillvow.references import wording
from skillvow.references.context import ReferenceContext
from skillvow.references.graph import Reference
from skillvow.references.lookalikes import Lookalikes
from skillvow.references.ownership import Ownership


class LostSkillMentions:
    def __init__(self, context: ReferenceContext, ownership: Ownership, lookalikes: Lookalikes) -> None:
        self._context = context
        self._ownership = ownership
        self._lookalikes = lookalikes

    def does_without_it(self, reference: Reference) -> bool:
        """Whether the line knows that the skill is gone, has it from elsewhere, or means something else by its name."""
        before, after = self._context.around(reference)
        if wording.tells_of_a_removal(before, after) or wording.is_called_a_label(after):
            return True
        if self._is_a_word_of_some_code(reference) or self._context.is_called_a_predecessor(reference):
            return True
        if self._may_tell_of_the_loss(reference) and self._ownership.is_on_a_new_line(reference):
            return True
        return self._lookalikes.names_its_source(reference)

    def _may_tell_of_the_loss(self, reference: Reference) -> bool:
        before, after = self._context.around(reference)
        if wording.is_disclaimed(before, after) or wording.speaks_of_a_removal(before + after):
            return True
        if not wording.says_to_use_or_run(before) and self._ownership.names_a_new_skill(before + after):
            return True  # as in "`sort` is now `order`"
        return self._context.is_in_a_template(reference) or wording.says_optional(before + after, reference.name)

    def _is_a_word_of_some_code(self, reference: Reference) -> bool:
        """In a block, `$react` is a variable, and `/docs` is a path unless it is a command that opens its line."""
        if reference.form not in ("slash", "dollar") or "-" in reference.name or ":" in reference.name:
            return False
        if self._context.markdown(reference).region(reference.offset) != "block":
            return False
        opens_its_line = re.fullmatch(r"[\s>]*/", self._context.around(reference)[0])
        return not opens_its_line or reference.name in wording.COMMON_FOLDERS
