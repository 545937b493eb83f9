"""A message names the repair that works."""

import pytest

import skillvow

from support import skill

MEMO = ".claude/skills/memo/SKILL.md"
CLERK = ".claude/agents/clerk.md"


@pytest.mark.parametrize(
    ("files", "ending"),
    [
        ({MEMO: skill("memo", "See [rules](../../AGENTS.md)."), "AGENTS.md": ""}, "mean ../../../AGENTS.md?"),
        (
            {MEMO: skill("memo", "See [rules](../../AGENTS.md)."), "AGENTS.md": "", ".gitignore": ".claude/*.md\n"},
            "mean ../../../AGENTS.md?",
        ),
        (
            {MEMO: skill("memo", "Read `plan/done.md`."), "plan/old/done.md": ""},
            "does not exist; did you mean plan/old/done.md?",
        ),
        ({MEMO: skill("memo", "Flags go in `post/cli.py`."), "post/cli/flags.py": ""}, "did you mean post/cli/?"),
        (
            {
                "skills/office/sort/SKILL.md": skill("sort", "Run `python skills/sort/scripts/a.py`."),
                "skills/office/sort/scripts/a.py": "",
            },
            "did you mean skills/office/sort/scripts/a.py?",
        ),
        (
            {CLERK: skill("clerk", "Rules from `.claude/rules/rate.md`:"), ".claude/rules/rates.md": ""},
            "names .claude/rules/rate.md, which does not exist; did you mean rates.md?",
        ),
        (
            {MEMO: skill("memo", "See [it](assets/a.md)."), ".claude/skills/memo/assets/a.ts": ""},
            "did you mean assets/a.ts?",
        ),
        ({MEMO: skill("memo", "See `rates.md` in this directory.")}, "names rates.md, which does not exist"),
        (
            {MEMO: skill("memo", "Run `sh /mnt/skills/user/memo/a.sh`."), ".claude/skills/memo/a.sh": ""},
            "the file is .claude/skills/memo/a.sh",
        ),
        (
            {MEMO: skill("memo", "It costs $0.\n\n```sh\nawk '{b=$2; a=$1}'\n```")},
            "Write `\\$1`, or move the code to a file of its own",
        ),
        (
            {MEMO: skill("memo", "See [it](rates.md)."), ".claude/skills/memo/RATES.md": ""},
            "where letter case counts, as on Linux; did you mean RATES.md?",
        ),
        (
            {".claude-plugin/marketplace.json": '{"name": "post", "author": {"name": "A"}, "plugins": []}'},
            "`owner` is required (rename `author`)",
        ),
        (
            {
                ".claude-plugin/marketplace.json": '{"name": "a", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": "./kit"}]}',
                "kit/plugin.json": '{"name": "kit", "keywords": "mail"}',
            },
            'move it to kit/.claude-plugin/plugin.json, where `keywords` ("mail") must be a list of strings',
        ),
        (
            {CLERK: "---\nname: clerk\ndescription: For mail.\n---# Clerk\n\nA: b: c\n\n---\n"},
            "text after the closing `---`",
        ),
        (
            {CLERK: skill("sorter"), MEMO: skill("memo", "subagent_type: clerk")},
            "names agent 'clerk' by its file; Claude Code knows it as 'sorter'",
        ),
        (
            {
                "mail/.claude-plugin/plugin.json": '{"name": "acme"}',
                "mail/commands/sort.md": "Sort it.",
                "mail/commands/help.md": "- [/mail:sort](sort.md) sorts",
            },
            "did you mean /acme:sort?",
        ),
        (
            {
                "skills/a/SKILL.md": skill("a", "Input: the list of `skills/b/scripts/c.py`."),
                "skills/b/SKILL.md": skill("b"),
            },
            "names skills/b/scripts/c.py, which does not exist",
        ),
        (
            {
                MEMO: skill("memo", "## Related skills\n\n### Mail\n\n- `send-mail`: a\n- `send-parcel`: b\n"),
                ".claude/skills/send-mail/SKILL.md": skill("send-mail"),
            },
            "mentions skill 'send-parcel', which does not exist",
        ),
        (
            {CLERK: skill("clerk", extra="tools: [Read]\nmodel sonnet\n")},
            "each line needs a `key: value`, or an indent",
        ),
        (
            {
                "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
                "kit/skills/a/SKILL.md": skill("a", "Run `sh .claude/skills/a/scripts/b.sh`."),
                "kit/scripts/b.sh": "",
            },
            "did you mean ${CLAUDE_PLUGIN_ROOT}/scripts/b.sh?",
        ),
        (
            {
                MEMO: skill("memo", "Read `references/post-rates.md`."),
                ".claude/skills/memo/references/post_rates.md": "",
            },
            "did you mean post_rates.md?",
        ),
        (
            {MEMO: skill("memo", "See [it](post-rate.md)."), ".claude/skills/memo/post-rates.md": ""},
            "did you mean post-rates.md?",
        ),
        (
            {".claude-plugin/plugin.json": '{"name": "kit"}', "skills/a/SKILL.md": "---\ndescription: Sorts.\n---\n"},
            "falls back on the folder's name, but the specification requires one",
        ),
        (
            {
                ".claude-plugin/marketplace.json": '{"name": "a", "owner": {"name": "A"}, "plugins": [{"name": "k", "path": "./k"}]}'
            },
            "is required (rename `path`)",
        ),
        (
            {
                ".claude-plugin/marketplace.json": '{"name": "a", "owner": {"name": "A"}, "plugins": [{"name": "k", "source": "./k"}]}',
                "k/README.md": "",
            },
            "has the `source` ./k, which holds only a README",
        ),
        ({CLERK: "---\nname: clerk\nwhenToUse: For mail.\n---\n"}, "rename `whenToUse`"),
        (
            {CLERK: '---\nname: clerk\ndescription: For mail, as in\n  user: "Sort it"\n---\n'},
            "write `description: |` and indent the text below it",
        ),
    ],
)
def test_the_advice(repo, files, ending):
    [found] = skillvow.check(repo.write(files)).findings
    assert found.level != "note"
    assert found.message.endswith(ending)


