"""Whether a path that leads nowhere means a file that comes with the skill or plugin."""

import re

from skillvow.checks.named_files.misplaced import has_several_words, misplaced_path
from skillvow.checks.named_files.page import BUNDLE_FOLDERS, GUIDE_FOLDERS, HOME_VARIABLES, SCRIPT_ENDINGS, Page
from skillvow.core import paths
from skillvow.references.layout import enclosing_headings, heading_above, lead_of_its_list
from skillvow.references.moved_files import twin_in_another_case
from skillvow.references.named_files import PROJECT_PAGES, NamedFile
from skillvow.skills.model import Skill

_ALSO_IN_PROJECTS = ("scripts", "assets")
"""A user's project often has these folders too."""
_LOCAL_OR_A_PLACEHOLDER = r"\.local\.|/(?:LANG|LANGUAGE|NAME|TYPE|TOPIC)\."
_INSTRUCTIONS_FOR_A_FOLDER = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "REVIEW.md")
_LIES_ELSEWHERE_OR_IS_MADE = r"(?i)\b(?:https?|your|the project|repo|repository|generated|created|written)\b"
_OFTEN_BUNDLED = ("examples", "agents", "prompts", "guides", "shared")


def bundled_path(page: Page, named: NamedFile, candidates: list[str]) -> str | None:
    """Where the file should be, unless it may be one of the user's project."""
    if _starts_with_the_checkouts_name(page, named) or _is_own_file_in_another_layout(page, named):
        return None
    if not candidates:
        return misplaced_path(page, named)
    if _leads_into_an_ignored_namesake(page, named):
        return None
    if named.variable in HOME_VARIABLES and "git clone " in page.markdown.text:
        return None  # the page has its user put another repository there
    if page.is_certainly_bundled(named) or _looks_like_the_skills_own(page, named):
        return candidates[0]
    if _is_the_projects_own_tooling(page, named):
        return named.tail
    if miscased := next((path for path in candidates if _has_the_wrong_case(page, named, path)), None):
        return miscased
    if shared := _in_a_shared_folder(page, named):
        return shared
    if flat := next((path for path in candidates if _is_now_a_skills_folder(page, named, path)), None):
        return flat
    if misplaced := misplaced_path(page, named):
        return misplaced
    for path in candidates:
        is_anothers = leads_into_a_skill(page, named, path)
        if is_anothers and path.endswith(SCRIPT_ENDINGS) and page.wording(named).region == "span":
            return path
        is_own = _leads_into_the_plugin(page, named, path) or _lies_beside_the_page(page, named, path)
        if (is_anothers or is_own) and page.wording(named).is_used:
            return path
    return None


def _in_a_shared_folder(page: Page, named: NamedFile) -> str | None:
    """Where `../shared/knots.md` should be, if the page reaches another file in that folder by the same way."""
    if page.skill is None or named.variable or not named.rest.startswith("../") or "/" not in named.tail:
        return None
    if not named.rest.endswith((".md", *SCRIPT_ENDINGS)) or re.search(_LOCAL_OR_A_PLACEHOLDER, named.rest):
        return None
    start = paths.parent(page.path)
    folder = paths.join(start, paths.parent(named.rest))
    if not paths.within(folder, paths.parent(page.folder)) or page.project.catalog.owner(f"{folder}/"):
        return None
    others = (each for each in page.named if paths.parent(each.written) == paths.parent(named.written))
    if not any(page.snapshot.is_file(paths.join(start, each.rest)) for each in others):
        return None
    if not page.wording(named).is_used or page.is_written_elsewhere(named):
        return None
    return paths.join(start, named.rest)


def _is_now_a_skills_folder(page: Page, named: NamedFile, path: str) -> bool:
    """As `skills/sail.md` is, where the file is `skills/sail/SKILL.md`."""
    if paths.name(paths.parent(named.rest)) != "skills" or not path.endswith(".md") or page.may_be_about_skills:
        return False
    if f"{path.removesuffix('.md')}/SKILL.md" not in page.project.catalog.by_path:
        return False
    return not page.files_ending_with(named.tail) and page.wording(named).is_used


def _has_the_wrong_case(page: Page, named: NamedFile, path: str) -> bool:
    """Whether a path that means this repository differs from a file only in the case of its name."""
    if "/" not in named.tail or not (page.serves_this_project or named.rest.startswith("../")):
        return False
    twin = twin_in_another_case(page.snapshot, path)
    if twin is None or twin in page.line_with(named):
        return False
    return page.wording(named).region == "span"


