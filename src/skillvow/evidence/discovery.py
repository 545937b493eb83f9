"""The test files that belong to a skill by where they are or what they are called."""

import re
from collections.abc import Iterator

from msgspec import Struct

from skillvow.core import paths
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.evidence.bindings import BoundTest
from skillvow.evidence.markers import without_comments_and_strings
from skillvow.skills.catalog import Catalog
from skillvow.skills.discovery import FIXTURES, is_fixture, is_vendored
from skillvow.skills.model import Skill

_TEST_FOLDERS = frozenset(("test", "tests", "__tests__", "spec"))
_SAMPLE_FOLDERS = frozenset(
    (
        "assets",
        "evals",
        "example",
        "examples",
        "reference",
        "references",
        "resources",
        "samples",
        "template",
        "templates",
    )
)
"""A test in one of these is something that the skill shows or hands out."""
_NODE_TEST = r"node:test|function\s+test\s*\(|const\s+test\s*=\s*\("
_JAVASCRIPT = (".js", ".mjs", ".cjs")


class _Language(Struct, frozen=True):
    file_name: str
    """Its groups hold what the file is named for."""
    signs: tuple[str, ...]
    """What the code of a real test has. A tool such as `test_connection.py` lacks one of them."""


_LANGUAGES = (
    _Language(
        r"test_(.+)\.py|(.+)_test\.py",
        (r"(?m)^[ \t]*(?:async )?def test", r"assert|\bpytest\b|\bunittest\b|\bdef test\w*\((?:self)?\)"),
    ),
    _Language(r"(.+)[._-](?:test|spec)\.[cm]?[jt]sx?", (r"(?<![\w.])(?:Deno\.)?(?:test|it)(?:\.\w+)*\s*\(",)),
    _Language(r"(.+)_test\.go", (r"(?m)^func Test",)),
    _Language(r"(?:test[_-])?(.+)\.bats", (r"(?m)^[ \t]*@test\b",)),
    _Language(r"(.+)\.[Tt]ests\.ps1", (r"(?m)^[ \t]*It\b",)),
    _Language(r"test_(.+)\.rb|(.+)_(?:test|spec)\.rb", (r"(?m)^[ \t]*(?:def test_|it\b|test\b)",)),
)


class _Candidate(Struct, frozen=True):
    path: str
    subject: str
    """`sort_mail` for `test_sort_mail.py`."""
    language: _Language


def discover_tests(catalog: Catalog, bound_paths: set[str]) -> list[BoundTest]:
    """The unit tests inside skills, and the tests named for one. A file in `bound_paths` has said what it tests."""
    if not catalog.config.tests.discover:
        return []
    tests = []
    for candidate in _candidates(catalog.snapshot):
        if candidate.path not in bound_paths and (test := _bind(catalog, candidate)):
            tests.append(test)
    return tests


def tests_that_mention(catalog: Catalog, skill: Skill, bound_paths: set[str]) -> list[str]:
    """The other test files that have the skill's path in them. A mention may be incidental, so they are not bound."""
    name = re.escape(skill.name)
    holder = re.escape(paths.name(paths.parent(skill.folder)) or "skills")
    separator = r"""(?:/|["']\s*[,/]\s*["'])"""
    mention = re.compile(rf"\b{holder}{separator}{name}(?![\w-])|(?<![\w-]){name}{separator}SKILL\.md")
    snapshot = catalog.snapshot
    scripts = [path for path in snapshot.files if path.endswith(".sh") and _is_in_tests(path) and _is_own(path)]
    files = {*scripts, *(candidate.path for candidate in _candidates(snapshot))} - bound_paths
    return sorted(path for path in files if mention.search(_text(snapshot, path)))


def _candidates(snapshot: Snapshot) -> Iterator[_Candidate]:
    for path in snapshot.files:
        name = paths.name(path)
        if "est" not in name and "spec" not in name and not name.endswith(".bats"):
            continue
        for language in _LANGUAGES:
            match = re.fullmatch(language.file_name, name)
            if match and path not in snapshot.listing.links and _is_own(path):
                yield _Candidate(path, next(filter(None, match.groups())), language)


def _is_own(path: str) -> bool:
    return not (is_fixture(path, FIXTURES) or is_vendored(path))


def _is_in_tests(path: str) -> bool:
    return not _TEST_FOLDERS.isdisjoint(path.split("/")[:-1])


def _bind(catalog: Catalog, candidate: _Candidate) -> BoundTest | None:
    path = candidate.path
    if owner := catalog.owner(path) or _root_skill(catalog, path):
        skill = owner if _is_unit_test_of(owner, path) else None
    else:
        skill = _namesake(catalog, candidate)
    if skill is None:
        return None
    text = _text(catalog.snapshot, path)
    code = without_comments_and_strings(text, path)
    if not all(re.search(sign, code) for sign in candidate.language.signs):
        return None
    needs_runner = path.endswith(_JAVASCRIPT) and not re.search(_NODE_TEST, text)
    return BoundTest(path, (skill,), format="unit" if owner else "named", needs_runner=needs_runner)


def _root_skill(catalog: Catalog, path: str) -> Skill | None:
    """The skill that is the whole repository, for a file in its `tests` or `scripts`."""
    if len(catalog.skills) != 1 or catalog.skills[0].folder:
        return None
    return catalog.skills[0] if path.partition("/")[0] in (*_TEST_FOLDERS, "scripts") else None


def _is_unit_test_of(skill: Skill, path: str) -> bool:
    """False for a sample, and for the copy in a mirror of the skill."""
    folders = path[len(skill.folder) :].split("/")[:-1]
    return paths.within(path, skill.folder) and _SAMPLE_FOLDERS.isdisjoint(folders)


def _namesake(catalog: Catalog, candidate: _Candidate) -> Skill | None:
    """The skill that the file is named for, or else a folder between it and `tests/`."""
    folders = candidate.path.split("/")[:-1]
    top = next((index for index, folder in enumerate(folders) if folder in _TEST_FOLDERS), None)
    if top is None:
        return None
    for written in (candidate.subject, *reversed(folders[top + 1 :])):
        dashed = written.replace("_", "-")
        for name in (written, dashed, dashed.removesuffix("-skill")):
            skills = catalog.resolve(name, candidate.path)
            if len(skills) == 1 and not _tests_other_code(catalog, candidate.path, name, skills[0]):
                return skills[0]
    return None


def _tests_other_code(catalog: Catalog, path: str, name: str, skill: Skill) -> bool:
    """Whether the repository has a module of that name too, and the test says nothing of the skill's folder."""
    snapshot = catalog.snapshot
    if re.search(rf"SKILL\.md|skills\W+{re.escape(skill.name)}", _text(snapshot, path)):
        return False
    module = re.compile(rf"(?:^|/)(?:{re.escape(name)}|{re.escape(name.replace('-', '_'))})[./]")
    code = (other for other in snapshot.files if other.endswith((".py", ".ts", ".go", ".rb", *_JAVASCRIPT)))
    return any(module.search(other) and not _is_in_tests(other) and not catalog.owner(other) for other in code)


def _text(snapshot: Snapshot, path: str) -> str:
    try:
        return snapshot.markdown(path).text
    except SkillvowError:
        return ""
