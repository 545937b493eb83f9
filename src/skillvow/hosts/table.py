"""What each host does with a skill, as one table.

The rows for Claude Code 2.1, Codex 0.177 and OpenCode 1.19 come from runs of those programs; the rest from their
makers' documentation.
"""

from collections.abc import Iterable, Mapping

from msgspec import Struct

SPEC_DESCRIPTION_LIMIT = 1024
SPEC_KEYS = ("name", "description", "license", "compatibility", "metadata", "allowed-tools")


class Host(Struct, frozen=True, eq=False):
    title: str
    folders: tuple[str, ...]
    """Its skills are under `<folder>/skills`."""
    nests: bool
    """Whether it finds `group/skill/SKILL.md`."""
    effects: Mapping[str, str]
    """What it does about each oddity, as the rest of a sentence."""
    description_limit: int = SPEC_DESCRIPTION_LIMIT
    listing_budget: int | None = None
    """Characters for all names and descriptions together."""
    keys: tuple[str, ...] = ()
    bundled: tuple[str, ...] = ()
    """Skills that it ships."""
    commands: tuple[str, ...] = ()


DROPS = "drops this skill"


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


HOSTS = {
    "claude": Host(
        "Claude Code",
        (".claude",),
        nests=False,
        effects={
            "no-frontmatter": "lists it without its description",
            "broken-yaml": "loses its metadata",
            "duplicate-key": "keeps the last",
            "no-name": "falls back on the folder's name",
            "no-description": "lists the body's first line instead",
            "name-mismatch": "answers to both",
            "dashes": "cuts it there",
            "arguments": "replaces it with an argument",
            "shell": "can take it for a shell command",
            "flags": "lets neither the user nor the model invoke it",
        },
        description_limit=1536,
        listing_budget=8000,
        keys=_words(
            "when_to_use argument-hint arguments disable-model-invocation user-invocable disallowed-tools model "
            "effort context agent background hooks paths shell"
        ),
        bundled=_words(
            "batch claude-api code-review dataviz debug deep-research doctor fewer-permission-prompts loop "
            "plugin-authoring run run-skill-generator simplify update-config verify workflow-authoring"
        ),
        commands=_words(
            "add-dir agents bashes branch btw bug chrome clear compact config context copy cost desktop diff effort "
            "exit export extra-usage fast feedback fork goal help hooks ide init insights install-github-app "
            "install-slack-app keybindings login logout mcp memory mobile model output-style permissions plan plugin "
            "plugins pr-comments privacy-settings quit release-notes reload-plugins remote-control remote-env rename "
            "resume review rewind sandbox schedule security-review skills stats status statusline tasks teleport "
            "terminal-setup theme todos ultrareview upgrade usage vim voice workflows"
        ),
    ),
    "codex": Host(
        "Codex",
        (".agents", ".codex"),
        nests=True,
        effects={
            **dict.fromkeys(_words("bom no-frontmatter broken-yaml duplicate-key no-description long-name"), DROPS),
            "linked-file": DROPS,
            "no-name": "falls back on the folder's name",
            "name-mismatch": "knows it by the name only",
        },
        listing_budget=21_700,
        bundled=_words("imagegen openai-docs plugin-creator skill-creator skill-installer"),
        commands=_words("agent approvals apps experimental mention new personality prompts ps undo"),
    ),
    "gemini": Host(
        "Gemini CLI",
        (".gemini",),
        nests=False,
        effects=dict.fromkeys(_words("no-frontmatter no-name no-description"), DROPS),
        commands=_words("about auth chat commands compress directory editor extensions restore settings tools"),
    ),
    "opencode": Host(
        "OpenCode",
        (".opencode",),
        nests=True,
        effects={
            **dict.fromkeys(_words("no-frontmatter broken-yaml duplicate-key no-name"), DROPS),
            "no-description": "does not list it",
            "name-mismatch": "knows it by the name only",
        },
        commands=_words("connect models redo sessions share"),
    ),
    "copilot": Host(
        "Copilot",
        (".github", ".copilot"),
        nests=True,
        effects={"flags": "lets neither the user nor the model invoke it"},
        keys=("user-invocable", "disable-model-invocation"),
        commands=_words("cwd delegate lsp session"),
    ),
    "cursor": Host(
        "Cursor",
        (".cursor",),
        nests=True,
        effects={},
        keys=_words("paths globs disable-model-invocation icon color"),
        commands=_words("add-plugin create-rule create-skill"),
    ),
    "kiro": Host("Kiro", (".kiro",), nests=True, effects={}),
}
CLAUDE = HOSTS["claude"]
BY_FOLDER = {folder: host for host in HOSTS.values() for folder in host.folders}
BUNDLED = frozenset(name for host in HOSTS.values() for name in host.bundled)
HOSTED = frozenset(("docx", "pdf", "pptx", "xlsx"))
"""The document skills that Claude's apps provide."""
COMMANDS = frozenset(name for host in HOSTS.values() for name in host.commands)
KEYS = frozenset((*SPEC_KEYS, *(key for host in HOSTS.values() for key in host.keys)))


def consequence(hosts: Iterable[Host], oddity: str) -> str:
    """A message's tail that says what these hosts do about it.

    >>> consequence([HOSTS["codex"]], "bom")
    '; Codex drops this skill'
    """
    return "".join(f"; {host.title} {host.effects[oddity]}" for host in hosts if oddity in host.effects)
