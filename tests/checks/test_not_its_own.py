"""A path or a name may be state, a sample, or part of another checkout."""

import json

import pytest

import skillvow

from support import levels, skill

MISSING = [("file-missing", "warn")]


@pytest.mark.parametrize(("verb", "expected"), [("Write", []), ("Read", MISSING * 2)])
def test_a_command_writes_the_state_that_was_once_committed(repo, verb, expected):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo", "Read `.claude/audit/meta.txt`.")})
    repo.write({".claude/commands/begin.md": f"{verb} `.claude/audit/meta.txt`.", ".claude/audit/meta.txt": ""})
    repo.commit().git("rm", ".claude/audit/meta.txt")
    assert levels(repo.commit()) == expected


@pytest.mark.parametrize(
    ("first", "command", "expected"),
    [
        ("git clone https://acme.test/rates.git\ncd rates", "python scripts/weigh.py", []),
        ("git clone https://acme.test/rates.git", "python scripts/weigh.py", MISSING),
        ("git clone https://acme.test/memo.git\ncd memo", "python scripts/weigh.py", MISSING),
        ("git clone https://acme.test/rates.git\ncd rates\ncd ..", "python scripts/weigh.py", MISSING),
        ("date", "prove --test 'python3 scripts/weigh.py'", []),
    ],
)
def test_a_command_may_run_another_projects_script(repo, first, command, expected):
    body = f"## Install\n\n```sh\n{first}\n```\n\n## Run\n\n```sh\n{command}\n```"
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", body), "skills/memo/scripts/a.py": ""})) == expected


@pytest.mark.parametrize(("first", "expected"), [("references/rates.md", MISSING), ("docs/rates.md", [])])
def test_an_asset_that_is_listed_with_the_guides_is_the_skills(repo, first, expected):
    body = f"## Resources\n\n- **{first}**: rates\n- **assets/checklist.md**: steps"
    assert levels(repo.write({"skills/memo/SKILL.md": skill("memo", body), f"skills/memo/{first}": ""})) == expected


@pytest.mark.parametrize(
    ("comment", "expected"), [("# Old (deprecated)", []), ("# First", [("unknown-agent", "warn")])]
)
def test_a_call_may_be_shown_as_the_old_way(repo, comment, expected):
    repo.write({".claude/agents/mail-clerk.md": skill("mail-clerk")})
    block = f"```yaml\n{comment}\nsubagent_type: post-clerk\n\n# Then\nsubagent_type: mail-clerk\n```"
    assert levels(repo.write({".claude/commands/post.md": block})) == expected


def test_a_manifest_takes_no_pattern(repo):
    repo.write({".claude-plugin/plugin.json": json.dumps({"name": "kit", "agents": "./agents/*.md"})})
    [found] = skillvow.check(repo.write({"agents/clerk.md": skill("clerk")})).findings
    assert (found.level, found.message.endswith("does not expand; list each path")) == ("fail", True)


@pytest.mark.parametrize(("folder", "expected"), [("kit", [("file-not-shipped", "warn")]), ("kit/skills/memo", [])])
def test_a_skill_imports_a_guide_from_its_plugins_root(repo, folder, expected):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', f"{folder}/method/rates.md": "Rates."})
    assert levels(repo.write({"kit/skills/memo/SKILL.md": skill("memo", "Post.\n\n@./method/rates.md")})) == expected


@pytest.mark.parametrize(("folder", "warns"), [("skills", False), (".claude/skills", True)])
def test_an_install_turns_the_colon_of_a_name_into_a_hyphen(repo, folder, warns):
    repo.write({f"{folder}/{name}/SKILL.md": skill(f"post:{name}") for name in ("sort", "seal")})
    repo.write({f"{folder}/memo/SKILL.md": skill("post:memo", "Run `/post-sort`, and then `/post:seal`.")})
    assert (("unknown-skill-mentioned", "warn") in levels(repo)) == warns


@pytest.mark.parametrize("remark", ["in https://acme.test/lib", "- generated on the first run", "in your app"])
def test_a_resource_may_lie_elsewhere(repo, remark):
    body = f"## Resources\n\n- `references/rates.md` - rates\n- `assets/logo.svg` {remark}"
    assert (
        levels(repo.write({"skills/memo/SKILL.md": skill("memo", body), "skills/memo/references/rates.md": ""})) == []
    )


def test_a_neighbour_in_the_description_does_not_excuse_a_guide(repo):
    repo.write(
        {".claude/skills/row-boat/SKILL.md": skill("row-boat"), ".claude/skills/row-boat/references/knots.md": ""}
    )
    sail = skill(
        "sail", "## Steps\n\nRead `references/knots.md`.", description="Sails boats. For rowing, use row-boat."
    )
    assert levels(repo.write({".claude/skills/sail/SKILL.md": sail})) == MISSING


def test_a_marketplace_with_a_misspelt_list_is_no_data(repo):
    marketplace = json.dumps({"name": "shop", "version": "1.0.0", "owner": {"name": "Acme"}, "plugin": []})
    repo.write(
        {"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/.claude-plugin/marketplace.json": marketplace}
    )
    assert ("manifest-invalid", "fail") in levels(repo.write({"kit/commands/post.md": "Post."}))


def test_a_line_that_installs_a_renamed_skill_is_stale(repo):
    line = "Read [it](../sort-mail/SKILL.md), which `npx skills add acme/kit` installs."
    repo.write({"skills/memo/SKILL.md": skill("memo", line), "skills/sort-mail/SKILL.md": skill("sort-mail")}).commit()
    repo.git("rm", "-r", "skills/sort-mail")
    assert {level for _, level in levels(repo.commit())} - {"note"}


@pytest.mark.parametrize(("word", "expected"), [("forthcoming", []), ("the", [("unknown-skill-mentioned", "warn")])])
def test_a_skill_may_be_forthcoming(repo, word, expected):
    repo.write({".claude/skills/sort-mail/SKILL.md": skill("sort-mail")})
    assert levels(repo.write({"CLAUDE.md": f"Parcels go to {word} `sort-mails` skill."})) == expected


@pytest.mark.parametrize(("lead", "expected"), [("Source:", []), ("-", [("artifact-unwritten", "warn")])])
def test_a_citation_writes_nothing(repo, lead, expected):
    repo.write({"skills/memo/SKILL.md": skill("memo", "Read `articles/post/data-grid.md`.")})
    seal = skill("seal", f"## Save to\n\n{lead} `articles/post/pivot-grid.md`")
    assert levels(repo.write({"skills/seal/SKILL.md": seal})) == expected