def _starts_with_the_checkouts_name(page: Page, named: NamedFile) -> bool:
    """As `boats/.claude/skills/sail/knots.md` does in the repository `boats`."""
    first, _, rest = named.rest.partition("/")
    if named.variable or first.startswith(".") or page.snapshot.exists(first):
        return False
    return "/" in rest and page.snapshot.exists(paths.join("", rest))


def _leads_into_an_ignored_namesake(page: Page, named: NamedFile) -> bool:
    """Whether it leads through another folder of the skill's name, which git ignores because an installer fills it."""
    if named.variable or page.after_own_folder(named) is None or paths.within(named.tail, page.folder):
        return False
    return bool(page.snapshot.ignored([named.tail]))


def _is_own_file_in_another_layout(page: Page, named: NamedFile) -> bool:
    """A reader finds the skill's `a.md` from `skills/GROUP/NAME/a.md`, whatever the group. Only a shell does not."""
    own = page.after_own_folder(named)
    if own is None or not page.snapshot.exists(paths.join(page.folder, own)):
        return False
    return not (own.endswith(SCRIPT_ENDINGS) and page.wording(named).is_run)


def _looks_like_the_skills_own(page: Page, named: NamedFile) -> bool:
    if not page.skill or named.variable:
        return False
    if "/" not in named.tail:
        return _is_a_guide_beside_the_page(page, named)
    if _may_mean_a_namesake(page, named) or paths.name(named.tail) in _INSTRUCTIONS_FOR_A_FOLDER:
        return False
    if named.tail.partition("/")[0] in GUIDE_FOLDERS and _is_a_guide(page, named):
        return True
    if not page.snapshot.is_folder(paths.join(page.folder, paths.parent(named.tail))):
        is_listed = _is_in_a_list_of_its_files(page, named) or _is_listed_with_its_guides(page, named)
        return is_listed or _is_among_the_plugins_scripts(page, named)
    if page.is_a_supporting_page:
        return _is_named_as_own_by_a_guide(page, named)
    return _is_named_as_own_by_the_skill(page, named)


def _may_mean_a_namesake(page: Page, named: NamedFile) -> bool:
    """Many skills have a `references/api.md`, so another skill's counts only if the page gives a sign of that skill."""
    namesakes = page.files_ending_with(named.tail)
    if not namesakes:
        return False
    if page.is_a_supporting_page or named.rest.startswith("../") or page.may_be_about_skills:
        return True
    if named.tail.startswith(_ALSO_IN_PROJECTS) and not has_several_words(named.tail):
        return True  # any project may have a `scripts/main.py`
    for owner in map(page.project.catalog.owner, namesakes):
        if owner is None or owner is page.skill or _names_the_skill(page, named, owner):
            return True
    return page.wording(named).follows_another_skill


def _names_the_skill(page: Page, named: NamedFile, skill: Skill) -> bool:
    """In the path's own section or the headings above it, earlier as a skill to load, or anywhere as a folder."""
    text = page.markdown.text
    if f"{skill.name}/{named.tail}" in text or f"../{skill.name}/`" in text:
        return True
    if _is_for_working_on(page, skill) and not page.was_deleted(named):
        return True
    start = max(text.rfind("\n#", 0, named.start), 0)
    rest_of_the_paragraph = text[named.end :].partition("\n\n")[0]
    if re.match(r"`? (?:in|of|from) (?!this )[\w -]{1,30} skill", rest_of_the_paragraph):
        return True
    near = " ".join((text[start : named.start], rest_of_the_paragraph, *enclosing_headings(page.markdown, named.start)))
    for name in filter(None, (skill.name, skill.frontmatter.text("name"))):
        loads_it = rf"(?i)\b(?:load|read|invoke) the \W*{re.escape(name)}\W* skill"
        if re.search(loads_it, text[: named.start]) or re.search(_as_a_word(name), near):
            return True
    return False


def _is_for_working_on(page: Page, skill: Skill) -> bool:
    """Whether the page is a project's own skill, whose description names one that the project publishes."""
    if page.skill is None or not page.serves_this_project or skill.is_the_projects_own or "-" not in skill.name:
        return False
    return bool(re.search(_as_a_word(skill.name), page.skill.description))


def _as_a_word(name: str) -> str:
    return rf"(?ai)(?<![\w-]){re.escape(name)}(?![\w-])"


def _is_in_a_list_of_its_files(page: Page, named: NamedFile) -> bool:
    """The skill then need not have the folder. A project's own skill may be listing the project's files."""
    if page.is_a_supporting_page or page.may_be_about_skills:
        return False
    if page.serves_this_project and not re.search("bundled|included", heading_above(page.markdown.text, named.start)):
        return False
    return paths.parent(named.rest) in (*BUNDLE_FOLDERS, "examples") and page.wording(named).is_listed_as_bundled


