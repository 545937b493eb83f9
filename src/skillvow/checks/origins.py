"""Signs that a skill, or some of its pages, were written elsewhere. The next update would undo a repair."""

import re
from collections import Counter
from functools import cached_property

from skillvow.core import globs, paths
from skillvow.core.past import Past
from skillvow.hosts.usage import is_claudes_home_folder
from skillvow.references.links import parsable_markdown
from skillvow.references.paths import enclosing_plugin_root
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_CODEX_MARKER = ".codex-system-skills.marker"
_KEYS_OF_A_FORK = ("upstream", "forked_from", "forked-from")
_TOP_OF_A_REPOSITORY = ("LICENSE", "README.md", ".github", ".gitignore", "CONTRIBUTING.md")
_UPDATER = r"(?i)(?:^|/)[\w-]*(?:sync|update|fetch|rebuild|refresh|scrape|crawl|download|vendor)[\w-]*\.(?:sh|py|m?[jt]s|ya?ml)$"
_VENDORED_IN_THE_TITLE = r"(?i)\s*(?:# )?(?:vendored\b|[^\n]*\(vendored\))"
_LINKER = r"(?i)(?:sync|link|install)[\w-]*\.(?:sh|py|m?[jt]s)$"
_FOLDER_OF_A_DUMP = r"/(?:raw|scraped|crawled|fetched|downloaded|snapshots|mirror(?:ed)?|official[-_]docs)/"
_SAYS_WHEN_IT_WAS_FETCHED = r"---\n(?:\w.*\n){0,10}?(?:fetched|scraped|crawled|downloaded)(?:_at|At|_on)?: "
_DOWNLOADS = r"(?i)clone|\b(?:curl|wget|urlopen|requests\.get|fetch\()"


