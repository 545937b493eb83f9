"""`docs`."""

from skillvow.api.opening import PathLike, open_project
from skillvow.pages.site import DocsResult


def docs(path: PathLike = ".") -> DocsResult:
    """Project a page for each skill. A page that was written by hand is left alone."""
    return open_project(path).site.write()
