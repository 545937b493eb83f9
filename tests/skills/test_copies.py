import json

import pytest

import skillvow

from support import codes, places, row, skill


def ids(repo):
    return {listed.id for listed in skillvow.check(repo).skills}


def ship(repo, plugin, text):
    repo.write({f"{plugin}/.claude-plugin/plugin.json": json.dumps({"name": plugin})})
    repo.write({f"{plugin}/skills/sort/SKILL.md": text})


def test_copies_in_plugins_are_one_used_skill_with_each_fault_once(repo):
    text = "---\nname: sort\n---\nSort.\n"
    repo.write({"skills/office/sort/SKILL.md": text, "AGENTS.md": "skill://red:sort skill://office:sort"})
    ship(repo, "red", text)
    ship(repo, "blue", text)
    verified = skillvow.verify(repo)
    assert ids(repo) == {"sort"}
    assert row(verified, "sort").used.ok
    assert len(places(verified, "description-invalid")) == 1
    assert "unknown-skill-invoked" not in codes(verified)


def test_a_script_that_differs_makes_two_skills(repo):
    for plugin in ("red", "blue"):
        ship(repo, plugin, skill("sort"))
        repo.write({f"{plugin}/skills/sort/run.sh": f"echo {plugin}"})
    assert ids(repo) == {"red:sort", "blue:sort"}


def test_a_plugin_prefix_is_no_difference(repo):
    repo.write({".claude/skills/sort/SKILL.md": skill("sort", "Run /sort again.")})
    ship(repo, "red", skill("sort", "Run /red:sort again."))
    assert "mirror-differs" not in codes(skillvow.check(repo))
    ship(repo, "blue", skill("sort", "Run /blue:sort again."))
    assert ids(repo) == {"sort"}


def test_a_baseline_entry_for_a_copy_still_accepts_the_failure(repo):
    for plugin in ("red", "blue"):
        ship(repo, plugin, "---\nname: sort\n---\nSort.\n")
    entries = [
        {"code": "description-invalid", "path": f"{name}/skills/sort/SKILL.md", "subject": f"{name}:sort", "count": 1}
        for name in ("red", "blue")
    ]
    repo.write({".skillvow/baseline.json": json.dumps({"version": 1, "entries": entries})})
    assert "description-invalid" in codes(skillvow.check(repo), "note")
    assert not codes(skillvow.check(repo), "fail")


def test_phase_files_bundles_and_workspaces_are_no_skills(repo):
    ship(repo, "red", skill("sort"))
    repo.write({"red/skills/sort/prepare/SKILL.md": "# Prepare", "chat/a/SKILL.md": "# A", "chat/b/SKILL.md": "# B"})
    repo.write({"red/skills/sort-workspace/skill-snapshot/SKILL.md": skill("sort")})
    repo.write({"red/skills/team-workspace/SKILL.md": skill("team-workspace")})
    assert ids(repo) == {"sort", "team-workspace"}
    assert not codes(skillvow.check(repo))


def test_skills_without_frontmatter_in_a_folder_of_skills_still_fail(repo):
    repo.write({"skills/a/SKILL.md": "# A", "skills/b/SKILL.md": "# B"})
    assert len(places(skillvow.check(repo), "frontmatter-missing")) == 2


