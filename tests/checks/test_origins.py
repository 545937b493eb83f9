"""A fault in text that came from elsewhere is a note, since the next update would undo a repair."""

import json

import pytest

import skillvow

from support import codes, levels, skill

DEAD = "See [rates](references/rates.md)."
LOCK = json.dumps({"skills": {"sort": {"source": "acme/skills"}}})


def test_a_subproject_has_its_own_lock_file(repo):
    assert levels(repo.write({"web/.agents/skills/sort/SKILL.md": skill("sort", DEAD)})) == [("link-broken", "fail")]
    assert levels(repo.write({"web/skills-lock.json": LOCK})) == [("link-broken", "note")]


def test_a_skill_inside_an_installed_one_came_with_it(repo):
    repo.write(
        {".agents/skills/sort/SKILL.md": skill("sort"), ".agents/skills/sort/seal/SKILL.md": skill("seal", DEAD)}
    )
    assert ("link-broken", "fail") in levels(repo)
    assert ("link-broken", "note") in levels(repo.write({"skills-lock.json": LOCK}))


def test_a_projects_skill_by_an_outside_author(repo):
    repo.write(
        {".claude/skills/sort/SKILL.md": skill("sort", DEAD, extra="metadata:\n  author: Acme\n  version: 1.0.0\n")}
    )
    assert levels(repo) == [("link-broken", "fail")]
    repo.write({f".claude/skills/{name}/SKILL.md": skill(name) for name in ("seal", "weigh")})
    assert levels(repo) == [("link-broken", "fail")]
    assert levels(repo.commit()) == [("link-broken", "note")]
    assert levels(repo.write({"LICENSE": "Copyright ACME"})) == [("link-broken", "fail")]


@pytest.mark.parametrize(
    ("path", "script", "level"),
    [
        ("tools/sync-docs.sh", "git clone $URL skills/sort/references", "note"),
        ("skills/sort/rebuild.sh", 'curl -o "references/zones.md" $URL', "note"),
        ("tools/sync-docs.sh", "git clone $URL skills/seal/references", "fail"),
        ("tools/sync-docs.sh", "cp -r notes skills/sort/references", "fail"),
    ],
)
def test_pages_that_a_script_downloads(repo, path, script, level):
    repo.write({"skills/sort/SKILL.md": skill("sort", "Read `references/zones.md`."), path: script})
    assert levels(repo.write({"skills/sort/references/zones.md": "See [rates](rates.md)."})) == [("link-broken", level)]


@pytest.mark.parametrize("metadata", ["author: Acme", "author: '@Mira Holm'\n  version: 1.0.0"])
def test_an_author_alone_or_one_who_commits_here_is_no_outsider(repo, metadata):
    repo.write({f".claude/skills/{name}/SKILL.md": skill(name) for name in ("seal", "weigh")})
    repo.git("commit", "--quiet", "--allow-empty", "--author", "Mira <m@example.org>", "-m", "Work")
    repo.write({".claude/skills/sort/SKILL.md": skill("sort", DEAD, extra=f"metadata:\n  {metadata}\n")})
    assert levels(repo) == [("link-broken", "fail")]


def test_a_plugin_whose_skills_a_script_mirrors(repo):
    repo.write({"kit/.claude-plugin/plugin.json": '{"name": "kit"}', "kit/skills/sort/SKILL.md": skill("sort")})
    assert levels(repo.write({"kit/skills/sort/guides/a.md": "See [b](b.md)."})) == [("link-broken", "fail")]
    assert levels(repo.write({"kit/scripts/sync.sh": 'git clone $URL "$HERE/../skills"'})) == [("link-broken", "note")]


@pytest.mark.parametrize(("folder", "level"), [(".agents", "note"), (".github", "fail")])
def test_an_installed_skills_long_description_fails_only_if_its_host_drops_it(repo, folder, level):
    repo.write({f"{folder}/skills/sort/SKILL.md": skill("sort", description="Sorts. " * 200), "skills-lock.json": LOCK})
    assert dict(levels(repo))["description-invalid"] == level


