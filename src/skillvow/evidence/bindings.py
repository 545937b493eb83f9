"""Which test files name which skills."""

import re
from typing import Literal

from msgspec import Struct

from skillvow.core import globs, limits, paths
from skillvow.core.config import Config
from skillvow.core.errors import SkillvowError
from skillvow.core.findings import Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import decode, encoding_of
from skillvow.evidence.commands import command_for, configured_runner
from skillvow.evidence.digests import FILE_RUNNER, Digests
from skillvow.evidence.markers import Marker, markers
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import FIXTURES, is_fixture, is_vendored
from skillvow.skills.model import Skill

_NEVER_MARKED = (
    *(".md", ".mdx", ".mdc", ".markdown", ".json", ".lock", ".svg", ".xsd", ".png", ".jpg", ".jpeg", ".gif", ".webp"),
    *(".ico", ".pdf", ".zip", ".gz", ".ttf", ".otf", ".woff", ".woff2", ".mp3", ".mp4", ".mov", ".wasm", ".pyc"),
)
_MAX_NAME_LENGTH = 64

TestKind = Literal["case", "trigger_query", "unit_test"]


class BoundTest(Struct, frozen=True):
    """A test file, or one case in a file, and the skills that it names."""

    path: str
    skills: tuple[Skill, ...]
    case: str | None = None
    also: tuple[str, ...] = ()
    """Inputs besides the test and its skills."""
    setup: str | None = None
    """A case's script that prepares the workspace."""
    kind: TestKind = "unit_test"
    format: str = "marker"
    """A case's format, or how a file came to be bound: `marker`, `bind`, `unit` or `named`."""
    needs_runner: bool = False
    """Whether it is written for another runner than the default one, as a Jest file is."""
    empty_workspace: bool = False
    """Whether a case runs without the repository, and so without its root instructions."""
    names_skills: bool = True
    """As `Case.names_skills`."""

    def command(self, config: Config) -> tuple[str, ...] | None:
        """The command that runs a test file, with `{path}` still in it."""
        if self.needs_runner and not configured_runner(config, self.path):
            return None
        return command_for(config, self.path)

    def inputs(self, digests: Digests, runner_kind: str | None = None) -> list[str]:
        """All that is known to decide the outcome before a run. `runner_kind` is by default that of `[runner]`."""
        return sorted({self.path, *self.also, *self.run_inputs(digests, runner_kind)})

    def run_inputs(self, digests: Digests, runner_kind: str | None = None) -> set[str]:
        """The inputs that decide what a run does, without those that only grade it."""
        config = digests.snapshot.config
        dependencies = digests.dependencies
        inputs = set(dependencies.configured)
        for skill in self.skills:
            inputs |= dependencies.of_skill(skill)
        if self.case is None:
            own = {key for skill in self.skills for key in digests.inputs_of(skill)}
            inputs -= dependencies.written_by_test_file(self.path) - own - dependencies.configured
            inputs |= dependencies.of_test_file(self.path)
            if runner := configured_runner(config, self.path):
                inputs |= {FILE_RUNNER + self.path, *dependencies.of_command(runner.command)}
            return inputs
        if self.setup:
            inputs |= dependencies.through_code([self.setup])
        if runner_kind is None and config.runner:
            runner_kind = config.runner.kind
        return inputs | dependencies.of_agent(self.skills, runner_kind, empty_workspace=self.empty_workspace)

    def first_inputs(self, digests: Digests) -> list[str]:
        """The inputs under the method `sha256-v1`."""
        inputs = [self.path, *self.also, *(key for skill in self.skills for key in digests.inputs_of(skill))]
        config = digests.snapshot.config
        for settings in (config.runner, config.judge):
            if settings and self.case is not None:
                inputs += [word for word in settings.command if digests.snapshot.is_file(word)]
        return inputs

    def input_files(self, digests: Digests) -> list[str]:
        return [path for key in self.inputs(digests) for path in digests.files(key)]


def marked_files(snapshot: Snapshot) -> dict[str, list[Marker]]:
    """The markers of each file that has any."""
    marked = {}
    for path in snapshot.files:
        if path.endswith(_NEVER_MARKED) or path in snapshot.listing.links:
            continue
        try:
            data = snapshot.read(path, limits.SOURCE_BYTES, keep=False)
        except SkillvowError:
            continue
        if not _may_hold_a_marker(data) or not _is_own_code(path):
            continue
        if file_markers := list(markers(decode(data, path, lossy=True), path)):
            marked[path] = file_markers
    return marked


def _may_hold_a_marker(data: bytes) -> bool:
    """A quick test that spares decoding most files. It cannot see into UTF-16 or UTF-32, so those pass."""
    return b"s-skill:" in data or encoding_of(data) in ("utf-16", "utf-32")


def _is_own_code(path: str) -> bool:
    return not (is_fixture(path, FIXTURES) or is_vendored(path) or paths.within(path, paths.STATE))


def file_tests(catalog: Catalog) -> tuple[list[BoundTest], list[Finding]]:
    """The test files that a marker or `[tests] bind` ties to a skill, and the markers that name none."""
    skills_by_path: dict[str, list[Skill]] = {}
    findings = []
    for path, file_markers in marked_files(catalog.snapshot).items():
        for line, name in file_markers:
            if skills := catalog.resolve(name, path):
                skills_by_path.setdefault(path, []).extend(skills)
            elif not catalog.is_external(name):
                message = f"tests skill '{name}', which does not exist{catalog.hint(name)}"
                findings.append(finding("unknown-skill-in-test", path, line, message, subject=name))
    marked = set(skills_by_path)
    for skill, matched in bound_by_path(catalog).items():
        runnable = [path for path in matched if command_for(catalog.config, path, helpers=False)]
        for path in runnable or matched:
            skills_by_path.setdefault(path, []).append(skill)
    tests = [
        BoundTest(path, tuple(dict.fromkeys(skills_by_path[path])), format="marker" if path in marked else "bind")
        for path in sorted(skills_by_path)
    ]
    return tests, findings


def bound_by_path(catalog: Catalog) -> dict[Skill, list[str]]:
    """The files that `[tests] bind` gives each skill."""
    bound: dict[Skill, list[str]] = {}
    for glob in catalog.config.tests.bind:
        for path in catalog.snapshot.matching(glob.replace("{id}", "*")):
            names = _possible_names(path) if "{id}" in glob else catalog.names
            candidates = {skill for name in names for skill in catalog.names.get(name, ())}
            for skill in candidates:
                if globs.matches(glob.replace("{id}", globs.escape(skill.name)), path):
                    bound.setdefault(skill, []).append(path)
    return dict(sorted(bound.items(), key=lambda item: item[0].id))


def _possible_names(path: str) -> set[str]:
    """Every run of whole words in a path. Looking these up is quicker than trying the glob with each skill.

    >>> {"sort-mail", "sort", "mail.sh"} <= _possible_names("tests/sort-mail.sh")
    True
    """
    edges = [edge.start() for edge in re.finditer(r"(?<![^\W_])|(?![^\W_])", path)]
    return {path[start:end] for start in edges for end in edges if 0 < end - start <= _MAX_NAME_LENGTH}
