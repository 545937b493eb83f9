import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import skillvow

from support import skill

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture
def opened(tmp_path):
    """Opens a repository's report, and afterwards checks that it logged no error and asked for nothing."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("google-chrome"), args=QUIET
        )
        page, trouble, file = browser.new_page(), [], tmp_path / "report.html"
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))

        def open_report(repo):
            skillvow.report(file, path=repo)
            page.goto(file.as_uri())
            return page

        yield open_report
        browser.close()
    assert trouble == []


def test_filter_select_and_follow_an_edge(studio, opened):
    skillvow.test(["split-epic"], path=studio)
    page = opened(studio.write({".claude/skills/build-story/next.md": "Then follow skill://ship-it."}))
    page.fill("#filter", "testable")
    expect(page.locator("#rows tr")).to_have_count(1)
    page.click("#rows tr")
    expect(page.locator("#detail h2")).to_have_text("split-epic")
    expect(page.locator("#detail .plot circle")).to_have_count(1)
    page.locator(".graph g", has_text="split-epic → build-story").dispatch_event("click")
    expect(page.locator("#detail h2")).to_have_text("build-story")
    expect(page.locator(".graph path.broken")).to_have_count(1)
    page.click(".node.missing")
    expect(page.locator("#detail .title")).to_contain_text("does not exist")
    page.go_back()
    expect(page.locator("#detail h2")).to_have_text("build-story")


def test_a_repositorys_text_stays_text(repo, opened):
    text = "</script><img src=x onerror=alert(1)> @SCRIPT@ <!--"
    page = opened(repo.write({"skills/<i>/SKILL.md": skill("a", description=f"'{text}'")}))
    expect(page.locator(".description")).to_have_text(text)
    expect(page.locator("#detail h2")).to_have_text("<i>")


def test_a_thousand_skills_on_a_phone(repo, opened):
    page = opened(repo.write({f"skills/s{n}/SKILL.md": skill(f"s{n}", "skill://s0") for n in range(1000)}))
    page.set_viewport_size({"width": 375, "height": 700})
    expect(page.locator(".node")).to_have_count(13)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.select_option("#show", "With faults")
    expect(page.locator("#shown")).to_have_text("0 of 1,000 skills")


def test_no_skills(repo, opened):
    expect(opened(repo).locator("#totals")).to_contain_text("0 skills")
