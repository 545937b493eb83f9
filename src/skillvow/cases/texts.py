"""The texts that a case holds or names."""

from skillvow.cases.model import Case, CaseText
from skillvow.core import limits
from skillvow.core.errors import SkillvowError
from skillvow.core.snapshot import Snapshot


def read_text(case: Case, source: CaseText, snapshot: Snapshot) -> str:
    if source.text is not None:
        return source.text
    if not snapshot.is_file(source.path):
        raise missing_file(case, source.path)
    return snapshot.text(source.path, limits.PAYLOAD_BYTES)


def missing_file(case: Case, path: str) -> SkillvowError:
    return SkillvowError(f"names {path}, which does not exist", case.path, case.line)
