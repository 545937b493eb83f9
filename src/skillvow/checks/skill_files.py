"""Faults in one SKILL.md that stop a host from loading it, or break the specification."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.age import note_if_old
from skillvow.checks.conventions import MIN_HOUSE_STYLE, NamingConventions
from skillvow.core import paths
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.findings import CHECK_COMMAND, FIX_COMMAND, Finding, finding, unreadable
from skillvow.core.rules import Level
from skillvow.core.text import is_one_typo_apart, one_line
from skillvow.hosts.behaviour import Effect, Oddity
from skillvow.hosts.table import CLAUDE, HOSTS, SPEC_DESCRIPTION_LIMIT, Host, consequence, describe_oddity
from skillvow.hosts.usage import is_claudes_home_folder, is_copied_for_claude_alone, is_named_in_the_readme, is_used
from skillvow.project import Project
from skillvow.references.graph import Reference
from skillvow.references.paths import has_a_name_to_fill_in, is_template_skill
from skillvow.skills.frontmatter import FrontmatterEntry, why_missing
from skillvow.skills.loading import loading, stops_loading
from skillvow.skills.model import Skill, SkillFile
from skillvow.skills.names import name_problem, normal_name
from skillvow.skills.oddities import oddities

_MAX_COMPATIBILITY_LENGTH = 500
_STYLE_SAMPLE = 9
_SAYS_IT_HAS_NO_DESCRIPTION = r"(?im)^#.*(?:\b(?:no|without a) description|description (?:is )?(?:omitted|left out))"


def check(project: Project) -> Iterable[Finding]:
    conventions = NamingConventions(project.catalog)
    used = [host for host in HOSTS.values() if is_used(project.snapshot, host)]
    for skill in project.catalog.skills:
        for file in skill.files:
            if file.error:
                yield unreadable(file.error, skill.id)
            else:
                yield from _FileCheck(project, skill, file, conventions, used).findings()


def _all_fall_back_on_the_folder(hosts: Iterable[Host]) -> bool:
    return {host.effects.get(Oddity.NO_NAME) for host in hosts} == {Effect.USES_FOLDER_NAME}


class _FileCheck:
    """The findings for one SKILL.md that could be read."""

    def __init__(
        self, project: Project, skill: Skill, file: SkillFile, conventions: NamingConventions, used: list[Host]
    ) -> None:
        self.project = project
        self.skill = skill
        self.conventions = conventions
        self.file = file
        self.frontmatter = file.frontmatter
        self.oddities = oddities(file)
        readers = {host for copy in skill.copies if copy.file == file.path for host in copy.readers}
        self.named_hosts = list(dict.fromkeys((*file.hosts, *(host for host in used if host in readers))))
        """Those whose effects a message gives: the file's own, and other readers that the repository uses."""

    def findings(self) -> Iterator[Finding]:
        if Oddity.BOM in self.oddities:
            yield self._bom()
        if Oddity.CLOSED_BY_DOTS in self.oddities:
            yield self._closed_by_dots()
        if Oddity.UNINDENTED_LINE in self.oddities:
            yield self._unindented_line()
        if self.frontmatter.missing:
            message = why_missing(self.frontmatter, self.file.markdown) + self._consequence(Oddity.NO_FRONTMATTER)
            found = self._finding("frontmatter-missing", 1, message)
            yield replace(found, level="note") if self._is_a_plain_page_read_by_its_path() else found
        elif self.frontmatter.error:
            yield self._yaml(self.frontmatter.error)
        else:
            if self.file.is_named_by_id:
                yield from self._id_and_title()
            if not self.file.is_named_by_id or "name" in self.frontmatter.data or self._is_fatal(Oddity.NO_NAME):
                yield from self._name()
            yield from self._description()
            yield from self._flags()
            yield from self._optional_fields()

    def _is_a_plain_page_read_by_its_path(self) -> bool:
        """Whether another file sends the agent to it, and no skill has frontmatter or no host looks for this one."""
        is_found = self.file.hosts or any(copy.is_found_by_hosts_or_installers for copy in self.skill.copies)
        if is_found and not self.conventions.frontmatter_is_left_out:
            return False
        if any(map(self._gives_its_path, self.project.graph.callers.get(self.skill, ()))):
            return True
        return not self.file.hosts and self.file.path in self.conventions.paths_given_to_agents

    def _gives_its_path(self, reference: Reference) -> bool:
        """A line with both the skill's name and its path has a reference for the name only."""
        if reference.form == "path":
            return True
        if reference.offset < 0:
            return False
        line = self.project.snapshot.markdown(reference.path).line_text(reference.line)
        return f"/{self.skill.name}/SKILL.md" in line

    def _is_copied_for_claude_alone(self) -> bool:
        return not self.file.hosts and is_copied_for_claude_alone(self.project.snapshot)

    def _closed_by_dots(self) -> Finding:
        code = "skill-not-loaded" if self._is_fatal(Oddity.CLOSED_BY_DOTS) else "host-quirk"
        effect = self._consequence(Oddity.CLOSED_BY_DOTS) or ", which makes most hosts drop a skill"
        line = self.frontmatter.first_line + self.frontmatter.raw.count("\n")
        return self._finding(code, line, Oddity.CLOSED_BY_DOTS.value + effect)

    def _unindented_line(self) -> Finding:
        """A skill with no host may well be installed for Claude Code."""
        message = f"{describe_oddity(Oddity.UNINDENTED_LINE, (CLAUDE,))}. Indent them with spaces"
        line = self.frontmatter.unindented_line
        if CLAUDE in self.file.hosts:
            return self._finding("frontmatter-invalid", line, message)
        found = self._finding("host-quirk", line, message)
        return replace(found, level="note") if self.file.hosts else found

    def _optional_fields(self) -> Iterator[Finding]:
        """Fields that break the specification, though no host is known to refuse them."""
        data = self.frontmatter.data
        document = self.frontmatter.document
        length = len(self.frontmatter.text("compatibility"))
        if length > _MAX_COMPATIBILITY_LENGTH:
            message = f"`compatibility` has {length:,} characters; the specification allows {_MAX_COMPATIBILITY_LENGTH}"
            yield self._finding("host-quirk", document.line("compatibility"), message)
        if isinstance(data.get("license"), list | dict):
            yield self._finding("host-quirk", document.line("license"), "the specification wants `license` as text")
        for key, value in mapping(data.get("metadata")).items():
            if not isinstance(value, str):
                # A note, because many tools ask for lists and tables here.
                message = f"`metadata.{one_line(str(key), 70)}` is not text, as the specification wants it"
                yield replace(self._finding("host-quirk", document.line("metadata", key), message), level="note")
                break

    def _bom(self) -> Finding:
        code = "skill-not-loaded" if self._is_fatal(Oddity.BOM) else "host-quirk"
        effect = self._consequence(Oddity.BOM) or ", which makes Codex drop a skill"
        found = self._finding(code, 1, Oddity.BOM.value + effect, fixable=True)
        if code != "host-quirk":
            return replace(found, level="warn") if self._is_for_another_reader_of_the_folder() else found
        others = (file for file in self.skill.files if Oddity.BOM not in oddities(file))
        if any(HOSTS["codex"] in file.hosts for file in others):
            return replace(found, level="note")  # Codex has a copy of its own
        if not self.skill.is_the_projects_own:
            return found
        # A skill for Claude Code is often shared with Codex later.
        return note_if_old(self.project, found) if CLAUDE in self.file.hosts else replace(found, level="note")

    def _is_for_another_reader_of_the_folder(self) -> bool:
        """Whether the repository shows no sign of the folder's own host, and uses others that all load the skill."""
        own = self.file.hosts
        configured = [HOSTS[name] for name in self.project.config.hosts]
        snapshot = self.project.snapshot
        is_chosen = any(
            host in configured or is_used(snapshot, host) or is_named_in_the_readme(snapshot, host) for host in own
        )
        others = [host for host in self.named_hosts if host not in own]
        return not is_chosen and bool(others) and all(loading(self.skill, host).can_load for host in others)

    def _yaml(self, error: SkillvowError) -> Finding:
        if isinstance(error, TooLargeError):
            return self._finding(error.code, error.line, error.message)
        if Oddity.DUPLICATE_KEY in self.oddities:
            message = error.message + self._consequence(Oddity.DUPLICATE_KEY)
            return self._finding("frontmatter-invalid", error.line, message)
        if Oddity.BROKEN_YAML in self.oddities:
            effect = self._consequence(Oddity.BROKEN_YAML)
        else:
            oddity = Oddity.UNQUOTED_VALUE if Oddity.UNQUOTED_VALUE in self.oddities else Oddity.UNQUOTED_COLON
            effect = self._consequence(oddity) or "; strict parsers reject it"
        if line := self.frontmatter.line_of_joined_closing():
            return self._finding("frontmatter-invalid", line, f"has text after the closing `---`{effect}")
        if block := self.frontmatter.interrupted_block():
            message = f"other keys stand between `{block.key}` and its text{effect}; move them below the text"
            return self._finding("frontmatter-invalid", block.line, message)
        entry = self.frontmatter.entry_at_error()
        subject = f"`{entry.key_at(error.line or entry.line)}`" if entry else "the frontmatter"
        fixable = entry is not None and entry.quotes_would_mend_it
        message = f"{subject} is {error.message}{effect}"
        found = self._finding("frontmatter-invalid", error.line, message, fixable=fixable)
        if (entry and entry.is_json and not self.file.hosts) or self._is_a_scaffold(entry):
            return replace(found, level="note")
        is_read = self.file.hosts and all(loading(self.skill, host).can_load for host in self.named_hosts)
        is_read = is_read or self._is_copied_for_claude_alone()
        if not is_read or Oddity.BROKEN_YAML in self.oddities:
            return found
        if self.project.has_stood(found.path, found.line):
            return replace(found, level="warn", message=f"{message}; the hosts in use here load it all the same")
        if self.project.old_text(found.path):
            return replace(found, message=f"{message}; the hosts in use here load it, but a new line fails")
        return found

    def _is_a_scaffold(self, entry: FrontmatterEntry | None) -> bool:
        """Whether it is a template, whose values are not YAML until they are filled in."""
        if is_template_skill(self.file):
            return True
        return entry is not None and "{{" in entry.raw and "templates" in self.file.folder.split("/")[:-1]

    def _id_and_title(self) -> Iterator[Finding]:
        skill_id = self.frontmatter.text("id")
        line = self.frontmatter.document.line("id")
        folder = paths.name(self.file.folder)
        if not skill_id:
            yield self._finding("name-invalid", line, f"has no `id` that is text; write `id: {folder}`")
        elif problem := name_problem(normal_name(skill_id)):
            yield self._finding("name-invalid", line, f"the id '{one_line(skill_id, 70)}' {problem}")
        elif normal_name(skill_id) != normal_name(folder):
            yield self._finding("name-mismatch", line, f"has the id '{skill_id}' in the folder '{folder}'")
        if not self.frontmatter.text("title"):
            yield self._finding("name-invalid", self.frontmatter.document.line("title"), "has no `title` that is text")

    def _name(self) -> Iterator[Finding]:
        name = self.frontmatter.data.get("name")
        line = self.frontmatter.document.line("name")
        if Oddity.NO_NAME in self.oddities:
            yield self._no_name(line)
        elif not isinstance(name, str):
            message = "`name` is not a string; put it in quotes" + self._consequence(Oddity.NAME_NOT_TEXT)
            yield self._finding("frontmatter-invalid", line, message)
        elif problem := name_problem(normal_name(name.strip())):
            message = f"the name '{one_line(name, 70)}' {problem}"
            if Oddity.LONG_NAME in self.oddities:
                message += self._consequence(Oddity.LONG_NAME)
            elif Oddity.SYMBOL_IN_NAME in self.oddities:
                message += self._consequence(Oddity.SYMBOL_IN_NAME)
            yield replace(self._finding("name-invalid", line, message), level=self._level_of_a_bad_name(name, line))
        elif Oddity.NAME_MISMATCH in self.oddities and not is_template_skill(self.file):
            message = f"is named '{name}' in the folder '{paths.name(self.file.folder)}'"
            found = self._finding("name-mismatch", line, message + self._consequence(Oddity.NAME_MISMATCH))
            is_chosen = self.conventions.explains_mismatch(self.skill, self.file) or self._is_a_settled_name(name, line)
            yield replace(found, level="note") if is_chosen else found

    def _no_name(self, line: int) -> Finding:
        level = self._level_without_a_name()
        message = describe_oddity(Oddity.NO_NAME, self.named_hosts)
        if level == "fail" and self._is_copied_for_claude_alone():
            is_personal = is_claudes_home_folder(self.project.snapshot)
            level = "note" if is_personal or len(self.conventions.nameless) >= MIN_HOUSE_STYLE else "warn"
            message = describe_oddity(Oddity.NO_NAME, (CLAUDE,))
        hosts_in_the_message = [host for host in self.named_hosts if Oddity.NO_NAME in host.effects]
        if level != "note" and _all_fall_back_on_the_folder(hosts_in_the_message):
            message += ", but the specification requires one"
        return replace(self._finding("name-invalid", line, message), level=level)

    def _is_a_settled_name(self, name: str, line: int) -> bool:
        """Whether it is usual here or has long been so. A typo, another skill's name or one left from a rename is not."""
        if is_one_typo_apart(name, self.skill.name):
            return False
        namesakes = [each for each in self.project.catalog.skills if each.name == name]
        is_an_alias = any(file.markdown.text == self.file.markdown.text for each in namesakes for file in each.files)
        is_taken = (name in self.project.past.lost_names or bool(namesakes)) and not is_an_alias
        if self.project.has_stood(self.file.path, line):
            return not is_taken or self.conventions.mismatches_are_usual
        return not is_taken and self.conventions.mismatches_are_usual

    def _level_without_a_name(self) -> Level:
        is_found = self.file.hosts or self.skill.first_copy_of(self.file).is_found_by_hosts_or_installers
        if not is_found and len(self.conventions.nameless) >= MIN_HOUSE_STYLE:
            return "note"  # they are for a program that goes by the folder
        if not _all_fall_back_on_the_folder(self.file.hosts or self.named_hosts):
            return "fail"
        if not _all_fall_back_on_the_folder(self.named_hosts):
            return "warn"  # another host that the repository uses reads it too
        if self.skill.first_copy_of(self.file).shipped and not self._is_usual_to_have_no_name():
            return "warn"  # people may install it in any host
        return "note"

    def _is_usual_to_have_no_name(self) -> bool:
        """Whether several skills of plugins for Claude Code have none, or one has long had none."""
        if self.conventions.names_are_left_out and self.file.hosts == (CLAUDE,):
            return True
        old_texts = (self.project.old_text(each.path) for each in self.conventions.nameless)
        return any(text and "\nname:" not in text for text in old_texts)

    def _level_of_a_bad_name(self, name: str, line: int) -> Level:
        if has_a_name_to_fill_in(self.file):
            return "note"
        copy = self.skill.first_copy_of(self.file)
        faults = [oddity for oddity in (Oddity.LONG_NAME, Oddity.SYMBOL_IN_NAME) if oddity in self.oddities]
        if any(stops_loading(each, self.skill, copy, self.file.hosts) for each in faults):
            return "fail"
        is_namespaced = ":" in name and not any(map(name_problem, name.split(":")))
        is_one_of_the_titles = self.conventions.names_are_labels and name[:1].isupper()
        is_house_style = is_one_of_the_titles or self.conventions.is_house_style(name)
        if is_house_style and self._is_an_old_style(name):
            return "note"
        if any(stops_loading(each, self.skill, copy, self.named_hosts) for each in faults):
            return "warn"  # its own hosts load it, but another host in use drops it
        if self.project.has_stood(self.file.path, line):
            is_chosen = is_house_style or is_namespaced or name == copy.name
            return "warn" if copy.is_found_by_hosts_or_installers and not is_chosen else "note"
        if not self.file.hosts:
            if is_one_of_the_titles and not copy.is_found_by_hosts_or_installers:
                return "note"
            return "warn" if is_house_style else "fail"
        has_a_version = not name_problem(re.sub(r"(?<=\d)\.(?=\d)", "-", name))
        if name == copy.name and (self.skill.is_the_projects_own or has_a_version):
            return "note"  # its author gave the folder that name too
        if is_house_style:
            is_like_an_id = name.islower() and " " not in name
            is_chosen = is_like_an_id or self.conventions.names_are_labels or self.project.past.is_known
            return "note" if is_chosen else "warn"
        if is_namespaced and set(self.file.hosts) == {CLAUDE}:
            return "note" if name.replace(":", "-") == copy.name else "warn"
        return "fail"

    def _is_an_old_style(self, name: str) -> bool:
        """Whether the names in this style are mostly old, going by the first few."""
        alike = self.conventions.in_the_style_of(name)[:_STYLE_SAMPLE]
        old = sum(self.project.has_stood(file.path, file.frontmatter.document.line("name")) for file in alike)
        return 2 * old > len(alike)

    def _description(self) -> Iterator[Finding]:
        line = self.frontmatter.document.line("description")
        if Oddity.DESCRIPTION_NOT_TEXT in self.oddities:
            message = "`description` is not text" + self._consequence(Oddity.DESCRIPTION_NOT_TEXT)
            yield self._finding("description-invalid", line, message)
            return
        if Oddity.NO_DESCRIPTION in self.oddities:
            is_blank = isinstance(self.frontmatter.data.get("description"), str | None)
            problem = Oddity.NO_DESCRIPTION.value if is_blank else "`description` is not text"
            if is_blank and "description" in self.frontmatter.data:
                problem = "has an empty `description`"
            found = self._finding("description-invalid", line, problem + self._consequence(Oddity.NO_DESCRIPTION))
            is_a_house_style = self.conventions.descriptions_are_left_out and self.named_hosts == [CLAUDE]
            if self.named_hosts == [CLAUDE] and re.search(_SAYS_IT_HAS_NO_DESCRIPTION, self.frontmatter.raw):
                advice = "to hide the skill from the model, set `disable-model-invocation`"
                yield replace(found, level="note", message=f"{found.message}; {advice}")
            elif is_a_house_style:
                yield replace(found, level=self._level_where_none_is_described())
            else:
                yield found
            return
        yield from self._description_length(line)
        yield from self._description_cut(line)

    def _level_where_none_is_described(self) -> Level:
        """Once one skill has long had no description, a new one follows the house style."""
        old_texts = (self.project.old_text(each.source) for each in self.project.catalog.skills)
        return "note" if any(text and "\ndescription:" not in text for text in old_texts) else "warn"

    def _description_length(self, line: int) -> Iterator[Finding]:
        length = len(self.frontmatter.text("description"))
        strictest = min(self.file.hosts, key=lambda host: host.description_limit, default=None)
        if strictest and strictest.cuts_description:
            limit = strictest.description_limit
            effect = f"{strictest.title} cuts it at"
        else:
            limit = SPEC_DESCRIPTION_LIMIT
            effect = "the specification allows"
        if length > limit:
            message = f"the description has {length:,} characters; {effect} {limit:,}"
            message += self._consequence(Oddity.LONG_DESCRIPTION)
            found = self._finding("description-invalid", line, message)
            is_read_whole = length <= CLAUDE.description_limit and self._is_copied_for_claude_alone()
            if is_read_whole:
                found = replace(found, level="note" if is_claudes_home_folder(self.project.snapshot) else "warn")
            yield found
        elif CLAUDE in self.file.hosts:
            yield from self._length_with_when_to_use(length)

    def _length_with_when_to_use(self, description_length: int) -> Iterator[Finding]:
        length = description_length + len(self.frontmatter.text("when_to_use"))
        if length > CLAUDE.description_limit:
            message = (
                f"the description and `when_to_use` have {length:,} characters together; "
                f"{CLAUDE.title} cuts them at {CLAUDE.description_limit:,}"
            )
            yield self._finding("description-truncated", self.frontmatter.document.line("when_to_use"), message)

    def _description_cut(self, line: int) -> Iterator[Finding]:
        if entry := self._description_cut_by_hash():
            ending = one_line(self.frontmatter.text("description"))[-30:]
            message = f"an unquoted ` #` ends the description after '…{ending}'"
            yield self._finding("description-truncated", line, message, fixable=not entry.may_have_comment)
        elif Oddity.DASHES_IN_DESCRIPTION in self.oddities:
            effect = self._consequence(Oddity.DASHES_IN_DESCRIPTION)
            if effect:
                yield self._finding("description-truncated", line, f"the description holds `---`{effect}")

    def _description_cut_by_hash(self) -> FrontmatterEntry | None:
        if "#" not in self.frontmatter.raw:
            return None
        entry = next((entry for entry in self.frontmatter.entries() if entry.key == "description"), None)
        return entry if entry and entry.is_cut_by_hash else None

    def _flags(self) -> Iterator[Finding]:
        if Oddity.NOT_INVOCABLE in self.oddities and self._is_fatal(Oddity.NOT_INVOCABLE):
            line = self.frontmatter.document.line("user-invocable")
            found = self._finding("skill-not-loaded", line, describe_oddity(Oddity.NOT_INVOCABLE, self.file.hosts))
            # Files that name the skill can still read it.
            yield replace(found, level="note") if self.project.graph.is_named_by_others(self.skill) else found

    def _is_fatal(self, oddity: Oddity) -> bool:
        return stops_loading(oddity, self.skill, self.skill.first_copy_of(self.file), self.file.hosts)

    def _consequence(self, oddity: Oddity) -> str:
        return consequence(self.named_hosts, oddity)

    def _finding(self, code: str, line: int | None, message: str, *, fixable: bool = False) -> Finding:
        return finding(
            code, self.file.path, line, message, skill=self.skill.id, fix=FIX_COMMAND if fixable else CHECK_COMMAND
        )
