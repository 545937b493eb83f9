"""`docs`, `init`, `baseline` and `rename` as text."""

from collections.abc import Iterator

from skillvow.checks.baseline import BaselineResult
from skillvow.core import paths
from skillvow.core.text import count, printable
from skillvow.hosts.hooks.table import HOOK_HOSTS
from skillvow.maintenance.init import InitResult
from skillvow.maintenance.rename.applying import RenameResult
from skillvow.maintenance.workflow import WORKFLOWS, needs_another_source, needs_ssh_key
from skillvow.pages.site import DocsResult
from skillvow.reports.terminal import next_line, paint

_DIFF_STYLES = {"+": "green", "-": "red"}


def baseline_lines(result: BaselineResult) -> Iterator[str]:
    accepted = count(result.accepted, "failure")
    yield f"The baseline accepts {accepted}: {result.dropped} settled and dropped, {result.added} added."
    if result.outside:
        yield next_line("skillvow baseline --add", f"would accept {result.outside} more")


def rename_lines(result: RenameResult, dry_run: bool) -> Iterator[str]:
    if dry_run:
        for line in result.diff.split("\n"):
            yield paint(line, _DIFF_STYLES.get(line[:1], "dim"))
        yield from _unsure_lines(result)
        return
    for source, target in result.moved.items():
        if not paths.within(source, paths.STATE):
            yield printable(f"moved {source} to {target}")
    yield f"edited {count(len(result.edited), 'file')}"
    yield from _unsure_lines(result)
    yield next_line("git add --all && skillvow test", "the skill's evidence is stale now")


def _unsure_lines(result: RenameResult) -> Iterator[str]:
    if not result.unsure:
        return
    yield ""
    yield paint(f"Left as they are, since they may not mean the skill ({len(result.unsure)}):", "bold")
    for mention in result.unsure:
        yield printable(f"{mention.path}:{mention.line}: {mention.text}")


def pages_lines(result: DocsResult) -> Iterator[str]:
    for path in result.written:
        yield printable(f"wrote {path}")
    for path in result.removed:
        yield printable(f"removed {path}, whose skill is gone")
    for path in result.kept:
        yield printable(f"kept {path}, which was written by hand")
    if result.written:
        yield next_line("git add --all", "a page counts once git tracks it")
    else:
        yield "The pages are up to date."


def init_lines(result: InitResult, *, check_only: bool = False) -> Iterator[str]:
    for path in result.written:
        yield f"wrote {path}"
    for path in result.kept:
        yield f"kept {path}"
    for host in HOOK_HOSTS:
        if host.install_note and host.settings_path in result.written:
            yield host.install_note
    if result.listed:
        yield "Nothing here invokes most skills, so `[used] listed` is on: one that a host loads or a catalogue lists is used."
    if result.baselined:
        yield f"The baseline accepts {count(result.baselined, 'failure')} of today. New ones fail."
    wrote_workflow = any(WORKFLOWS in path for path in result.written)
    if wrote_workflow and needs_ssh_key(result.source):
        yield "The workflow installs skillvow over SSH. Give CI a key for that, or put an HTTPS URL there."
    if wrote_workflow and needs_another_source(result.source):
        source = printable(result.source or "the repository variable SKILLVOW_SOURCE")
        yield f"The workflow installs skillvow from {source}. Put a git URL there that CI can reach."
    gate = "check" if check_only else "verify"
    yield next_line(f"git add --all && skillvow {gate}", "then commit")
