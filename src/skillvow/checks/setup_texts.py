"""The texts in which a plugin may build or copy its files after an install."""

from collections.abc import Iterator

from skillvow.core import paths
from skillvow.project import Project
from skillvow.references.links import parsable_markdown


def setup_texts(project: Project, root: str) -> Iterator[str]:
    """The READMEs, installers and hooks, and the plugin's own skills and commands."""
    places = ("README.md", paths.join(root, "README.md"), paths.join(root, "hooks/hooks.json"))
    installers = (path for path in project.snapshot.named("install.sh", "setup.sh") if _may_serve(path, root))
    for path in (*places, *installers):
        if file := parsable_markdown(project.catalog, path):
            yield file.text
    yield from (file.markdown.text for file in project.loaded_files if paths.within(file.path, root))


def _may_serve(installer: str, root: str) -> bool:
    return paths.within(installer, root) or paths.parent(installer) in ("", "scripts")
