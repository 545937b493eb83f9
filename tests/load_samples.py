"""Odd skills and odd places, and what each of the five hosts does with them.

An answer has a letter for each of `HOSTS`: `y` the model is shown it, `u` only the user can start it, `-` it is dropped.
"""

from support import skill

OWN_DIRS = {
    "claude": ".claude/skills",
    "codex": ".agents/skills",
    "gemini": ".gemini/skills",
    "copilot": ".github/skills",
    "opencode": ".opencode/skills",
}
HOSTS = list(OWN_DIRS)
LONG_NAME = "long-name-" + "x" * 60

PLACES = {
    "in-claude": (".claude/skills", "y--yy"),
    "in-agents": (".agents/skills", "-yyyy"),
    "in-codex": (".codex/skills", "-y---"),
    "in-gemini": (".gemini/skills", "--y--"),
    "in-github": (".github/skills", "---y-"),
    "in-copilot": (".copilot/skills", "-----"),
    "in-cursor": (".cursor/skills", "-----"),
    "in-opencode": (".opencode/skills", "----y"),
    "in-opencode-singular": (".opencode/skill", "----y"),
    "in-kiro": (".kiro/skills", "-----"),
    "in-bare-skills": ("skills", "-----"),
    "in-agent-singular": (".agent/skills", "-----"),
}

# `@` stands for the folder's name.
FILES = {
    "plain": (skill("@"), "yyyyy"),
    "bom": ("\ufeff" + skill("@"), "y-yyy"),
    "crlf": (skill("@").replace("\n", "\r\n"), "yyyyy"),
    "colon": (skill("@", description="Sorts: mail"), "yyy-y"),
    "colon-on-next-line": (skill("@", description="Sorts mail\n  and also: parcels"), "y-y--"),
    "open-quote": (skill("@", description='"Sorts mail'), "y-y--"),
    "blank-first-line": ("\n" + skill("@"), "y----"),
    "no-frontmatter": ("Sorts mail.\n", "y----"),
    "no-name": ("---\ndescription: Sorts mail.\n---\nDo it.\n", "yy-y-"),
    "no-description": ("---\nname: @\n---\nDo it.\n", "y--yu"),
    "other-name": (skill("not-the-folder"), "yyyyy"),
    LONG_NAME: (skill("@"), "y-y-y"),
    "Capital": (skill("@"), "yyyyy"),
    "long-description": (skill("@", description="Sorts mail. " * 100), "yyy-y"),
    "hash": (skill("@", description="Sorts bin #4"), "yyyyy"),
    "dashes": (skill("@", description="Sorts mail --- and parcels"), "yyyyy"),
    "key-twice": (skill("@", extra="description: Again.\n"), "y-y--"),
    "two-hints": (skill("@", extra="argument-hint: [from] [to]\n"), "yyy--"),
    "one-hint": (skill("@", extra="argument-hint: [file]\n"), "yyy-y"),
    "user-only": (skill("@", extra="disable-model-invocation: true\n"), "uyyuy"),
    "user-only-yes": (skill("@", extra="disable-model-invocation: yes\n"), "uyy-y"),
    "user-only-quoted": (skill("@", extra='disable-model-invocation: "true"\n'), "uyy-y"),
    "model-only-no": (skill("@", extra="user-invocable: no\n"), "yyy-y"),
    "path-scoped": (skill("@", extra='paths: "src/**"\n'), "uyyyy"),
    "space-after-fence": ("--- \n" + skill("@").removeprefix("---\n"), "yyyyy"),
    "dots": ("---\nname: @\ndescription: Sorts mail.\n...\nDo it.\n", "y----"),
    "tools-as-list": (skill("@", extra="allowed-tools: [Read, Grep]\n"), "yyyyy"),
    "nested-metadata": (skill("@", extra="metadata:\n  team:\n    size: 3\n"), "yyyyy"),
    "numeric-name": (skill("123", description="Sorts mail."), "yyy--"),
    "long-compatibility": (skill("@", extra=f"compatibility: {'Linux ' * 100}\n"), "yyyyy"),
    "folded": (skill("@", description=">\n  Sorts mail\n  and: parcels"), "yyyyy"),
    "unknown-key": (skill("@", extra="owner: post\n"), "yyyyy"),
    "colon-and-no-name": ("---\ndescription: Sorts: mail\n---\nDo it.\n", "yy---"),
    "wide-letters": (skill("@", description="é" * 1000), "yyyyy"),
    "spaced-name": (skill("Spaced Name", description="Sorts mail."), "yyyyy"),
    "colon-name": (skill("post:colon-name", description="Sorts mail."), "yyyyy"),
    "accented-name": (skill("café"), "yyy-y"),
    "odd-name": (skill("Mail & (parcels)", description="Sorts mail."), "yyy-y"),
    "hint-as-mapping": (skill("@", extra="argument-hint: {file}\n"), "yyy-y"),
    "description-as-list": (skill("@", description="[Sorts mail]"), "y-y--"),
    "unindented-quote": (skill("@", description='"Sorts mail\nby town"'), "yyyyy"),
    "metadata-as-text": (skill("@", extra="metadata: post\n"), "y-yyy"),
    "metadata-as-list": (skill("@", extra="metadata:\n  - team: post\n"), "y-yyy"),
    "empty-metadata": (skill("@", extra="metadata:\n"), "yyyyy"),
    "synced": (skill("@"), "-yyyy"),
    "ignored": (skill("@"), "yyyyy"),
    "sidecar": (skill("@"), "yuyyy"),
}
LAYOUTS = {
    "in-subfolder": "-----",
    "lower-case-file": "-----",
    "in-group": "-y-yy",
    "in-skill": "-y--y",
    ".dot-folder": "y----",
    "linked-file": "y-yyy",
    "linked-folder": "yyyyy",
}


def write(repo, host):
    """Every sample, with the odd files in the host's own folder."""
    own = OWN_DIRS[host]
    repo.write({f"{folder}/{name}/SKILL.md": skill(name) for name, (folder, _) in PLACES.items()})
    repo.write({f"{own}/{name}/SKILL.md": text.replace("@", name) for name, (text, _) in FILES.items()})
    repo.write(
        {
            ".gitignore": "ignored/\n",
            f"{own}/sidecar/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
            f"web/{own}/in-subfolder/SKILL.md": skill("in-subfolder"),
            f"{own}/lower-case-file/skill.md": skill("lower-case-file"),
            f"{own}/group/in-group/SKILL.md": skill("in-group"),
            f"{own}/plain/in-skill/SKILL.md": skill("in-skill"),
            f"{own}/.dot-folder/SKILL.md": skill("dot-folder"),
            "shared/linked-file/SKILL.md": skill("linked-file"),
            "shared/linked-folder/SKILL.md": skill("linked-folder"),
        }
    )
    repo.link(f"{own}/linked-file/SKILL.md", "../../../shared/linked-file/SKILL.md")
    repo.link(f"{own}/linked-folder", "../../shared/linked-folder")
    return repo.commit()


def folders_with(host, letters):
    """The folder names of the samples for which the host's answer is one of these letters."""
    answers = {name: answer for name, (_, answer) in (PLACES | FILES).items()} | LAYOUTS
    return {name for name, answer in answers.items() if answer[HOSTS.index(host)] in letters}
