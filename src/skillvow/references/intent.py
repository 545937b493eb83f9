"""Whether a name that no skill has is meant as a skill.

Prose is full of slashes and hyphens, and a false alarm costs more than a miss, so this asks for evidence.
"""

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from skillvow.core import paths
from skillvow.core.text import is_one_typo_apart
from skillvow.hosts.table import BUNDLED, COMMANDS, KEYS
from skillvow.references import wording
from skillvow.references.context import ReferenceContext
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.references.layout import heading_above
from skillvow.references.listings import Listings
from skillvow.references.lookalikes import Lookalikes
from skillvow.references.lost_skills import LostSkillMentions
from skillvow.references.mentions import Form
from skillvow.references.ownership import Ownership
from skillvow.references.skill_paths import SkillPaths
from skillvow.references.surfaces import other_names
from skillvow.skills.discovery import is_fixture

_CERTAIN_FORMS = ("uri", "list", "key")
_COMMAND_FORMS = ("slash", "dollar")
_FORMS_THAT_SAY_SKILL = ("called", "tool", "list")
_MIN_TYPO_LENGTH = 5


class MeantReference(NamedTuple):
    reference: Reference
    is_certain: bool
    may_be_external: bool = False
    """Nothing shows that the skill should be in this repository."""


class Intent:
    def __init__(self, graph: ReferenceGraph, ownership: Ownership) -> None:
        self.graph = graph
        self.catalog = graph.catalog
        self._commands = other_names(self.catalog, graph.surfaces) | BUNDLED
        self._context = ReferenceContext(graph)
        self._listings = Listings(self._context)
        self._lookalikes = Lookalikes(graph)
        self._ownership = ownership
        self._lost = LostSkillMentions(self._context, ownership, self._lookalikes)
        self._paths = SkillPaths(graph, ownership, self._listings)

    def meant(self, name: str, references: list[Reference], *, was_a_skill: bool) -> list[MeantReference]:
        """Those of one name's references that mean a skill.

        A reference is certain when its form can only mean a skill, as `skill://triage` does. It is ambiguous when the
        form has other uses, as `/triage` has.
        """
        certain = [reference for reference in references if self._is_certain(reference)]
        ambiguous = [reference for reference in references if _is_ambiguous(reference)]
        ambiguous = [reference for reference in ambiguous if not self._ownership.tells_of_its_loss(reference)]

        if self._is_command_or_plugin(name, references) or self._is_from_another_plugin(name):
            certain = _without_forms(certain, "list")
            ambiguous = [reference for reference in ambiguous if self._is_a_commands_own_skill(reference)]
        if "-" in name and name in KEYS:
            ambiguous = []  # a frontmatter key, such as `allowed-tools`
        if any(wording.is_called_a_label(self._context.around(each)[1]) for each in ambiguous if each.form == "term"):
            ambiguous = [each for each in ambiguous if each.form != "term" or self._says_skill(each)]
        if name in COMMANDS:
            ambiguous = _without_forms(ambiguous, *_COMMAND_FORMS)
        if was_a_skill:
            ambiguous = [reference for reference in ambiguous if not self._lost.does_without_it(reference)]
        else:
            ambiguous = self._with_evidence(name, ambiguous, is_invoked=bool(certain))
            if certain and wording.is_sure_placeholder(name):
                certain = [reference for reference in certain if reference.form == "key"]
        is_lost = was_a_skill or name in self._just_deleted
        if not is_lost and (certain or ambiguous):
            is_local = self._may_be_kept_locally(name, references[0])
            if is_local or self._lookalikes.is_from_elsewhere(name, references):
                certain = _without_forms(certain, "path", "list")
                ambiguous = []
            unexcused = set(self._lookalikes.without_excused(name, references))
            ambiguous = [reference for reference in ambiguous if reference in unexcused]
        ambiguous = [each for each in ambiguous if not self._has_a_lookalike(each, was_a_skill=was_a_skill)]

        meant = [MeantReference(reference, is_lost or not self._is_doubtful(reference)) for reference in certain]
        may_be_external = bool(ambiguous) and not (is_lost or certain or self._should_be_here(name, ambiguous))
        terms = (self._context.around(each)[0] for each in ambiguous if each.form == "term")
        is_installed = any(map(wording.says_to_install, terms))
        for reference in ambiguous:
            before, after = self._context.around(reference)
            is_bare = reference.form in ("term", "word") and not wording.says_skill(before, after)
            may_be_a_program = is_bare and (is_installed or before.endswith("with `"))
            is_in_doubt = may_be_a_program or wording.gives_an_example(before)
            meant.append(MeantReference(reference, was_a_skill and not is_in_doubt, may_be_external))
        if meant and self.catalog.is_external(name):
            return []
        if meant and self._ownership.is_now_ignored(name):
            return [MeantReference(each.reference, is_certain=False, may_be_external=True) for each in meant]
        return meant

    # What the name is

    def _should_be_here(self, name: str, references: list[Reference]) -> bool:
        if any(self._is_a_commands_own_skill(reference) for reference in references):
            return True
        return self._ownership.belongs_here(name, references)

    def _may_be_kept_locally(self, name: str, reference: Reference) -> bool:
        if self._is_a_commands_own_skill(reference) or not self._lookalikes.may_be_kept_locally(reference):
            return False
        return not self._ownership.once_had(name)

    def _has_a_lookalike(self, reference: Reference, *, was_a_skill: bool) -> bool:
        """Whether it may mean a page, a script or a route. "Invoke `mail:sort`" means the lost skill all the same."""
        if was_a_skill and reference.form == "plugin" and wording.says_to_run(self._context.around(reference)[0]):
            return False
        return self._lookalikes.is_guide(reference) or self._is_a_request(reference)

    def _says_skill(self, reference: Reference) -> bool:
        return wording.says_skill(*self._context.around(reference))

    def _is_a_request(self, reference: Reference) -> bool:
        """As in "POST to `/release`", even if a skill had that name."""
        before = self._context.markdown(reference).text[max(reference.offset - 20, 0) : reference.offset]
        return reference.form == "slash" and wording.follows_an_http_method(before)

    def _is_command_or_plugin(self, name: str, references: list[Reference]) -> bool:
        bare_name = name.rpartition(":")[2]
        if bare_name in self._commands or name in self._commands:
            return True
        if bare_name not in self.catalog.plugin_names:
            return False
        if bare_name in self._plugins_with_skills:
            return True
        # A plugin that ships no skill may have lost its only one. "The `pdf` skill" then means that skill.
        return not any(reference.form in _FORMS_THAT_SAY_SKILL for reference in references)

    def _is_from_another_plugin(self, name: str) -> bool:
        plugin = name.rpartition(":")[0]
        return bool(plugin) and plugin not in self.catalog.plugin_names and not self._ownership.just_lost_plugin(plugin)

    def _is_a_commands_own_skill(self, reference: Reference) -> bool:
        """Whether a command hands its work to a skill of its own name. The command cannot be that skill."""
        plugin, _, name = reference.name.rpartition(":")
        if self.graph.surfaces.get(reference.path) != "command" or paths.name(reference.path).partition(".")[0] != name:
            return False
        if name in BUNDLED or (plugin and plugin not in self.catalog.plugin_names):
            return False
        before, after = self._context.around(reference)
        return reference.form == "tool" or (wording.says_to_use(before) and wording.says_skill(before, after))

    def _is_near_a_skill(self, name: str) -> bool:
        if len(name) < _MIN_TYPO_LENGTH:
            return False
        long_names = (known for known in self.catalog.names_near(name) if len(known) >= _MIN_TYPO_LENGTH)
        return any(is_one_typo_apart(name, known) for known in long_names)

    # Certain references

    def _is_certain(self, reference: Reference) -> bool:
        if reference.form == "path":
            return self._paths.is_to_be_followed(reference) and not self._ownership.tells_of_its_loss(reference)
        if reference.form == "uri" and wording.goes_on_as_a_path(self._context.around(reference)[1]):
            return False  # an MCP server's resource, such as skill://triage/SKILL.md
        return reference.form in _CERTAIN_FORMS

    def _is_doubtful(self, reference: Reference) -> bool:
        """Whether a reference in a certain form may be sound all the same, and so must not fail."""
        if reference.form == "list":
            return reference.name in self._folders_of_skills
        return reference.form == "path" and self._paths.is_doubtful(reference)

    # Ambiguous references

    def _with_evidence(self, name: str, references: list[Reference], *, is_invoked: bool) -> list[Reference]:
        """The ambiguous references that the text shows to mean a skill. `is_invoked` says that a certain one exists."""
        if name in wording.COMMON_FOLDERS:
            references = _without_forms(references, *_COMMAND_FORMS)
        is_hyphenated = "-" in name
        if ":" in name and any(map(self._is_listed_as_a_task, references)):
            references = _without_forms(references, "plugin")
        if is_hyphenated and name in self._just_deleted:
            evident = [reference for reference in references if self._context.claims_it_exists(reference)]
        else:
            evident = [reference for reference in references if self._is_evident(reference)]
        if is_hyphenated and (evident or is_invoked):
            evident = self._with_similar(evident, references, is_invoked=is_invoked)
        if evident and (wording.is_placeholder(name) or wording.runs_into_the_next_word(name)):
            return []
        return evident

    def _with_similar(
        self, evident: list[Reference], references: list[Reference], *, is_invoked: bool
    ) -> list[Reference]:
        """Once "run /sort-mail" has shown what the name means, every other `/sort-mail` means the same."""
        accepted = set(evident)
        if any(reference.form == "slash" for reference in evident):
            commands = (reference for reference in references if reference.form == "slash")
            current = (each for each in commands if not self._context.is_called_a_predecessor(each))
            accepted.update(each for each in current if not is_fixture(each.path))
        if is_invoked or len(_without_forms(evident, "term")) > 1:
            terms = (reference for reference in references if reference.form == "term")
            accepted.update(term for term in terms if self._context.claims_it_exists(term))
        return [reference for reference in references if reference in accepted]

    def _is_evident(self, reference: Reference) -> bool:
        """Whether this one mention is enough to show that the name is meant as a skill."""
        reads_as_a_skill = self._reads_as_a_skill(reference) or self._is_left_behind(reference)
        return reads_as_a_skill and self._context.claims_it_exists(reference)

    def _is_left_behind(self, reference: Reference) -> bool:
        """Whether it named a skill that is lost, and no file or folder that it may mean instead."""
        if not self._ownership.outlived_its_skill(reference) or self._lost.does_without_it(reference):
            return False
        if reference.wanted in self.catalog.snapshot.stems:
            return False
        return not wording.speaks_of_imports(*self._context.around(reference))

    def _reads_as_a_skill(self, reference: Reference) -> bool:
        before, after = self._context.around(reference)
        if reference.form == "term":
            is_said_to_be_one = "skill" in before + after and (before.endswith("`") or wording.opens_an_item(before))
            may_be_one = is_said_to_be_one and not wording.is_called_a_label(after)
            is_misspelt = may_be_one and self._is_near_a_skill(reference.name)
            is_listed = self._listings.lists_as_a_skill(reference, before, after)
            return is_misspelt or is_listed or self._is_sent_to(reference, before, after)
        if reference.form == "word":
            is_a_name = wording.says_to_use(before) or self._is_a_bare_name_of_a_family(reference)
            return is_a_name and not wording.is_adjective(reference.name)
        if reference.form in _COMMAND_FORMS:
            return self._reads_as_a_command(reference, before[:-1], after)
        if reference.form == "install":
            return self._is_near_a_skill(reference.name)
        if reference.form == "plugin" and self._has_another_meaning(reference, before, after):
            return False
        return not self._is_indefinite(reference) and not wording.is_part_of_a_skill(before, after)

    def _is_sent_to(self, reference: Reference, before: str, after: str) -> bool:
        """As in "invoke `post-deliver`", or in "→ `post-deliver`" beside "→ `post-sort`", among other `post-` skills."""
        if not self._ownership.is_of_a_family(reference.name) or wording.is_called_something_else(after):
            return False
        if wording.says_to_invoke(before, after):
            return True
        if reference.path not in self.catalog.by_path or reference.name in self.catalog.snapshot.stems:
            return False
        return self._listings.has_a_route_beside(reference, before)

    def _is_a_bare_name_of_a_family(self, reference: Reference) -> bool:
        """As in "the post-deliver skill", where several skills start with `post-`."""
        if "-" not in reference.name or not self._ownership.is_of_a_family(reference.name):
            return False
        before, _ = self._context.around(reference)
        is_quoted = before.count('"') % 2 == 1
        return before.endswith((" the ", " in ", " to ", " from ")) and not is_quoted

    def _is_indefinite(self, reference: Reference) -> bool:
        """The article may end the line before."""
        before, _ = self._context.around(reference)
        if re.fullmatch(r"\s*`", before):
            before = f"{self._context.markdown(reference).line_text(self._context.line(reference) - 1).lower()} `"
        return wording.is_indefinite(before)

    def _is_listed_as_a_task(self, reference: Reference) -> bool:
        column = self._context.column(reference)
        return column is not None and wording.titles_tasks(column.title)

    def _has_another_meaning(self, reference: Reference, before: str, after: str) -> bool:
        """Whether `prefix:name` is given as an agent, or may be markup or a task."""
        column = self._context.column(reference)
        if (column and wording.titles_agents(column.title)) or wording.follows_the_task_tool(before):
            return True
        prefix, _, name = reference.name.partition(":")
        is_shared_prefix = prefix in self._markup_prefixes or prefix in self._task_prefixes
        if not is_shared_prefix or wording.says_skill(before, after) or wording.says_to_run(before):
            return False
        return name not in self.catalog.names and not self._is_near_a_skill(name)

    def _reads_as_a_command(self, reference: Reference, before: str, after: str) -> bool:
        """Whether `/name` or `$name` invokes a skill. `before` stops short of the slash or the dollar sign."""
        if wording.follows_an_owner(before) or wording.follows_a_code_span(before):
            return False
        if wording.goes_on_as_a_pattern(after):
            return False
        has_markup = before.endswith(("`", "**"))
        is_hyphenated = "-" in reference.name
        has_plugin = ":" in reference.name
        stands_out = has_markup or is_hyphenated
        if wording.says_skill(before, after):
            return stands_out

        if wording.is_typed_elsewhere(before):
            return False
        if has_plugin and self._context.is_nearly_a_skill_of_its_plugin(reference):
            return True
        is_told_to_run = wording.says_to_run(before)
        if stands_out and not is_told_to_run and not has_plugin and wording.speaks_of_routes(before, after):
            return False
        if reference.form == "dollar" and not is_hyphenated and not has_plugin and not is_told_to_run:
            return False  # a variable, such as $path
        if (has_markup or is_told_to_run) and (has_plugin or self._is_near_a_skill(reference.name)):
            return True
        if reference.form not in self._forms_in_use and not (
            is_told_to_run and self._ownership.once_had(reference.name)
        ):
            return False
        if is_told_to_run:
            return stands_out and (is_hyphenated or reference.form != "dollar")

        opens_an_item = wording.opens_an_item(before)
        if not has_markup and not opens_an_item:
            return False
        if self._is_among_unknown_names(reference) or self._is_under_a_title_of_routes(reference):
            return False
        if has_markup and is_hyphenated:
            return True
        return opens_an_item and self._listings.count_skills_beside(reference) > 0

    def _is_among_unknown_names(self, reference: Reference) -> bool:
        """Whether its line or its file is full of names that are no skills, such as the routes of a site."""
        if self._unknown_per_line[reference.path, self._context.line(reference)] > 1:
            return True
        return self._known_minus_unknown[reference.path, reference.form] < 0

    def _is_under_a_title_of_routes(self, reference: Reference) -> bool:
        column = self._context.column(reference)
        title = column.title if column else heading_above(self._context.markdown(reference).text, reference.offset)
        return wording.titles_routes(title)

    # Facts about the whole repository, worked out on first use

    @cached_property
    def _plugins_with_skills(self) -> set[str]:
        copies = (copy for skill in self.catalog.skills for copy in skill.copies)
        return {plugin.name for copy in copies for plugin, _ in copy.shipped}

    @cached_property
    def _markup_prefixes(self) -> set[str]:
        """The plugins whose name is also a namespace, as `post` is in `<post:address>`."""
        prefixed = (reference for reference in self.graph.unresolved if reference.form == "plugin")
        return {each.name.partition(":")[0] for each in prefixed if wording.opens_markup(self._context.around(each)[0])}

    @cached_property
    def _task_prefixes(self) -> set[str]:
        """The plugins whose name also groups a build tool's tasks."""
        prefixed = (reference for reference in self.graph.unresolved if reference.form == "plugin")
        return {
            each.name.partition(":")[0]
            for each in prefixed
            if wording.speaks_of_tasks("".join(self._context.around(each)))
        }

    @cached_property
    def _just_deleted(self) -> set[str]:
        """The skills that git tracks and the work tree no longer has."""
        snapshot = self.catalog.snapshot
        tracked = (path for path in snapshot.listing.tracked or () if path.endswith("/SKILL.md"))
        return {paths.name(paths.parent(path)) for path in tracked if not snapshot.exists(path)}

    @cached_property
    def _folders_of_skills(self) -> set[str]:
        """The names of the folders that group skills, such as `finance` in finance/skills/budget."""
        return {name for skill in self.catalog.skills for name in paths.parent(skill.folder).split("/")}

    @cached_property
    def _forms_in_use(self) -> set[Form]:
        """The forms in which this repository writes its skills."""
        return {reference.form for reference in self.graph.references if reference.target is not reference.caller}

    @cached_property
    def _unknown(self) -> list[Reference]:
        """The references that name no skill, command, agent or plugin."""
        known = self._commands.union(self.catalog.plugin_names, COMMANDS)
        return [reference for reference in self.graph.unresolved if reference.name not in known]

    @cached_property
    def _unknown_per_line(self) -> Counter[tuple[str, int]]:
        """For each file and line, how many different unknown slash names it has."""
        slashes = (reference for reference in self._unknown if reference.form == "slash")
        distinct = {(slash.path, self._context.line(slash), slash.name) for slash in slashes}
        return Counter((path, line) for path, line, _ in distinct)

    @cached_property
    def _known_minus_unknown(self) -> Counter[tuple[str, Form]]:
        """For each file and form, how many more of its names are skills than are unknown."""
        balance = _count_names(self.graph.references)
        balance.subtract(_count_names(self._unknown))
        return balance


def _is_ambiguous(reference: Reference) -> bool:
    return reference.form != "path" and reference.form not in _CERTAIN_FORMS


def _without_forms(references: list[Reference], *forms: str) -> list[Reference]:
    return [reference for reference in references if reference.form not in forms]


def _count_names(references: list[Reference]) -> Counter[tuple[str, Form]]:
    """For each file and form, how many different names there are."""
    distinct = {(reference.path, reference.form, reference.name) for reference in references}
    return Counter((path, form) for path, form, _ in distinct)
