"""Where `evals.json`, its variants and trigger queries are kept, and how each kind of file is parsed."""

import re

from skillvow.cases.fields import has_top_key
from skillvow.core import paths
from skillvow.core.documents import Document, KeyPath
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import read_json
from skillvow.core.snapshot import Snapshot
from skillvow.skills.catalog import Catalog

_TEST_FOLDERS = ("evals", "eval", "evaluations", "tests", "test", "testing")
_DATA_FOLDER = (
    r"(?:^|/)(?:files|inputs?|outputs?|results?|reports?|runs|records|examples?|templates?|assets|references"
    r"|iteration-\d+|[^/]*-workspace)$"
)
_JSON_SIGN = (
    r'"(?:(?:skill_)?should_trigger|should_not_trigger|expected_skill|trigger_evals|output_evals|expected_behaviors?)"\s*:'
    r'|"expect"\s*:\s*"(?:no.)?trigger"|"trigger"\s*:\s*\{\s*"(?:positive|negative)"|"evals"\s*:\s*\[\s*\{'
)
_RESULT_SIGN = r'"(?:trigger_rate|triggered|pass|passed|pass_rate|actual_skill)"\s*:'


def claims(catalog: Catalog, path: str) -> bool:
    """An `evals.json` anywhere, any JSON file right under a skill's `evals/`, and other files by their keys."""
    if not path.endswith((".json", ".jsonl", ".yaml", ".yml")):
        return False
    if paths.name(path) == "evals.json":
        return True
    owner = catalog.owner(path)
    if owner and path.endswith(".json") and paths.parent(path) == paths.join(owner.folder, "evals"):
        return True
    if not is_place_for_cases(catalog, path):
        return False
    try:
        text = catalog.snapshot.text(path)
    except SkillvowError:
        return False
    if path.endswith((".yaml", ".yml")):
        return _is_own_yaml(catalog.snapshot, path, text)
    if paths.name(path) == "evals.jsonl" and (owner or '"prompt"' in text):
        return True
    return re.search(_JSON_SIGN, text) is not None and not is_result(text)


def is_place_for_cases(catalog: Catalog, path: str) -> bool:
    """False among a skill's own material, and in folders of inputs, examples and results."""
    if path.startswith(".github/workflows/"):
        return False
    owner = catalog.owner(path)
    start = owner.folder if owner else ""
    folders = path.removeprefix(start).lstrip("/").split("/")[:-1]
    if owner and start and folders and folders[0] not in _TEST_FOLDERS:
        return False
    return not any(re.search(_DATA_FOLDER, folder) and not catalog.resolve(folder) for folder in folders)


def is_result(text: str) -> bool:
    """Whether JSON is the record of a run, which repeats the cases."""
    return re.search(_RESULT_SIGN, text) is not None


def _is_own_yaml(snapshot: Snapshot, path: str, text: str) -> bool:
    if has_top_key(snapshot, path, "should_trigger_prompts", "should_not_trigger_prompts"):
        return True
    if has_top_key(snapshot, path, "should_trigger") and has_top_key(snapshot, path, "should_not_trigger"):
        return True
    if "expect_activation" in text and has_top_key(snapshot, path, "skill"):
        return re.search(r"(?m)^[ -]*input:", text) is not None and re.search(r"(?m)^[ -]*prompt:", text) is None
    if re.search(r"(?m)^(?:- |  )should_trigger:", text) and re.search(r"(?m)^(?:- |  )query:", text):
        return True
    if paths.name(path) not in ("evals.yaml", "evals.yml"):
        return False
    has_list = has_top_key(snapshot, path, "evals") or re.search(r"(?m)^(?:- |  )question:", text) is not None
    return has_list and re.search(r"(?m)^[ -]*(?:question|prompt):", text) is not None


def read_document(snapshot: Snapshot, path: str) -> Document:
    """JSON Lines become one list. Blank lines and `//` comments are passed over."""
    if not path.endswith(".jsonl"):
        return snapshot.document(path)
    items: list[object] = []
    lines: dict[KeyPath, int] = {}
    for number, line in enumerate(snapshot.text(path).split("\n"), 1):
        if line.strip() and not line.lstrip().startswith(("//", "#")):
            lines[(len(items),)] = number
            items.append(read_json(line, path, number).data)
    return Document(items, path, lambda: lines)
