"""Each text that only looks like a fault stands beside a near twin that is one."""

import json

import pytest

import skillvow

from support import skill

MENTIONED = "unknown-skill-mentioned"


def codes(repo, body="", pages=None):
    files = {"SKILL.md": f"{skill('post')}\n{body}\n", **(pages or {})}
    repo.write({f"skills/post/{path}": text for path, text in files.items()})
    return [finding.code for finding in skillvow.check(repo).findings]


@pytest.mark.parametrize(
    ("sound", "broken", "code"),
    [
        ("Save the list to [a.csv](./a.csv).", "Write it according to [a.csv](./a.csv).", "link-broken"),
        ("**Files created:**\n- [a.md](a.md)", "**Files:**\n- [a.md](a.md)", "link-broken"),
        ("Open `docs/a.md`. Rate [it](../a.md).", "Rate [it](../a.md).", "link-unresolved"),
        ("Use the `web-crawl` skill if present.", "Use the `web-crawl` skill.", MENTIONED),
        ("Use the `web-crawl` skill or a search.", "Use the `web-crawl` skill or the `post` skill.", MENTIONED),
        ("Examples:\n- `web-crawl` skill for sites", "Related:\n- `web-crawl` skill for sites", MENTIONED),
        ("Run `npm i -g web-crawl`.\n\n# Next\n\nUse the `web-crawl` skill.", "Use the `web-crawl` skill.", MENTIONED),
        (
            "Run `${CLAUDE_SKILL_DIR}/scripts/a.sh`. If it is missing, count by hand.",
            "Run `${CLAUDE_SKILL_DIR}/scripts/a.sh`. If it is missing, stop.",
            "file-missing",
        ),
    ],
)
def test_wording(repo, sound, broken, code):
    assert codes(repo, sound) == []
    assert codes(repo, broken) == [code]


def test_a_whole_site_in_one_file(repo):
    link = "See [zones](./zones.md).\n"
    assert codes(repo, pages={"rates.md": f"# Rates\n\n**Pages:** 12\n\n{link}"}) == []
    assert codes(repo, pages={"rates.md": link}) == ["link-broken"]


def test_a_log_tells_of_the_past(repo):
    text = "Use the `web-crawl` skill. Run `${CLAUDE_SKILL_DIR}/scripts/a.sh`.\n"
    assert codes(repo, pages={"IMPROVEMENTS.md": text}) == []
    assert sorted(codes(repo, text)) == ["file-missing", MENTIONED]


def test_an_agent_kept_as_a_template_is_no_missing_skill(repo):
    assert codes(repo, "Use the `route-planner` skill.") == [MENTIONED]
    assert codes(repo, "Use the `route-planner` skill.", {"templates/route-planner.agent.md": "Plan.\n"}) == []


def test_a_template_skill_has_the_name_of_its_copy(repo):
    assert codes(repo.write({"template/SKILL.md": skill("new-skill")})) == []


@pytest.mark.parametrize(
    ("sound", "broken"),
    [
        (
            "`/plugin install office@acme`\n\n# Next\n\nRun `/office:weigh`.",
            "`/plugin install office@ours`\n\n# Next\n\nRun `/office:weigh`.",
        ),
        ("| Mise task |\n|---|\n| `office:weigh` |", "| Skill |\n|---|\n| `office:weigh` |"),
        ("Add `office:weigh`.\n\n```\noffice:weigh {\n}\n```", "Use `office:weigh`."),
    ],
)
def test_a_prefix_that_a_plugin_shares(repo, sound, broken):
    marketplace = {"name": "ours", "owner": {"name": "Ada"}, "plugins": [{"name": "office", "source": "./"}]}
    repo.write({".claude-plugin/marketplace.json": json.dumps(marketplace)})
    assert codes(repo, sound) == []
    assert codes(repo, broken) == [MENTIONED]


def test_a_page_in_a_skill_about_skills_is_no_misnamed_skill(repo):
    files = {"SKILL.md": skill("claude-skills"), "templates/skill.md": skill("your-skill")}
    assert codes(repo.write({f"skills/claude-skills/{path}": text for path, text in files.items()})) == []
