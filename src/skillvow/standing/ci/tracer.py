"""Following a CI step through scripts and recipes, to see whether it comes to `skillvow verify`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from skillvow.core import paths
from skillvow.core.config_reader import read_toml
from skillvow.core.documents import mapping
from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.snapshot import Snapshot
from skillvow.standing.ci import recipes
from skillvow.standing.ci.shell import decisive_commands

_INERT = frozenset(("echo", "printf", ":", "true", "grep", "cat", "git", "test", "[", "sed", "chmod", "which", "pip"))
_WRAPPERS = frozenset(("uv", "uvx", "pipx", "poetry", "pdm", "hatch", "npx", "sudo", "timeout", "python", "python3"))
_SHELLS = frozenset(("sh", "bash", "zsh", "dash", "source", "."))
_PACKAGERS = frozenset(("npm", "pnpm", "yarn", "bun"))
_TOOLS = _SHELLS | _PACKAGERS | {"make", "gmake", "just", "tox", "pre-commit", "pre_commit", "prek"}
_TAKE_A_VALUE = ("--format", "--since", "-C", "-f", "--prefix", "--cwd", "--hook-stage", "--from-ref", "--to-ref", "-o")
_DEEPEST = 20


class Tracer:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._known: dict[tuple[str, str, bool, bool], frozenset[str]] = {}
        self._depth = 0
        self.refused: list[TooLargeError] = []

    def data(self, path: str) -> dict[str, Any]:
        """Another tool's settings, or nothing if they cannot be read."""
        try:
            if path.endswith(".toml"):
                return read_toml(self.snapshot.text(path), path)
            return mapping(self.snapshot.document(path, repeats=True).data)
        except TooLargeError as error:
            self.refused.append(error)
        except SkillvowError:
            pass
        return {}

    def scopes(self, script: str, folder: str = "", *, errexit: bool = True, pipefail: bool = False) -> frozenset[str]:
        """The folders that the script verifies in a way that can fail it."""
        key = script, folder, errexit, pipefail
        if key not in self._known and self._depth < _DEEPEST:
            self._known[key] = frozenset()  # a script that calls itself finds nothing more
            self._depth += 1
            found: set[str] = set()
            for words in decisive_commands(script, errexit=errexit, pipefail=pipefail):
                if words[0] != "cd":
                    found.update(self._command(words, folder))
                elif self.snapshot.is_folder(target := paths.join(folder, words[-1])):
                    folder = target
            self._depth -= 1
            self._known[key] = frozenset(found)
        return self._known.get(key, frozenset())

    def _each(self, scripts: Iterable[str], folder: str) -> Iterator[str]:
        return (scope for script in scripts for scope in self.scopes(script, folder, errexit=False))

    def _command(self, words: list[str], folder: str) -> Iterable[str]:
        names = [paths.name(word).partition("@")[0] for word in words]
        if names[0] in _INERT or {"--help", "--dry-run"} & set(words):
            return ()
        for at, name in enumerate(names):
            plain = _plain(words[at + 1 :]) if name in ("skillvow", "skills") else []
            if plain[:1] == ["verify"]:
                folder = paths.join(folder, _value(words[at:], "-C"))
                return [paths.join(folder, plain[1]) if plain[1:] and not re.search("[$>{]", plain[1]) else folder]
        if names[0] in _WRAPPERS:
            at = next((at for at, name in enumerate(names) if name in _TOOLS or name.endswith(".sh")), 0)
            words, names = words[at:], names[at:]
        return self._tool(names[0], words, folder)

    def _tool(self, name: str, words: list[str], folder: str) -> Iterable[str]:
        plain = _plain(words[1:])
        if name in ("make", "gmake", "just"):
            folder = paths.join(folder, _value(words, "-C"))
            usual = ("justfile", "Justfile", ".justfile") if name == "just" else ("GNUmakefile", "makefile", "Makefile")
            text = self._text(folder, *filter(None, [_value(words, "-f")]), *usual)
            for included in re.findall(r"(?m)^(?:-?include|import) +[\"']?([\w./-]+)", text):
                text += "\n" + self._text(folder, included)
            targets = [word for word in plain if "=" not in word and not word.isdigit()]
            return () if {"-n", "-i"} & set(words) else self._each(recipes.recipe_scripts(text, targets), folder)
        if name in _PACKAGERS:
            folder = paths.join(folder, _value(words, "--prefix") or _value(words, "--cwd"))
            script = plain[1:2] if plain[:1] in (["run"], ["run-script"]) else plain[:1]
            return self._each(recipes.npm_scripts(self.data(paths.join(folder, "package.json")), script), folder)
        if name == "tox":
            return self._each(self._tox(list(filter(None, _value(words, "-e").split(","))), folder), folder)
        if name in ("pre-commit", "pre_commit", "prek") and plain[:1] == ["run"]:
            config = self.data(".pre-commit-config.yaml")
            return self._each(recipes.pre_commit_scripts(config, plain[1:2], "manual" in words), "")
        return self._script(name, words, plain, folder)

    def _tox(self, environments: list[str], folder: str) -> Iterator[str]:
        yield from recipes.tox_scripts(self._text(folder, "tox.ini"), environments)
        table = mapping(mapping(self.data(paths.join(folder, "pyproject.toml")).get("tool")).get("tox"))
        yield from recipes.tox_table_scripts(self.data(paths.join(folder, "tox.toml")) or table, environments)

    def _script(self, name: str, words: list[str], plain: list[str], folder: str) -> Iterable[str]:
        flags = "".join(word for word in words[1:2] if name in _SHELLS and word.startswith("-"))
        if "c" in flags:
            return self.scopes("".join(plain[:1]), folder, errexit="e" in flags)
        written = "".join(plain[:1]) if name in _SHELLS else words[0]
        inner = re.sub(r"^\$[^/]*/", "", written)  # after a variable, which most often holds the root
        text = self._text(folder, written) or self._text("", inner)
        first = text.partition("\n")[0]
        if not text or (first.startswith("#!") and "sh" not in first):
            return ()
        return self.scopes(text, folder, errexit="e" in flags or bool(re.match(r"#!.* -\w*e", first)))

    def _text(self, folder: str, *names: str) -> str:
        for path in (paths.join(folder, name) for name in names):
            try:
                return self.snapshot.markdown(path).text
            except SkillvowError:
                continue
        return ""


def _plain(words: list[str]) -> list[str]:
    """The words that are neither options nor their values."""
    return [w for w, before in zip(words, ["", *words], strict=False) if w[:1] != "-" and before not in _TAKE_A_VALUE]


def _value(words: list[str], option: str) -> str:
    return words[words.index(option) + 1] if option in words[:-1] else ""
