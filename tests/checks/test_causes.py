"""Findings with one cause share a line of text output, and stay apart everywhere else."""

import json

import skillvow
from skillvow.reports.standing_text import check_lines

from support import skill


def link_lines(repo, show_all=False):
    return [line for line in check_lines(skillvow.check(repo), show_all) if "links to" in line]


def test_links_that_assume_one_layout_share_a_line_with_a_path_that_works(repo):
    for name, other in zip("abcde", "bcdea", strict=True):
        repo.write({f"skills/{name}/SKILL.md": skill(name, f"Read [the rest](../libs/{other}/SKILL.md).")})
    [line] = link_lines(repo)
    assert "did you mean ../b/SKILL.md?" in line
    assert "and 4 more with this cause in 4 files" in line
    assert len(link_lines(repo, show_all=True)) == 5


def test_links_into_one_missing_folder_share_a_line(repo):
    body = "[a](../../deploy/a.md)\n[b](../../deploy/deep/b.md)\n[c](../../other/c.md)"
    repo.write({"skills/a/SKILL.md": skill("a", body)})
    folded, single = link_lines(repo)
    assert "also at skills/a/SKILL.md:6" in folded
    assert "other/c.md" in single


def test_a_fixtures_file_of_the_same_name_is_not_suggested(repo):
    repo.write(
        {
            "skills/a/SKILL.md": skill("a", "Read [the task](evals/one/task.md)."),
            "tests/fixtures/b/SKILL.md": skill("b", "Water the beds."),
            "tests/fixtures/b/evals/one/task.md": "",
        }
    )
    [line] = link_lines(repo)
    assert "did you mean" not in line


def test_anchors_that_are_cut_short_in_one_file_share_a_line(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "[a](#r1)\n[b](#r2)\n\n## R1: Water\n## R2: Weed")})
    [line] = link_lines(repo)
    assert "did you mean #r1-water?" in line


def test_the_path_that_works_keeps_the_anchor(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "[a](beds.md#rows)"), "skills/a/my notes/beds.md": "# Rows"})
    [line] = link_lines(repo)
    assert "did you mean my%20notes/beds.md#rows?" in line


def lines_with(repo, code, show_all=False):
    return [line for line in check_lines(skillvow.check(repo), show_all) if f"[{code}]" in line]


def test_the_missing_files_of_a_page_share_a_line(repo):
    body = "\n".join(f"- Read `references/{name}.md`." for name in ("oak", "ash", "elm", "yew"))
    repo.write({"skills/a/SKILL.md": skill("a", body), "skills/b/SKILL.md": skill("b", "Read `references/fir.md`.")})
    folded, single = lines_with(repo, "file-missing")
    assert "and 3 more with this cause" in folded
    assert "fir.md" in single
    assert len(lines_with(repo, "file-missing", show_all=True)) == 5


def test_a_manifests_paths_that_are_wrong_alike_share_a_line(repo):
    manifest = {"name": "kit", "commands": ["./oak.md", "./ash.md", "./elm.md", "./yew.md", "../fir.md"]}
    repo.write({"kit/.claude-plugin/plugin.json": json.dumps(manifest, indent=1)})
    folded, single = lines_with(repo, "manifest-invalid")
    assert "and 3 more with this cause" in folded
    assert "fir.md" in single


def test_one_habit_in_every_item_of_a_manifest_is_one_cause(repo):
    repo.write({f"skills/{name}/SKILL.md": skill(name) for name in ("sort", "weigh")})
    repo.write({".claude-plugin/plugin.json": '{"name": "kit", "skills": [\n"skills/sort",\n"skills/weigh"]}'})
    first, second = skillvow.check(repo).findings
    assert first.cause == second.cause
    assert first.cause.subject == ".claude-plugin/plugin.json#/skills/*"


def test_a_pages_missing_files_share_a_line_that_names_each(repo):
    repo.write({"skills/a/SKILL.md": skill("a", "See [a](references/a.md).\nSee [b](references/b.md).")})
    [line] = link_lines(repo)
    assert "also at skills/a/SKILL.md:6 for references/b.md" in line
