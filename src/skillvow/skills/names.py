"""What the Agent Skills specification allows as a name."""

import unicodedata

MAX_NAME_LENGTH = 64


def normal_name(name: str) -> str:
    """The form in which names are compared, so that `é` is the same whether it is one code point or two."""
    return unicodedata.normalize("NFKC", name)


def name_problem(name: str) -> str | None:
    """How a name breaks the Agent Skills specification.

    >>> name_problem("pdf-tools"), name_problem("PDF")
    (None, 'has upper-case letters')
    """
    if not name:
        return "is empty"
    if len(name) > MAX_NAME_LENGTH:
        return f"has {len(name)} characters, and the limit is {MAX_NAME_LENGTH}"
    if "/" in name:
        return "has a slash, as a path does"
    if name != name.lower():
        return "has upper-case letters and spaces" if " " in name else "has upper-case letters"
    if not name.replace("-", "a").isalnum():
        return "has characters other than letters, digits and hyphens"
    if name.startswith("-") or name.endswith("-") or "--" in name:
        return "has a hyphen at its edge or two in a row"
    return None
