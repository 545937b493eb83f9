"""What the Agent Skills specification allows as a name."""


def name_problem(name: str) -> str | None:
    """How a name breaks the Agent Skills specification.

    >>> name_problem("pdf-tools"), name_problem("PDF")
    (None, 'has upper-case letters')
    """
    if not name:
        return "is empty"
    if len(name) > 64:
        return f"has {len(name)} characters, and the limit is 64"
    if name != name.lower():
        return "has upper-case letters"
    if not name.replace("-", "a").isalnum():
        return "has characters other than letters, digits and hyphens"
    return "has a hyphen at its edge or two in a row" if "--" in f"-{name}-" else None
