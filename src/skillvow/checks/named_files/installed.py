"""Paths that give the place of one of the repository's files after an install, such as `~/.claude/skills/sail/`."""

import re
from collections.abc import Iterator

from skillvow.checks.named_files.examples import is_an_example, is_in_a_worked_example
from skillvow.checks.named_files.misplaced import has_several_words
from skillvow.checks.named_files.missing import MADE_FOLDER
from skillvow.checks.named_files.page import BUNDLE_FOLDERS, HOME_VARIABLES, SCRIPT_ENDINGS, Fault, Page
from skillvow.checks.named_files.removed import removed
from skillvow.checks.named_files.shipping import assumes_the_home_folder, not_installed_there
from skillvow.checks.named_files.stale import has_a_template, is_in_a_history, stale_fault, tells_of_the_past
from skillvow.checks.setup_texts import setup_texts
from skillvow.core import paths
from skillvow.core.findings import Cause
from skillvow.hosts.usage import is_claudes_home_folder
from skillvow.references.moved_files import twin_in_another_case
from skillvow.references.named_files import NamedFile
from skillvow.skills.model import Skill

_STARTS = ("", "CLAUDE_PROJECT_DIR", *HOME_VARIABLES)
_IN_A_SKILL = r"(?P<above>.+/|\.)?skills/(?P<name>[\w-]+)/(?P<inside>.+)"
_FOLDER_OF_A_HOST = r"(?:\.[a-z]+/)?"
_IN_A_NEIGHBOUR = r"\.\./(?P<name>[a-z\d]+(?:-[a-z\d]+)+)/(?P<inside>.+)"
_INSTALLS_INTO_THE_HOME = r"(?:~|HOME\}?)/\.claude[}\"]|\b(?:cp|ln|rsync) .*\.claude/skills"
_IN_A_PERSONAL_SETUP = r"\.claude/(?P<inside>(?:agents|bin|commands|docs|hooks|rules|scripts)/.+)"


def wrong_once_installed(page: Page, named: NamedFile) -> Fault | None:
    """The path of a SKILL.md is left to the check of references."""
    if named.variable not in _STARTS or paths.name(named.rest) == "SKILL.md" or re.search(MADE_FOLDER, named.rest):
        return None
    is_a_guide_or_script = named.rest.endswith((".md", *SCRIPT_ENDINGS))
    if match := re.fullmatch(_IN_A_SKILL, named.rest):
        if is_a_guide_or_script and re.fullmatch(_FOLDER_OF_A_HOST, match["above"] or ""):
            return _in_a_skill(page, named, match["name"], match["inside"])
        return _in_its_own_skill(page, named, match["name"], match["inside"])
    if not is_a_guide_or_script:
        return None
    match = re.fullmatch(_IN_A_NEIGHBOUR, named.written)
    if match and page.path in page.project.catalog.by_path and not page.project.catalog.resolve(match["name"]):
        return _through_a_former_name(page, named, match["name"], match["inside"])
    match = re.fullmatch(_IN_A_PERSONAL_SETUP, named.rest)
    if match and named.variable in HOME_VARIABLES and is_claudes_home_folder(page.snapshot):
        return _in_a_personal_setup(page, named, match["inside"])
    return None


def _in_a_skill(page: Page, named: NamedFile, name: str, inside: str) -> Fault | None:
    skills = page.project.catalog.resolve(name, page.path)
    if not skills:
        return _through_a_former_name(page, named, name, inside)
    if len(skills) > 1 or skills[0] is page.skill or not named.rest.startswith("."):
        return None
    skill = skills[0]
    places = [paths.join(file.folder, inside) for file in skill.files]
    if target := next(filter(page.snapshot.exists, places), None):
        return _in_its_own_plugin(page, named, skill, target)
    may_be_copied_in = not all(map(page.project.catalog.owner, page.files_ending_with(paths.name(inside))))
    if may_be_copied_in or paths.name(skill.folder) != name or page.files_ending_with(f"{name}/{inside}"):
        return None
    target = paths.join(skill.folder, inside)
    may_be_made_by_a_run = inside.endswith(".md") and not inside.startswith(BUNDLE_FOLDERS)
    if may_be_made_by_a_run and not _was_here(page, target) and not twin_in_another_case(page.snapshot, target):
        return None
    return _absent(page, named, target)


def _in_its_own_skill(page: Page, named: NamedFile, name: str, inside: str) -> Fault | None:
    """Data, or a path with a longer start, may well be someone else's. It counts only under a form of the skill's name."""
    skill = page.skill
    if skill is None or page.project.catalog.resolve(name) or not _share_a_word(name, skill.name):
        return None
    return _through_a_former_name(page, named, name, inside) if _skill_that_has(page, inside) is skill else None


