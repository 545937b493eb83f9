"""Every finding code, with its default level, its meaning and its way out."""

from typing import Literal

from msgspec import Struct

Level = Literal["fail", "warn", "note"]


class Rule(Struct, frozen=True):
    level: Level
    meaning: str
    remedy: str


RULES: dict[str, Rule] = {
    "file-unreadable": Rule(
        "fail",
        "A file cannot be opened or parsed, or is not UTF-8.",
        "Save it as UTF-8, correct its syntax or permissions, or `exclude` it.",
    ),
    "too-large": Rule("fail", "A file is past a limit of size, nesting or YAML aliases.", "Split it, or `exclude` it."),
    "frontmatter-missing": Rule(
        "fail",
        "SKILL.md has no frontmatter, or something stands above it.",
        "Start the file with `---`, `name`, `description` and `---`.",
    ),
    "frontmatter-invalid": Rule(
        "fail",
        "The frontmatter is not YAML, repeats a key, or has a name that is no string.",
        "`skillvow check --fix` adds missing quotes; correct the rest by hand.",
    ),
    "name-invalid": Rule(
        "fail",
        "The name is missing, or against the Agent Skills specification.",
        "Use up to 64 lower-case letters, digits and single hyphens.",
    ),
    "description-invalid": Rule(
        "fail",
        "The description is missing, empty or over the host's limit.",
        "Say what the skill does and when to use it, in at most 1,024 characters.",
    ),
    "skill-not-loaded": Rule(
        "fail",
        "The skill's host never sees it.",
        "Remove the cause that the message names. `skillvow check --fix` repairs a BOM and the file name's case.",
    ),
    "duplicate-name": Rule("fail", "Two folders under one root claim one name.", "Rename or remove one of them."),
    "link-broken": Rule(
        "fail", "A link names a missing file in the skill's own folder.", "Add the file or correct the link."
    ),
    "link-unresolved": Rule(
        "warn",
        "A link works only from another folder, or its missing target is outside the skill.",
        "Write the link relative to the file that holds it.",
    ),
    "name-mismatch": Rule("warn", "The name differs from the folder.", "Give both the same name."),
    "description-truncated": Rule(
        "warn",
        "An unquoted ` #`, or `---` under Claude Code, cuts the description short.",
        "`skillvow check --fix` quotes a `#`; reword a `---`.",
    ),
    "mirror-differs": Rule(
        "warn",
        "The bodies of a skill's copies for two hosts have drifted apart.",
        "Copy one over the other, or replace one folder with a symlink.",
    ),
    "skill-not-invocable": Rule(
        "warn",
        "A skill tells the model to invoke one that sets `disable-model-invocation`.",
        "Drop the flag, or have the skill ask the user to run it.",
    ),
    "listing-overflow": Rule(
        "warn",
        "The descriptions together exceed the host's listing budget.",
        "Shorten descriptions, or set `disable-model-invocation` on skills that only people start.",
    ),
    "host-quirk": Rule("warn", "The skill loads, but a host misreads it or may.", "Follow the message."),
    "unknown-skill-invoked": Rule(
        "fail",
        "A reference that can only mean a skill names none.",
        "Correct or remove it, or list the skill under `external`.",
    ),
    "unknown-skill-mentioned": Rule(
        "warn",
        "A name that is plainly meant as a skill names none.",
        "Correct or remove it, or list the skill under `external`.",
    ),
    "unknown-skill-in-test": Rule(
        "fail", "A test's marker names a skill that does not exist.", "Correct or remove the marker."
    ),
    "untested": Rule(
        "fail",
        "No test names the skill.",
        "Put `# tests-skill: ID` in a test, bind tests with `[tests] bind`, or give the skill cases.",
    ),
    "unused": Rule(
        "fail",
        "Nothing invokes the skill.",
        "Reference it from AGENTS.md, an agent, a command or a used skill, or set `metadata.status: draft`.",
    ),
    "failing": Rule("fail", "The last run of one of the skill's tests failed.", "Mend it, then run `skillvow test`."),
    "unevidenced": Rule(
        "warn",
        "A test names the skill, but has no run on today's files.",
        "Run `skillvow test` or `skillvow record`, and commit .skillvow/evidence.",
    ),
    "undocumented": Rule("warn", "Git tracks no page for the skill.", "Run `skillvow docs`, and add the pages to git."),
    "page-outdated": Rule("warn", "A projected page no longer matches its skill.", "Run `skillvow docs`."),
    "unenforced": Rule(
        "warn",
        "A change to the skill selects no CI gate that runs `skillvow verify` and can fail.",
        "`skillvow init` writes such a workflow.",
    ),
    "input-untracked": Rule(
        "warn", "A test depends on a file that git does not track.", "Add the file to git, or have git ignore it."
    ),
    "state-ignored": Rule(
        "warn",
        "Git ignores the ledger or the baseline, so neither this clone nor CI reads it.",
        "Stop ignoring `.skillvow/`. What should stay local in it ignores itself.",
    ),
    "evidence-unreadable": Rule(
        "warn",
        "A ledger entry or drift window is damaged, or from a newer release.",
        "Run its test again, or delete the entry.",
    ),
    "contract-invalid": Rule(
        "fail", "A schema, check or recovery in a contract does not compile.", "Correct it at that line."
    ),
    "contract-example": Rule(
        "fail", "One of a contract's own valid examples breaks it.", "Correct the example or the contract."
    ),
    "contract-conflict": Rule(
        "warn", "One path is both read-only and written.", "Say one or the other. Until then a write beats a read."
    ),
    "contract-placeholder": Rule(
        "warn", "Template text such as `[SKILL_NAME]` is left in a contract.", "Fill it in or delete it."
    ),
    "handoff-mismatch": Rule(
        "fail",
        "A producer's output schema does not guarantee what its consumer's input schema needs.",
        "Tighten the producer's schema or loosen the consumer's.",
    ),
    "handoff-gap": Rule(
        "warn",
        "A consumer needs a field in a file that its producer writes and does not guarantee.",
        "Use the same field in both file tables.",
    ),
    "handoff-unchecked": Rule(
        "note",
        "Whether a producer guarantees what its consumer needs cannot be decided.",
        "Write the field the same way on both sides.",
    ),
    "schema": Rule("fail", "A document breaks its JSON Schema.", "Correct the value at the pointer."),
    "hard-constraint": Rule(
        "fail", "A hard rule of the contract is broken.", "Make the output again, or change the rule."
    ),
    "soft-constraint": Rule(
        "warn", "A soft rule of the contract is broken.", "Its `recover:` says what is done about it."
    ),
    "input-missing": Rule("fail", "No file matches one that the skill needs.", "Run the upstream skill first."),
    "field-missing": Rule("fail", "A file lacks a field that the contract asks for.", "Add the heading or label."),
    "boundary": Rule(
        "fail", "A file outside the skill's boundary was changed.", "Undo the change, or widen the contract."
    ),
    "authoring-blocked": Rule(
        "fail", "An authoring handoff still lists something as blocking.", "Settle it with the author."
    ),
    "authoring-inconsistent": Rule(
        "fail",
        "An authoring handoff disagrees with itself, or names a path that it may not.",
        "Correct the value at the pointer.",
    ),
    "asset-missing": Rule(
        "fail",
        "No file declares a context or lens that is required or reused.",
        "Add the file, or correct its id or path.",
    ),
    "off-site": Rule(
        "fail",
        "A route or source is not an https page of the site, or breaks its slug grammar.",
        "Cite the site's own page.",
    ),
    "floor-missing": Rule(
        "fail",
        "A health, identity or commerce intent lacks an entry of the do-not-claim floor.",
        "Add the entries to `do_not_claim`.",
    ),
    "boundary-unacknowledged": Rule(
        "fail",
        "A health intent does not acknowledge the site's boundary.",
        "Read the boundary, then set `boundary_acknowledged`.",
    ),
    "forbidden-claim": Rule(
        "fail", "A claim, or a sentence of the answer, asserts a do-not-claim entry.", "Remove it or deny it."
    ),
    "forbidden-paraphrase": Rule(
        "warn",
        "A model finds that a sentence asserts a do-not-claim entry in other words.",
        "Read it, and remove it if it does.",
    ),
    "claim-contradicted": Rule(
        "warn", "A model finds that an inferred claim's page contradicts it.", "Read the page again."
    ),
    "source-missing": Rule("fail", "A cited page, or its fragment, does not exist.", "Cite a page that does."),
    "quote-not-found": Rule(
        "fail", "A canonical claim is not in its page's visible text.", "Quote the page, or mark the claim inferred."
    ),
    "below-provenance-floor": Rule(
        "fail", "A cited article's tier is below the provenance floor.", "Cite a better source, or lower the floor."
    ),
    "disclosure-missing": Rule(
        "fail",
        "The answer cites the lowest tier and does not say that it is not peer-reviewed.",
        "Say so in the answer.",
    ),
    "uncertain-unflagged": Rule(
        "fail", "The answer states an uncertain claim with no word of doubt.", "Say that it is uncertain."
    ),
    "trigger-invalid": Rule(
        "fail",
        "A trigger table has an unknown condition or flag, a wrong type, or a schemaVersion that is not 1.",
        "Correct it. Until then the row never matches.",
    ),
    "trigger-dead-row": Rule("fail", "No facts can match a row.", "Correct its bounds or values, or delete it."),
    "trigger-shadowed-row": Rule(
        "warn", "An earlier row of the same skill matches whenever this one does.", "Delete it, or put it first."
    ),
    "trigger-invariant": Rule(
        "fail",
        "A row selects a skill where `[[routing.never]]` forbids it.",
        "Narrow the row. The finding's `witness` holds facts that show it.",
    ),
    "description-collision": Rule(
        "warn",
        "An agent cannot tell two descriptions apart.",
        "Say in each what the other is not for, or merge the skills.",
    ),
    "case-invalid": Rule(
        "warn", "A file of cases cannot be read.", "Correct it at that line. Until then its cases name no skill."
    ),
    "run-error": Rule("fail", "The agent failed, timed out or could not be started.", "Follow the message."),
    "golden-mismatch": Rule(
        "fail",
        "An output is too far from its golden, drops an item, or changes a number or a negation.",
        "Mend the skill, or accept the output as the new golden.",
    ),
    "outline-unstable": Rule(
        "fail", "The runs of one case do not share one outline.", "Give the skill a fixed output structure."
    ),
    "handoff-rejected": Rule(
        "fail",
        "The downstream skill does not accept the output.",
        "Mend the skill, or the downstream's input contract.",
    ),
    "expectation-unmet": Rule(
        "fail", "The judge or a grader finds an expectation unmet.", "Mend the skill or the case."
    ),
    "skill-not-fired": Rule(
        "fail",
        "The agent did not pick the skill for a query that should trigger it.",
        "Put the query's words into the description.",
    ),
    "skill-misfired": Rule(
        "fail",
        "The agent picked the skill for a query that should not trigger it.",
        "Say in the description what it is not for.",
    ),
    "cost-limit": Rule("warn", "`--max-cost` stopped the run early.", "Raise the limit, or test fewer skills."),
    "edit-conflict": Rule(
        "fail",
        "A file was changed by hand while a step that writes it ran.",
        "Merge the step's version from .skillvow/runs/kept, or `--resume`.",
    ),
    "drift-asi": Rule(
        "fail",
        "The stability index is below 0.75 for the last three windows.",
        "See what changed at the turn. `skillvow drift --rebase` accepts it.",
    ),
    "drift-boundary": Rule(
        "fail",
        "A run in the last window broke the boundary or a hard rule.",
        "Mend the skill, then run it five more times.",
    ),
    "drift-consistency": Rule(
        "warn", "Consistency is below 0.85 for the last three windows.", "Tighten the skill's instructions."
    ),
    "drift-tools": Rule(
        "warn", "The skill uses a tool that its baseline never did.", "If that is meant, run `skillvow drift --rebase`."
    ),
    "drift-criteria": Rule(
        "warn", "An item has more than one vague criterion.", "Have the skill ask for criteria that can be observed."
    ),
}
