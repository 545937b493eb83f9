"""`test`, `record`, `docs` and `init` as text."""

from collections import Counter
from collections.abc import Iterator

from skillvow.core.findings import Finding
from skillvow.core.text import count, printable
from skillvow.evidence.results import Result
from skillvow.pages.site import Pages
from skillvow.reports.terminal import finding_lines, next_line, paint, status
from skillvow.standing.adoption import WORKFLOW, Initialised
from skillvow.standing.hook_settings import SETTINGS


def result_lines(results: list[Result], findings: list[Finding]) -> Iterator[str]:
    shared = Counter(
        (result.outcome, result.detail) for result in results if not result.runs and "would" not in result.detail[:5]
    )
    for result in results:
        if result.detail and shared[result.outcome, result.detail] > 1 and result.outcome != "fail":
            continue
        tiers = " ".join(
            f"{tier}:{status(outcome)}" for tier, outcome in result.tiers.items() if outcome != "unchecked"
        )
        remarks = filter(None, (result.detail, result.unchecked and f"{len(result.unchecked)} unchecked"))
        detail = "; ".join(map(str, remarks))
        yield "  ".join(
            filter(
                None,
                (
                    status(result.outcome, 5),
                    printable(f"{result.skill}  {result.test}"),
                    tiers,
                    detail and paint(detail, "dim"),
                ),
            )
        )
    for (outcome, detail), times in shared.items():
        if times > 1 and detail and outcome != "fail":
            yield f"{status(outcome, 5)}  {count(times, 'test')}: {printable(detail)}"
    yield from finding_lines(findings)
    outcomes = Counter(result.outcome for result in results)
    if not results:
        yield "No test was selected. A test names a skill with `# tests-skill: ID`, or is a case in its evals/evals.json."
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
    if SETTINGS["codex"] in done.written:
        yield "Codex skips these hooks in silence until you trust the project and review them."
    if done.baselined:
        yield f"The baseline accepts {count(done.baselined, 'failure')} of today. New ones fail."
    if WORKFLOW in done.written and (done.source is None or done.source.startswith(("file:", "git+file:"))):
        source = printable(done.source or "the repository variable SKILLVOW_SOURCE")
        yield f"The workflow installs skillvow from {source}. Put a git URL there that CI can reach."
    yield next_line("git add --all && skillvow verify", "then commit")
