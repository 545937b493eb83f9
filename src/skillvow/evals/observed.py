"""The inputs that only a run can show: the skills that fired, and the files that the agent read."""

from collections.abc import Iterable

from skillvow.cases.model import Case
from skillvow.drift_monitor.documents import read_by
from skillvow.evidence.digests import Digests
from skillvow.execution.executor import Run


def observed_inputs(case: Case, runs: Iterable[Run], digests: Digests) -> set[str]:
    dependencies = digests.dependencies
    inputs = set()
    read: set[str] = set()
    for run in runs:
        for name in run.reply.fired:
            for skill in digests.catalog.resolve(name, case.skill.source):
                inputs |= dependencies.of_skill(skill)
        for call in run.reply.tools:
            read.update(read_by(call, digests))
    return inputs | dependencies.through_code(key for key in read if digests.members(key))