def _is_listed_with_its_guides(page: Page, named: NamedFile) -> bool:
    """As `assets/a.md` is under "Resources", in a list that also has a `references/b.md`."""
    if page.is_a_supporting_page or page.may_be_about_skills or paths.parent(named.rest) not in _ALSO_IN_PROJECTS:
        return False
    if heading_above(page.markdown.text, named.start).strip("# ") != "resources":
        return False
    if not page.wording(named).leads_an_item or re.search(_LIES_ELSEWHERE_OR_IS_MADE, page.line_with(named)):
        return False
    markdown = page.markdown
    guides = (each for each in page.named if paths.parent(each.rest) in GUIDE_FOLDERS)
    lists_with_guides = {lead_of_its_list(markdown, markdown.line(each.start)) for each in guides} - {None}
    return lead_of_its_list(markdown, markdown.line(named.start)) in lists_with_guides


def _is_among_the_plugins_scripts(page: Page, named: NamedFile) -> bool:
    """Whether the plugin's skills run scripts at its root by such a path, and this skill has none of its own."""
    root = page.plugin_root
    if root is None or paths.parent(named.rest) != "scripts" or not named.rest.endswith(SCRIPT_ENDINGS):
        return False
    if page.is_a_supporting_page or page.serves_this_project or page.may_be_about_skills:
        return False
    wording = page.wording(named)
    if not wording.is_used or wording.is_among_project_commands:
        return False
    scripts = [path.removeprefix(f"{root}/") for path in page.snapshot.under(paths.join(root, "scripts"))]
    bodies = [skill.body for skill in page.project.catalog.skills if paths.within(skill.path, root)]
    in_use = [script for script in scripts if any(f" {script}" in body or f"`{script}" in body for body in bodies)]
    return len(in_use) > 1


def _is_a_guide_beside_the_page(page: Page, named: NamedFile) -> bool:
    """A bare name is mostly the user's file or an output, unless the page names the skill's own guides so."""
    if page.is_a_supporting_page or not page.folder or not named.rest.endswith(".md") or named.rest.startswith("../"):
        return False
    if page.files_ending_with(named.tail) or named.tail in PROJECT_PAGES:
        return False
    wording = page.wording(named)
    if wording.is_called_an_output:
        return False
    if named.rest.startswith("./") and re.search(r"example|template", named.rest):
        return wording.region == "span"
    guides = [each for each in page.own_files_beside(named) if each.rest.endswith(".md")]
    is_read_like_them = wording.is_sent_to and any(page.wording(each).is_sent_to for each in guides)
    return page.lists_among_own_files(named) or (is_read_like_them and "-" in named.rest)


def _is_a_guide(page: Page, named: NamedFile) -> bool:
    """Few projects have a `references/` of their own, so in SKILL.md such a path needs no verb, in any language."""
    wording = page.wording(named)
    if wording.is_listed_as_an_output:
        return False
    has_guides = page.snapshot.is_folder(paths.join(page.folder, named.tail.partition("/")[0]))
    is_markdown = named.tail.endswith(".md")
    if is_markdown and (wording.is_read or (has_guides and wording.is_consulted)):
        return True
    if page.is_a_supporting_page or page.may_be_about_skills:
        return False
    return has_guides and wording.region != "block" and not wording.follows_another_skill


def _is_named_as_own_by_a_guide(page: Page, named: NamedFile) -> bool:
    wording = page.wording(named)
    if named.tail.endswith(".md") and paths.parent(named.tail) != "docs" and wording.is_pointed_at:
        return True
    return wording.is_read and bool(page.own_files_beside(named))


def _is_named_as_own_by_the_skill(page: Page, named: NamedFile) -> bool:
    wording = page.wording(named)
    if wording.is_among_project_commands or _is_set_apart_from_its_own(page, named) or _runs_in_a_clone(page, named):
        return False
    top = named.tail.partition("/")[0]
    if wording.is_listed_as_an_output or (top in _ALSO_IN_PROJECTS and wording.is_listed_as_the_users):
        return False
    if wording.is_used or wording.is_a_title:
        return top in BUNDLE_FOLDERS or top in _OFTEN_BUNDLED or bool(page.own_files_beside(named))
    is_seldom_the_users = top in BUNDLE_FOLDERS and (top not in _ALSO_IN_PROJECTS or _is_written_like_own(page, named))
    may_be_anothers = page.may_be_about_skills or wording.follows_another_skill
    return is_seldom_the_users and wording.region == "span" and not may_be_anothers


