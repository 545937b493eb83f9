"""`test`, `record`, `docs` and `init` as text."""

from collections import Counter
from collections.abc import Iterator

from skillvow.core.findings import Finding
from skillvow.core.text import count, printable
from skillvow.evidence.results import Result
from skillvow.pages.site import Pages
from skillvow.reports.terminal import finding_lines, next_line, paint, status
from skillvow.standing.adoption import WORKFLOW, Initialised


def result_lines(results: list[Result], findings: list[Finding]) -> Iterator[str]:
    for result in results:
        tiers = " ".join(f"{tier}:{status(outcome)}" for tier, outcome in result.tiers.items())
        words = (
            status(result.outcome, 5),
            printable(f"{result.skill}  {result.test}"),
            tiers,
            paint(result.detail, "dim") if result.detail else "",
        )
        yield "  ".join(filter(None, words))
    yield from finding_lines(findings)
    outcomes = Counter(result.outcome for result in results)
    if not results:
        yield "No test names a skill. Put `# tests-skill: ID` on a comment line of one."
    yield f"{outcomes['pass']} passed, {outcomes['fail'] + outcomes['error']} failed, {outcomes['skip']} skipped"


def pages_lines(pages: Pages) -> Iterator[str]:
    yield from (printable(f"wrote {path}") for path in pages.written)
    yield from (printable(f"removed {path}, whose skill is gone") for path in pages.removed)
    yield from (printable(f"kept {path}, which was written by hand") for path in pages.kept)
    yield (
        next_line("git add --all", "a page counts once git tracks it") if pages.written else "The pages are up to date."
    )


def init_lines(done: Initialised) -> Iterator[str]:
    yield from (f"wrote {path}" for path in done.written)
    yield from (f"kept {path}" for path in done.kept)
    if done.baselined:
        yield f"The baseline accepts {count(done.baselined, 'failure')} of today. New ones fail."
    if WORKFLOW in done.written and (done.source is None or done.source.startswith(("file:", "git+file:"))):
        source = printable(done.source or "the repository variable SKILLVOW_SOURCE")
        yield f"The workflow installs skillvow from {source}. Put a git URL there that CI can reach."
    yield next_line("git add --all && skillvow verify", "then commit")
