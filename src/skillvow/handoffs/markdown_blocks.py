"""Building the Markdown files of a new skill from blocks, such as headings, paragraphs and lists."""

from collections.abc import Iterable


def join_blocks(blocks: Iterable[str | None]) -> str:
    """The blocks with a blank line between them. None is left out."""
    return "\n\n".join(block for block in blocks if block is not None) + "\n"


def section(title: str, text: str) -> str:
    return f"## {title}\n\n{text}"


def list_section(title: str, items: Iterable[str]) -> str | None:
    """A section of bullets, or None if there are no items."""
    bullets = [f"- {item}" for item in items]
    return section(title, "\n".join(bullets)) if bullets else None
