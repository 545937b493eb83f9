"""Files as people really save them give the clean result, or a message that names the cause."""

import shlex

import pytest

import skillvow
from skillvow.core.text import command_line, decode

from support import codes

SKILL = ".claude/skills/split-epic"
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
}
FILES = (
    f"{SKILL}/CONTRACT.md",
    f"{SKILL}/evals/evals.json",
    f"{SKILL}/evals/epic.md",
    "skill-triggers.json",
    "skillvow.toml",
    "AGENTS.md",
)


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_every_reader_gives_the_clean_result(studio, save):
    def results():
        verdict = skillvow.contract_check(
            "split-epic", input=studio.path / FILES[2], output=studio.path / "le résumé 日本.md", path=studio
        )
        return (
            verdict,
            skillvow.contract_show("split-epic", path=studio),
            skillvow.route("fix src/a.py", path=studio),
            skillvow.check(studio),
        )

    studio.write({"le résumé 日本.md": studio.read(f"{SKILL}/evals/stories.md").replace("a book", "本 книга")})
    studio.write(
        {
            "r.xml": '<?xml version="1.0" encoding="utf-8"?>\n<testsuite><testcase file="tests/chain.sh" name="é"/></testsuite>'
        }
    )
    clean = results()
    studio.write({path: save(studio.read(path)) for path in (*FILES, "le résumé 日本.md", "r.xml")})
    assert results() == clean
    assert {result.outcome for result in skillvow.record(studio.path / "r.xml", path=studio).results} == {"pass"}


def test_tabs_and_a_legacy_code_page(studio):
    assert not codes(
        skillvow.check(studio.edit("skill-triggers.json", "  ", "\t").edit(f"{SKILL}/CONTRACT.md", "\n  `", "\n\t`"))
    )
    studio.edit(f"{SKILL}/SKILL.md", "\n---\n", "\nmetadata:\n\towner: desk\n---\n")
    studio.write({f"{SKILL}/CONTRACT.md": "# Café".encode("cp1252")})
    messages = " ".join(finding.message for finding in skillvow.check(studio).findings)
    assert "a tab indents this line" in messages and "is not UTF-8; save the file as UTF-8" in messages


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
def test_every_unicode_encoding_decodes_alike(encoding, mark):
    assert decode(f"{mark}# 本\r\né\r".encode(encoding), "a.md") == "# 本\né\n"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_marker_is_found_after_any_byte_order_mark(bound, encoding):
    bound.write({"tests/mail.sh": "\ufeff# tests-skill: gone\n".encode(encoding)})
    assert "unknown-skill-in-test" in codes(skillvow.verify(bound))


def test_a_shell_reads_back_the_words_of_a_command_line():
    words = ["check", "le résumé.md", "日本.md", "it's", "$(date)", ""]
    assert shlex.split(command_line(*words)) == ["skillvow", *words]


def test_a_byte_order_mark_does_not_move_the_line_of_a_bad_byte():
    with pytest.raises(skillvow.SkillvowError) as raised:
        decode(b"\xef\xbb\xbfa\nb\n\xff", "a.md")
    assert raised.value.line == 3
