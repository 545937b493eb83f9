import json
import re

import pytest

from skillvow.hosts.expansion import placeholders

from support import skill

pytestmark = pytest.mark.parametrize("model", ["claude"], indirect=True)

CONTRACT = "**Can Write:**\n- `out/`\n\n## Hard Constraints\n- It ends. `check: text.contains('Done')`\n"
FORMS = [
    *("$0", "$9", "$1.", "$1,5", "$5/month", "$5-$9", "$$1", "a$1", "$1é", r"\\$1", "`$1`", 'echo "$1"', "$1.md"),
    *("$10", "$01", "$1.50", "$1,000", "$5k", "$1_a", "US$1", "${1}", r"\$1", "sed 's/(a)/$1/'", "f($0.id, $0)"),
    *("awk '{print $1}'", "awk '{ print $1 }'", "awk '{print $1, $2}'", "awk '$1 > 2'", "{$1}", "{a $1 b}", "$1}"),
    *("awk '{print $1+1}'", "x | awk -F: '{s=$2; print s}'", 'f() { echo "$1"; }', "id = $1", "'$1'", "print $1"),
    *("awk -F= '/^A=/ {print $2}'", "awk 'NR==2{print $4}'", "awk -F: '{print $2}'", "awk '{sum+=$1} END {print sum}'"),
    *("${SOURCE[0]:-$0}", "awk 'NR==1{print $1}'", """awk '{print "a: " $0}'"""),
]


def run_case(repo, model, name, body, prompt):
    case = {"evals": [{"id": 1, "prompt": prompt}]}
    repo.write({".claude-plugin/plugin.json": '{"name": "kit"}', f"skills/{name}/SKILL.md": skill(name, body)})
    repo.write({f"skills/{name}/CONTRACT.md": CONTRACT})
    repo.write({f"skills/{name}/evals/evals.json": json.dumps(case)}).commit()
    model.script = [("write", "out/a.txt", "a\n"), ("say", "Done.")]
    repo.run("test", "--runner", "claude", "--runs", 1)
    return repo.json("show", name)["run"]


def test_the_placeholders_are_those_that_claude_code_replaces(repo, model):
    run_case(repo, model, "forms", "".join(f"FORM< {form} >FORM\n\n" for form in FORMS), "WORD " * 12)
    shown = re.findall("FORM< (.*?) >FORM", model.requests[0])
    replaced = {form: text.count("WORD") for form, text in zip(FORMS, shown, strict=True)}
    assert replaced == {form: len(placeholders(form)) for form in FORMS}


def test_a_root_plugins_skill_with_a_built_in_name_runs_and_writes(repo, model):
    run = run_case(repo, model, "debug", "BODY_MARK\n", "Find the fault.")
    assert "BODY_MARK" in model.requests[0]
    assert run["outcome"] == "pass", run
    assert "added out/a.txt" in repo.run("show", "debug").stdout
