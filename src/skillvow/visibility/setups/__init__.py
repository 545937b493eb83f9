"""For each host, how its settings are read and what it does with skills of one name."""

from collections.abc import Callable

from msgspec import Struct

from skillvow.visibility.settings import SettingsReader
from skillvow.visibility.setup import Setup
from skillvow.visibility.setups import claude, codex, copilot, gemini, opencode


class HostRules(Struct, frozen=True):
    read_setup: Callable[[SettingsReader], Setup]
    personal_wins: bool = False
    """Whether a personal skill hides the project's skill of its name, and not the other way round."""
    keeps_namesakes: bool = False
    winner_varies: bool = False
    """Whether the weaker of two skills with one name wins on some runs."""
    prefixes_plugins: bool = False
    """Whether it calls a plugin's skill `plugin:name`."""
    names_by_folder: bool = False
    remark: str | None = None


def _no_settings(_reader: SettingsReader) -> Setup:
    return Setup()


HOST_RULES = {
    "claude": HostRules(claude.read_setup, personal_wins=True, prefixes_plugins=True, names_by_folder=True),
    "codex": HostRules(
        codex.read_setup,
        keeps_namesakes=True,
        prefixes_plugins=True,
        remark="Codex may send names without descriptions; `--disable omit_skill_descriptions` restores them",
    ),
    "gemini": HostRules(
        gemini.read_setup, remark="Gemini CLI reads a project's skills only in a folder that you trust"
    ),
    "copilot": HostRules(copilot.read_setup),
    "opencode": HostRules(opencode.read_setup, winner_varies=True),
    "cursor": HostRules(_no_settings),
    "kiro": HostRules(_no_settings),
}
