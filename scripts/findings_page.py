"""Writes docs/findings.md from the table of rules in `skillvow.core.rules`.

Usage: python scripts/findings_page.py
"""

from pathlib import Path

from skillvow.core.rules import RULES, RuleGroup

PAGE = Path(__file__).resolve().parent.parent / "docs/findings.md"
INTRODUCTION = """\
<!-- Written by scripts/findings_page.py from src/skillvow/core/rules.py. -->

# Finding codes

Each code has one default level, which [`[rules]`](config.md#rules) can change. `skillvow explain CODE` prints its entry.
"""


def table_row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def page_text():
    text = INTRODUCTION
    for group in RuleGroup:
        text += f"\n## {group.value}\n\n| Code | Level | Meaning | Way out |\n|---|---|---|---|\n"
        for code, rule in RULES.items():
            if rule.group is group:
                text += table_row(f"`{code}`", rule.level, rule.meaning, rule.remedy)
    return text


if __name__ == "__main__":
    PAGE.write_text(page_text(), encoding="utf-8", newline="\n")
