import json
import tempfile
from pathlib import Path

import pytest
import skills_ref
from hypothesis import example, given, settings
from hypothesis import strategies as st

import skillvow

from support import Repo, codes, places, skill


def handoff(text="Weigh a parcel"):
    def asset(kind, name, path, disposition, relationship):
        return {
            "kind": kind,
            "id": name,
            "path": path,
            "disposition": disposition,
            "relationship": relationship,
            "justification": text,
        }

    lists = ("requiredInputs", "completionCriteria", "failureBehavior", "useWhen", "doNotUseWhen")
    return {
        "schemaVersion": "renma.skill-authoring-handoff.v1",
        "topic": "skill",
        "currentUnderstanding": {"confirmed": [], "proposed": [text], "unresolved": []},
        "progression": {"blocking": [], "reversibleDefaults": [], "deferred": []},
        "skillContract": {"recurringTask": text, "expectedResult": text} | {key: [text] for key in lists},
        "assetGraph": {
            "skill": {
                "path": "skills/weigh/SKILL.md",
                "id": text,
                "title": text,
                "owner": text,
                "tags": [text],
                "resources": ["scripts"],
            }
            | {
                "requiresContext": ["context.rates"],
                "optionalContext": [],
                "requiresLens": ["lenses/cost.md"],
                "optionalLens": [],
            },
            "supportingAssets": [
                asset("context", "context.rates", "contexts/rates.md", "reuse", "required"),
                asset("context_lens", "lens.cost", "./lenses/cost.md", "create", "required"),
            ],
        },
        "sourceAuthorities": [{"source": text, "status": "provided", "evidence": [text]}],
        "securityDecisions": [{"decision": text, "state": "unresolved"}],
        "runtimeUnknownHandling": [{"unknown": text, "behavior": "stop", "condition": text}],
    }


def write_handoff(repo, document):
    repo.write({"contexts/rates.md": "---\nid: context.rates\n---\n", "h.json": json.dumps(document, indent=1)})
    return repo.path / "h.json"


def changed(pointer, value):
    document = handoff()
    *steps, last = (int(step) if step.isdigit() else step for step in pointer.split("/")[1:])
    parent = document
    for step in steps:
        parent = parent[step]
    parent[last] = value
    return document


@pytest.mark.parametrize(
    ("pointer", "value", "code"),
    [
        ("/assetGraph/skill/owner", "unowned", "schema"),
        ("/assetGraph/skill/tags", ["a", "a"], "schema"),
        ("/securityDecisions/0/rationale", None, "schema"),
        ("/progression/blocking", ["Who pays?"], "authoring-blocked"),
        ("/currentUnderstanding/unresolved", ["Weigh a parcel"], "authoring-inconsistent"),
        ("/assetGraph/skill/optionalContext", ["./contexts//rates.md"], "authoring-inconsistent"),
        ("/assetGraph/skill/path", "skills/Weigh/SKILL.md", "authoring-inconsistent"),
        ("/assetGraph/supportingAssets/1/id", "context.rates", "authoring-inconsistent"),
        ("/assetGraph/supportingAssets/0/path", "lenses/rates.md", "authoring-inconsistent"),
        ("/assetGraph/supportingAssets/0/path", "contexts/../../rates.md", "authoring-inconsistent"),
    ],
)
def test_the_gate(repo, pointer, value, code):
    file = write_handoff(repo, changed(pointer, value))
    before = repo.tree()
    (found,) = skillvow.handoff_check(file).findings
    assert found.code == code and found.pointer.startswith(pointer)
    assert codes(skillvow.new(handoff=file, path=repo)) == {code}
    assert repo.tree() == before


