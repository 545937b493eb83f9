"""A finding's place as a code host reads it: from the top of the git repository."""

from msgspec import Struct

from skillvow.core.findings import Finding


class PlacedFinding(Struct, frozen=True):
    finding: Finding
    path: str
    """The finding's own path, from the top of the git repository."""
    real_path: str
    """The same with symlinks followed, since GitHub shows nothing on a symlink."""
    line_text: str
    """Empty if the file cannot be read."""