@pytest.mark.parametrize(
    ("folder", "ending", "expected"),
    [
        (".agents/skills/a", "...", [("skill-not-loaded", "fail")]),
        (".opencode/skill/a", "...", [("skill-not-loaded", "fail")]),
        (".claude/skills/a", "...", [("host-quirk", "warn")]),
        (".copilot/skills/a", "...", [("host-quirk", "warn")]),
        (
            ".claude/skills/a",
            "disable-model-invocation: yes\nuser-invocable: no\n---",
            [("skill-not-loaded", "fail"), ("host-quirk", "note"), ("host-quirk", "note")],
        ),
        (".claude/skills/a", f"when_to_use: {'x' * 1530}\n---", [("description-truncated", "warn")]),
        (".claude/skills/synced", "---", [("skill-not-loaded", "fail")]),
        (".agents/skills/synced", "---", []),
        (".kiro/skills/group/a", "---", [("host-quirk", "warn")]),
        ("skills/a", f"compatibility: {'x' * 501}\n---", [("host-quirk", "warn")]),
        ("skills/a", "license: [MIT]\n---", [("host-quirk", "warn")]),
        ("skills/a", "metadata: {tags: [x]}\n---", [("host-quirk", "note")]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_hosts_do_with_frontmatter_and_folders(repo, folder, ending, expected):
    name = folder.rpartition("/")[2]
    repo.write({f"{folder}/SKILL.md": f"---\nname: {name}\ndescription: Sorts the mail.\n{ending}\nSort.\n"})
    assert [(finding.code, finding.level) for finding in skillvow.check(repo).findings] == expected


def test_a_copy_packaged_inside_the_skill_itself_is_the_same_skill(repo):
    ship(repo, "red", skill("sort"))
    repo.write({"red/skills/sort/packages/other/skills/sort/SKILL.md": skill("sort")})
    assert ids(repo) == {"sort"}


def test_rename_and_docs_treat_the_copies_as_one(repo):
    for plugin in ("red", "blue"):
        ship(repo, plugin, skill("sort", f"Run /{plugin}:sort again."))
    repo.write({"AGENTS.md": "skill://red:sort skill://blue:sort"}).commit()
    assert repo.json("docs")["written"] == ["docs/skills/sort.md"]
    assert repo.json("rename", "red:sort", "file")["moved"] == {
        "blue/skills/sort": "blue/skills/file",
        "red/skills/sort": "red/skills/file",
        "docs/skills/sort.md": "docs/skills/file.md",
    }
    assert repo.read("AGENTS.md") == "skill://red:file skill://blue:file"
    assert ids(repo) == {"file"}


def test_copying_a_skill_into_a_plugin_keeps_its_recording(repo):
    cases = {"skill_name": "sort", "evals": [{"id": "one", "prompt": "Sort.", "checks": ["text.contains('Sorted')"]}]}
    ship(repo, "red", skill("sort"))
    repo.write({"red/skills/sort/evals/evals.json": json.dumps(cases)})
    repo.write({"skillvow.toml": '[runner]\nkind = "command"\ncommand = ["echo", "Sorted."]\n'}).commit()
    skillvow.test(["sort"], path=repo, runs=1, record=True)
    ship(repo, "blue", skill("sort"))
    assert [result.outcome for result in skillvow.test(["sort"], path=repo, runs=1, replay=True).results] == ["pass"]
    assert row(skillvow.verify(repo), "sort").tested.state == "current"

    for plugin in ("red", "blue"):
        ship(repo, plugin, skill("sort", "Sort by size."))
    assert [result.outcome for result in skillvow.test(["sort"], path=repo, runs=1, replay=True).results] == ["error"]


def test_an_old_fault_is_not_new_when_copies_part_or_join(repo):
    for plugin in ("red", "blue"):
        ship(repo, plugin, skill("sort", "See [the bins](bins.md)."))
    repo.commit()
    ship(repo, "red", skill("sort", "See [the bins](bins.md) and [the vans](vans.md)."))
    found = skillvow.verify(repo, since="HEAD").findings
    assert [each.subject for each in found if each.code == "link-broken"] == ["vans.md"]
    repo.commit()
    ship(repo, "red", skill("sort", "See [the bins](bins.md)."))
    assert "link-broken" not in codes(skillvow.verify(repo, since="HEAD"))


def test_the_copy_with_the_cases_is_the_main_one_and_faults_still_fail(repo):
    text = skill("sort", "See [the bins](bins.md).")
    cases = {"skill_name": "sort", "evals": [{"id": "one", "prompt": "Sort.", "checks": ["text.contains('Sorted')"]}]}
    repo.write({"skills/office/sort/SKILL.md": text, "skills/office/sort/evals/evals.json": json.dumps(cases)})
    ship(repo, "red", text)
    verified = skillvow.verify(repo)
    assert [test.path for test in row(verified, "sort").tested.tests] == ["skills/office/sort/evals/evals.json"]
    assert "link-broken" in codes(verified, "fail")


def test_the_page_of_one_copy_documents_the_skill(repo):
    ship(repo, "red", skill("sort"))
    ship(repo, "blue", skill("sort", "Sort by size."))
    repo.write({"docs/skills/red/sort.md": "Written by hand.\n"}).commit()
    repo.json("docs")
    ship(repo, "blue", skill("sort"))
    repo.commit()
    verified = skillvow.verify(repo)
    assert row(verified, "sort").documented.ok
    assert [each.path for each in verified.findings if each.code == "page-outdated"] == ["docs/skills/blue/sort.md"]
    assert repo.json("rename", "sort", "file")["moved"]["docs/skills/red/sort.md"] == "docs/skills/red/file.md"
