import shutil
import subprocess

import pytest

import skillvow
from skillvow.evidence.markers import markers

from support import Repo, codes, row, skill


def state(repo):
    return row(skillvow.verify(repo), "sort-mail").tested.state


def needs(program, *values):
    return pytest.param(*values, marks=pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}"))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "x = 1  # tests-skill: a\ny = '''\n# tests-skill: a\n'''"),
        ("a.sh", "cat <<'E'\n# tests-skill: a\nE\necho '\n# tests-skill: a\n'"),
        ("a.js", "x = `\n// tests-skill: a\n`"),
        ("a.rs", 'let x = r#"\n//! tests-skill: a\n"#;'),
    ],
)
def test_a_marker_in_a_string_or_after_code_binds_nothing(path, text):
    assert list(markers(text + "\n-- tests-skill: b,c", path)) == [(text.count("\n") + 2, name) for name in "bc"]


NODE = "// tests-skill: sort-mail\nimport test from 'node:test';\n"
CRATE = {"Cargo.toml": "[package]\nname = 'm'\nversion = '0.1.0'\n", "src/lib.rs": "", ".gitignore": "target\n"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"t.sh": "# tests-skill: sort-mail\nexit 77"}, "not_run"),
        ({"t.sh": "# tests-skill: sort-mail\nsleep 30", "skillvow.toml": "[tests]\ntimeout = 0.2"}, "failing"),
        ({"test_a.py": "# tests-skill: sort-mail\ndef test_a(): assert True"}, "current"),
        ({"test_a.py": "# tests-skill: sort-mail\ndef test_a(): assert False"}, "failing"),
        ({"test_a.py": "# tests-skill: sort-mail\nimport pytest\ndef test_a(): pytest.skip()"}, "not_run"),
        ({"test_a.py": "# tests-skill: sort-mail\n"}, "not_run"),
        ({"a.rb": "# tests-skill: sort-mail"}, "unrunnable"),
        (
            {
                "a.rb": "# tests-skill: sort-mail\ncheck",
                "skillvow.toml": "[[tests.runners]]\nglob='*.rb'\ncommand=['cat','{path}']",
            },
            "current",
        ),
        (
            {
                "a.rb": "# tests-skill: sort-mail",
                "skillvow.toml": "[[tests.runners]]\nglob='*.rb'\ncommand=['no-such']",
            },
            "not_run",
        ),
        (
            {"t/sort-mail/a.sh": "true", "t/sort-mail/data.txt": "", "skillvow.toml": "[tests]\nbind=['t/{id}/**']"},
            "current",
        ),
        needs("node", {"a.test.mjs": NODE + "test('x', () => {});"}, "current"),
        needs("node", {"a.test.mjs": NODE + "test('x', {skip: true}, () => {});"}, "not_run"),
        needs("node", {"a.test.mjs": NODE}, "not_run"),
        needs("bats", {"a.bats": "# tests-skill: sort-mail\n@test 'x' {\n  true\n}\n"}, "current"),
        needs("bats", {"a.bats": "# tests-skill: sort-mail\n@test 'x' {\n  skip\n}\n"}, "not_run"),
        needs("cargo", CRATE | {"tests/a.rs": "//! tests-skill: sort-mail\n#[test]\nfn x() {}"}, "current"),
        needs(
            "go",
            {
                "go.mod": "module m",
                "a_test.go": '// tests-skill: sort-mail\npackage m\nimport "testing"\nfunc TestX(t *testing.T) {}',
            },
            "current",
        ),
    ],
)
def test_runners(repo, files, expected):
    skillvow.test(path=repo.write({"skills/sort-mail/SKILL.md": skill("sort-mail")} | files).commit())
    assert state(repo) == expected


def test_a_rerun_rewrites_nothing_and_a_crlf_clone_agrees(bound, tmp_path):
    skillvow.test(path=bound)
    (entry,) = (bound.path / ".skillvow/evidence").iterdir()
    before = entry.stat().st_ino
    skillvow.test(path=bound.commit())
    assert entry.stat().st_ino == before
    clone = tmp_path / "clone"
    subprocess.run(
        ["git", "clone", "-q", "--depth=1", "-c", "core.autocrlf=true", bound.path.as_uri(), clone], check=True
    )
    assert "\r\n" in Repo(clone).read("tests/mail.sh")
    assert state(clone) == "current"


def test_digests_are_taken_before_the_run(bound):
    skillvow.test(path=bound.edit("tests/mail.sh", "true", "echo more >> skills/sort-mail/SKILL.md"))
    assert state(bound) == "stale"


def test_a_required_context_is_an_input_and_an_untracked_one_is_warned_of(bound):
    extra = "metadata:\n  renma.requires-context: '[\"context.rates\"]'\n"
    bound.write(
        {"skills/sort-mail/SKILL.md": skill("sort-mail", extra=extra), "contexts/r.md": "---\nid: context.rates\n---\n"}
    )
    assert codes(skillvow.test(path=bound)) == {"input-untracked"}
    assert state(bound.edit("contexts/r.md", "rates\n", "rates\nowner: x\n")) == "stale"


@pytest.mark.parametrize(
    ("old", "new", "unreadable"),
    [("{", "", True), ('"version": 1', '"version": 9', True), ("sha256-v2", "other", False)],
)
def test_an_entry_that_cannot_be_trusted_proves_nothing(bound, old, new, unreadable):
    skillvow.test(path=bound)
    (entry,) = (bound.path / ".skillvow/evidence").iterdir()
    entry.write_text(entry.read_text().replace(old, new))
    assert state(bound) == "not_run"
    assert ("evidence-unreadable" in codes(skillvow.verify(bound))) is unreadable
