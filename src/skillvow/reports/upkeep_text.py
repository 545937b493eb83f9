"""`docs`, `init`, `baseline` and `rename` as text."""

from collections.abc import Iterator

from skillvow.checks.baseline import BaselineResult
from skillvow.core import paths
from skillvow.core.text import count, printable
from skillvow.hosts.hooks.table import HOOK_HOSTS
from skillvow.maintenance.init import WORKFLOW, InitResult
from skillvow.maintenance.rename.applying import RenameResult
from skillvow.pages.site import DocsResult
from skillvow.reports.terminal import next_line, paint


def baseline_lines(done: BaselineResult) -> Iterator[str]:
    yield f"The baseline accepts {count(done.accepted, 'failure')}: {done.dropped} settled and dropped, {done.added} added."
    if done.outside:
        yield next_line("skillvow baseline --add", f"would accept {done.outside} more")


def rename_lines(done: RenameResult, dry_run: bool) -> Iterator[str]:
    if dry_run:
        yield from (paint(line, {"+": "green", "-": "red"}.get(line[:1], "dim")) for line in done.diff.split("\n"))
    else:
        yield from (
            printable(f"moved {source} to {target}")
            for source, target in done.moved.items()
            if not paths.within(source, paths.STATE)
        )
        yield f"edited {count(len(done.edited), 'file')}"
    if done.unsure:
        yield from ("", paint(f"Left as they are, since they may not mean the skill ({len(done.unsure)}):", "bold"))
        yield from (printable(f"{mention.path}:{mention.line}: {mention.text}") for mention in done.unsure)
    if not dry_run:
        yield next_line("git add --all && skillvow test", "the skill's evidence is stale now")


def pages_lines(pages: DocsResult) -> Iterator[str]:
    yield from (printable(f"wrote {path}") for path in pages.written)
    yield from (printable(f"removed {path}, whose skill is gone") for path in pages.removed)
    yield from (printable(f"kept {path}, which was written by hand") for path in pages.kept)
    yield (
        next_line("git add --all", "a page counts once git tracks it") if pages.written else "The pages are up to date."
    )


def init_lines(done: InitResult) -> Iterator[str]:
    yield from (f"wrote {path}" for path in done.written)
    yield from (f"kept {path}" for path in done.kept)
    for host in HOOK_HOSTS:
        if host.install_note and host.settings_path in done.written:
            yield host.install_note
    if done.baselined:
        yield f"The baseline accepts {count(done.baselined, 'failure')} of today. New ones fail."
    if WORKFLOW in done.written and (done.source is None or done.source.startswith(("file:", "git+file:"))):
        source = printable(done.source or "the repository variable SKILLVOW_SOURCE")
        yield f"The workflow installs skillvow from {source}. Put a git URL there that CI can reach."
    yield next_line("git add --all && skillvow verify", "then commit")
