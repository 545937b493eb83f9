"""Which test files name which skills."""

import re

from msgspec import Struct

from skillvow.core import globs, limits, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode
from skillvow.evidence.commands import command_for
from skillvow.evidence.digests import Digests
from skillvow.evidence.markers import markers
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import FIXTURES, is_fixture, is_vendored
from skillvow.skills.model import Skill

_NEVER_MARKED = (
    *(".md", ".mdx", ".mdc", ".markdown", ".json", ".lock", ".svg", ".xsd", ".png", ".jpg", ".jpeg", ".gif", ".webp"),
    *(".ico", ".pdf", ".zip", ".gz", ".ttf", ".otf", ".woff", ".woff2", ".mp3", ".mp4", ".mov", ".wasm", ".pyc"),
)


class BoundTest(Struct, frozen=True):
    """A test file, or one case in a file, and the skills that it names."""

    path: str
    skills: tuple[Skill, ...]
    case: str | None = None
    also: tuple[str, ...] = ()
    """Inputs besides the test and its skills."""

    def inputs(self, digests: Digests) -> list[str]:
        return [self.path, *self.also, *(key for skill in self.skills for key in digests.inputs_of(skill))]


def marked_files(snapshot: Snapshot) -> dict[str, list[tuple[int, str]]]:
    """The markers of each file that has any."""
    marked = {}
    for path in snapshot.files:
        if path.endswith(_NEVER_MARKED) or path in snapshot.listing.links:
            continue
        try:
            data = snapshot.read(path, limits.SOURCE_BYTES, keep=False)
        except SkillvowError:
            continue
        if b"s-skill:" in data or data.startswith((b"\xff\xfe", b"\xfe\xff")):
            own = not is_fixture(path, FIXTURES) and not is_vendored(path) and not paths.within(path, paths.STATE)
            if own and (found := list(markers(decode(data, path, lossy=True), path))):
                marked[path] = found
    return marked


def file_tests(catalog: Catalog) -> tuple[list[BoundTest], list[Finding]]:
    """The test files that a marker or `[tests] bind` ties to a skill, and the markers that name none."""
    named: dict[str, list[Skill]] = {}
    findings = []
    for path, found in marked_files(catalog.snapshot).items():
        for line, name in found:
            if skills := catalog.resolve(name, path):
                named.setdefault(path, []).extend(skills)
            elif not catalog.is_external(name):
                message = f"tests skill '{name}', which does not exist{catalog.hint(name)}"
                findings.append(finding("unknown-skill-in-test", path, line, message, subject=name))
    for skill, matched in bound_by_path(catalog).items():
        runnable = [path for path in matched if command_for(catalog.config, path, helpers=False)]
        for path in runnable or matched:
            named.setdefault(path, []).append(skill)
    return [BoundTest(path, tuple(dict.fromkeys(named[path]))) for path in sorted(named)], findings


def bound_by_path(catalog: Catalog) -> dict[Skill, list[str]]:
    """The files that `[tests] bind` gives each skill. A skill's name is looked for among the runs of a path's words."""
    bound: dict[Skill, list[str]] = {}
    for glob in catalog.config.tests.bind:
        for path in catalog.snapshot.matching(glob.replace("{id}", "*")):
            edges = [edge.start() for edge in re.finditer(r"(?<![^\W_])|(?![^\W_])", path)]
            names = (
                {path[start:end] for start in edges for end in edges if 0 < end - start <= 64}
                if "{id}" in glob
                else catalog.names
            )
            for skill in {skill for name in names for skill in catalog.names.get(name, ())}:
                if globs.matches(glob.replace("{id}", globs.escape(skill.name)), path):
                    bound.setdefault(skill, []).append(path)
    return dict(sorted(bound.items(), key=lambda item: item[0].id))
