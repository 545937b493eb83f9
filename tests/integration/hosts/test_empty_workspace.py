"""The real hosts find a skill in a workspace that has nothing else of the repository."""

import pytest

import skillvow
from skillvow.cases.assertions import CommandSucceeds, FileExists, SkillsFired
from skillvow.cases.formats import FORMATS
from skillvow.cases.model import Case, InlineFile

from support import skill


def claims(catalog, path):
    return path.endswith(".case")


def read(catalog, path):
    invoke = "invoke" in path
    assertions = [
        FileExists(name="copied", glob="out.txt", created_only=True),
        CommandSucceeds(name="alone", command=("sh", "-c", "grep -q parcel out.txt && test ! -e README.md")),
    ]
    if not invoke:
        assertions.append(SkillsFired(name="fired", required=("sorter",)))
    yield Case(
        format="test",
        skills=(catalog.get("sorter"),),
        path=path,
        id="only",
        prompt="Sort the mail",
        invoke=invoke,
        empty_workspace=True,
        inline_files=(InlineFile("in.txt", "parcel\n"),),
        assertions=tuple(assertions),
    )


@pytest.mark.parametrize("start", ["invoke", "choose"])
@pytest.mark.parametrize(
    ("folder", "manifest"),
    [(".claude/skills", None), ("skills", ".claude-plugin"), ("plugins/kit/skills", "plugins/kit/.claude-plugin")],
)
def test_the_skill_is_loaded(repo, model, monkeypatch, folder, manifest, start):
    monkeypatch.setitem(FORMATS, __name__, ".case")
    body = "Heavy parcels go first."
    repo.write({f"{folder}/sorter/SKILL.md": skill("sorter") + body, "README.md": "Mail.", f"{start}.case": "one"})
    if manifest:
        repo.write({f"{manifest}/plugin.json": '{"name": "kit"}'})
    choice = [("skill", "sorter")] if start == "choose" else []
    model.script = [*choice, ("shell", "cp in.txt out.txt"), ("say", "Done.")]
    [result] = skillvow.test(path=repo.commit(), runner=model.host, runs=1).results
    assert (result.outcome, result.detail, result.findings) == ("pass", "", [])
    assert body in model.requests[-1]
