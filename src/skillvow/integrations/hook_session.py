"""Which skills hold a session, as small files under `.skillvow/runs/sessions`.

Each skill has a file of its own that is replaced in one step, so hooks that run at once need no lock. The hook reads
these on every write, so this module imports almost nothing.
"""

import json
import os
import zlib

from skillvow.contracts.boundary import Boundary
from skillvow.core import paths

SESSIONS = f"{paths.STATE}/runs/sessions"


def safe_name(text: str) -> str:
    kept = "".join(c for c in text.lower()[-50:] if c.isascii() and (c.isalnum() or c == "-"))
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}-{kept}"


class ActiveSkill:
    """An active skill. Its boundary is copied here when it starts, so that a write needs no contract to be read."""

    def __init__(
        self, skill: str, patterns: list[list[str]], denies: bool, waiting: bool = False, blocks: int = 0
    ) -> None:
        self.skill, self.patterns, self.denies, self.blocks = skill, patterns, denies, blocks
        self.waiting = waiting
        """Its turn ended with nothing written, so it lasts one more turn, as a warning."""

    @property
    def boundary(self) -> Boundary:
        return Boundary(*self.patterns)


class HookSession:
    def __init__(self, root: str, session_id: str) -> None:
        self.root, self.folder = root, f"{SESSIONS}/{safe_name(session_id)}"

    @classmethod
    def find(cls, cwd: str, session_id: str) -> "HookSession | None":
        """The session's state in `cwd` or a folder above it, since the agent may have changed folder."""
        folder, below = os.path.realpath(cwd), ""
        while folder != below:
            if os.path.isdir((session := cls(folder, session_id)).file("")):
                return session
            folder, below = os.path.dirname(folder), folder
        return None

    def file(self, name: str) -> str:
        return os.path.join(self.root, self.folder, name)

    def names(self, ending: str) -> list[str]:
        try:
            return sorted(name.removesuffix(ending) for name in os.listdir(self.file("")) if name.endswith(ending))
        except FileNotFoundError:
            return []

    def read(self, name: str) -> object:
        try:
            with open(self.file(name), "rb") as stream:
                return json.load(stream)
        except (FileNotFoundError, ValueError):
            return None

    def write(self, name: str, value: object) -> None:
        from skillvow.core import files, state

        state.local_folder(self.root, "runs")
        files.write(self.root, f"{self.folder}/{name}", json.dumps(value))

    def holds(self) -> list[ActiveSkill]:
        stored = (self.read(f"{name}.hold") for name in self.names(".hold"))
        return [ActiveSkill(**fields) for fields in stored if isinstance(fields, dict)]

    def keep(self, hold: ActiveSkill) -> None:
        self.write(f"{safe_name(hold.skill)}.hold", vars(hold))

    def note_tool(self, tool: str) -> None:
        if tool.replace("_", "").isalnum() and len(tool) < 100:
            os.close(os.open(self.file(f"{tool}.tool"), os.O_CREAT | os.O_WRONLY, 0o644))

    def release(self, hold: ActiveSkill) -> bool:
        """Whether it was this process that released it."""
        try:
            os.unlink(self.file(f"{safe_name(hold.skill)}.hold"))
        except FileNotFoundError:
            return False
        return True

    def forget_if_idle(self) -> None:
        import shutil

        if not self.names(".hold"):
            shutil.rmtree(self.file(""), ignore_errors=True)
