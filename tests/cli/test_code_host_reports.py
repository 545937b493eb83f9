"""SARIF, annotations and the job summary, held to GitHub's rules."""

import json
import os

from skillvow.api.placing import place_findings
from skillvow.core.findings import finding

from support import skill

FAULTY = {"skills/a/SKILL.md": skill("a"), "AGENTS.md": "Use skill://gone.\nUse skill://gone.\n"}


def sarif_run(repo, *arguments):
    return json.loads(repo.run("check", *arguments, "--format", "sarif").stdout)["runs"][0]


def uris(run):
    return {result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]}


def fingerprints(run):
    return [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]


def test_fingerprints_are_distinct_and_outlive_a_moved_line(repo):
    before = sarif_run(repo.write(FAULTY))
    after = sarif_run(repo.write({"AGENTS.md": "A new line.\n\n" + FAULTY["AGENTS.md"]}))
    assert len(set(fingerprints(before))) == 2
    assert fingerprints(after) == fingerprints(before)
    assert all(rule["fullDescription"]["text"] for rule in before["tool"]["driver"]["rules"])


def test_sarif_paths_start_at_the_top_of_the_repository(repo):
    repo.write({f"sub/{path}": text for path, text in (FAULTY | {"skillvow.toml": ""}).items()})
    assert uris(sarif_run(repo, "sub")) == uris(sarif_run(repo, "sub/AGENTS.md")) == {"sub/AGENTS.md"}


def test_a_result_is_never_on_a_symlink(repo):
    repo.write({"text/a.md": skill("a", "Use skill://gone.\n")}).link("skills/a/SKILL.md", "../../text/a.md")
    assert uris(sarif_run(repo)) == {"text/a.md"}


def test_sarif_keeps_as_many_results_as_github_and_says_so(repo):
    files = {f"skills/s{n}/SKILL.md": skill(f"s{n}", "Use skill://gone.\n\n" * 101) for n in range(50)}
    run = sarif_run(repo.write(files))
    assert len(run["results"]) == 5000 and {result["level"] for result in run["results"]} == {"error"}
    assert "5,000 most severe" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_the_summary_places_the_findings_past_githubs_ten(repo, tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("Earlier.\n")
    repo.write(FAULTY | {"AGENTS.md": "Use skill://gone.\n" * 12})
    done = repo.run("check", "--format", "github", env=os.environ | {"GITHUB_STEP_SUMMARY": str(summary)})
    assert "::AGENTS.md:12: " in done.stdout
    assert summary.read_text().startswith("Earlier.\n## skillvow") and "| AGENTS.md:12 |" in summary.read_text()


def test_a_summary_that_cannot_be_written_leaves_the_verdict(bound, tmp_path):
    done = bound.run("check", "--format", "github", env=os.environ | {"GITHUB_STEP_SUMMARY": str(tmp_path)})
    assert done.returncode == 0 and "summary cannot be written" in done.stderr


def test_standard_input_lies_in_no_folder(repo):
    repo.write({"sub/skillvow.toml": ""})
    [placed] = place_findings([finding("file-unreadable", "<stdin>", 1, "not JSON")], f"{repo.path}/sub")
    assert placed.path == placed.real_path == "<stdin>"