def _was_here(page: Page, target: str) -> bool:
    return target in page.project.past.deleted or page.project.was_a_file_before_the_change(target)


def _in_a_personal_setup(page: Page, named: NamedFile, target: str) -> Fault | None:
    """Its owner may keep files out of git, so a history that never had the file excuses it."""
    if page.snapshot.exists(target):
        return None
    if page.project.past.is_known and not _was_here(page, target):
        return None
    return _absent(page, named, target) if page.snapshot.is_folder(paths.parent(target)) else None


def _absent(page: Page, named: NamedFile, target: str) -> Fault | None:
    if fault := removed(page, named, [target]):
        return fault
    if not _is_counted_on(page, named) or has_a_template(page, target):
        return None
    past = page.project.past
    if target in past.deleted:
        return stale_fault(page, named, target, "was deleted or moved", past.moved_to(target))
    if target.endswith(".md") and not page.wording(named).is_told_to_read:
        return None  # a run may make it
    if twin := twin_in_another_case(page.snapshot, target):
        return stale_fault(page, named, target, "does not exist where letter case counts, as on Linux", twin)
    namesakes = page.files_ending_with(paths.name(target))
    fate = f"means {target}, and that does not exist"
    return stale_fault(page, named, target, fate, namesakes[0] if len(namesakes) == 1 else None)


def _through_a_former_name(page: Page, named: NamedFile, name: str, inside: str) -> Fault | None:
    """As `~/.claude/skills/sailing/scripts/tide-table.py` is, if only the skill `sail` has that script."""
    catalog = page.project.catalog
    if catalog.is_external(name) or name in catalog.plugin_names:
        return None
    owner = _skill_that_has(page, inside)
    if owner is None or page.files_ending_with(f"{name}/{inside}") or not _is_counted_on(page, named):
        return None
    if not _is_meant_for(page, named, owner, name):
        return None
    if any(f"skills/{name}" in text for text in _install_steps(page)):
        return None
    message = f"names {named.written}, but no skill is called '{name}'; '{owner.name}' has that file"
    return Fault(page.finding("file-missing", named, message, cause=Cause("missing-skill", name)), named.rest)


def _is_meant_for(page: Page, named: NamedFile, owner: Skill, name: str) -> bool:
    """Someone else's skill, or another checkout, may have such a file too. `name` is the folder that the path gives."""
    is_own = owner is page.skill
    has_a_rare_name = has_several_words(named.rest)
    if _share_a_word(name, owner.name):
        return is_own or has_a_rare_name
    return is_own and has_a_rare_name and not named.rest.startswith("../")


def _share_a_word(name: str, other: str) -> bool:
    return not set(name.split("-")).isdisjoint(other.split("-"))


def _skill_that_has(page: Page, inside: str) -> Skill | None:
    """The page's own skill, or the only other one, with a file at this path in its folder."""
    owners = set(map(page.project.catalog.owner, page.files_ending_with(inside)))
    if page.skill in owners:
        owners = {page.skill}
    owner = owners.pop() if len(owners) == 1 else None
    return owner if owner and owner.folder and page.snapshot.is_file(paths.join(owner.folder, inside)) else None


def _install_steps(page: Page) -> Iterator[str]:
    """Lines that may put a skill in a folder of another name."""
    texts = setup_texts(page.project, page.plugin_root or "")
    return (line for text in texts for line in re.findall(r"\b(?:cp|ln|rsync|git clone) .*", text))


def _in_its_own_plugin(page: Page, named: NamedFile, skill: Skill, target: str) -> Fault | None:
    """One part of a plugin looks for another's file in the home folder."""
    root = page.plugin_root
    if root is None or not paths.within(target, root) or page.serves_this_project or page.is_a_supporting_page:
        return None
    if not all(copy.shipped and not copy.host_dir for copy in skill.copies) or "CLAUDE_" in page.markdown.text:
        return None
    if not assumes_the_home_folder(page, named) or not _is_counted_on(page, named):
        return None
    if any(re.search(_INSTALLS_INTO_THE_HOME, text) for text in setup_texts(page.project, root)):
        return None
    return not_installed_there(page, named, target.removeprefix(f"{root}/"), Cause("unshipped-file", target))


def _is_counted_on(page: Page, named: NamedFile) -> bool:
    if page.may_be_about_skills or tells_of_the_past(page) or is_in_a_history(page, named):
        return False
    wording = page.wording(named)
    is_used = (wording.is_run or wording.is_told_to_read) if page.is_a_supporting_page else wording.is_used
    if not is_used or not page.needs(named):
        return False
    return not is_an_example(page, named) and not is_in_a_worked_example(page, named)
