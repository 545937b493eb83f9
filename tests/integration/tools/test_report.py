import json
import re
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
WIDTHS = pytest.mark.parametrize("width", [1280, 390])
UNREADABLE_TEXT = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colour) => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((c) => linear(c / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  };
  const hasText = (node) => node.checkVisibility() && [...node.childNodes].some((child) => child.data?.trim());
  return [...document.body.querySelectorAll("*")].filter(hasText).filter((node) => {
    const style = getComputedStyle(node);
    const [dark, light] = [luminance(style.color), luminance(behind(node))].sort((a, b) => a - b);
    const isCutOff = node.getBoundingClientRect().right > innerWidth;
    return (light + 0.05) / (dark + 0.05) < 4.5 || parseFloat(style.fontSize) < 12 || isCutOff;
  }).map((node) => node.outerHTML);
}"""


@pytest.fixture
def faulty(repo):
    """Thirty skills: one has a warning, and the last three invoke a skill that does not exist."""
    skills = {f"skills/s{n:02}/SKILL.md": skill(f"s{n:02}", "Use skill://gone." if n > 26 else "") for n in range(30)}
    return repo.write(skills | {"skills/s01/SKILL.md": skill("s01", "See [below](#nowhere).")}).commit()


@pytest.fixture
def troubled(studio):
    """The example, where split-epic has a failing case and a drift alarm."""
    skillvow.test(["split-epic"], path=studio)
    [first] = (studio.path / ".skillvow/drift").glob("*/*.json")
    for number in range(3):
        first.with_name(f"9{number}.json").write_text(json.dumps(json.loads(first.read_text()) | {"asi": 0.5}))
    studio.write({"agent.sh": "echo 'I wrote <img src=x> instead.'"})
    skillvow.test(["split-epic"], path=studio, runs=2)
    return studio


def counted(page, selector, noun):
    """The sum of the counts of a noun in the elements. The noun alone counts as one."""
    matches = [
        re.fullmatch(rf"(\d+ )?(failing )?{noun}s?(, .*)?", text) for text in page.locator(selector).all_inner_texts()
    ]
    return sum(int(match[1] or 1) for match in matches if match)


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
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or trouble.append(request.url))

        def open_report(repo, *, width=1280, link="", runs=False):
            skillvow.report(file, path=repo, runs=runs)
            page.set_viewport_size({"width": width, "height": 720})
            page.goto(file.as_uri() + link)
            return page

        yield open_report
        browser.close()
    assert trouble == []


def test_filter_select_and_follow_an_edge(studio, opened):
    skillvow.test(["split-epic"], path=studio)
    page = opened(studio.write({".claude/skills/build-story/next.md": "Then follow skill://ship-it."}))
    page.fill("#filter", "testable")
    expect(page.locator("#rows a")).to_have_count(1)
    page.click("#rows a")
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
    page.click("#rows a")
    expect(page.locator(".description")).to_have_text(text)
    expect(page.locator("#detail h2")).to_have_text("<i>")


def test_a_thousand_skills_on_a_phone(repo, opened):
    page = opened(repo.write({f"skills/s{n}/SKILL.md": skill(f"s{n}", "skill://s0") for n in range(1000)}), width=375)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.select_option("#show", "With a failure")
    expect(page.locator("#shown")).to_have_text("0 of 1,000 skills")
    page.goto(page.url + "#s0")
    expect(page.locator("#detail details[open] li")).to_have_count(8)


def test_failing_debts_are_named_on_top_and_have_a_filter(studio, opened):
    page = opened(studio.write({".claude/skills/extra/SKILL.md": skill("extra", "See [below](#nowhere).")}))
    failing = counted(page, "#debts summary .pill.fail", "debt")
    expect(page.locator("#faults")).to_contain_text(f"skillvow verify also fails on {failing} debt")
    page.select_option("#show", "With a failing debt")
    expect(page.locator("#rows a b")).to_have_text(["extra"])


def test_a_failed_case_leads_to_its_reason(troubled, opened):
    page = opened(troubled, link="#split-epic", runs=True)
    expect(page.locator("#detail")).to_contain_text("skillvow show SKILL")
    expect(page.locator(".run h4").first).to_have_text("Checks")


def test_no_skills(repo, opened):
    expect(opened(repo).locator("#totals")).to_contain_text("0 skills")


@WIDTHS
def test_the_first_screen_has_the_worst_cause_on_one_line(faulty, opened, width):
    page = opened(faulty, width=width)
    expect(page.locator("#faults .cause")).to_have_count(2)
    first = page.locator("#faults .cause").first
    expect(first).to_be_in_viewport(ratio=1)
    expect(first.locator(".pill")).to_have_text("3 failures")
    expect(first.locator(".place")).to_have_text(re.compile(r"skills/s27/SKILL.md:\d+"))
    expect(first.locator(".fix")).to_contain_text("Fix")
    first.locator("summary").click()
    first.get_by_role("link", name="s29").click()
    expect(page.locator("#detail h2")).to_have_text("s29")


def test_the_header_counts_what_is_listed_with_drift_alarms(troubled, opened):
    troubled.write({f".claude/skills/{name}/SKILL.md": skill(name, "Use skill://gone.") for name in "ab"})
    page = opened(troubled)
    for button in page.locator("#faults .more").all():
        button.click()
    expect(page.locator("#faults")).to_contain_text("drift-asi")
    expect(page.locator("#faults")).to_contain_text("case 'holds' failed")
    nouns = ("failure", "warning", "debt", "note")
    header = [counted(page, ".total", noun) for noun in nouns]
    assert header == [counted(page, "#overview .pill", noun) for noun in nouns]
    assert sum(header) == len(skillvow.verify(path=troubled).findings) + len(skillvow.drift(path=troubled).findings)


def test_skills_are_filtered_by_failure_warning_and_standing(faulty, opened):
    page = opened(faulty)
    page.select_option("#show", "With a failure")
    expect(page.locator("#rows b")).to_have_text(["s27", "s28", "s29"])
    page.select_option("#show", "With a warning")
    expect(page.locator("#rows b")).to_have_text(["s01"])
    page.select_option("#show", "Standing: orphan")
    expect(page.locator("#rows b")).to_have_count(27)


@WIDTHS
def test_a_link_opens_on_its_skill_and_an_unknown_one_says_so(faulty, opened, width):
    page = opened(faulty, width=width, link="#s20")
    expect(page.get_by_role("heading", name="s20")).to_be_in_viewport()
    page.goto(page.url + "%")
    expect(page.get_by_role("heading", name="No such skill")).to_be_in_viewport()
    page.click(".back")
    expect(page.locator("#faults")).to_be_in_viewport()


@WIDTHS
def test_back_returns_to_the_same_place_in_the_list(faulty, opened, width):
    page = opened(faulty, width=width)
    row = page.locator("#rows a", has_text="s20")
    row.click()
    expect(page.locator("#detail h2")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#detail")).to_be_hidden()
    expect(row).to_be_in_viewport()
    expect(row).to_be_focused()


@WIDTHS
def test_the_list_is_one_tab_stop_and_focus_follows_the_selection(faulty, opened, width):
    page = opened(faulty, width=width)
    page.focus("#show")
    for key in ("Tab", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#rows a:focus b")).to_have_text("s29")
    expect(page.locator("#rows a:not([tabindex='-1'])")).to_have_count(1)
    if width == 1280:
        expect(page.locator("#detail h2")).to_have_text("s29")
        expect(page.locator("#rows [aria-current]")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2:focus")).to_have_text("s29")
    page.go_back()
    expect(page.locator("#faults")).to_be_visible()


def test_a_skill_shows_its_outcomes_in_words_and_its_contract(troubled, opened):
    detail = opened(troubled, link="#split-epic").locator("#detail")
    expect(detail).to_contain_text(re.compile(r"failed on \d{4}-\d\d-\d\d .* · 2 runs"))
    for text in ("schema failed", "stability unchecked", "The dashed line is 0.75", "Role", "From write-epic"):
        expect(detail).to_contain_text(text)


def test_transcripts_are_side_by_side_and_only_on_request(troubled, opened):
    page = opened(troubled)
    assert "I wrote" not in page.content()
    page.goto("about:blank")
    page = opened(troubled, link="#split-epic", runs=True)
    expect(page.locator(".run")).to_contain_text(["I wrote <img src=x> instead."] * 2)
    left, right = (column.bounding_box() for column in page.locator(".run").all())
    assert left["y"] == right["y"]


@WIDTHS
def test_no_text_is_faint_tiny_or_cut_off(troubled, opened, width):
    page = opened(troubled, width=width, runs=True)
    for view in ("#faults", "#detail"):
        expect(page.locator(view)).to_be_visible()
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate(UNREADABLE_TEXT) == []
        page.goto(page.url.partition("#")[0] + "#split-epic")


def test_a_skills_text_is_shown_with_its_verdicts_until_it_changes(repo, opened):
    case = {"id": "greets", "prompt": "Write it.", "checks": ["text.contains('hello')"]}
    repo.write(
        {
            ".claude/skills/memo/SKILL.md": skill("memo", "# Memo\n\n- Say hello.\n- Use <b>bold</b>.\n"),
            ".claude/skills/memo/evals/evals.json": json.dumps({"skill_name": "memo", "evals": [case]}),
            "agent.sh": "echo Dear all; grep -o hello .claude/skills/memo/SKILL.md; true",
            "skillvow.toml": '[runner]\nkind = "command"\ncommand = ["sh", "agent.sh"]\n',
        }
    ).commit()
    skillvow.mutate("memo", path=repo)
    page = opened(repo, width=390, link="#memo")
    page.get_by_text("with its verdicts").click()
    expect(page.locator(".passage.caught")).to_contain_text("- Say hello.caught by greets")
    expect(page.locator(".passage.missed pre")).to_have_text("- Use <b>bold</b>.")
    expect(page.locator(".passage").first).to_contain_text("# Memo")
    assert page.evaluate(UNREADABLE_TEXT) == []
    page = opened(repo.write({".claude/skills/memo/SKILL.md": skill("memo", "Wave.")}))
    page.click("#rows a")
    expect(page.locator("#detail")).not_to_contain_text("Would any test notice?")


def test_focus_stays_in_the_list_when_keys_come_faster_than_the_view_changes(faulty, opened):
    page = opened(faulty, width=1280)
    page.focus("#show")
    page.keyboard.press("Tab")
    page.evaluate("""() => new Promise((resolve) => {
        let changes = 0;
        addEventListener("hashchange", () => ++changes === 2 && resolve());
        for (const _ of [1, 2]) {
            document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
        }
    })""")
    expect(page.locator("#rows a:focus b")).to_have_text("s29")
