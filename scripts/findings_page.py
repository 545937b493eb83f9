"""Writes docs/findings.md and docs/glossary.md from what `skillvow explain` prints.

Usage: python scripts/findings_page.py
"""

from itertools import groupby
from pathlib import Path

from skillvow.core.glossary import examples, terms
from skillvow.core.rules import RULES, RuleGroup

DOCS = Path(__file__).resolve().parent.parent / "docs"
INTRODUCTION = """\
<!-- Written by scripts/findings_page.py from src/skillvow/core/rules.py and examples.toml. -->

# Finding codes

Each code has one default level, which [`[rules]`](config.md#rules) can change. `skillvow explain CODE` prints its entry.
The [glossary](glossary.md) explains the words.
"""
GLOSSARY_INTRODUCTION = """\
<!-- Written by scripts/findings_page.py from src/skillvow/core/glossary.toml. -->

# Glossary

`skillvow explain TERM` prints an entry, as it does for a [finding code](findings.md). If one of your skills has the same name, add `--term`.
"""


def table_row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def page_text():
    text = INTRODUCTION
    for group in RuleGroup:
        text += f"\n## {group.value}\n\n| Code | Level | Meaning | Way out | Example | Its fix |\n|---|---|---|---|---|---|\n"
        for code, rule in RULES.items():
            if rule.group is group:
                example = examples()[code]
                text += table_row(f"`{code}`", rule.level, rule.meaning, rule.remedy, example.example, example.fix)
    return text


def glossary_text():
    text = GLOSSARY_INTRODUCTION
    for section, entries in groupby(terms().values(), lambda entry: entry.section):
        text += f"\n## {section}\n\n| Term | Meaning |\n|---|---|\n"
        text += "".join(table_row(f"`{entry.term}`", entry.meaning) for entry in entries)
    return text


if __name__ == "__main__":
    (DOCS / "glossary.md").write_text(glossary_text(), encoding="utf-8", newline="\n")
    (DOCS / "findings.md").write_text(page_text(), encoding="utf-8", newline="\n")
