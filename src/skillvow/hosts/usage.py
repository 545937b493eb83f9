"""Which hosts a repository shows that it uses."""

import re

from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot
from skillvow.hosts.table import Host

_OTHER_WAYS_TO_INSTALL = (
    r"(?i)\bskills (?:add|install)\b|agentskills\.io|\.(?:agents|codex|cursor|gemini|opencode)/skills"
    r"|\b(?:codex|copilot|gemini) (?:plugins?|extensions) "
)
_ANOTHER_HOST = r"(?i)\.agents\b|opencode|codex|cursor|gemini|copilot"
_SETTING_OF_CLAUDE = r'"(?:permissions|enabledPlugins|statusLine|hooks)" *:'
_CLONED_AS_THE_HOME = r"(?m)\bclone \S+ \"?(?:~|\$HOME)/\.claude/?\"?(?: |$)"
_STATE_OF_CLAUDE = r"(?m)^/?(statsig|shell-snapshots|file-history|paste-cache|session-env)\b"


def is_used(snapshot: Snapshot, host: Host) -> bool:
    """Whether the project's root holds a file or folder that is there for this host alone."""
    return any(map(snapshot.exists, host.signs))


def is_named_in_the_readme(snapshot: Snapshot, host: Host) -> bool:
    return host.title in _readme(snapshot)


def is_offered_for_claude_alone(snapshot: Snapshot) -> bool:
    """Whether the README speaks of Claude Code, and gives no way to install the skills in another host."""
    readme = _readme(snapshot)
    return "Claude Code" in readme and not re.search(_OTHER_WAYS_TO_INSTALL, readme)


def is_copied_for_claude_alone(snapshot: Snapshot) -> bool:
    """Whether the skills are put in Claude Code's folder, and nowhere else."""
    is_told_to = ".claude/skills" in _readme(snapshot) and is_offered_for_claude_alone(snapshot)
    return is_told_to or is_claudes_home_folder(snapshot)


def is_offered_for_claudes_apps(snapshot: Snapshot) -> bool:
    return bool(re.search(r"(?i)\b(?:cowork|claude desktop|claude\.ai(?!/(?:claude-)?code))\b", _readme(snapshot)))


def _readme(snapshot: Snapshot) -> str:
    return _text(snapshot, "README.md")


def _text(snapshot: Snapshot, path: str) -> str:
    try:
        return snapshot.markdown(path).text
    except SkillvowError:
        return ""


def folders_copied_for_claude(snapshot: Snapshot) -> list[str]:
    """Those of `agents` and `commands` at the root that the README or an installer puts in Claude Code's folder."""
    folders = [folder for folder in ("agents", "commands") if snapshot.is_folder(folder)]
    if not folders or is_claudes_home_folder(snapshot):
        return folders
    installer = _text(snapshot, "install.sh")
    text = _readme(snapshot) + installer
    if re.search(r"(?i)\bconvert", text):
        return []  # they are in another host's form
    installs_for_claude = ".claude" in installer and not re.search(_ANOTHER_HOST, installer)
    copied = (each for each in folders if f".claude/{each}" in text or (installs_for_claude and each in installer))
    return [each for each in copied if not _holds_code(snapshot, each)]


def _holds_code(snapshot: Snapshot, folder: str) -> bool:
    return any(path.endswith((".py", ".ts", ".js")) and path.count("/") == 1 for path in snapshot.under(folder))


def is_claudes_home_folder(snapshot: Snapshot) -> bool:
    """Whether the repository is someone's `~/.claude`: it has Claude Code's settings or state, or is cloned there."""
    if snapshot.exists(".claude-plugin"):
        return False
    if len(set(re.findall(_STATE_OF_CLAUDE, _text(snapshot, ".gitignore")))) > 1:
        return True
    if not snapshot.is_file("CLAUDE.md"):
        return False
    has_its_settings = re.search(_SETTING_OF_CLAUDE, _text(snapshot, "settings.json"))
    return bool(has_its_settings or re.search(_CLONED_AS_THE_HOME, _readme(snapshot)))
