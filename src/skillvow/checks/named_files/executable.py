"""`script-not-executable`: a script is run directly, and git has it with mode 644."""

import re
import shlex

from skillvow.checks.age import note_if_old
from skillvow.checks.named_files.page import SCRIPT_ENDINGS, SHELL_ENDINGS, Fault, Page
from skillvow.core import globs, paths
from skillvow.core.findings import Finding, finding
from skillvow.core.snapshot import Snapshot
from skillvow.references.links import parsable_markdown
from skillvow.references.named_files import NamedFile
from skillvow.skills.catalog import Catalog


def not_executable(page: Page, named: NamedFile, target: str) -> Fault | None:
    if not target.endswith(SCRIPT_ENDINGS) or "/" not in named.written:
        return None
    if not lacks_execute_bit(page.snapshot, target):
        return None
    wording = page.wording(named)
    if not wording.is_run_directly or not wording.is_needed or not _is_a_program(page, named, target):
        return None
    if _leaves_out_the_interpreter(page, named) or _is_made_executable(page, target):
        return None
    if is_made_executable_at_setup(page.project.catalog, target):
        return None
    message = f"runs {named.written} directly, but git has it without the execute bit"
    found = page.finding("script-not-executable", named, message, execute_bit_command(page.snapshot, target))
    if wording.runs_on_load:
        return Fault(found)
    return Fault(note_if_old(page.project, found))  # an agent that is refused names the interpreter


def unexecutable_script(snapshot: Snapshot, runner: str, script: str, path: str, line: int) -> Finding:
    """The finding for a script that `runner`, such as "a hook", starts with no interpreter."""
    message = f"{runner} runs {script} directly, but git has it without the execute bit"
    fix = execute_bit_command(snapshot, script)
    return finding("script-not-executable", path, line, message, subject=script, fix=fix)


def _is_a_program(page: Page, named: NamedFile, script: str) -> bool:
    """A block also lists source files, and shows a search's output, such as `./post.py:28`."""
    if page.markdown.text.startswith(":", named.end):
        return False
    if script.endswith(SHELL_ENDINGS) or named.variable or named.written.startswith("./") or "scripts/" in script:
        return True
    source = parsable_markdown(page.project.catalog, script)
    return source is not None and source.text.startswith("#!")


def lacks_execute_bit(snapshot: Snapshot, path: str) -> bool:
    script = snapshot.resolve(path) or path
    return snapshot.is_tracked(script) and script not in snapshot.listing.executable


def is_made_executable_at_setup(catalog: Catalog, script: str) -> bool:
    """Whether a README in a folder above the script has its reader run `chmod` on it, by its name, a glob or its folder."""
    readmes = (parsable_markdown(catalog, paths.join(folder, "README.md")) for folder in paths.ancestors(script))
    lines = (line for readme in readmes if readme for line in readme.text.replace("\\\n", " ").split("\n"))
    words = (word for line in lines if "chmod " in line for word in re.findall(r"[\w.*/-]*\w", line))
    return any(globs.covers([f"**/{word.removeprefix('./')}"], script) for word in words)


def execute_bit_command(snapshot: Snapshot, path: str) -> str:
    quoted = shlex.quote(f"./{snapshot.resolve(path) or path}")
    return f"chmod +x {quoted} && git add --chmod=+x {quoted}"


def _leaves_out_the_interpreter(page: Page, named: NamedFile) -> bool:
    """In a sentence, "run `scripts/a.py --all`" is short for `python scripts/a.py --all`."""
    if named.variable or named.written.startswith("./") or named.written.endswith(SHELL_ENDINGS):
        return False
    return page.wording(named).region != "block" and not page.wording(named).runs_on_load


def _is_made_executable(page: Page, script: str) -> bool:
    return bool(re.search(rf"chmod .*(?:\*|{re.escape(paths.name(script))})", page.markdown.text))
