"""What the examples in `examples/named_files.toml` cannot set up: a rename and a file's mode."""

import subprocess

import pytest

import skillvow

from support import levels, places, skill


def test_a_moved_file_is_reported_with_its_new_path(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "Steer by `charts/bay.md`."), "charts/bay.md": "Rocks.\n"}).commit()
    repo.git("mv", "charts/bay.md", "charts/cove.md")
    (found,) = [each for each in skillvow.verify(repo, since="HEAD").findings if each.code == "file-missing"]
    assert found.level == "fail"
    assert found.message.endswith("moved to charts/cove.md")


def test_the_fix_makes_a_script_executable(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "Run `./tide.sh`."), "skills/a/tide.sh": "true\n"}).commit()
    (found,) = [each for each in skillvow.check(repo).findings if each.code == "script-not-executable"]
    subprocess.run(found.fix, shell=True, cwd=repo.path, check=True)
    assert not places(skillvow.check(repo), "script-not-executable")


def test_a_removed_script_fails_in_a_fence_with_no_language(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "```\nsh bin/tide.sh\n```"), "skills/a/bin/tide.sh": "true\n"}).commit()
    repo.git("rm", "skills/a/bin/tide.sh")
    found = [each.level for each in skillvow.verify(repo, since="HEAD").findings if each.code == "file-missing"]
    assert found == ["fail"]


def test_a_script_after_an_assignment_is_run_directly(repo):
    body = "```sh\nPORT=1 ./tide.sh\nTOOL=./ebb.sh\nPORT=1 sh ./ebb.sh\n```"
    repo.write({"skills/a/SKILL.md": skill("a", body), "skills/a/tide.sh": "", "skills/a/ebb.sh": ""}).commit()
    found = [each.subject for each in skillvow.check(repo).findings if each.code == "script-not-executable"]
    assert found == ["./tide.sh"]


def test_a_link_that_the_agent_must_follow_out_of_the_plugin_is_not_shipped(repo):
    body = "Read [the chart](../../../bay.md).\n\nRead [this](../../cove.md).\n\nThanks to [all](../../../crew.md)."
    repo.write({"p/.claude-plugin/plugin.json": '{"name": "p"}', "p/skills/a/SKILL.md": skill("a", body)})
    repo.write({"bay.md": "", "crew.md": "", "p/cove.md": ""})
    found = [each.subject for each in skillvow.check(repo).findings if each.code == "file-not-shipped"]
    assert found == ["../../../bay.md"]


def test_a_move_that_is_not_staged_brings_no_old_fault(repo):
    hooks = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/gone.sh"}]}]}}'
    repo.write({"old/.claude-plugin/plugin.json": '{"name": "kit"}', "old/hooks/hooks.json": hooks})
    repo.write({"old/agents/mate.md": "No frontmatter.", "skills/a/SKILL.md": skill("a", "[Gone](gone.md)")}).commit()
    assert len(skillvow.check(repo).findings) == 3
    (repo.path / "old").rename(repo.path / "new")
    (repo.path / "skills").rename(repo.path / "boats")
    assert skillvow.verify(repo, since="HEAD").findings == []


def test_a_line_keeps_its_old_fault_in_another_file(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "Read [it](setup.md)."), "skills/a/setup.md": "[Zip](zip.md)"})
    repo.write({"CLAUDE.md": "Use skill://gone-skill."}).commit()
    repo.git("mv", "skills/a/setup.md", "skills/a/install.md")
    repo.edit("skills/a/SKILL.md", "setup", "install").write({"AGENTS.md": repo.read("CLAUDE.md")})
    assert places(skillvow.verify(repo, since="HEAD"), "unknown-skill-invoked") == [("AGENTS.md", 1)]
    assert skillvow.verify(repo.write({"CLAUDE.md": "@AGENTS.md"}).commit(), since="HEAD~").findings == []


def test_a_script_that_moved_to_another_skill_is_missed(repo):
    repo.write(
        {"skills/a/SKILL.md": skill("a", "Run `python $SKILL_DIR/scripts/tide.py`."), "skills/b/SKILL.md": skill("b")}
    )
    repo.write({"skills/a/scripts/tide.py": "print(1)"}).commit().git("mv", "skills/a/scripts", "skills/b/scripts")
    [found] = [each for each in skillvow.verify(repo, since="HEAD").findings if each.level == "fail"]
    assert found.message.endswith("moved to skills/b/scripts/tide.py")


