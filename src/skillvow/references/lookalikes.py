"""What a name is when it reads like a missing skill and is none: a guide, a skill from elsewhere, a route."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from skillvow.core import paths
from skillvow.core.documents import strings
from skillvow.core.markdown import Markdown
from skillvow.hosts.table import BY_FOLDER, HOSTED
from skillvow.hosts.usage import is_claudes_home_folder
from skillvow.references import wording
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.references.layout import heading_above, list_intro, passage, section
from skillvow.references.links import parsable_markdown
from skillvow.references.mentions import Form
from skillvow.references.paths import enclosing_plugin_root
from skillvow.skills.external import enabled_plugins
from skillvow.skills.model import Skill

_MAX_READ = 50
"""How many of one name's references are read for a sign of where it comes from."""


class Lookalikes:
    def __init__(self, graph: ReferenceGraph) -> None:
        self.graph = graph
        self.catalog = graph.catalog
        self._guides: dict[Skill, set[str]] = {}
        self._links: dict[str, set[str]] = {}

    def is_guide(self, reference: Reference) -> bool:
        """Whether the name is a page or a folder of the skill that holds it, a working link, or a title."""
        if reference.caller and reference.name in self._guides_of(reference.caller):
            return True
        if reference.name in self._link_texts(reference.path) or reference.name in self._names_of_guides:
            return True
        if reference.name in self._names_of_links or f"{reference.name}.skill" in self.catalog.snapshot.by_name:
            return True
        if reference.form == "plugin" and reference.name in self._titles_of_skills:
            return True
        return self._is_a_page_of_its_plugin(reference) or self._is_another_part_of_its_plugin(reference)

    def _is_another_part_of_its_plugin(self, reference: Reference) -> bool:
        """Whether `mail:sort` is an output style of that plugin, its `sort.json`, or its script `mail-sort.sh`."""
        if reference.form != "plugin":
            return False
        plugin, _, name = reference.name.rpartition(":")
        roots = (each.root for each in self.catalog.plugins if each.name == plugin)
        part = rf"(?:^|/)(?:output-styles|scripts|bin)/(?:{re.escape(plugin)}-)?{re.escape(name)}(?:\.\w+)?$"
        settings = (f"/{name}.json", f"/{name}.yaml", f"/{name}.yml")
        files = (path for root in roots for path in self.catalog.snapshot.under(root))
        return any(re.search(part, path) or (path.endswith(settings) and "eval" not in path) for path in files)

    def _is_a_page_of_its_plugin(self, reference: Reference) -> bool:
        """Whether it is a guide in a skill of the plugin that it names, or of the plugin whose command speaks of it."""
        plugin, _, name = reference.name.rpartition(":")
        if reference.form not in ("called", "word", "plugin") or (reference.caller and not plugin):
            return False
        if plugin:
            roots = [each.root for each in self.catalog.plugins if each.name == plugin]
        else:
            root = enclosing_plugin_root(self.catalog, reference.path)
            roots = [] if root is None else [root]
        pages = (path for _, _, path in self.graph.pages if paths.name(path) == f"{name}.md")
        return any(paths.within(page, root) for page in pages for root in roots)

    def is_from_elsewhere(self, name: str, references: list[Reference]) -> bool:
        """Whether a host or another project provides the skill. To say so once is enough."""
        if name in HOSTED or name in self._enabled_plugins or self._is_kept_private(name):
            return True
        if name in self._fetched_by_skills:
            return True
        if self._has_unseen_skills and not all(reference.form == "path" for reference in references):
            return True
        if any(self.names_its_source(reference) for reference in references[:_MAX_READ]):
            return True
        if ":" in name:
            return name.partition(":")[0] in self._upstream_plugins
        called = [reference for reference in references if reference.form in ("called", "word")]
        return any(wording.installs_a_package(text, name) for text in self._texts_of_callers(called))

    def without_excused(self, name: str, references: list[Reference]) -> list[Reference]:
        """The references outside the files that call the skill optional, or show the name to be something else."""
        if self._is_a_section(name) or any(self._is_a_bot_command(reference) for reference in references):
            return []
        excused = {reference.path for reference in references if self._may_be_absent(reference)}
        for path, form, caller in {(reference.path, reference.form, reference.caller) for reference in references}:
            if self._file_gives_another_meaning(name, path, form, caller):
                excused.add(path)
        if ":" in name and any(wording.shows_a_key(text, name) for text in self._texts_of_callers(references)):
            excused.update(reference.path for reference in references if reference.form == "plugin")
        return [each for each in references if each.path not in excused and not self._is_among_examples(each)]

    def _is_a_section(self, name: str) -> bool:
        """Whether `mail:sort-letters` is the heading "sort-letters" of the skill `mail`."""
        skill_name, _, title = name.rpartition(":")
        heading = rf"(?m)^#+ +`?{re.escape(title)}`? *$"
        return any(re.search(heading, skill.body) for skill in self.catalog.resolve(skill_name))

    def _file_gives_another_meaning(self, name: str, path: str, form: Form, caller: Skill | None) -> bool:
        text = self.catalog.snapshot.markdown(path).text
        if form == "slash" and (wording.shows_a_route(text, name) or self._is_defined_by_its_skill(name, text, caller)):
            return True
        if form == "plugin" and (wording.shows_a_key(text, name) or wording.numbers_a_section(text, name)):
            return True
        if form == "term" and wording.installs_a_package(text, name):
            return True
        is_a_guide_that_was_a_skill = text.startswith(f"---\nname: {name}\n")
        if caller is not None and (is_a_guide_that_was_a_skill or _is_an_alias_of(caller, name)):
            return True
        is_another_plugins = any(not self._is_here(plugin, path) for plugin in wording.prefixes_of(text, name))
        return is_another_plugins or wording.shows_a_sample_skill(text, name)

    def _is_defined_by_its_skill(self, command: str, text: str, skill: Skill | None) -> bool:
        """Whether the skill's page defines the command under a heading, for use within its own conversation.

        If other headings of the skill name real skills, this one may as well name a lost skill.
        """
        if skill is None or not wording.defines_a_command(text, command):
            return False
        return skill not in self._callers_in_headings

    def _is_kept_private(self, name: str) -> bool:
        """Whether .gitignore names the skill's folder."""
        return any(pattern.endswith(f"skills/{name}") for pattern in self._gitignore_patterns)

    def may_be_kept_locally(self, reference: Reference) -> bool:
        """Whether a file in a host's folder or a personal setup names it, and git would ignore such a skill in that folder."""
        snapshot = self.catalog.snapshot
        if is_claudes_home_folder(snapshot):
            as_a_command = [f"commands/{reference.wanted}.md"] if reference.form == "slash" else []
            return bool(snapshot.ignored([f"skills/{reference.wanted}/SKILL.md", *as_a_command]))
        top = reference.path.partition("/")[0]
        if not top.startswith(".") or top == reference.path:
            return False
        return bool(snapshot.ignored([f"{top}/skills/{reference.wanted}/SKILL.md"]))

    def _texts_of_callers(self, references: list[Reference]) -> Iterator[str]:
        callers = {reference.caller for reference in references[:_MAX_READ]}
        return self._texts(path for skill, _, path in self.graph.pages if skill in callers)

    def _texts(self, pages: Iterable[str]) -> Iterator[str]:
        for path in pages:
            if markdown := parsable_markdown(self.catalog, path):
                yield markdown.text

    def _is_among_examples(self, reference: Reference) -> bool:
        """Whether it is called a skill in a list that "Examples:" leads."""
        if reference.form not in ("called", "word"):
            return False
        markdown = self._markdown(reference)
        return wording.leads_examples(list_intro(markdown, markdown.line(reference.offset)))

    def names_its_source(self, reference: Reference) -> bool:
        before, after = reference.around(self._markdown(reference))
        is_called_a_skill = reference.form == "called" or wording.says_skill(before, after)
        if is_called_a_skill and wording.says_external(before):
            return True
        if reference.form == "called" and wording.credits_an_owner(before) and not self._is_credited_to_us(before):
            return True
        if wording.is_labelled_external(after) or wording.follows_its_repository(before):
            return True
        if not self._required_products.isdisjoint(wording.words_beside(before, after)):
            return True
        plugins = wording.prefixes_of(before + after, reference.name)
        if any(not self._is_here(plugin, reference.path) for plugin in plugins):
            return True
        source = wording.source_named(after)
        return source is not None and not self._is_here(source, reference.path)

    def _is_credited_to_us(self, before: str) -> bool:
        """Whether the owner, as in "mail's `sort` skill", is one of this repository's plugins or skills."""
        owners = {*self.catalog.names, *self.catalog.plugin_names}
        return not owners.isdisjoint(re.findall(r"([\w-]+)['’]s ", before))

    def _is_here(self, source: str, path: str) -> bool:
        """Whether what looks like `owner/repo` is a folder of this repository, or one of its plugins."""
        top = source.partition("/")[0]
        if top in self.catalog.plugin_names:
            return True
        return any(self.catalog.snapshot.exists(place) for place in self.graph.places(top, path))

    def _may_be_absent(self, reference: Reference) -> bool:
        markdown = self._markdown(reference)
        heading = heading_above(markdown.text, reference.offset)
        nearby = passage(markdown, reference.offset)
        if wording.heads_optional_skills(heading) or wording.says_retired(heading, nearby):
            return True
        if wording.offers_another_way(*reference.around(markdown)):
            return True
        if wording.calls_all_optional(section(markdown, reference.offset)):
            return True
        return wording.says_optional(nearby, reference.name.lower())

    def _is_a_bot_command(self, reference: Reference) -> bool:
        """Whether a CI workflow looks for it in a pull request's comments."""
        if reference.form != "slash" or self.graph.surfaces.get(reference.path) != "recipe":
            return False
        before, _ = reference.around(self._markdown(reference))
        return "comment.body" in before

    def _guides_of(self, skill: Skill) -> set[str]:
        if skill not in self._guides:
            names = set()
            for path in self.catalog.files_of(skill.files[0]):
                if path.endswith(".md"):
                    names.update(path.removeprefix(skill.folder).removesuffix(".md").split("/"))
            self._guides[skill] = names
        return self._guides[skill]

    def _link_texts(self, path: str) -> set[str]:
        """The names that a file links to a page, as in [`triage` skill](guides/triage.md)."""
        if path not in self._links:
            snapshot = self.catalog.snapshot
            pattern = r"\[(?:the )?[`*]*([\w-]+)[`*]*(?: [Ss]kill)?\]\(([^\s#()]+)"
            links = re.findall(pattern, snapshot.markdown(path).text)
            folder = paths.parent(path)
            self._links[path] = {name for name, target in links if snapshot.exists(paths.join(folder, target))}
        return self._links[path]

    def _markdown(self, reference: Reference) -> Markdown:
        return self.catalog.snapshot.markdown(reference.path)

    @cached_property
    def _names_of_links(self) -> set[str]:
        """Those of the symlinks that lead to a skill's folder, as when one keeps an old name working."""
        snapshot = self.catalog.snapshot
        return {
            paths.name(link)
            for link in snapshot.listing.links
            if f"{snapshot.resolve(link)}/SKILL.md" in self.catalog.by_path
        }

    @cached_property
    def _titles_of_skills(self) -> set[str]:
        return {title[1] for skill in self.catalog.skills if (title := re.search(r"(?m)^# `?([\w:-]+)", skill.body))}

    @cached_property
    def _names_of_guides(self) -> set[str]:
        """Those that supporting pages give themselves in their frontmatter, as skills do."""
        guides = self._texts(path for _, _, path in self.graph.pages if path not in self.catalog.by_path)
        return {match[1] for text in guides if (match := re.match(r"---\nname: ([\w-]+)\ndescription:", text))}

    @cached_property
    def _has_unseen_skills(self) -> bool:
        """Whether a submodule that is not checked out stands where skills are kept."""
        snapshot = self.catalog.snapshot
        likely = (path for path in snapshot.listing.submodules if "skill" in path or path in BY_FOLDER)
        return any(not os.path.exists(f"{snapshot.root}/{path}/.git") for path in likely)

    @cached_property
    def _gitignore_patterns(self) -> list[str]:
        """Those of the root's file, without a final `/` or `/*`."""
        lines = [line.strip() for text in self._texts([".gitignore"]) for line in text.split("\n")]
        return [line.rstrip("/*") for line in lines if not line.startswith(("!", "#"))]

    @cached_property
    def _callers_in_headings(self) -> set[Skill | None]:
        """The skills that name another real skill in a heading, as in `### /stamp`."""
        found = set()
        for each in self.graph.references:
            is_call = each.form == "slash" and each.target is not each.caller
            if is_call and self._markdown(each).line_text(each.line).startswith("#"):
                found.add(each.caller)
        return found

    @cached_property
    def _fetched_by_skills(self) -> set[str]:
        """The skills that a skill here has its user install, as with `skills add acme/skills --skill charts`."""
        return {name for skill in self.catalog.skills for name in wording.installed_skills(skill.body)}

    @cached_property
    def _upstream_plugins(self) -> set[str]:
        """The plugins that a skill has its user install from another marketplace, though one here has their name."""
        manifests = (path for path in self.catalog.snapshot.files if paths.name(path) == "marketplace.json")
        own = "".join(self._texts(manifests))
        texts = self._texts(skill.source for skill in self.catalog.skills)
        installed = (pair for text in texts for pair in wording.installed_plugins(text))
        return {plugin for plugin, marketplace in installed if own and f'"{marketplace}"' not in own}

    @cached_property
    def _required_products(self) -> set[str]:
        """Those that the README says this repository runs on. They have skills and commands of their own."""
        readme = "".join(self._texts(["README.md"]))
        required = {*wording.required_products(readme), *wording.plugins_to_install(readme)}
        return required.difference(self.catalog.plugin_names, ("the", "a", "an"))

    @cached_property
    def _enabled_plugins(self) -> set[str]:
        return enabled_plugins(self.catalog.snapshot) - self.catalog.plugin_names


def _is_an_alias_of(skill: Skill, name: str) -> bool:
    data = skill.frontmatter.data
    aliases = (
        alias
        for key in data
        if re.search(r"alias|synonym|invocation.name|trigger", key)
        for alias in strings(data[key])
    )
    return f"/{name}" in aliases or wording.lists_a_trigger(skill.description, name)
