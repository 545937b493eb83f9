"""The file that `drift --log` keeps: the user's own text, a marker, and the generated report."""

import os

from skillvow.core import files
from skillvow.core.payloads import read_argument

_MARKER = "<!-- Kept by `skillvow drift --log`. -->"


def write_log(file: str, report: str) -> None:
    """Replace what is below the marker, and keep what is above it."""
    content = f"{_MARKER}\n{report}"
    if user_text := _user_text(file):
        content = f"{user_text}\n\n{content}"
    files.write_file(file, content)


def _user_text(file: str) -> str:
    if not os.path.exists(file):
        return ""
    text, _ = read_argument(file)
    return text.partition(_MARKER)[0].rstrip()