def test_a_plugins_script_is_not_reached_from_the_repositorys_root(repo):
    body = "```sh\npython plugins/kit/scripts/sort.py\npython plugins/kit/scripts/sort.py --all\n```"
    repo.write({"plugins/kit/.claude-plugin/plugin.json": '{"name": "kit"}', "plugins/kit/scripts/sort.py": ""})
    [found] = skillvow.check(repo.write({"plugins/kit/skills/memo/SKILL.md": skill("memo", body)})).findings
    assert (found.code, found.level) == ("file-not-shipped", "warn")
    assert found.message.endswith("write ${CLAUDE_PLUGIN_ROOT}/scripts/sort.py")
    for_codex = {"plugins/kit/.codex-plugin/plugin.json": '{"name": "kit"}'}
    for files in ({".claude/settings.json": '{"enabledPlugins": {"kit@acme": true}}'}, for_codex):
        assert skillvow.check(repo.write(files)).findings == []
        (repo.path / next(iter(files))).unlink()


@pytest.mark.parametrize(("name", "expected"), [("SCRIPTNAME", []), ("weigh", [("file-missing", "warn")])])
def test_a_stand_in_for_a_programs_name(repo, name, expected):
    body = f"Run `python ${{CLAUDE_SKILL_DIR}}/scripts/{name}`."
    assert levels(repo.write({".claude/skills/sort/SKILL.md": skill("sort", body)})) == expected


@pytest.mark.parametrize(("language", "expected"), [("ts", []), ("sh", [("file-missing", "warn")])])
def test_a_guide_gives_the_source_of_a_script(repo, language, expected):
    repo.write({"skills/sort/SKILL.md": skill("sort", "Run `scripts/weigh.ts`."), "skills/sort/scripts/a.ts": ""})
    repo.write({"skills/sort/setup.md": f"## The scales (scripts/weigh.ts)\n\n```{language}\nweigh()\n```\n"})
    assert levels(repo) == expected


@pytest.mark.parametrize(
    ("intro", "expected"), [("From the `post` skill:", []), ("Guides:", [("file-missing", "warn")])]
)
def test_a_list_of_another_skills_guides(repo, intro, expected):
    repo.write({"skills/post/SKILL.md": skill("post"), "skills/sort/references/a.md": ""})
    repo.write({"skills/sort/SKILL.md": skill("sort", f"{intro}\n- `references/zones.md` has the zones")})
    assert levels(repo) == expected


@pytest.mark.parametrize(("first", "level"), [("a", "note"), ("post", "warn")])
def test_a_guide_lists_the_guides_of_another_project(repo, first, level):
    listing = "".join(f"- `references/{name}.md`\n" for name in (first, "b", "c", "d", "e"))
    repo.write({"skills/sort/SKILL.md": skill("sort", "Read `references/post.md`.")})
    repo.write({"skills/sort/references/post.md": f"Read these:\n\n{listing}"})
    assert set(levels(repo)) == {("file-missing", level)}


def test_a_deleted_file_has_an_equivalent(repo):
    body = "Read `post/rules.md` (or its equivalent)."
    repo.write({".claude/skills/sort/SKILL.md": skill("sort", body), "post/rules.md": "Sort."}).commit()
    repo.git("rm", "post/rules.md")
    assert levels(repo.commit()) == []


def test_a_script_is_named_with_underscores_for_its_hyphens(repo):
    repo.write(
        {"skills/sort/SKILL.md": skill("sort", "Read [it](steps.md)."), "skills/sort/scripts/make-report.py": ""}
    )
    repo.write({"skills/sort/steps.md": "Generate the report using `scripts/make_report.py`."})
    [found] = skillvow.check(repo).findings
    assert found.message == "names scripts/make_report.py, which does not exist; did you mean make-report.py?"


def test_a_variable_for_the_current_plugin_is_invented(repo):
    repo.write({"skills/sort/SKILL.md": skill("sort", "Run `bash $CLAUDE_CURRENT_PLUGIN_DIR/scripts/a.sh`.")})
    assert levels(repo) == [("file-not-shipped", "warn")]
