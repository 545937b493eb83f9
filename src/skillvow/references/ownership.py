"""Whether a missing skill should be in this repository, or may as well be installed from another."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice

from skillvow.core import paths
from skillvow.core.english import content_stems
from skillvow.core.past import Past
from skillvow.core.text import is_one_typo_apart
from skillvow.references.context import ReferenceContext
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.references.layout import enclosing_headings, passage
from skillvow.references.link_wording import is_scraped
from skillvow.references.reach import Reach
from skillvow.references.wording import (
    heads_a_history,
    is_an_order,
    is_placeholder,
    lists_triggers,
    looks_back,
    offers_a_setup,
    speaks_of_invoking,
    successor_named,
    teaches_authoring,
    tells_of_a_handover,
    titles_skills,
)
from skillvow.skills.external import enabled_plugins
from skillvow.skills.manifests import marketplace_entries

_NEAR_LINES = 2
_MIN_FAMILY = 2
_MANY_STRANGERS = 5
_MIN_COMMAND_SET = 3


class Ownership:
    def __init__(self, graph: ReferenceGraph, past: Past, earlier: ReferenceGraph | None = None) -> None:
        """`earlier` is the graph before the change under review."""
        self.graph = graph
        self.catalog = graph.catalog
        self._past = past
        self._earlier = earlier
        self._context = ReferenceContext(graph)
        self._reach = Reach(self.catalog)

    def belongs_here(self, name: str, references: list[Reference]) -> bool:
        """Whether the missing skill should be in this repository, going by its name and the repository's history."""
        authored = [each for each in references if not self._is_in_a_copied_page(each) and not self._is_history(each)]
        if all(self._reach.is_orphan(each.path) for each in authored) or name in self._inner_folders:
            return False
        if self.is_now_ignored(name) or (self.never_had(name) and all(map(_is_in_a_lesson, authored))):
            return False
        if self.once_had(name) and all(map(self._offers_a_setup, authored)):
            return False
        if self._is_in_a_command_set(name, authored) or name in self._templates:
            return False
        if self._is_another_spelling(name, authored) or self._may_be_a_term(name, authored):
            return False
        if {plugin.host for plugin in self.catalog.plugins if name.startswith(f"{plugin.name}:")} == {None}:
            return False  # an unknown host may let a plugin register commands in code
        if name.rpartition(":")[0] in self.catalog.plugin_names or self._is_nearly_a_real_name(name):
            return True
        if not self.once_had(name) and not self._is_new(name) and all(map(_is_in_a_lesson, authored)):
            return False
        is_missed = self._is_missed(name, authored)
        if is_missed and any(map(self.outlived_its_skill, authored)):
            return True
        if self._past.is_known and not self._is_new(name) and not is_missed:
            return False
        return self._has_our_first_word(name) or self._seems_to_be_ours(name, authored)

    def once_had(self, name: str) -> bool:
        return name.rpartition(":")[2] in self._past.lost_names

    def lost_kind(self, name: str) -> str | None:
        """`skill`, `agent` or `command`, for what last had the name."""
        if not self.once_had(name):
            return None
        prefix, _, bare_name = name.rpartition(":")
        lost = self._past.lost_names[bare_name]
        owners = {each.name for each in self.catalog.plugins if each.root and paths.within(lost, each.root)}
        if prefix in self.catalog.plugin_names and owners and prefix not in owners:
            return None  # another plugin lost a namesake
        return {"agents": "agent", "commands": "command"}.get(paths.name(paths.parent(lost)), "skill")

    def just_lost_plugin(self, name: str) -> bool:
        """Whether the change under review renamed or removed the plugin, and no marketplace here still offers it."""
        if self._earlier is None or name not in self._earlier.catalog.plugin_names:
            return False
        marketplaces = (manifest for manifest in self.catalog.manifests if manifest.is_marketplace)
        return all(entry.get("name") != name for each in marketplaces for _, entry in marketplace_entries(each))

    def outlived_its_skill(self, reference: Reference) -> bool:
        """Whether its line stood as it does now while the repository had a skill of that name."""
        name = reference.wanted.rpartition(":")[2]
        lost = self._past.lost_skills.get(name)
        if lost is None:
            return False
        if "-" not in name and reference.form not in ("path", "term"):
            return False  # in other forms, one word too often means something else
        line = self.catalog.snapshot.markdown(reference.path).line(reference.offset)
        return self._past.outlived(lost, reference.path, line)

    def tells_of_its_loss(self, reference: Reference) -> bool:
        """As "`/sort` -> `/order`" and "these were removed" do, if they were written after the skill was gone."""
        lost = self._past.lost_names.get(reference.wanted.rpartition(":")[2])
        if lost is None or reference.offset < 0:
            return False
        if self._earlier and reference.wanted in self._earlier.catalog.names and not self.is_on_a_new_line(reference):
            return False  # its page may have moved
        markdown = self.catalog.snapshot.markdown(reference.path)
        before, after = reference.around(markdown)
        has_a_successor = lists_triggers(before) or successor_named(before, after) in self.catalog.names
        tells_of_a_rename = has_a_successor and paths.name(lost) == "SKILL.md"
        tells_of_the_past = looks_back(passage(markdown, reference.offset), reference.wanted)
        if tells_of_a_rename or (tells_of_the_past and not is_an_order(before)):
            return not self._past.outlived(lost, reference.path, markdown.line(reference.offset))
        return False

    def is_on_a_new_line(self, reference: Reference) -> bool:
        """Whether the change under review wrote its line, and so may well be telling of what else it did."""
        if self._earlier is None:
            return False
        markdown = self.catalog.snapshot.markdown(reference.path)
        line = markdown.line_text(markdown.line(reference.offset)).strip()
        old = self._earlier.catalog.snapshot
        calls = (each for each in self._earlier.references if each.name == reference.name and each.offset >= 0)
        return all(old.markdown(each.path).line_text(each.line).strip() != line for each in calls)

    def names_a_new_skill(self, line: str) -> bool:
        """Whether the line has the name of a skill that the change under review added or renamed."""
        if self._earlier is None:
            return False
        written = set(re.findall(r"[`/:]([\w-]+)", line))
        return any(name in self.catalog.names and name not in self._earlier.catalog.names for name in written)

    def never_had(self, name: str) -> bool:
        """Whether the history shows that no skill had the name. False if the change under review first mentions it."""
        if name in self.catalog.names or self.once_had(name):
            return False
        return self._past.is_known and not self._is_new(name)

    def is_a_stranger(self, name: str) -> bool:
        """Whether the repository never had it, nor one of nearly its name."""
        return self.never_had(name) and not self._is_a_variant(name) and not self._is_nearly_a_real_name(name)

    def _is_missed(self, name: str, references: list[Reference]) -> bool:
        """Whether the repository lost the skill, did not give it to another, and still names it in a loaded file."""
        if not self.once_had(name) or all(map(self._is_in_a_guide, references)):
            return False
        return not tells_of_a_handover(self._past.message_of_deletion(self._past.lost_names[name.rpartition(":")[2]]))

    def _offers_a_setup(self, reference: Reference) -> bool:
        """A project runs such a skill once and then deletes it, and the condition never holds again."""
        before, after = reference.around(self.catalog.snapshot.markdown(reference.path))
        return reference.path.startswith(".") and offers_a_setup(reference.name, before + after)

    def is_now_ignored(self, name: str) -> bool:
        """Whether git no longer tracks the skill and now ignores its place, which an installer then fills."""
        return name in self._past.lost_names and bool(self.catalog.snapshot.ignored([self._past.lost_names[name]]))

    def _is_in_a_guide(self, reference: Reference) -> bool:
        return reference.caller is not None and reference.path not in self.catalog.by_path

    def _is_another_spelling(self, name: str, references: list[Reference]) -> bool:
        """Whether it is `mail-sort` for `mail:sort`, or the reverse, and nobody is told to type it."""
        if name in self._names_once_installed:
            return True
        if any(reference.form in ("slash", "dollar", "tool") for reference in references):
            return False
        return not self.catalog.names.keys().isdisjoint(_other_spellings(name))

    def _may_be_a_term(self, name: str, references: list[Reference]) -> bool:
        """Whether nothing calls the bare name a skill. `mail:end` may be an event, a task or an image's tag."""
        if self.once_had(name) or any(each.form not in ("plugin", "term") for each in references):
            return False
        if all(map(self._is_in_a_guide, references)):
            return ":" in name or self.never_had(name)
        if ":" not in name or not self.never_had(name):
            return False
        bare = name.rpartition(":")[2]
        if bare in self.catalog.names or self._is_a_variant(bare):
            return False
        return not any(self._is_said_to_be_invoked(each) for each in references)

    def _is_said_to_be_invoked(self, reference: Reference) -> bool:
        before, after = reference.around(self.catalog.snapshot.markdown(reference.path))
        return speaks_of_invoking(before, after) or self._has_a_real_skill_nearby(reference)

    def _has_our_first_word(self, name: str) -> bool:
        """Whether it starts as most skills here do."""
        family = self._families[name.partition("-")[0]]
        return "-" in name and ":" not in name and family > max(_MIN_FAMILY, len(self.catalog.skills) // 2)

    def is_of_a_family(self, name: str) -> bool:
        """Whether three or more skills here have its first word, as `post-sort` has that of `post-deliver`."""
        return self._families[name.partition("-")[0]] > _MIN_FAMILY

    def _is_nearly_a_real_name(self, name: str) -> bool:
        """Whether it is a real name with a typo, another ending, or its words in another order."""
        stems = sorted(content_stems(name))
        is_similar = "-" in name and len(stems) > 1 and stems in self._stems_of_names
        return is_similar or any(is_one_typo_apart(name, known) for known in self.catalog.names_near(name))

    def _is_new(self, name: str) -> bool:
        """Whether the change under review is the first to mention it."""
        return self._earlier is not None and all(each.wanted != name for each in self._earlier.unresolved)

    def _seems_to_be_ours(self, name: str, authored: list[Reference]) -> bool:
        """Going by its name, neighbours and file, for when the history cannot tell."""
        if self._is_named_like_ours(name):
            return True
        if self._names_many_external_skills:
            return False
        if any(self._has_a_real_skill_nearby(reference) for reference in authored):
            return True
        return not self._uses_outside_skills and not all(map(self._is_published, authored))

    def _is_named_like_ours(self, name: str) -> bool:
        return name.rpartition(":")[0] in self.catalog.plugin_names or self._resembles_a_real_name(name)

    def _is_published(self, reference: Reference) -> bool:
        """Whether a skill for other projects holds it. Nothing here says what else those have installed."""
        return reference.caller is not None and not reference.path.startswith(".")

    def _is_in_a_command_set(self, name: str, references: list[Reference]) -> bool:
        """Several missing commands with one first word, such as /job-start and /job-stop, are another program's."""
        if any(reference.form != "slash" for reference in references) or self._is_a_variant(name):
            return False
        return ":" not in name and self._missing_commands[name.partition("-")[0]] >= _MIN_COMMAND_SET

    def _resembles_a_real_name(self, name: str) -> bool:
        """Whether it is one of a family by prefix, or a variant of a real name."""
        prefix = name.partition("-")[0]
        return self._families[prefix] >= _MIN_FAMILY or prefix in self.catalog.plugin_names or self._is_a_variant(name)

    def _is_a_variant(self, name: str) -> bool:
        """Whether it is a real name misspelt, reordered, lengthened or shortened."""
        words = name.split("-")
        for known in self.catalog.names:
            known_words = set(known.split("-"))
            if known_words <= set(words) or len(known_words.intersection(words)) > 1 or is_one_typo_apart(name, known):
                return True
        return False

    def _has_a_real_skill_nearby(self, reference: Reference) -> bool:
        """Whether a real skill is written in the same form: in the same file for a command, or else nearby."""
        lines = self._lines_of_skills.get((reference.path, reference.form), set())
        if reference.form in ("slash", "dollar"):
            return bool(lines)
        line = self.catalog.snapshot.markdown(reference.path).line(reference.offset)
        return any(abs(line - other) <= _NEAR_LINES for other in lines)

    def _looks_like_a_skill(self, reference: Reference) -> bool:
        if reference.form != "slash":
            return reference.form == "called"
        markdown = self.catalog.snapshot.markdown(reference.path)
        column = self._context.column(reference) if reference.around(markdown)[0].startswith("|") else None
        return column is not None and titles_skills(column.title)

    def _is_history(self, reference: Reference) -> bool:
        markdown = self.catalog.snapshot.markdown(reference.path)
        return any(map(heads_a_history, enclosing_headings(markdown, reference.offset)))

    def _is_in_a_copied_page(self, reference: Reference) -> bool:
        return self._is_in_a_guide(reference) and is_scraped(self.catalog.snapshot.markdown(reference.path))

    @cached_property
    def _names_once_installed(self) -> set[str]:
        """A published skill with `name: mail:sort` is put in a folder `mail-sort`, and answers to that."""
        names = (skill.frontmatter.text("name") for skill in self.catalog.skills if not skill.copies[0].host_dir)
        return {name.replace(":", "-") for name in names if ":" in name}

    @cached_property
    def _inner_folders(self) -> set[str]:
        """The names of the folders of guides inside skills, which other skills may call skills too."""
        folders = ((file.folder, paths.parent(path)) for _, file, path in self.graph.pages)
        return {paths.name(folder) for top, folder in folders if folder != top}

    @cached_property
    def _names_many_external_skills(self) -> bool:
        """Whether many missing names are unlike ours. Those are external, since skills get lost one or two at a time."""
        called = {each.name for each in self.graph.unresolved if "-" in each.name and self._looks_like_a_skill(each)}
        strangers = (name for name in called if not is_placeholder(name) and not self._is_named_like_ours(name))
        return len(list(islice(strangers, _MANY_STRANGERS))) == _MANY_STRANGERS

    @cached_property
    def _missing_commands(self) -> Counter[str]:
        names = {each.name for each in self.graph.unresolved if each.form == "slash" and "-" in each.name}
        return Counter(name.partition("-")[0] for name in names)

    @cached_property
    def _templates(self) -> set[str]:
        """The names of the pages kept to be installed in other projects, where they may be commands or skills."""
        pages = (path for path in self.catalog.snapshot.files if path.endswith(".md"))
        return {paths.name(path).partition(".")[0] for path in pages if path.startswith("templates/")}

    @cached_property
    def _stems_of_names(self) -> list[list[str]]:
        return [sorted(content_stems(name)) for name in self.catalog.names]

    @cached_property
    def _families(self) -> Counter[str]:
        return Counter(skill.id.partition("-")[0] for skill in self.catalog.skills)

    @cached_property
    def _lines_of_skills(self) -> dict[tuple[str, str], set[int]]:
        lines: dict[tuple[str, str], set[int]] = {}
        for reference in self.graph.references:
            lines.setdefault((reference.path, reference.form), set()).add(reference.line)
        return lines

    @cached_property
    def _uses_outside_skills(self) -> bool:
        other_plugins = enabled_plugins(self.catalog.snapshot) - self.catalog.plugin_names
        return bool(other_plugins or self.catalog.installed_names)


def _is_in_a_lesson(reference: Reference) -> bool:
    return reference.caller is not None and teaches_authoring(reference.caller.name)


def _other_spellings(name: str) -> list[str]:
    if ":" in name:
        return [name.replace(":", "-")]
    return [f"{name[:index]}:{name[index + 1 :]}" for index, letter in enumerate(name) if letter == "-"]
