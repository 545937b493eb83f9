"""The shell scripts that a program runs: a script of the repository, `bash -c`, make, just, npm, tox or pre-commit."""

import re

from skillvow.core import paths
from skillvow.core.documents import mapping
from skillvow.standing.ci import recipes
from skillvow.standing.ci.files import HOOK_RUNNERS, JUSTFILES, MAKEFILES, PACKAGE_MANAGERS, CiFiles
from skillvow.standing.ci.invocation import program
from skillvow.standing.ci.model import UNKNOWN, CannotFollowError, Job, Script
from skillvow.standing.ci.shell_builtins import set_options
from skillvow.standing.ci.state import State

SHELLS = ("sh", "bash", "dash")


def shell_start(words: list[str]) -> tuple[State, list[str]]:
    """The options of a shell's command line, and the words after them. A `-c` stays as the first of those."""
    options: list[str] = []
    rest = [word for word in words if word not in ("--noprofile", "--norc", "--login")]
    while rest and (rest[0].startswith(("-", "+")) or _awaits_a_name(options)):
        option = rest.pop(0)
        if re.fullmatch(r"-\w*c", option):
            options.append(option.replace("c", "x"))
            return set_options(State(), options), ["-c", *rest]
        options.append(option)
    return set_options(State(), options), rest


def _awaits_a_name(options: list[str]) -> bool:
    """As `-eo` does in `-eo pipefail`."""
    return bool(options) and options[-1].endswith("o")


def _read_options(words: list[str], valued: tuple[str, ...], flags: str) -> tuple[dict[str, str], list[str]]:
    """A tool's options and its other words. `flags` is a pattern for the options that take no value."""
    options: dict[str, str] = {}
    plain: list[str] = []
    rest = iter(words)
    for word in rest:
        name, equals, given = word.partition("=")
        if name in valued:
            options[name] = given if equals else next(rest, "")
        elif re.fullmatch(flags, word):
            options[word] = ""
        elif word.startswith("-") or UNKNOWN in word:
            raise CannotFollowError(f"the argument `{word}`")
        else:
            plain.append(word)
    return options, plain


class Programs:
    def __init__(self, files: CiFiles, job: Job) -> None:
        self._files = files
        self._job = job

    def scripts(self, words: list[str], state: State, caller: Script) -> list[Script] | None:
        """The scripts that a command runs in turn until one fails, or None if it runs none that matters."""
        if not words or not self._files.could_verify(" ".join(words)):
            return None
        name = program(words[0])
        folder = state.folder
        if name in SHELLS:
            return self._shell(words[1:], folder, caller)
        if name in ("make", "gmake", "just"):
            return self._make(name, words[1:], folder) or None
        if name in PACKAGE_MANAGERS:
            return self._npm(words[1:], folder) or None
        if name == "tox":
            return self._tox(words[1:], folder) or None
        if name in HOOK_RUNNERS and words[1:2] == ["run"]:
            return self._pre_commit(words[2:], state.visible().get("SKIP", "")) or None
        path = self._find(folder, words[0])
        if "/" not in words[0] or path is None:
            return None
        first_line = self._files.text(path).partition("\n")[0]
        interpreter = ["sh"]
        if first_line.startswith("#!"):
            interpreter = [word for word in first_line[2:].split() if paths.name(word) not in ("env", "-S")]
        if not interpreter or paths.name(interpreter[0]) not in SHELLS:
            return None
        return self._shell([*interpreter[1:], *words], folder, caller)

    def sourced(self, words: list[str], folder: str) -> Script:
        path = self._find(folder, *words[:1])
        if path is None or len(words) > 1:
            raise CannotFollowError("the file that is sourced")
        return Script(text=self._files.text(path), files=(path,))

    def _find(self, folder: str, *names: str) -> str | None:
        for name in names:
            path = self._job.repository_path(paths.join(folder, name))
            if path and self._files.snapshot.is_file(path):
                return path
        return None

    def _shell(self, words: list[str], folder: str, caller: Script) -> list[Script] | None:
        start, rest = shell_start(words)
        if rest[:1] == ["-c"]:
            text = "".join(rest[1:2])
            files = caller.files
            line = caller.line
            arguments = rest[2:]
        elif path := self._find(folder, *rest[:1]):
            text = self._files.text(path)
            files = (path,)
            line = 1
            arguments = rest
        else:
            return None
        script = Script(
            text=text,
            files=files,
            line=line,
            folder=folder,
            errexit=start.errexit,
            pipefail=start.pipefail,
            arguments=tuple(arguments),
        )
        return [script]

    def _make(self, name: str, words: list[str], folder: str) -> list[Script]:
        options, plain = _read_options(words, ("-C", "-f"), r"-j\d*|-[sk]|--silent|--no-print-directory")
        folder = paths.join(folder, options.get("-C", ""))
        names = JUSTFILES if name == "just" else MAKEFILES
        path = self._find(folder, options["-f"]) if "-f" in options else self._find(folder, *names)
        if path is None:
            return []
        included = re.findall(r"(?m)^(?:-?include|import) +[\"']?([\w./-]+)", self._files.text(path))
        files = (path, *dict.fromkeys(filter(None, (self._find(folder, other) for other in included[:20]))))
        lines = recipes.recipe_scripts(
            "\n".join(map(self._files.text, files)),
            [word for word in plain if not word.isdigit()],
            is_just=name == "just",
            exists=lambda target: self._files.snapshot.exists(paths.join(paths.parent(path), target)),
        )
        return [Script(text=line, files=files, folder=folder) for line in lines]

    def _npm(self, words: list[str], folder: str) -> list[Script]:
        if words[:1] in (["ci"], ["install"]):
            return []
        options, plain = _read_options(words, ("--prefix", "--cwd"), "-s|--silent|--if-present")
        folder = paths.join(folder, options.get("--prefix") or options.get("--cwd", ""))
        if plain[:1] in (["run"], ["run-script"]):
            plain = plain[1:]
        path = self._find(folder, "package.json")
        if path is None or len(plain) != 1:
            return []
        lines = recipes.npm_scripts(self._files.data(path), plain[0])
        return [Script(text=line, files=(path,), folder=folder) for line in lines]

    def _tox(self, words: list[str], folder: str) -> list[Script]:
        options, _ = _read_options(words, ("-e",), "-[qvrp]+")
        environments = list(filter(None, options.get("-e", "").split(",")))
        path = self._find(folder, "tox.ini", "tox.toml", "pyproject.toml")
        if path is None:
            return []
        if path.endswith(".ini"):
            lines = recipes.tox_scripts(self._files.text(path), environments)
        else:
            table = self._files.data(path)
            lines = recipes.tox_table_scripts(mapping(mapping(table.get("tool")).get("tox", table)), environments)
        return [Script(text=line, files=(path,), folder=folder) for line in lines]

    def _pre_commit(self, words: list[str], skipped: str) -> list[Script]:
        valued = ("--hook-stage", "--color", "--from-ref", "--to-ref")
        options, hooks = _read_options(words, valued, "-[av]|--all-files|--verbose|--show-diff-on-failure")
        path = ".pre-commit-config.yaml"
        lines = recipes.pre_commit_scripts(
            self._files.data(path),
            hooks,
            self._files,
            stage=options.get("--hook-stage", "pre-commit"),
            all_files="-a" in options or "--all-files" in options,
            skipped=skipped.split(","),
        )
        return [Script(text=line, files=(path,), folder=self._job.checkout) for line in lines]