PIECES = [
    ": ",
    '"',
    "'",
    "\n",
    "---",
    " #",
    "\\",
    "`check: 1`",
    "[a](b.md)",
    "skill://gone",
    "Read skills/x/SKILL.md",
    "$5",
    "日本語",
    "\x00",
    "\x85",
    "🙂",
    "[SKILL_NAME]",
    "```",
    "word " * 300,
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=6).map(lambda pieces: "".join(pieces) + "x"))
@example("".join(PIECES))
def test_a_scaffold_is_valid_whatever_the_handoff_says(text):
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(Path(folder))
        assert skillvow.new(handoff=write_handoff(repo, handoff(text)), path=repo).skill == "weigh"
        assert skillvow.check(repo).findings == []
        assert skills_ref.validate(repo.path / "skills/weigh") == []
        assert skills_ref.read_properties(repo.path / "skills/weigh").metadata["renma.title"] == text
        assert "(**proposed**)" in repo.read("skills/weigh/SKILL.md")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda repo: repo.write({"skills/weigh/CONTRACT.md": "mine"}),
        lambda repo: repo.link("lenses", ".."),
        lambda repo: repo.write({"lenses": "a file, so the last write fails"}),
        lambda repo: repo.edit("h.json", ".v1", ".v2"),
    ],
)
def test_trouble_leaves_the_tree_as_it_was(repo, spoil):
    write_handoff(repo, handoff())
    before = spoil(repo).tree()
    done = repo.run("new", "--handoff", "h.json")
    assert (done.returncode, done.stderr.count("\n"), repo.tree()) == (2, 1, before)


def test_a_required_asset_must_exist(repo):
    file = write_handoff(repo, handoff())
    assert codes(skillvow.new(handoff=file, path=repo.edit("contexts/rates.md", "context.rates", "other"))) == {
        "asset-missing"
    }
    repo.write({"skills/a/SKILL.md": skill("a", extra="metadata:\n  renma.requires-lens: '[\"lens.gone\"]'\n")})
    assert places(skillvow.check(repo), "asset-missing") == [("skills/a/SKILL.md", 5)]


def test_a_name_alone_goes_beside_the_other_skills(studio):
    assert ".claude/skills/2024/SKILL.md" in skillvow.new("2024", path=studio).written
    assert skillvow.check(studio).findings == []


def test_the_guides_blank_handoff_is_sound_and_blocked(repo):
    verdict = repo.json("handoff", "check", "-", stdin=repo.run("new", "--guide").stdout)
    assert [finding["code"] for finding in verdict["findings"]] == ["authoring-blocked"]


def test_any_schema_with_local_references_only(repo):
    repo.write({"s/a.json": '{"$id": "https://example.com/x/a.json", "properties": {"d": {"$ref": "../b.json"}}}'})
    repo.write({"b.json": '{"format": "date"}', "d.md": "Here:\n\n```yaml\nx: 1\nd: 2026-13-01\n```\n"})
    (found,) = repo.json("handoff", "check", "d.md", "--schema", "s/a.json")["findings"]
    assert (found["pointer"], found["line"]) == ("/d", 5)
    done = repo.edit("s/a.json", "../b.json", "https://other.example/b.json").run(
        "handoff", "check", "d.md", "--schema", "s/a.json"
    )
    assert done.returncode == 2 and "local file" in done.stderr


def test_new_applies_the_configured_levels_before_it_decides(repo):
    document = handoff()
    document["progression"]["blocking"] = ["Who pays?"]
    file = write_handoff(repo, document)
    assert skillvow.new(handoff=file, path=repo).written == []
    repo.write({"skillvow.toml": '[rules]\nauthoring-blocked = "warn"\n'})
    result = skillvow.new(handoff=file, path=repo)
    assert "skills/weigh/SKILL.md" in result.written
    assert [(finding.code, finding.level) for finding in result.findings] == [("authoring-blocked", "warn")]


def test_a_folder_must_agree_with_the_handoff(repo):
    write_handoff(repo, handoff())
    before = repo.tree()
    done = repo.run("new", "--handoff", "h.json", "--in", ".claude/skills")
    assert (done.returncode, repo.tree()) == (2, before) and "skills/weigh/SKILL.md" in done.stderr
    assert repo.run("new", "--handoff", "h.json", "--in", "./skills/").returncode == 0


@pytest.mark.parametrize("folder", ["skills", "tools"])
def test_new_refuses_a_name_that_a_skill_in_the_same_folder_has(repo, folder):
    before = repo.write({f"{folder}/old/SKILL.md": skill("weigh")}).tree()
    assert "is called 'weigh' already" in repo.run("new", "weigh", "--in", folder).stderr
    assert repo.tree() == before
