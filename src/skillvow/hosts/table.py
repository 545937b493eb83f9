"""What each host does with a skill, as one table.

The rows for Claude Code 2.1, Codex 0.177, Gemini CLI 0.72, Copilot CLI 1.0 and OpenCode 1.19 come from runs of those
programs; the rest from their makers' documentation.
"""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from skillvow.hosts.behaviour import Effect, Oddity

SPEC_DESCRIPTION_LIMIT = 1024
SPEC_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")


class Host(Struct, frozen=True, eq=False):
    title: str
    folders: tuple[str, ...]
    """The folders that it owns. Its skills are under `<folder>/skills`."""
    project_dirs: tuple[str, ...]
    """Every folder of skills that it reads in a project, whether it owns it or not."""
    home_dirs: tuple[str, ...]
    """Every folder of skills that it reads in the user's home."""
    nests: bool
    """Whether it finds `group/skill/SKILL.md`."""
    effects: Mapping[Oddity, Effect]
    """What it does about each oddity. It ignores those that are left out, as far as we know."""
    finds_inner_skills: bool = False
    """Whether it takes a SKILL.md inside another skill for a skill of its own."""
    signs: tuple[str, ...] = ()
    """Files and folders at a project's root which show that people use it there."""
    skills_dir_names: tuple[str, ...] = ("skills",)
    """What the folder of skills inside one of its `folders` may be called."""
    description_limit: int = SPEC_DESCRIPTION_LIMIT
    cuts_description: bool = True
    """False if it keeps a description that is over the limit."""
    listing_budget: int | None = None
    """Characters for all names and descriptions together."""
    bundled_characters: int = 0
    """What its own skills take of the budget. Given for a host that leaves out the descriptions that do not fit."""
    may_omit_descriptions: bool = False
    """It can list names and paths alone, and did so by default when it was run."""
    keys: tuple[str, ...] = ()
    """The frontmatter keys that it reads beyond the specification's."""
    bundled: tuple[str, ...] = ()
    """Skills that it ships."""
    commands: tuple[str, ...] = ()
    """Its built-in slash commands."""

    def listing_room(self, budget: int | None = None) -> int | None:
        """The characters left for other skills than its own, of `budget` or else of its default. None is no limit."""
        budget = budget or self.listing_budget
        return None if budget is None else max(budget - self.bundled_characters, 0)


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