class Origins:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._past = Past(catalog.snapshot)
        self._installed: dict[Skill, bool] = {}
        self._downloaded: dict[Skill, list[str]] = {}

    def is_installed(self, skill: Skill) -> bool:
        if skill not in self._installed:
            self._installed[skill] = self._has_a_sign_of_an_install(skill)
        return self._installed[skill]

    def _has_a_sign_of_an_install(self, skill: Skill) -> bool:
        """Whether a lock file, a marker or a README says so, or the skill has an outside author."""
        if not self._catalog.installed_names.isdisjoint((skill.name, skill.frontmatter.text("name"))):
            return True
        if self._catalog.snapshot.is_file(paths.join(paths.parent(skill.folder), _CODEX_MARKER)):
            return True
        if any(map(self._is_called_vendored, paths.ancestors(skill.source))):
            return True
        if self._is_marked_as_vendored(skill) or self._has_an_installers_record(skill):
            return True
        if not skill.is_the_projects_own:
            is_collected = not any(copy.has_host for copy in skill.copies) and self._lies_in_a_copied_repository(skill)
            return is_collected or self._has_an_outside_author(skill)
        if skill.frontmatter.meta("github-tree-sha"):
            return True  # `gh skill install` writes it
        outer = self._catalog.owner(skill.folder)
        if outer is not None and outer.name in self._catalog.installed_names:
            return True
        if self._lies_in_a_copied_repository(skill):
            return True
        return self._has_an_outside_author(skill) or self._stands_out_as_published(skill)

    def is_an_installed_plugin(self, path: str) -> bool:
        """Whether it lies in one of Claude Code's copies in `~/.claude`. The settings give the path of a local one."""
        folder = re.match(r"plugins/(?:cache|marketplaces)/[^/]+", path)
        if folder is None or not is_claudes_home_folder(self._catalog.snapshot):
            return False
        settings = parsable_markdown(self._catalog, "settings.json")
        return settings is None or f'{folder[0]}"' not in settings.text

    def is_a_fork(self, skill: Skill) -> bool:
        return any(skill.frontmatter.meta(key) for key in _KEYS_OF_A_FORK)

    def _lies_in_a_copied_repository(self, skill: Skill) -> bool:
        """Whether a folder below a `skills/` has a licence, a README and its own settings for git or GitHub."""
        snapshot = self._catalog.snapshot
        for folder in paths.ancestors(skill.source):
            names = {name for name in _TOP_OF_A_REPOSITORY if snapshot.exists(paths.join(folder, name))}
            is_in_a_hosts_folder = skill.is_the_projects_own and "/skills/" in folder
            # GitHub reads `.github` only at a repository's root, so one further down came with a copy.
            has_its_own_github_folder = folder.startswith("skills/") and ".github" in names
            if (is_in_a_hosts_folder or has_its_own_github_folder) and names > {"LICENSE", "README.md"}:
                return True
        return False

    def _has_an_installers_record(self, skill: Skill) -> bool:
        """Such as a `.skillhub.json` that says when it was installed."""
        hidden = (path for path in self._catalog.snapshot.under(skill.folder) if path.startswith(f"{skill.folder}/."))
        records = (parsable_markdown(self._catalog, path) for path in hidden if path.endswith(".json"))
        return any(record and re.search(r'"installed(?:At|_at)"', record.text) for record in records)

    def _is_marked_as_vendored(self, skill: Skill) -> bool:
        """The last line that covers the skill decides."""
        settings = [setting for folder, setting in self._vendored_folders if globs.covers([folder], skill.source)]
        return bool(settings) and settings[-1] in ("linguist-vendored", "linguist-vendored=true")

    @cached_property
    def _vendored_folders(self) -> list[tuple[str, str]]:
        """Each folder for which .gitattributes sets or unsets `linguist-vendored`, with that setting."""
        attributes = parsable_markdown(self._catalog, ".gitattributes")
        pattern = r"(?m)^/?([\w./-]+?)/\*{1,2} (?:.* )?([-!]?linguist-vendored\S*)"
        return re.findall(pattern, attributes.text) if attributes else []

    def _stands_out_as_published(self, skill: Skill) -> bool:
        """Whether it names no author and has a version and a licence, as fewer than half of the project's skills do."""
        if _author(skill) or not _has_a_version_and_licence(skill):
            return False
        own = [each for each in self._catalog.skills if each.is_the_projects_own]
        return 2 * sum(map(_has_a_version_and_licence, own)) < len(own)

    def _is_called_vendored(self, folder: str) -> bool:
        pages = (parsable_markdown(self._catalog, f"{folder}/{name}") for name in ("README.md", "NOTICE.md") if folder)
        return any(page and re.match(_VENDORED_IN_THE_TITLE, page.text) for page in pages)

    def _has_an_outside_author(self, skill: Skill) -> bool:
        """Whether it was published, by someone who wrote few skills here, made no commit and holds no copyright."""
        author = _author(skill)
        is_published = skill.frontmatter.meta("version") or "license" in skill.frontmatter.data
        if not author or not is_published:
            return False
        authors = self._authors[skill.is_the_projects_own]
        wrote_few = 2 * authors[author] < authors.total()
        # A vendor's bundle may outnumber the project's own skills, which name no author.
        is_in_a_bundle = skill.is_the_projects_own and _has_a_version_and_licence(skill) and authors[""] > 1
        if not (wrote_few or is_in_a_bundle):
            return False
        licence = parsable_markdown(self._catalog, "LICENSE")
        if licence and author in licence.text.lower():
            return False
        return bool(self._past.authors) and author not in self._past.authors

    def is_downloaded(self, skill: Skill, path: str) -> bool:
        """Whether the page says so, or its folder in the skill is named for a dump or filled from the network by a script."""
        folder, slash, _ = path.removeprefix(f"{skill.folder}/").partition("/")
        if not slash or not paths.within(path, skill.folder):
            return False
        page = parsable_markdown(self._catalog, path)
        is_in_a_dump = re.search(_FOLDER_OF_A_DUMP, "/" + path.removeprefix(skill.folder))
        if is_in_a_dump or (page and re.match(_SAYS_WHEN_IT_WAS_FETCHED, page.text)):
            return True
        if skill not in self._downloaded:
            whole_name = rf"[/\"']{re.escape(skill.name)}[/\"'\n]"
            self._downloaded[skill] = [
                text
                for script, text in self._updaters.items()
                if self._catalog.owner(script) is skill or re.search(whole_name, text)
            ]
        if any(re.search(rf"[/\"']{re.escape(folder)}\b", text) for text in self._downloaded[skill]):
            return True
        return self._is_in_a_mirrored_plugin(skill)

    def _is_in_a_mirrored_plugin(self, skill: Skill) -> bool:
        """Whether a script of its plugin fills the plugin's whole folder of skills."""
        root = enclosing_plugin_root(self._catalog, skill.path)
        scripts = (text for path, text in self._updaters.items() if root and paths.within(path, root))
        return any(re.search(r"/skills/?[\"'\n]", text) for text in scripts)

    def is_linked_by_a_script(self, path: str) -> bool:
        """Whether it is a symlink into its author's checkout, in a folder whose links each user makes with a script."""
        snapshot = self._catalog.snapshot
        target = snapshot.listing.links.get(path, "")
        if not target.startswith("/") or not any(skill.files for skill in self._catalog.resolve(paths.name(target))):
            return False
        return any(paths.name(paths.parent(path)) in text for text in self._linkers)

    @cached_property
    def _linkers(self) -> list[str]:
        """The text of each script that makes symlinks and is named for it."""
        files = (path for path in self._catalog.snapshot.files if re.search(_LINKER, path))
        scripts = (parsable_markdown(self._catalog, path) for path in files)
        return [script.text for script in scripts if script and re.search(r"\bln -s|symlink", script.text)]

    @cached_property
    def _authors(self) -> dict[bool, Counter[str]]:
        """Of the project's own skills, and of those that it publishes."""
        authors: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
        for skill in self._catalog.skills:
            authors[skill.is_the_projects_own][_author(skill)] += 1
        return authors

    @cached_property
    def _updaters(self) -> dict[str, str]:
        """The text of each script that downloads something and is named for it."""
        scripts = (path for path in self._catalog.snapshot.files if re.search(_UPDATER, paths.name(path)))
        readable = {path: read.text for path in scripts if (read := parsable_markdown(self._catalog, path))}
        return {path: text for path, text in readable.items() if "skill" in path + text and re.search(_DOWNLOADS, text)}


def _has_a_version_and_licence(skill: Skill) -> bool:
    frontmatter = skill.frontmatter
    return "license" in frontmatter.data and bool(frontmatter.data.get("version") or frontmatter.meta("version"))


def _author(skill: Skill) -> str:
    """The first word of the name, in lower case."""
    word = re.search(r"\w+", str(skill.frontmatter.meta("author") or ""))
    return word[0].lower() if word else ""
