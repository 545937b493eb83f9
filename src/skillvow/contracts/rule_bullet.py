"""One bullet of a list of rules: its wording, and the `check:`, `recover:` and `judge` spans in it."""

import re

from msgspec import Struct

from skillvow.contracts.model import ContractRule
from skillvow.contracts.spans import CODE_SPAN
from skillvow.core.outline import undecorated


class RuleBullet(Struct):
    wording: str = ""
    check: str | None = None
    """None if the bullet has no such span. The same holds for `recover`."""
    recover: str | None = None
    judge: bool = False

    def completing(self, rule: ContractRule) -> "RuleBullet":
        """The rule above this bullet, with this bullet's spans in place of its own."""
        return RuleBullet(
            wording=rule.text,
            check=rule.check if self.check is None else self.check,
            recover=rule.recover if self.recover is None else self.recover,
            judge=rule.judge or self.judge,
        )


def parse_rule_bullet(text: str) -> RuleBullet:
    """Several checks in one bullet must all hold.

    >>> parse_rule_bullet("⚠️ **Short** `check: a` `check: b` `recover: ask`")
    RuleBullet(wording='Short', check='(a) && (b)', recover='ask', judge=False)
    """
    bullet = RuleBullet()

    def extract(span: re.Match[str]) -> str:
        """Move a span that we know into the bullet, and leave any other in the wording."""
        keyword, colon, argument = span["code"].strip().partition(":")
        argument = " ".join(line.strip() for line in argument.strip().split("\n"))
        if keyword == "judge":
            bullet.judge = True
        elif keyword == "recover" and colon:
            bullet.recover = argument
        elif keyword == "check" and colon:
            bullet.check = argument if bullet.check is None else f"({bullet.check}) && ({argument})"
        else:
            return span[0]
        return ""

    wording = undecorated(CODE_SPAN.sub(extract, text)).replace("**", "")
    bullet.wording = re.sub(r"^[^\w`\"'(\[/]+", "", wording)  # drops a leading emoji or dash
    return bullet
