"""A finding with weak evidence is a note or nothing, and its twin with strong evidence stays."""

import json

import pytest

import skillvow

from support import skill


def levels(repo, body, files=None):
    skills = {f"skills/{name}/SKILL.md": skill(name) for name in ("post-sort", "post-stamp")}
    repo.write({**skills, "skills/mail/SKILL.md": f"{skill('mail')}\n{body}\n", **(files or {})})
    return {finding.level for finding in skillvow.check(repo).findings}


@pytest.mark.parametrize("text", ["Use the `post-weigh` skill.", "Run `${CLAUDE_SKILL_DIR}/scripts/a.sh`."])
def test_a_page_that_nothing_leads_to(repo, text):
    pages = {"skills/mail/guides/rates.md": text, "skills/mail/index.md": "Read `guides/rates.md`."}
    assert levels(repo, "", pages) == {"note"}
    assert levels(repo, "Read `index.md`.", pages) == {"warn"}
    assert levels(repo, "Read all of `guides/`.", pages) == {"warn"}


def test_another_programs_commands(repo):
    body = "Run `/post-sort`.\nRun `/post-pause`.\n"
    assert levels(repo, body) == {"warn"}
    assert levels(repo, f"{body}Run `/post-resume`.\nRun `/post-halt`.") == {"note"}


def test_a_label_says_where_a_skill_is_from(repo):
    assert levels(repo, "Use the `post-weigh` skill (community).") == set()
    assert levels(repo, "Use the `post-weigh` skill (slow).") == {"warn"}


def test_a_command_kept_for_other_projects(repo):
    assert levels(repo, "Use the `post-weigh` skill.", {"templates/post-weigh.md": "Weigh.\n"}) == {"note"}


def test_a_build_task_with_a_plugins_prefix(repo):
    plugin = {".claude-plugin/plugin.json": json.dumps({"name": "office"})}
    assert levels(repo, "Check `package.json` for `office:weigh`.", plugin) == set()
    assert levels(repo, "Then comes `office:weigh`.", plugin) == {"warn"}


def test_an_anchor_of_an_api_page(repo):
    page = {"skills/mail/api.md": "# Sending\n"}
    assert levels(repo, "See [it](api.md#post.Letter.weigh).", page) == {"note"}
    assert levels(repo, "See [it](api.md#rates).", page) == {"warn"}


def test_a_name_to_fill_in(repo):
    assert levels(repo, "", {"seed/skill/SKILL.md": skill("post-{{kind}}")}) == {"note"}
    assert levels(repo, "", {".claude/skills/seed/SKILL.md": skill("seed-{{kind}}")}) >= {"fail"}