@pytest.mark.parametrize(("title", "level"), [("Vendored: Acme's skills", "note"), ("Ours (not vendored)", "fail")])
def test_a_readme_may_call_a_folder_vendored(repo, title, level):
    repo.write(
        {"kits/acme/README.md": f"# {title}\n\nNone is vendored.", "kits/acme/sort/SKILL.md": skill("sort", DEAD)}
    )
    assert levels(repo) == [("link-broken", level)]


@pytest.mark.parametrize(("plain_skills", "level"), [(1, "fail"), (2, "note")])
def test_a_skill_with_a_version_and_a_licence_stands_out_as_installed(repo, plain_skills, level):
    repo.write({f".claude/skills/own{n}/SKILL.md": skill(f"own{n}") for n in range(plain_skills)})
    repo.write({".claude/skills/a/SKILL.md": skill("a", "[Gone](gone.md)", extra="version: 4.0.4\nlicense: MIT\n")})
    assert levels(repo) == [("link-broken", level)]


def test_a_notice_may_call_a_skill_vendored(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "[Gone](gone.md)"), "skills/a/NOTICE.md": "# Vendored from Acme"})
    assert levels(repo) == [("link-broken", "note")]


@pytest.mark.parametrize(
    ("files", "level"),
    [
        ({"agents.lock": '[skills.memo]\nsource = "acme/skills"\n'}, "note"),
        ({"agents.lock": '[skills.memo]\nsource = "path:.agents/skills/memo"\n'}, "fail"),
        ({"agents.lock": "[skills"}, "fail"),
        ({".gitattributes": ".agents/skills/** linguist-vendored\n"}, "note"),
        ({".gitattributes": ".agents/skills/** -linguist-vendored\n*.md linguist-vendored\n"}, "fail"),
        ({".agents/skills/memo/.hub.json": '{"installedAt": "2026-01-01"}'}, "note"),
        ({"apm.lock.yaml": "dependencies:\n- resolved_commit: a1\n  deployed_files: [.agents/skills/memo]\n"}, "note"),
        ({"apm.lock.yaml": "dependencies:\n- source: local\n  deployed_files: [.agents/skills/memo]\n"}, "fail"),
        (
            {".agents/skills/memo/SKILL.md": skill("memo", "[a](a.md)", extra="metadata:\n  github-tree-sha: a1\n")},
            "note",
        ),
    ],
)
def test_other_installers_say_where_a_skill_comes_from(repo, files, level):
    repo.write({".agents/skills/memo/SKILL.md": skill("memo", "[a](a.md)")} | files)
    assert levels(repo) == [("link-broken", level)]


def test_each_user_makes_the_links_with_a_script(repo):
    repo.write({"mail/memo/SKILL.md": skill("memo")}).link(".agents/skills/memo", "/home/ada/post/mail/memo")
    assert levels(repo) == [("skill-not-loaded", "fail")]
    assert levels(repo.write({"sync-links.sh": 'ln -s "$PWD"/mail/* .agents/skills'})) == [("skill-not-loaded", "note")]


def test_a_skill_that_apm_is_to_install_is_not_missed(repo):
    repo.write({".claude/skills/memo/SKILL.md": skill("memo"), "CLAUDE.md": "Use the `draw-charts` skill."})
    assert levels(repo) == [("unknown-skill-mentioned", "warn")]
    assert levels(repo.write({"apm.yml": "dependencies:\n  apm: [acme/skills/draw-charts#v1]\n"})) == []


@pytest.mark.parametrize(("extra", "level"), [("metadata: {upstream: acme/skills}\n", "note"), ("", "warn")])
def test_a_fork_names_its_former_neighbours(repo, extra, level):
    repo.write({"skills/sort/SKILL.md": skill("sort", "See the `weigh-mail` skill.", extra=extra)})
    repo.write({"skills/weigh-mail/SKILL.md": skill("weigh-mail")}).commit().git("rm", "-r", "skills/weigh-mail")
    assert levels(repo.commit()) == [("unknown-skill-mentioned", level)]