def _runs_in_a_clone(page: Page, named: NamedFile) -> bool:
    """Whether it is a command after the page has cloned a repository and entered it, and the skill never had the file."""
    if not page.wording(named).is_in_shell_fence or page.was_deleted(named) or page.own_files_named(named):
        return False
    before = page.markdown.text[: named.start]
    clone = re.search(r"git clone \S+/([\w.-]+?)(?:\.git)?\s+(?:&& )?cd \1\s", before)
    if clone is None or re.search(r"\bcd (?:\.\.|-|\"?\$)", before[clone.end() :]):
        return False
    return clone[1] != paths.name(page.folder)


def _is_set_apart_from_its_own(page: Page, named: NamedFile) -> bool:
    """As `./scripts/a.sh` is next to `<skill-dir>/scripts/b.sh`, if the page starts none of its own scripts with `./`."""
    own = page.own_files_beside(named)
    if not named.rest.startswith("./scripts/") or any(each.rest.startswith("./") for each in own):
        return False
    line = page.markdown.line(named.start)
    return any(each.variable and abs(page.markdown.line(each.start) - line) == 1 for each in own)


def _is_written_like_own(page: Page, named: NamedFile) -> bool:
    """Whether the words that lead its line, such as "**Script:**", also lead to a file that the skill has."""

    def lead(each: NamedFile) -> str:
        text = page.markdown.text
        return text[text.rfind("\n", 0, each.start) + 1 : each.start]

    return any(lead(each) == lead(named) for each in page.own_files_beside(named))


def _is_the_projects_own_tooling(page: Page, named: NamedFile) -> bool:
    """Whether a page in a host's folder follows a command, an agent or a rule of that folder, or runs a skill's script."""
    top = re.escape(page.path.partition("/")[0])
    if named.variable or not page.serves_this_project:
        return False
    wording = page.wording(named)
    if re.match(rf"{top}/skills/[\w-]+/scripts/", named.tail):
        return wording.is_run and not page.is_a_supporting_page
    if not re.match(rf"{top}/(?:commands|agents|rules)/", named.tail):
        return False
    return wording.is_told_to_read or (wording.is_consulted and page.snapshot.is_folder(paths.parent(named.tail)))


def leads_into_a_skill(page: Page, named: NamedFile, path: str) -> bool:
    """Whether the name spells out the folder of another skill, as `skills/mail/scripts/sort.py` does."""
    if "skills/" not in named.rest and not named.rest.startswith("../"):
        return False
    owner = page.project.catalog.owner(path)
    if owner is None or owner is page.skill or f"/{owner.name}/" not in named.rest:
        return False
    return owner.name != "skills" and not page.files_ending_with(named.tail)


def _leads_into_the_plugin(page: Page, named: NamedFile, path: str) -> bool:
    """Whether it spells out the way to a script of the page's own plugin, as `plugins/mail/scripts/sort.py` does."""
    root = page.plugin_root or ""
    return "/" in root and path == named.rest and paths.within(path, root) and path.endswith(SCRIPT_ENDINGS)


def _lies_beside_the_page(page: Page, named: NamedFile, path: str) -> bool:
    """Whether an agent or a command means a script or guide in a folder of its own plugin, or of `.claude/`."""
    folder = paths.parent(path)
    if _is_a_part_of_its_plugin(page, named, path):
        return True
    if page.skill or paths.name(folder) not in BUNDLE_FOLDERS or not page.snapshot.is_folder(folder):
        return False
    if "/" not in named.rest or page.files_ending_with(named.tail):
        return False
    if paths.name(folder) in GUIDE_FOLDERS or named.rest.startswith("../"):
        return True
    is_in_own_hosts_folder = named.rest.startswith(".") and named.rest.split("/")[0] == page.path.split("/")[0]
    return is_in_own_hosts_folder and page.wording(named).is_run


def _is_a_part_of_its_plugin(page: Page, named: NamedFile, path: str) -> bool:
    """As `agents/clerk.md` is, in a plugin that has other agents."""
    top = paths.parent(named.tail)
    if page.plugin_root is None or top not in ("agents", "commands") or not path.endswith(".md"):
        return False
    if path != paths.join(page.plugin_root, named.tail) or not page.snapshot.is_folder(paths.parent(path)):
        return False
    if page.is_a_supporting_page or page.may_be_about_skills or page.files_ending_with(paths.name(path)):
        return False
    return page.wording(named).is_told_to_read
