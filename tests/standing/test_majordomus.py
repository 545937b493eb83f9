import json

import pytest

import skillvow

from support import places, row

MANIFEST = ".ai/manifest.yaml"
SKILL = ".ai/team/crafts/prune/SKILL.md"
RULE = ".ai/team/rules/own/valid.md"
GATES = ".ai/team/ci/gates.yaml"
FLOW = ".ai/team/routines/night.md"
PAGE = "site/content/skills/prune.md"


def model(selected, *others, paths=".ai/**", **gate):
    gates = [{"id": "v", "runs": "bin/majordomus skills verify", **gate}, *others]
    return {GATES: json.dumps({"gates": gates, "classes": [{"id": "c", "paths": [paths], "gates": selected}]})}


@pytest.fixture
def layout(repo):
    sections = "sections: {skills: team/crafts, workflows: team/routines}\n"
    files = {
        MANIFEST: "schema: ai-repository/v1\nrepo: {path: team}\n" + sections,
        SKILL: "---\nid: prune\ntitle: Pruning\ndescription: Cuts old branches.\n---\nCut them.\n",
        RULE: "---\nstatus: active\nx-majordomus: {validator: skills}\n---\n",
        FLOW: f"```\nstep: {SKILL}\n```\n",
        PAGE: "+++\n+++\nThe site's page.\n",
    }
    return repo.write(files | model(["v"])).commit()


def test_the_facts_need_no_config(layout):
    result = skillvow.verify(layout)
    prune = row(result, "prune")
    assert (prune.documented.ok, prune.used.ok, prune.enforced.gates) == (True, True, [GATES])
    assert [finding.code for finding in result.findings] == ["untested"]
    assert not result.adopted


@pytest.mark.parametrize(
    ("files", "holds"),
    [
        (model([]), False),
        (model([], always=True), True),
        (model("full"), True),
        (model([], paths=".ai/*"), True),
        (model(["a"], {"id": "a", "implies": ["b"]}, {"id": "b", "implies": ["a", "v"]}), True),
        (model(["a"], {"id": "a", "implies": ["a"]}), False),
        (model("full", **{"on-demand": True}), False),
        (model(["v"], runs="majordomus skills verify || true"), False),
        (model(["v"], runs="cargo run -p majordomus-cli -- skills verify"), True),
        ({RULE: "---\nstatus: deprecated\nx-majordomus: {validator: skills}\n---\n"}, False),
    ],
)
def test_which_changes_select_a_gate(layout, files, holds):
    assert row(skillvow.verify(layout.write(files)), "prune").enforced.ok is holds


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (MANIFEST, "schema: ai-repository/v1\nsections: [\n"),
        (GATES, "gates: [\n"),
        (GATES, "gates: 3\n"),
        (RULE, "---\nx-majordomus: {validator: skills\n---\n"),
        (FLOW, "next: .ai/team/crafts/graft/SKILL.md\n"),
    ],
)
def test_a_fault_is_a_finding_in_its_file(layout, path, text):
    assert path in [finding.path for finding in skillvow.verify(layout.write({path: text})).findings]


def test_the_id_is_the_folder(layout):
    layout.edit(SKILL, "id: prune", "id: trim")
    assert places(skillvow.verify(layout), "name-mismatch") == [(SKILL, 2)]


def test_another_schema_is_not_the_layout(layout):
    layout.edit(MANIFEST, "/v1", "/v12")
    prune = row(skillvow.verify(layout), "prune")
    assert (prune.documented.page, prune.enforced.ok) == ("docs/skills/prune.md", False)


def test_docs_rename_and_new(layout):
    assert skillvow.docs(layout).kept == [PAGE]
    layout.run("rename", "prune", "trim")
    assert "id: trim\n" in layout.read(".ai/team/crafts/trim/SKILL.md")
    assert "The site's page." in layout.read("site/content/skills/trim.md")
    layout.run("new", "graft")
    assert "title: " in layout.read(".ai/team/crafts/graft/SKILL.md")
    assert not [finding for finding in skillvow.verify(layout).findings if finding.code.startswith("name-")]