HOSTS = {
    "claude": Host(
        title="Claude Code",
        folders=(".claude",),
        project_dirs=(".claude/skills",),
        home_dirs=(".claude/skills",),
        signs=("CLAUDE.md", ".claude"),
        nests=False,
        effects={
            Oddity.NO_FRONTMATTER: Effect.LISTS_NAME_ONLY,
            Oddity.CLOSED_BY_DOTS: Effect.LISTS_NAME_ONLY,
            Oddity.BROKEN_YAML: Effect.LOSES_METADATA,
            Oddity.UNINDENTED_LINE: Effect.LOSES_METADATA,
            Oddity.DUPLICATE_KEY: Effect.KEEPS_LAST,
            Oddity.NO_NAME: Effect.USES_FOLDER_NAME,
            Oddity.NAME_MISMATCH: Effect.USES_BOTH_NAMES,
            Oddity.NO_DESCRIPTION: Effect.LISTS_FIRST_LINE,
            Oddity.DASHES_IN_DESCRIPTION: Effect.CUTS,
            Oddity.USER_ONLY: Effect.HIDES,
            Oddity.NOT_INVOCABLE: Effect.BLOCKS,
            Oddity.PATH_SCOPED: Effect.HIDES,
            Oddity.DOLLAR_DIGIT: Effect.INSERTS_ARGUMENT,
            Oddity.BANG_BACKTICK: Effect.RUNS_SHELL,
        },
        description_limit=1536,
        listing_budget=30_000,
        bundled_characters=7000,
        keys=_words(
            "when_to_use argument-hint arguments disable-model-invocation user-invocable disallowed-tools model "
            "effort context agent background hooks paths shell"
        ),
        bundled=_words(
            "batch claude-api code-review dataviz debug deep-research doctor fewer-permission-prompts "
            "keybindings-help loop plugin-authoring run run-skill-generator simplify update-config verify "
            "workflow-authoring"
        ),
        commands=_words(
            "add-dir advisor agents allowed-tools android autofix-pr background bashes bg branch btw bug cd "
            "checkpoint chrome clear color compact config context continue copy cost design-login design-sync desktop "
            "diff effort exit export extra-usage fast feedback focus fork goal heapdump help hooks ide init insights "
            "install-github-app install-slack-app ios keybindings login logout mcp memory mobile model output-style "
            "passes permissions plan plugin plugins powerup pr-comments privacy-settings proactive quit radio rc "
            "recap release-notes reload-plugins reload-skills remote-control remote-env rename reset resume review "
            "rewind routines sandbox schedule scroll-speed security-review setup-bedrock setup-vertex skill-doctor "
            "skills stats status statusline stickers stop subtask tasks team-onboarding teleport terminal-setup theme "
            "todos tp tui ultraplan ultrareview upgrade usage usage-credits vim voice web-setup workflows"
        ),
    ),
    "codex": Host(
        title="Codex",
        folders=(".agents", ".codex"),
        project_dirs=(".agents/skills", ".codex/skills"),
        home_dirs=(".agents/skills", ".codex/skills"),
        signs=(".codex", ".codex-plugin"),
        finds_inner_skills=True,
        nests=True,
        effects={
            Oddity.IN_DOT_FOLDER: Effect.DROPS,
            Oddity.LINKED_FILE: Effect.DROPS,
            Oddity.BOM: Effect.DROPS,
            Oddity.NO_FRONTMATTER: Effect.DROPS,
            Oddity.CLOSED_BY_DOTS: Effect.DROPS,
            Oddity.BROKEN_YAML: Effect.DROPS,
            Oddity.DUPLICATE_KEY: Effect.DROPS,
            Oddity.NO_NAME: Effect.USES_FOLDER_NAME,
            Oddity.LONG_NAME: Effect.DROPS,
            Oddity.NAME_MISMATCH: Effect.USES_WRITTEN_NAME,
            Oddity.NO_DESCRIPTION: Effect.DROPS,
            Oddity.DESCRIPTION_NOT_TEXT: Effect.DROPS,
            Oddity.METADATA_NOT_A_MAPPING: Effect.DROPS,
            Oddity.NO_IMPLICIT_INVOCATION: Effect.HIDES,
        },
        listing_budget=21_700,
        may_omit_descriptions=True,
        bundled=_words("imagegen openai-docs plugin-creator skill-creator skill-installer"),
        commands=_words("agent approvals apps experimental mention new personality prompts ps undo"),
    ),
    "gemini": Host(
        title="Gemini CLI",
        folders=(".gemini",),
        project_dirs=(".agents/skills", ".gemini/skills"),
        home_dirs=(".agents/skills", ".gemini/skills"),
        signs=_words(
            "GEMINI.md gemini-extension.json .gemini/settings.json .gemini/skills .gemini/commands .gemini/agents"
        ),
        cuts_description=False,
        nests=False,
        effects={
            Oddity.IN_DOT_FOLDER: Effect.DROPS,
            Oddity.NO_FRONTMATTER: Effect.DROPS,
            Oddity.CLOSED_BY_DOTS: Effect.DROPS,
            Oddity.NO_NAME: Effect.DROPS,
            Oddity.NAME_MISMATCH: Effect.USES_WRITTEN_NAME,
            Oddity.NO_DESCRIPTION: Effect.DROPS,
        },
        bundled=_words("antigravity-support"),
        commands=_words("about auth chat commands compress directory editor extensions restore settings tools"),
    ),
    "opencode": Host(
        title="OpenCode",
        folders=(".opencode",),
        project_dirs=(".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills"),
        home_dirs=_words(
            ".config/opencode/skills .config/opencode/skill .opencode/skills .opencode/skill "
            ".agents/skills .claude/skills"
        ),
        finds_inner_skills=True,
        skills_dir_names=("skills", "skill"),
        signs=("opencode.json", "opencode.jsonc", ".opencode"),
        cuts_description=False,
        nests=True,
        effects={
            Oddity.IN_DOT_FOLDER: Effect.DROPS,
            Oddity.NO_FRONTMATTER: Effect.DROPS,
            Oddity.CLOSED_BY_DOTS: Effect.DROPS,
            Oddity.BROKEN_YAML: Effect.DROPS,
            Oddity.UNQUOTED_VALUE: Effect.DROPS,
            Oddity.DUPLICATE_KEY: Effect.DROPS,
            Oddity.NO_NAME: Effect.DROPS,
            Oddity.NAME_NOT_TEXT: Effect.DROPS,
            Oddity.NAME_MISMATCH: Effect.USES_WRITTEN_NAME,
            Oddity.NO_DESCRIPTION: Effect.HIDES,
            Oddity.DESCRIPTION_NOT_TEXT: Effect.DROPS,
        },
        bundled=_words("customize-opencode"),
        commands=_words("connect models redo sessions share"),
    ),
    "copilot": Host(
        title="Copilot",
        folders=(".github", ".copilot"),
        project_dirs=(".github/skills", ".agents/skills", ".claude/skills"),
        home_dirs=(".copilot/skills", ".agents/skills"),
        signs=_words(
            ".github/copilot-instructions.md .github/instructions .github/skills .github/agents .github/prompts "
            ".github/plugin .github/copilot .github/workflows/copilot-setup-steps.yml .copilot"
        ),
        cuts_description=False,
        nests=True,
        effects={
            Oddity.IN_DOT_FOLDER: Effect.DROPS,
            Oddity.NO_FRONTMATTER: Effect.DROPS,
            Oddity.CLOSED_BY_DOTS: Effect.DROPS,
            Oddity.BROKEN_YAML: Effect.DROPS,
            Oddity.UNQUOTED_COLON: Effect.DROPS,
            Oddity.UNQUOTED_VALUE: Effect.DROPS,
            Oddity.DUPLICATE_KEY: Effect.DROPS,
            Oddity.NO_NAME: Effect.USES_FOLDER_NAME,
            Oddity.NAME_NOT_TEXT: Effect.DROPS,
            Oddity.LONG_NAME: Effect.DROPS,
            Oddity.NAME_MISMATCH: Effect.USES_WRITTEN_NAME,
            Oddity.SYMBOL_IN_NAME: Effect.DROPS,
            Oddity.DESCRIPTION_NOT_TEXT: Effect.DROPS,
            Oddity.LONG_DESCRIPTION: Effect.DROPS,
            Oddity.HINT_NOT_TEXT: Effect.DROPS,
            Oddity.TOOLS_NOT_TEXT: Effect.DROPS,
            Oddity.FLAG_NOT_BOOLEAN: Effect.DROPS,
            Oddity.USER_ONLY: Effect.HIDES,
            Oddity.NOT_INVOCABLE: Effect.BLOCKS,
        },
        keys=("user-invocable", "disable-model-invocation"),
        bundled=_words("customize-cloud-agent github-pr-media"),
        commands=_words(
            "allow-all autopilot chronicle cwd delegate fleet list-dirs lsp reset-allowed-tools session subagents"
        ),
    ),
    "cursor": Host(
        title="Cursor",
        folders=(".cursor",),
        project_dirs=(".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"),
        home_dirs=(".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"),
        cuts_description=False,
        nests=True,
        effects={Oddity.USER_ONLY: Effect.HIDES},
        keys=_words("paths globs disable-model-invocation icon color"),
        commands=_words("add-plugin create-rule create-skill"),
    ),
    "kiro": Host(
        title="Kiro",
        folders=(".kiro",),
        project_dirs=(".kiro/skills",),
        home_dirs=(".kiro/skills",),
        cuts_description=False,
        nests=False,
        effects={},
    ),
}
CLAUDE = HOSTS["claude"]
OBSERVED_HOSTS = ("claude", "codex", "gemini", "copilot", "opencode")
"""Those whose rows come from runs."""
BY_FOLDER = {folder: host for host in HOSTS.values() for folder in host.folders}
READERS = {
    skills_dir: tuple(host for host in HOSTS.values() if skills_dir in host.project_dirs)
    for each in HOSTS.values()
    for skills_dir in each.project_dirs
}
"""The hosts that read each folder of skills in a project."""
HOME_ONLY_FOLDERS = frozenset((".copilot",))
"""Folders whose skills a host reads in the user's home, and not in a project."""
BUNDLED = frozenset(name for host in HOSTS.values() for name in host.bundled)
HOSTED = frozenset(
    (
        *("docx", "pdf", "pptx", "xlsx", "pdf-reading", "file-reading", "artifact-design", "schedule"),
        *("security-review", "frontend-design", "webapp-testing", "mcp-builder", "canvas-design", "theme-factory"),
    )
)
"""The skills that Claude's apps and its maker's plugins provide, and the built-in commands that are called as skills."""
COMMANDS = frozenset(name for host in HOSTS.values() for name in host.commands)
KEYS = frozenset((*SPEC_KEYS, *(key for host in HOSTS.values() for key in host.keys)))


def consequence(hosts: Iterable[Host], oddity: Oddity) -> str:
    """The end of a message, which says what these hosts do about the oddity.

    >>> consequence([HOSTS["codex"]], Oddity.BOM)
    '; Codex drops this skill'
    """
    return "".join(f"; {host.title} {host.effects[oddity].value}" for host in hosts if oddity in host.effects)


def describe_oddity(oddity: Oddity, hosts: Iterable[Host]) -> str:
    """The oddity, and what these hosts do about it."""
    return oddity.value + consequence(hosts, oddity)
