"""One bullet of a list of rules: its wording, and the `check:`, `recover:`, `judge` and `unchecked` spans in it."""

import re

from msgspec import Struct, field

from skillvow.contracts.model import ContractRule, Enforcement
from skillvow.contracts.spans import CODE_SPAN
from skillvow.core.outline import undecorated


class RuleBullet(Struct):
    wording: str = ""
    check: str | None = None
    """None if the bullet has no such span."""
    recoveries: list[str] = field(default_factory=list)
    judge: bool = False
    exempt: bool = False

    @property
    def how(self) -> Enforcement:
        if self.check:
            return "check"
        return "judge" if self.judge else "none"

    def completing(self, rule: ContractRule) -> "RuleBullet":
        """The rule above this bullet, with this bullet's spans added to its own."""
        recoveries = [rule.recover] if rule.recover else []
        return RuleBullet(
            wording=rule.text,
            check=_both(rule.check, self.check),
            recoveries=recoveries + self.recoveries,
            judge=rule.judge or self.judge,
            exempt=rule.exempt or self.exempt,
        )


def _both(first: str | None, second: str | None) -> str | None:
    if first and second:
        return f"({first}) && ({second})"
    return first or second


def parse_rule_bullet(text: str) -> RuleBullet:
    """Several checks in one bullet must all hold.

    >>> parse_rule_bullet("⚠️ **Short** `check: a` `check: b` `recover: ask`")
    RuleBullet(wording='Short', check='(a) && (b)', recoveries=['ask'], judge=False, exempt=False)
    """
    bullet = RuleBullet()

    def extract(span: re.Match[str]) -> str:
        """Move a span that we know into the bullet, and leave any other in the wording."""
        keyword, colon, argument = span["code"].strip().partition(":")
        argument = " ".join(line.strip() for line in argument.strip().split("\n"))
        if keyword == "judge":
            bullet.judge = True
        elif keyword == "unchecked":
            bullet.exempt = True
        elif keyword == "recover" and colon:
            bullet.recoveries.append(argument)
        elif keyword == "check" and colon:
            bullet.check = _both(bullet.check, argument)
        else:
            return span[0]
        return ""

    wording = undecorated(CODE_SPAN.sub(extract, text)).replace("**", "")
    bullet.wording = re.sub(r"^[^\w`\"'(\[/]+", "", wording)  # drops a leading emoji or dash
    return bullet
