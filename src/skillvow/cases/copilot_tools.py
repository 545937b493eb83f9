"""Vally and skill-validator name tools as GitHub Copilot does. These are the same tools on other hosts."""

COPILOT_NAMES = {
    "Bash": ("bash",),
    "PowerShell": ("powershell",),
    "Read": ("view",),
    "Write": ("create",),
    "Edit": ("edit",),
    "Grep": ("grep",),
    "Glob": ("glob",),
    "Skill": ("skill",),
    "Task": ("task",),
    "Agent": ("task",),
    "WebFetch": ("web_fetch",),
    "WebSearch": ("web_search",),
    "AskUserQuestion": ("ask_user",),
    "apply_patch": ("create", "edit"),
    "read_file": ("view",),
    "write_file": ("create",),
}