def test_a_refused_command_is_quoted_as_it_was_written(repo):
    [found] = skillvow.check(repo.write({MEMO: skill("memo", "!`ls; task 'a b' 2>&1`")})).findings
    assert found.message.startswith("runs `task 'a b' 2>&1` as it loads")


def test_a_symlink_that_git_has_as_text(repo):
    [found] = skillvow.check(repo.write({".claude/skills/memo": "../../shared/memo"}).commit()).findings
    assert found.message.endswith("make the link again with `ln -s`")


def test_a_heading_with_markup_is_not_said_to_be_in_a_code_block(repo):
    [found] = skillvow.check(
        repo.write({MEMO: skill("memo", "[Lists](#listt-of-rates)\n\n## List<T> of rates\n")})
    ).findings
    assert found.message.endswith("has no such heading; did you mean #list-of-rates?")


def test_text_that_runs_on_from_a_description_is_reported_there(repo):
    head = "name: clerk\ndescription: Sorts.\n\nExamples:\n\n<example>\nuser: Sort it.\n</example>"
    [found] = skillvow.check(repo.write({".claude/agents/clerk.md": f"---\n{head}\n---\n"})).findings
    assert found.line == 3
    assert found.message.endswith("write `description: |` and indent the text below it")


def test_an_agent_that_claude_code_still_reads_is_told_so(repo):
    repo.write({".claude/agents/clerk.md": skill("clerk", description="Sorts: letters")})
    [found] = skillvow.check(repo).findings
    assert "Claude Code reads it, but strict parsers do not; put the value of `description` in quotes" in found.message


def test_a_folder_is_a_symlink_that_was_copied_as_text(repo):
    repo.write({"skills/memo/SKILL.md": skill("memo", "Run `python ${CLAUDE_SKILL_DIR}/scripts/stamp.py`.")})
    [found] = skillvow.check(repo.write({"skills/memo/scripts": "../../src/scripts"})).findings
    assert "; skills/memo/scripts is a file that holds a path" in found.message


def test_a_skill_was_copied_out_of_its_plugin(repo):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/scripts/stamp.py": ""})
    repo.write({".agents/skills/memo/SKILL.md": skill("memo", "Run `python ${CLAUDE_PLUGIN_ROOT}/scripts/stamp.py`.")})
    [found] = skillvow.check(repo).findings
    assert found.message.endswith("for this copy, which lies in no plugin; the file is in kit")


def test_a_named_file_was_renamed(repo):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", "Read `spec/rates.md`."), "spec/rates.md": "Rates."})
    repo.commit().git("mv", "spec/rates.md", "spec/1-prices.md")
    [found] = skillvow.check(repo.commit()).findings
    assert found.message.endswith("did you mean spec/1-prices.md?")
