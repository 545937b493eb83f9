"""What a test may depend on, where no digest can tell that it changed."""

import os
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from skillvow.core import limits, paths
from skillvow.core.config_reader import CONFIG
from skillvow.core.errors import SkillvowError
from skillvow.core.runner_table import RUNNER_KINDS
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.commands import configured_runner
from skillvow.evidence.dependencies import MARKDOWN
from skillvow.evidence.digests import Digests
from skillvow.evidence.imports import is_code
from skillvow.evidence.names import Named
from skillvow.evidence.words import Word, relative_path

_OUTSIDE = "it is outside the repository"
_SYSTEM_FOLDERS = ("/dev/", "/bin/", "/usr/bin/", "/proc/")


class UncoveredInput(Struct, frozen=True, order=True):
    path: str
    """The file that names it."""
    target: str
    reason: str


def uncovered_inputs(test: BoundTest, digests: Digests, runner_kind: str | None) -> list[UncoveredInput]:
    dependencies = digests.dependencies
    inputs = set(test.inputs(digests, runner_kind))
    files = {path for key in inputs for path in digests.files(key)}
    skill_files = {path for skill in test.skills for key in dependencies.of_skill(skill) for path in digests.files(key)}
    uncovered = set(_of_symlinks(files, digests))
    for path in files:
        if path.endswith(MARKDOWN) and path in skill_files:
            uncovered.update(_of_text(path, dependencies.names.in_markdown(path), digests))
        elif path.endswith(MARKDOWN):
            outside = [target for target in dependencies.imports_of(path) if _is_outside(target)]
            uncovered.update(UncoveredInput(path, target, _OUTSIDE) for target in outside)
        elif is_code(path):
            uncovered.update(_of_text(path, dependencies.names.in_code(path), digests))
    for command in _commands(test, digests, runner_kind):
        uncovered.update(_of_words(CONFIG, dependencies.named_in_command(command).unresolved, digests))
    if test.case is not None and not RUNNER_KINDS.get(runner_kind or "command", RUNNER_KINDS["command"]).observes:
        uncovered.update(_of_invoked_skills(test, digests))
    return sorted(item for item in uncovered if not _is_covered(item.target, inputs, digests))


def _is_covered(target: str, inputs: set[str], digests: Digests) -> bool:
    """A folder is covered by one above it too. An ignored file in such a folder is not."""
    if target in inputs:
        return True
    is_below_an_input = any(f"{folder}/" in inputs for folder in paths.ancestors(target.rstrip("/")))
    return is_below_an_input and bool(digests.files(target))


def _of_invoked_skills(test: BoundTest, digests: Digests) -> Iterator[UncoveredInput]:
    """The invoked skills at which the chain was cut."""
    invoked = digests.dependencies.invoked_by(test.skills)
    counted = {*invoked, *test.skills}
    for skill in invoked:
        if not digests.graph.calls.get(skill, set()) <= counted:
            yield UncoveredInput(skill.files[0].path, "the skills that it invokes", "it names too many to follow")


def _commands(test: BoundTest, digests: Digests, runner_kind: str | None) -> list[tuple[str, ...]]:
    if test.case is not None:
        return digests.dependencies.agent_commands(runner_kind)
    runner = configured_runner(digests.snapshot.config, test.path)
    return [runner.command] if runner else []


def _of_symlinks(files: Iterable[str], digests: Digests) -> Iterator[UncoveredInput]:
    snapshot = digests.snapshot
    for path in files:
        target = snapshot.resolve(path)
        if target is None or snapshot.is_file(path):
            continue
        if paths.escapes(target):
            yield UncoveredInput(path, target, _OUTSIDE)
        elif paths.within(path, target):
            yield UncoveredInput(path, f"{target or '.'}/", "the symlink leads to a folder above itself")
        elif snapshot.ignored([target, target + "/"]):
            yield UncoveredInput(path, target, "git ignores it")


def _of_text(path: str, named: Named, digests: Digests) -> Iterator[UncoveredInput]:
    if not digests.snapshot.is_file(path):
        return
    try:
        digests.snapshot.read(path, limits.SOURCE_BYTES, keep=False)
    except SkillvowError:
        yield UncoveredInput(path, "the files that it names", "it is too large, or cannot be read")
    for folder in named.loose_folders:
        yield UncoveredInput(path, folder, "a folder counts only where it is linked")
    yield from _of_words(path, named.unresolved, digests)


def _of_words(path: str, words: Iterable[Word], digests: Digests) -> Iterator[UncoveredInput]:
    """Of the words that name no file of the repository, those that name something else."""
    snapshot = digests.snapshot
    on_disk: list[str] = []
    for word in words:
        if word.is_link and re.match(r"https?://", word.text):
            yield UncoveredInput(path, word.text, "it is on the network")
        elif _leaves_repository(word, path):
            yield UncoveredInput(path, word.text, _OUTSIDE)
        elif "." in word.text or "/" in word.text:
            places = [paths.join(folder, relative_path(word.text)) for folder in paths.ancestors(path)]
            on_disk += [place for place in places if os.path.isfile(f"{snapshot.root}/{place}")]
    for place in snapshot.ignored(on_disk):
        yield UncoveredInput(path, place, "git ignores it")


def _leaves_repository(word: Word, path: str) -> bool:
    text = word.text
    if text.startswith(("~/", "$HOME/", "${HOME}/")):
        return True
    if text.startswith("/"):
        return not text.startswith(_SYSTEM_FOLDERS) and os.path.isfile(text)
    return text.startswith("../") and text.strip("./") != "" and paths.escapes(paths.join(paths.parent(path), text))


def _is_outside(target: str) -> bool:
    return paths.escapes(target) or "~" in target.split("/")
