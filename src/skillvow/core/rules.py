"""The table of rules: every finding code, with its default level, its meaning and its way out.

The audit runs the checks that this table names, and `scripts/findings_page.py` writes docs/findings.md from it.
"""

from enum import Enum
from typing import Literal

from msgspec import Struct

Level = Literal["fail", "warn", "note"]


class RuleGroup(Enum):
    """A section of docs/findings.md. The value is its heading."""

    FILES = "Files"
    SKILLS = "Skills"
    REFERENCES = "References"
    STANDING = "Standing"
    CONTRACTS = "Contracts"
    HANDOFFS = "Handoffs"
    ROUTING = "Routing"
    TESTS = "Tests and drift"


class Rule(Struct, frozen=True, kw_only=True):
    level: Level
    group: RuleGroup
    meaning: str
    remedy: str
    checks: tuple[str, ...] = ()
    """The modules in `skillvow.checks` that look for it. Empty for a code that `skillvow check` never reports."""


RULES: dict[str, Rule] = {
    "file-unreadable": Rule(
        level="fail",
        group=RuleGroup.FILES,
        meaning="A file cannot be opened or parsed, is not UTF-8, or has the markers of a merge.",
        remedy="Save it as UTF-8, correct its syntax or permissions, or `exclude` it.",
        checks=("skill_files", "unreadable", "git_leftovers"),
    ),
    "too-large": Rule(
        level="fail",
        group=RuleGroup.FILES,
        meaning="A file is past a limit of size, nesting or YAML aliases.",
        remedy="Split it, or `exclude` it.",
        checks=("skill_files", "unreadable"),
    ),
    "frontmatter-missing": Rule(
        level="fail",
        group=RuleGroup.SKILLS,
        meaning="SKILL.md has no frontmatter, or something stands above it.",
        remedy="Start the file with `---`, `name`, `description` and `---`.",
        checks=("skill_files",),
    ),
    "frontmatter-invalid": Rule(
        level="fail",
        group=RuleGroup.SKILLS,
        meaning="The frontmatter is not YAML, repeats a key, or has a name that is no string.",
        remedy="`skillvow check --fix` adds missing quotes; correct the rest by hand.",
        checks=("skill_files",),
    ),
    "name-invalid": Rule(
        level="fail",
        group=RuleGroup.SKILLS,
        meaning="The name is missing, or against the Agent Skills specification.",
        remedy="Use up to 64 lower-case letters, digits and single hyphens.",
        checks=("skill_files",),
    ),
    "description-invalid": Rule(
        level="fail",
        group=RuleGroup.SKILLS,
        meaning="The description is missing, empty or over the host's limit.",
        remedy="Say what the skill does and when to use it, in at most 1,024 characters.",
        checks=("skill_files",),
    ),
    "skill-not-loaded": Rule(
        level="fail",
        group=RuleGroup.SKILLS,
        meaning="The skill's host never sees it.",
        remedy="Remove the cause that the message names. `skillvow check --fix` repairs a BOM and the file name's case.",
        checks=(
            *("skill_paths", "skill_files", "strict_hosts", "stray_skills", "inner_skills", "git_leftovers"),
            "folderless_skills",
        ),
    ),
    "duplicate-name": Rule(
        level="fail",
        group=RuleGroup.SKILLS,
        meaning="Two folders under one root claim one name. A plugin's command that hides its skill only warns.",
        remedy="Rename or remove one of them.",
        checks=("clashes", "hidden_skills"),
    ),
    "link-broken": Rule(
        level="fail",
        group=RuleGroup.SKILLS,
        meaning="A link names a missing file in the skill's own folder.",
        remedy="Add the file or correct the link.",
        checks=("links",),
    ),
    "link-unresolved": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="A link works only from another folder, or a link or symlink leads to nothing outside a skill.",
        remedy="Write the link relative to the file that holds it.",
        checks=("links", "symlinks", "readme_links"),
    ),
    "anchor-missing": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="A link's `#heading` is not in the Markdown file that it leads to.",
        remedy="Write the heading's anchor as GitHub forms it, or restore the heading.",
        checks=("anchors",),
    ),
    "file-missing": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="A sentence, command, hook or MCP server names a file of the repository that is not there. "
        "Under `--since`, it fails if the change removed the file.",
        remedy="Correct the path, or restore the file.",
        checks=("named_files", "hook_scripts", "mcp_scripts", "codex_sidecars"),
    ),
    "artifact-unwritten": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="A skill reads a path that none writes, and another writes a near twin. "
        "Under `--since`, also a path or heading that the change took away from a reader.",
        remedy="Use one path, or one heading, in both skills.",
        checks=("artifacts",),
    ),
    "file-not-shipped": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="A named file is here, but not at that path for someone who installs the skill, or a hook counts on a variable that is not set.",
        remedy="Commit the file inside the skill or plugin, and name it from `${CLAUDE_SKILL_DIR}`.",
        checks=("named_files", "links", "hook_scripts", "mcp_scripts", "frontmatter_hooks", "codex_links"),
    ),
    "script-not-executable": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="A script is run directly, and git has it without the execute bit.",
        remedy="Set the bit and commit it, or hand the script to its interpreter.",
        checks=("named_files", "hook_scripts", "mcp_scripts"),
    ),
    "manifest-invalid": Rule(
        level="fail",
        group=RuleGroup.SKILLS,
        meaning="A host refuses a manifest, or cannot load a part that it names.",
        remedy="Correct the key that the message names. Paths start with `./`, at the plugin's root.",
        checks=(
            *("manifests", "manifest_keys", "hook_shapes", "mcp_servers", "dependencies"),
            *("plugin_listing", "stray_manifests", "stray_parts", "other_manifests", "codex_parts"),
        ),
    ),
    "manifest-mismatch": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="A marketplace's entry and its plugin disagree on the name or the version, a list leaves out a plugin or a part, or the README installs a plugin by a wrong name.",
        remedy="Make them agree, keep the version in plugin.json alone, or add the entry.",
        checks=("manifest_mismatches", "unlisted_plugins", "unlisted_parts", "enabled_plugins", "readme_installs"),
    ),
    "name-mismatch": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="The name differs from the folder.",
        remedy="Give both the same name.",
        checks=("skill_files",),
    ),
    "description-truncated": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="An unquoted ` #`, or under Claude Code a `---` or a long `when_to_use`, cuts the description short.",
        remedy="`skillvow check --fix` quotes a `#`; reword a `---`; shorten `when_to_use`.",
        checks=("skill_files",),
    ),
    "mirror-differs": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="The bodies of a skill's copies for two hosts have drifted apart.",
        remedy="Copy one over the other, or replace one folder with a symlink.",
        checks=("mirrors",),
    ),
    "skill-not-invocable": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="A skill tells the model to invoke one that sets `disable-model-invocation`.",
        remedy="Drop the flag, or have the skill ask the user to run it.",
        checks=("references",),
    ),
    "listing-overflow": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="The descriptions together exceed the host's listing budget.",
        remedy="Shorten descriptions, or set `disable-model-invocation` on skills that only people start.",
        checks=("clashes",),
    ),
    "host-quirk": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="The skill loads, but a host misreads it or may, or another host that reads its folder drops it.",
        remedy="Rename or rewrite what the message names, unless you mean it.",
        checks=(
            *("skill_paths", "skill_files", "strict_hosts", "quirks", "load_commands"),
            *("frontmatter_hooks", "codex_sidecars", "early_ends"),
        ),
    ),
    "agent-invalid": Rule(
        level="warn",
        group=RuleGroup.SKILLS,
        meaning="An agent has no frontmatter, or an agent, command or prompt breaks YAML or its host's rules.",
        remedy="Give the file valid YAML frontmatter, with the keys and values that its host requires.",
        checks=("agent_files", "agent_tools", "frontmatter_hooks"),
    ),
    "unknown-agent": Rule(
        level="warn",
        group=RuleGroup.REFERENCES,
        meaning="A file names an agent, command or MCP server that does not exist, or a plugin's tool without its prefix.",
        remedy="Correct the name, or list an agent or command from elsewhere under `external`.",
        checks=("agent_names", "agent_spellings", "command_names", "mcp_tools"),
    ),
    "unknown-skill-invoked": Rule(
        level="fail",
        group=RuleGroup.REFERENCES,
        meaning="A reference that can only mean a skill names none.",
        remedy="Correct or remove it, or list the skill under `external`.",
        checks=("references", "unloaded", "contracts", "manifests"),
    ),
    "unknown-skill-mentioned": Rule(
        level="warn",
        group=RuleGroup.REFERENCES,
        meaning="A name that is plainly meant as a skill names none.",
        remedy="Correct or remove it, or list the skill under `external`.",
        checks=("references", "wrong_calls", "default_prompts"),
    ),
    "unknown-skill-in-test": Rule(
        level="fail",
        group=RuleGroup.REFERENCES,
        meaning="A test's marker names a skill that does not exist.",
        remedy="Correct or remove the marker.",
        checks=("references",),
    ),
    "untested": Rule(
        level="fail",
        group=RuleGroup.STANDING,
        meaning="No test names the skill.",
        remedy="Put `# tests-skill: ID` in a test, bind tests with `[tests] bind`, or give the skill cases.",
    ),
    "unused": Rule(
        level="fail",
        group=RuleGroup.STANDING,
        meaning="Nothing invokes the skill.",
        remedy="Reference it from AGENTS.md, an agent, a command or a used skill, or set `metadata.status: draft`.",
    ),
    "failing": Rule(
        level="fail",
        group=RuleGroup.STANDING,
        meaning="The last run of one of the skill's tests failed.",
        remedy="Mend what failed, then run `skillvow test`. `skillvow show SKILL` prints why a case's kept run failed.",
    ),
    "unevidenced": Rule(
        level="warn",
        group=RuleGroup.STANDING,
        meaning="A test names the skill, but has no run on today's files.",
        remedy="Run `skillvow test` or `skillvow record`, and commit .skillvow/evidence.",
    ),
    "undocumented": Rule(
        level="warn",
        group=RuleGroup.STANDING,
        meaning="Git tracks no page for the skill.",
        remedy="Run `skillvow docs`, and add the pages to git.",
    ),
    "page-outdated": Rule(
        level="warn",
        group=RuleGroup.STANDING,
        meaning="A page that `skillvow docs` wrote no longer matches its skill.",
        remedy="Run `skillvow docs`.",
    ),
    "unenforced": Rule(
        level="warn",
        group=RuleGroup.STANDING,
        meaning="A change to the skill selects no CI gate that runs `skillvow verify` and can fail.",
        remedy="`skillvow init` writes such a workflow.",
    ),
    "input-untracked": Rule(
        level="warn",
        group=RuleGroup.STANDING,
        meaning="A test depends on a file that git does not track.",
        remedy="Add the file to git, or have git ignore it.",
    ),
    "state-ignored": Rule(
        level="warn",
        group=RuleGroup.STANDING,
        meaning="Git ignores the ledger or the baseline, so neither this clone nor CI reads it.",
        remedy="Stop ignoring `.skillvow/`. What should stay local in it ignores itself.",
    ),
    "evidence-unreadable": Rule(
        level="warn",
        group=RuleGroup.STANDING,
        meaning="A ledger entry or drift window is damaged, or from a newer release.",
        remedy="Run its test again, or delete the entry.",
    ),
    "contract-invalid": Rule(
        level="fail",
        group=RuleGroup.CONTRACTS,
        meaning="A schema, check or recovery in a contract does not compile.",
        remedy="Correct the JSON Schema, or the `check:` or `recover:` span, that the message names.",
        checks=("contracts",),
    ),
    "contract-example": Rule(
        level="fail",
        group=RuleGroup.CONTRACTS,
        meaning="One of a contract's own valid examples breaks it.",
        remedy="Correct the example or the contract.",
        checks=("contracts",),
    ),
    "contract-conflict": Rule(
        level="warn",
        group=RuleGroup.CONTRACTS,
        meaning="One path is both read-only and written.",
        remedy="Say one or the other. Until then a write beats a read.",
        checks=("contracts",),
    ),
    "cel-unchecked": Rule(
        level="note",
        group=RuleGroup.CONTRACTS,
        meaning="A contract has CEL checks, which this machine can neither compile nor try on its examples.",
        remedy="Install `cel-expr-python`, or check on a system that it has a wheel for.",
    ),
    "contract-placeholder": Rule(
        level="warn",
        group=RuleGroup.CONTRACTS,
        meaning="Template text such as `[SKILL_NAME]` is left in a contract.",
        remedy="Fill it in or delete it.",
        checks=("contracts",),
    ),
    "handoff-mismatch": Rule(
        level="fail",
        group=RuleGroup.CONTRACTS,
        meaning="A producer's output schema does not guarantee what its consumer's input schema needs.",
        remedy="Tighten the producer's schema or loosen the consumer's.",
        checks=("contracts",),
    ),
    "handoff-gap": Rule(
        level="warn",
        group=RuleGroup.CONTRACTS,
        meaning="A consumer needs a file, field or value that its producer does not guarantee. "
        "It is a failure when the change under review caused it.",
        remedy="Use the same path and field in both file tables.",
        checks=("promises",),
    ),
    "contract-unkept": Rule(
        level="warn",
        group=RuleGroup.CONTRACTS,
        meaning="A skill's output template lacks a heading, label or path that its contract guarantees. "
        "It is a failure when the change under review caused it.",
        remedy="Put it back in the template, or change the contract and its consumers.",
        checks=("promises",),
    ),
    "handoff-unchecked": Rule(
        level="note",
        group=RuleGroup.CONTRACTS,
        meaning="Whether a producer guarantees what its consumer needs cannot be decided.",
        remedy="Write the field the same way on both sides.",
        checks=("contracts", "promises"),
    ),
    "schema": Rule(
        level="fail",
        group=RuleGroup.CONTRACTS,
        meaning="A document breaks its JSON Schema.",
        remedy="Give the field that the message names a value that the schema allows.",
    ),
    "hard-constraint": Rule(
        level="fail",
        group=RuleGroup.CONTRACTS,
        meaning="A hard rule of the contract is broken.",
        remedy="Make the output again, or change the rule.",
    ),
    "soft-constraint": Rule(
        level="warn",
        group=RuleGroup.CONTRACTS,
        meaning="A soft rule of the contract is broken.",
        remedy="Its `recover:` says what is done about it.",
    ),
    "input-missing": Rule(
        level="fail",
        group=RuleGroup.CONTRACTS,
        meaning="No file matches one that the skill needs.",
        remedy="Run the upstream skill first.",
    ),
    "field-missing": Rule(
        level="fail",
        group=RuleGroup.CONTRACTS,
        meaning="A file lacks a field that the contract asks for.",
        remedy="Add the heading or label.",
    ),
    "boundary": Rule(
        level="fail",
        group=RuleGroup.CONTRACTS,
        meaning="A file outside the skill's boundary was changed.",
        remedy="Undo the change, or widen the contract.",
    ),
    "authoring-blocked": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="An authoring handoff still lists something as blocking.",
        remedy="Get the author's answer to each blocking item, and take it off the list.",
    ),
    "authoring-inconsistent": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="An authoring handoff disagrees with itself, or names a path that it may not.",
        remedy="Make the field that the message names agree with the rest, or give it an allowed path.",
    ),
    "asset-missing": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="No file declares a context or lens that is required or reused.",
        remedy="Add the file, or correct its id or path.",
        checks=("assets",),
    ),
    "off-site": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="A route or source is not an https page of the site, or breaks its slug grammar.",
        remedy="Cite the site's own page.",
    ),
    "floor-missing": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="A health, identity or commerce intent lacks an entry of the do-not-claim floor.",
        remedy="Add the entries to `do_not_claim`.",
    ),
    "boundary-unacknowledged": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="A health intent does not acknowledge the site's boundary.",
        remedy="Read the boundary, then set `boundary_acknowledged`.",
    ),
    "forbidden-claim": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="A claim, or a sentence of the answer, asserts a do-not-claim entry.",
        remedy="Remove it or deny it.",
    ),
    "forbidden-paraphrase": Rule(
        level="warn",
        group=RuleGroup.HANDOFFS,
        meaning="A model finds that a sentence asserts a do-not-claim entry in other words.",
        remedy="Read it, and remove it if it does.",
    ),
    "claim-contradicted": Rule(
        level="warn",
        group=RuleGroup.HANDOFFS,
        meaning="A model finds that an inferred claim's page contradicts it.",
        remedy="Reword the claim to agree with its page, or remove it.",
    ),
    "claim-uncited": Rule(
        level="warn",
        group=RuleGroup.HANDOFFS,
        meaning="The answer states a fact about the site's subject, and no entry of `claims_used` supports it.",
        remedy="Cite a page for it, or leave it out.",
    ),
    "source-missing": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="A cited page, or its fragment, does not exist.",
        remedy="Cite a page that does.",
    ),
    "quote-not-found": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="A canonical claim is not in its page's visible text.",
        remedy="Quote the page, or mark the claim inferred.",
    ),
    "below-provenance-floor": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="A cited article's tier is below the provenance floor.",
        remedy="Cite a better source, or lower the floor.",
    ),
    "disclosure-missing": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="The answer cites the lowest tier and does not say that it is not peer-reviewed.",
        remedy="Say so in the answer.",
    ),
    "uncertain-unflagged": Rule(
        level="fail",
        group=RuleGroup.HANDOFFS,
        meaning="The answer states an uncertain claim with no word of doubt.",
        remedy="Say that it is uncertain.",
    ),
    "trigger-invalid": Rule(
        level="fail",
        group=RuleGroup.ROUTING,
        meaning="A trigger table has an unknown condition or flag, a wrong type, or a schemaVersion that is not 1.",
        remedy="Use a known condition or flag with a value of its type, and schemaVersion 1. Until then the row never matches.",
        checks=("trigger_tables",),
    ),
    "trigger-dead-row": Rule(
        level="fail",
        group=RuleGroup.ROUTING,
        meaning="No facts can match a row.",
        remedy="Correct its bounds or values, or delete it.",
        checks=("trigger_tables",),
    ),
    "trigger-shadowed-row": Rule(
        level="warn",
        group=RuleGroup.ROUTING,
        meaning="An earlier row of the same skill matches whenever this one does.",
        remedy="Delete it, or put it first.",
        checks=("trigger_tables",),
    ),
    "trigger-invariant": Rule(
        level="fail",
        group=RuleGroup.ROUTING,
        meaning="A row selects a skill where `[[routing.never]]` forbids it.",
        remedy="Narrow the row. The finding's `witness` holds facts that show it.",
        checks=("trigger_tables",),
    ),
    "description-collision": Rule(
        level="warn",
        group=RuleGroup.ROUTING,
        meaning="An agent cannot tell two descriptions apart.",
        remedy="Say in each what the other is not for, or merge the skills.",
        checks=("collisions",),
    ),
    "trigger-taken": Rule(
        level="warn",
        group=RuleGroup.ROUTING,
        meaning="By an offline estimate, a change sends trigger queries that went to the right skill to another.",
        remedy="Narrow the description that takes them, or move the queries. `skillvow test` measures the real agent.",
        checks=("taken_queries",),
    ),
    "case-format-unknown": Rule(
        level="note",
        group=RuleGroup.TESTS,
        meaning="A file looks like an eval, but its format is not one that skillvow reads, or it names no skill.",
        remedy="Run it with its own tool, name its skill, or write its cases in `evals.json`.",
        checks=("unknown_evals",),
    ),
    "case-invalid": Rule(
        level="warn",
        group=RuleGroup.TESTS,
        meaning="A file of cases cannot be read, or has a mistyped key or a repeated heading.",
        remedy="Correct the syntax, key or heading that the message names. Until then its cases name no skill.",
        checks=("unreadable",),
    ),
    "fixture-missing": Rule(
        level="warn",
        group=RuleGroup.TESTS,
        meaning="A case names a fixture that does not exist, so it cannot be run.",
        remedy="Add the file, or correct the path.",
        checks=("fixtures",),
    ),
    "run-error": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="The agent failed, timed out or could not be started.",
        remedy="Check that the agent starts and is logged in. After a timeout, raise `[runner] timeout`.",
    ),
    "output-missing": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="A run wrote none of the files that its contract guarantees, and its answer is not that output.",
        remedy="Tell the skill to write the file, or mark the file as optional in the contract.",
    ),
    "golden-mismatch": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="An output is too far from its golden, drops an item, or changes a number or a negation.",
        remedy="Have the skill ask for what differs, or accept the output as the new golden.",
    ),
    "outline-unstable": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="The runs of one case do not share one outline.",
        remedy="Give the skill a fixed output structure.",
    ),
    "handoff-rejected": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="The downstream skill does not accept the output.",
        remedy="Have the skill write what the message says is lacking, or loosen the next skill's input contract.",
    ),
    "expectation-unmet": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="The judge or a grader finds an expectation unmet.",
        remedy="Read the run with `skillvow show SKILL CASE`. Add the missing instruction, or correct the expectation.",
    ),
    "skill-not-fired": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="The agent did not pick the skill for a query that should trigger it.",
        remedy="Put the query's words into the description.",
    ),
    "skill-misfired": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="The agent picked the skill for a query that should not trigger it.",
        remedy="Say in the description what it is not for.",
    ),
    "regressed": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="Under `--against`, a case or a skill passes less often than it did, by more than chance explains.",
        remedy="Read a failing run, and mend or undo the edit.",
    ),
    "case-vacuous": Rule(
        level="warn",
        group=RuleGroup.TESTS,
        meaning="An agent passes the case by doing nothing, or by repeating the prompt.",
        remedy="Add a check of something that only the skill brings about.",
    ),
    "case-cannot-catch": Rule(
        level="warn",
        group=RuleGroup.TESTS,
        meaning="`mutate` left the case out, since it does not pass every run on the whole skill.",
        remedy="Make it pass under `skillvow test` first.",
    ),
    "mutation-score-low": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="The cases catch a smaller share of the instructions than `--min-score` asks for.",
        remedy="Add a check for each missed instruction, or delete the instruction.",
    ),
    "cost-limit": Rule(
        level="warn",
        group=RuleGroup.TESTS,
        meaning="`--max-cost` stopped the run early.",
        remedy="Raise the limit, or test fewer skills.",
    ),
    "edit-conflict": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="A file was changed by hand while a step that writes it ran.",
        remedy="Merge the step's version from .skillvow/runs/kept, or `--resume`.",
    ),
    "drift-asi": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="The stability index is below 0.75 for the last three windows.",
        remedy="See what changed at the turn. `skillvow drift --rebase` accepts it.",
    ),
    "drift-boundary": Rule(
        level="fail",
        group=RuleGroup.TESTS,
        meaning="A run in the last window broke the boundary or a hard rule.",
        remedy="State the broken boundary or rule in SKILL.md, then run the skill five more times.",
    ),
    "drift-consistency": Rule(
        level="warn",
        group=RuleGroup.TESTS,
        meaning="Consistency is below 0.85 for the last three windows.",
        remedy="Give the skill an output template, and say what goes in each part.",
    ),
    "drift-tools": Rule(
        level="warn",
        group=RuleGroup.TESTS,
        meaning="The skill uses a tool that its baseline never did.",
        remedy="If that is meant, run `skillvow drift --rebase`.",
    ),
    "drift-criteria": Rule(
        level="warn",
        group=RuleGroup.TESTS,
        meaning="An item has more than one vague criterion.",
        remedy="Have the skill ask for criteria that can be observed.",
    ),
}