def test_a_whole_repository_was_copied_into_the_hosts_folder(repo):
    repo.write({".claude/skills/sort/SKILL.md": skill("sort", DEAD), ".claude/skills/sort/LICENSE": "MIT"})
    assert levels(repo.write({".claude/skills/sort/README.md": "Sorts."})) == [("link-broken", "fail")]
    assert levels(repo.write({".claude/skills/sort/.gitignore": "dist/"})) == [("link-broken", "note")]


def test_a_skill_holds_a_sample_manifest(repo):
    manifest = json.dumps({"name": "kit", "version": "1.0.0", "hooks": "./hooks/hooks.json"})
    repo.write({"skills/sort/SKILL.md": skill("sort"), "skills/sort/examples/gemini-extension.json": manifest})
    assert levels(repo) == [("manifest-invalid", "note")]


@pytest.mark.parametrize(("folder", "level"), [(".agents", "note"), (".claude", "warn")])
def test_one_description_under_another_name_for_another_host(repo, folder, level):
    description = "Weighs letters and parcels, and prints their postage labels."
    repo.write({".claude/skills/post-desk/SKILL.md": skill("post-desk", description=description)})
    repo.write({f"{folder}/skills/desk/SKILL.md": skill("desk", description=description)})
    assert levels(repo) == [("description-collision", level)]


@pytest.mark.parametrize(
    ("head", "levels_left"), [("> Source: [acme](https://example.org/acme)", set()), ("", {"fail"})]
)
def test_a_copied_page_links_to_its_source(repo, head, levels_left):
    repo.write({"skills/sort/SKILL.md": skill("sort", "Read [it](references/zones.md).")})
    repo.write({"skills/sort/references/zones.md": f"# Zones\n\n{head}\n\nSee [rates](rates.md)."})
    assert {level for _, level in levels(repo)} - {"note"} == levels_left


def test_a_vendors_bundle_outnumbers_the_projects_skills(repo):
    extra = "license: MIT\nmetadata: {author: Acme, version: 1.0.0}\n"
    repo.write(
        {f".agents/skills/{name}/SKILL.md": skill(name, DEAD, extra=extra) for name in ("sort", "seal", "weigh")}
    )
    assert levels(repo.commit()) == [("link-broken", "fail")] * 3
    repo.write({f".agents/skills/{name}/SKILL.md": skill(name) for name in ("memo", "stamp")})
    assert levels(repo) == [("link-broken", "note")] * 3


def test_a_later_line_takes_a_skill_out_of_the_vendored_ones(repo):
    repo.write({"skills/sort/SKILL.md": skill("sort", DEAD), ".gitattributes": "skills/** linguist-vendored\n"})
    assert levels(repo) == [("link-broken", "note")]
    repo.write({".gitattributes": "skills/** linguist-vendored\nskills/sort/** -linguist-vendored\n"})
    assert levels(repo) == [("link-broken", "fail")]


def test_a_lock_file_may_have_a_skill_under_its_title(repo):
    repo.write({".claude/skills/sort-mail/SKILL.md": skill("Sort Mail", "Read `references/rates.md`.")})
    assert ("file-missing", "warn") in levels(repo)
    repo.write({"skills-lock.json": '{"skills": {"Sort Mail": {"source": "acme/skills"}}}'})
    assert {level for _, level in levels(repo)} == {"note"}


@pytest.mark.parametrize(("folder", "level"), [("guides", "warn"), ("raw", "note"), ("references/snapshots", "note")])
def test_a_folder_of_raw_pages_is_a_dump(repo, folder, level):
    repo.write({"skills/sort/SKILL.md": skill("sort", f"Read `{folder}/rates.md`.")})
    repo.write({f"skills/sort/{folder}/rates.md": "# Rates\nSee [zones](#zones)."})
    assert levels(repo) == [("anchor-missing", level)]


