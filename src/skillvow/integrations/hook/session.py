"""Which skills are active in a session, as small files under `.skillvow/runs/sessions`.

A session's folder has a `.hold` file (an `ActiveSkill`) and a `.tree` file (a tree state) for each active skill, and
an empty `.tool` file for each tool that was used. A skill has one more `.tree` file for each other worktree that it
entered. `write.advice` waits for the turn's first write, and `blocked.answer` is the answer at the last blocked stop.
Each file is replaced in one step, so hooks that run at once need no lock.

The hook reads them on every write, so this module imports almost nothing.
"""

import json
import os
import zlib

from skillvow.contracts.boundary import Boundary
from skillvow.core import paths
from skillvow.integrations.hook.worktrees import other_checkouts

_SESSIONS_FOLDER = f"{paths.STATE}/runs/sessions"
_ACTIVE_SUFFIX = ".hold"
_TREE_SUFFIX = ".tree"
_TOOL_SUFFIX = ".tool"
_ADVICE_FILE = "write.advice"
_ANSWER_FILE = "blocked.answer"

BLOCK_REASON = "skillvow: this work breaks the skill's contract. Mend it or undo it, then stop."
"""How a blocked stop's reason begins. Some hosts send the reason back as a prompt, with nothing else to mark it."""


class ActiveSkill:
    """A skill that has started. Its attributes are the keys of its stored file."""

    def __init__(
        self,
        *,
        skill: str,
        patterns: list[list[str]],
        denies: bool,
        waiting: bool = False,
        blocks: int = 0,
        path: str = "",
        rules: dict[str, object] | None = None,
    ) -> None:
        self.skill = skill
        self.path = path
        """Of its SKILL.md."""
        self.rules = rules or {}
        """The entries of the config's `[rules]` that set a level for `boundary`."""
        self.patterns = patterns
        """The globs that it reads, writes and cannot touch. They are copied here so that a write reads no contract."""
        self.denies = denies
        """Whether a violation is refused. Otherwise it gets a warning."""
        self.blocks = blocks
        """How many stops it has blocked."""
        self.waiting = waiting
        """Its turn ended with nothing written, so it stays for one more turn, in which it only warns."""

    @property
    def boundary(self) -> Boundary:
        reads, writes, forbidden = self.patterns
        return Boundary(reads, writes, forbidden)


class HookSession:
    def __init__(self, root: str, session_id: str) -> None:
        self.root = root
        self._folder = f"{_SESSIONS_FOLDER}/{_safe_name(session_id)}"

    @classmethod
    def find(cls, cwd: str, session_id: str) -> "HookSession | None":
        """The session's state in `cwd` or above it, in any worktree, since the agent may have moved."""
        for folder in (os.path.realpath(cwd), *other_checkouts(cwd)):
            if session := cls._find_above(folder, session_id):
                return session
        return None

    @classmethod
    def _find_above(cls, folder: str, session_id: str) -> "HookSession | None":
        while True:
            session = cls(folder, session_id)
            if os.path.isdir(session._path()):
                return session
            parent = os.path.dirname(folder)
            if parent == folder:
                return None
            folder = parent

    def checkouts(self) -> list[str]:
        """The project's root, and the same folder in each other worktree."""
        return [self.root, *other_checkouts(self.root)]

    def active_skills(self) -> list[ActiveSkill]:
        stored = [self._read(stem + _ACTIVE_SUFFIX) for stem in self._stems(_ACTIVE_SUFFIX)]
        return [ActiveSkill(**fields) for fields in stored if isinstance(fields, dict)]

    def save(self, active: ActiveSkill) -> None:
        fields = dict(vars(active))
        if not active.rules:  # without these keys, the first release can read the file too
            del fields["rules"], fields["path"]
        self._write(_safe_name(active.skill) + _ACTIVE_SUFFIX, fields)

    def deactivate(self, active: ActiveSkill) -> bool:
        """Return False if another hook process deactivated the skill first."""
        try:
            os.unlink(self._path(_safe_name(active.skill) + _ACTIVE_SUFFIX))
        except FileNotFoundError:
            return False
        return True

    def save_tree_state(self, skill_id: str, checkout: str, tree_state: object) -> None:
        self._write(self._tree_file(skill_id, checkout), tree_state)

    def tree_state(self, skill_id: str, checkout: str) -> object:
        return self._read(self._tree_file(skill_id, checkout))

    def _tree_file(self, skill_id: str, checkout: str) -> str:
        return _safe_name(skill_id if checkout == self.root else f"{checkout} {skill_id}") + _TREE_SUFFIX

    def save_blocked_answer(self, answer: str) -> None:
        self._write(_ANSWER_FILE, answer)

    def blocked_answer(self) -> str:
        return str(self._read(_ANSWER_FILE) or "")

    def save_write_advice(self, advice: str) -> None:
        self._write(_ADVICE_FILE, advice)

    def take_write_advice(self) -> str | None:
        """The advice for a write, once. Of several hooks that run at once, the one that deletes the file gets it."""
        advice = self._read(_ADVICE_FILE)
        if not isinstance(advice, str):
            return None
        try:
            os.unlink(self._path(_ADVICE_FILE))
        except FileNotFoundError:
            return None
        return advice

    def record_tool(self, tool: str) -> None:
        is_safe_file_name = tool.replace("_", "").isalnum() and len(tool) < 100
        if is_safe_file_name:
            descriptor = os.open(self._path(tool + _TOOL_SUFFIX), os.O_CREAT | os.O_WRONLY, 0o644)
            os.close(descriptor)

    def tools_used(self) -> list[str]:
        return self._stems(_TOOL_SUFFIX)

    def delete_if_idle(self) -> None:
        import shutil

        if not self._stems(_ACTIVE_SUFFIX):
            shutil.rmtree(self._path(), ignore_errors=True)

    def _path(self, name: str = "") -> str:
        return os.path.join(self.root, self._folder, name)

    def _stems(self, suffix: str) -> list[str]:
        """The names of the files that have this suffix, without it."""
        try:
            names = os.listdir(self._path())
        except FileNotFoundError:
            return []
        return sorted(name.removesuffix(suffix) for name in names if name.endswith(suffix))

    def _read(self, name: str) -> object:
        try:
            with open(self._path(name), "rb") as stream:
                return json.load(stream)
        except (FileNotFoundError, ValueError):
            return None

    def _write(self, name: str, value: object) -> None:
        from skillvow.core import files, state

        state.local_folder(self.root, "runs")
        files.write(self.root, f"{self._folder}/{name}", json.dumps(value))


def _safe_name(text: str) -> str:
    """A file name for any text: its checksum, then the harmless characters near its end."""
    checksum = zlib.crc32(text.encode("utf-8", "replace"))
    readable = "".join(char for char in text.lower()[-50:] if char.isascii() and (char.isalnum() or char == "-"))
    return f"{checksum:08x}-{readable}"