def test_a_fault_in_a_built_copy_names_the_source(repo):
    repo.write({"dist/kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    repo.write({f"{folder}/skills/sort/SKILL.md": skill("sort", DEAD) for folder in ("src", "dist/kit")})
    [found] = [each for each in skillvow.check(repo).findings if each.level == "fail"]
    assert found.message.endswith("(this skill is also in src/skills/sort/)")


def test_a_link_that_the_change_breaks_fails_even_among_raw_pages(repo):
    repo.write({"skills/sort/SKILL.md": skill("sort", "Read `raw/rates.md`."), "skills/sort/raw/zones.md": ""})
    repo.write({"skills/sort/raw/rates.md": "See [zones](zones.md)."}).commit().git("rm", "skills/sort/raw/zones.md")
    assert codes(skillvow.check(repo, since="HEAD"), "fail") == {"link-broken"}


def test_a_page_may_say_that_it_is_mirrored(repo):
    repo.write({"skills/sort/SKILL.md": skill("sort", "Read `guides/rates.md`.")})
    repo.write({"skills/sort/guides/rates.md": "See [zones](#z%C3%B4nes)."})
    [found] = skillvow.check(repo).findings
    assert found.message.startswith("links to #zônes,")
    repo.edit("skills/sort/guides/rates.md", "See", "<!-- Auto-mirrored from upstream. -->\n\nSee")
    assert levels(repo) == []


@pytest.mark.parametrize(("key", "level"), [("written", "fail"), ("fetched_at", "note")])
def test_a_page_may_say_when_it_was_fetched(repo, key, level):
    repo.write({"skills/sort/SKILL.md": skill("sort", "Read `references/rates.md`.")})
    repo.write({"skills/sort/references/rates.md": f"---\n{key}: 2026-06-15\n---\nSee [zones](../reference/zones.md)."})
    assert levels(repo) == [("link-broken", level)]


@pytest.mark.parametrize(
    ("key", "expected"),
    [("owner: post", [("link-broken", "fail")]), ("canonical_url: https://acme.test/a", []), ("ms.date: 1/2/2026", [])],
)
def test_a_pages_frontmatter_may_show_that_it_is_a_sites(repo, key, expected):
    repo.write({"skills/sort/SKILL.md": skill("sort", "Read `guides/rates.md`.")})
    assert levels(repo.write({"skills/sort/guides/rates.md": f"---\n{key}\n---\nSee [zones](zones.md)."})) == expected


@pytest.mark.parametrize(
    ("folder", "level"),
    [
        ("tools/variants/v-20260131-0930", "note"),
        ("sales/proposals/seal", "fail"),
        ("tools/variants/seal", "fail"),
        ("20260131-0930/.claude/skills/seal", "fail"),
    ],
)
def test_a_run_leaves_drafts_that_nothing_loads(repo, folder, level):
    repo.write({"skills/sort/SKILL.md": skill("sort"), f"{folder}/SKILL.md": skill(folder.rpartition("/")[2], DEAD)})
    assert levels(repo) == [("link-broken", level)]


@pytest.mark.parametrize(
    ("top", "shared", "level"),
    [("src/", "src/", "note"), ("src/", "lib/", "fail"), ("", "", "warn"), ("src/.claude/", "src/", "fail")],
)
def test_a_build_may_copy_shared_guides_into_a_source(repo, top, shared, level):
    repo.write({f"{top}skills/sort/SKILL.md": skill("sort", DEAD), f"{shared}references/rates.md": "Rates."})
    assert [each for _, each in levels(repo)] == [level]


def test_a_record_of_an_eval_names_what_was_there(repo):
    assert levels(repo.write({"skills/sort/SKILL.md": skill("sort"), "skills/sort/eval_result.md": DEAD})) == []
