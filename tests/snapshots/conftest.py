"""The repositories that the snapshots are taken in. Each is built once, and copied for every run."""

import functools
import json
import shutil

import pytest

from support import TOP, WORKFLOW, Repo, skill

SPLIT = ".claude/skills/split-epic"
CITATION_SCHEMA = {
    "$id": "https://library.example/schema.json",
    "required": ["primary_intent"],
    "properties": {
        "claims_used": {},
        "do_not_claim": {"default": ["The library is a bookshop"]},
        "provenance_floor": {"enum": ["reviewed", "hearsay"]},
    },
}


def authoring_handoff(blocking):
    lists = ("requiredInputs", "completionCriteria", "failureBehavior", "useWhen", "doNotUseWhen")
    links = ("tags", "resources", "requiresContext", "optionalContext", "requiresLens", "optionalLens")
    document = {
        "schemaVersion": "renma.skill-authoring-handoff.v1",
        "topic": "skill",
        "currentUnderstanding": {"confirmed": ["Parcels are weighed in grams"], "proposed": [], "unresolved": []},
        "progression": {"blocking": blocking, "reversibleDefaults": [], "deferred": []},
        "skillContract": {"recurringTask": "Weigh a parcel", "expectedResult": "A weight in grams"}
        | {key: ["A parcel is on the scales"] for key in lists},
        "assetGraph": {
            "skill": {"path": "skills/weigh/SKILL.md", "id": "weigh", "title": "Weigh", "owner": "post room"}
            | {key: [] for key in links},
            "supportingAssets": [],
        },
        "sourceAuthorities": [],
        "securityDecisions": [],
        "runtimeUnknownHandling": [],
    }
    return json.dumps(document, indent=1)


def citation_handoff(page):
    claim = {"claim": "We open at nine", "canonical_source": f"https://library.example/{page}", "confidence": "high"}
    return json.dumps({"primary_intent": "contact", "claims_used": [claim], "provenance_floor": "reviewed"}, indent=1)


def junit_report(body):
    return f'<testsuite><testcase file="tests/mail.sh" name="sorts">{body}</testcase></testsuite>'


def empty(repo):
    repo.commit()


def post_room(repo):
    """Two sound skills with no contracts, and documents to pass to the commands."""
    queries = [
        {"query": "sort the letters by street", "should_trigger": True},
        {"query": "put postage on this", "should_trigger": True},
        {"query": "bake some bread", "should_trigger": False},
    ]
    body = "Read `inbox/letters.md`. Write `sorted/streets.md`. Then run /stamp.\n"
    files = {
        "skills/sort-mail/SKILL.md": skill("sort-mail", body, "Sorts letters by street."),
        "skills/sort-mail/evals/triggers.json": json.dumps(queries),
        "skills/stamp/SKILL.md": skill("stamp", description="Puts postage on a parcel."),
        "tests/mail.sh": "# tests-skill: sort-mail\ntrue\n",
        "AGENTS.md": "Follow skill://sort-mail.\n",
        ".github/workflows/ci.yml": WORKFLOW,
        "given/settled.json": authoring_handoff([]),
        "given/blocked.json": authoring_handoff(["Who owns the scales?"]),
        "given/schema.json": json.dumps(CITATION_SCHEMA),
        "given/cited.json": citation_handoff("about"),
        "given/miscited.json": citation_handoff("gone"),
        "given/site/about.html": "<p>We open at nine.</p>",
        "given/answer.txt": "The library is a bookshop.",
        "given/cut-short.txt": '{"claims_used": [\n',
    }
    repo.write(files).commit()


def reported(repo):
    """JUnit reports that were written after `record --begin`."""
    post_room(repo)
    repo.run("record", "--begin")
    repo.write({"passed.xml": junit_report(""), "failed.xml": junit_report('<failure message="wrong street"/>')})


def faulty(repo):
    """Failures, warnings and a fault that `--fix` repairs, all made since the last commit."""
    post_room(repo)
    files = {
        ".claude/skills/wrap/SKILL.md": skill("wrap", description="Wraps: boxes and tubes"),
        "skills/label/SKILL.md": skill("labels", "See [the sizes](sizes.md).\n"),
        "AGENTS.md": "Follow skill://sort-mail.\nThen follow skill://stmap.\n",
        "tests/mail.sh": "# tests-skill: sort-mail\necho wrong street\nexit 1\n",
    }
    repo.write(files)


def adopted(repo):
    """A baseline with one entry that is settled, and one failure that it does not hold."""
    faulty(repo)
    repo.run("baseline", "--add")
    repo.edit("AGENTS.md", "stmap", "weigh").commit()


def misconfigured(repo):
    repo.write({"skillvow.toml": "[used]\nsurfases = []\n"}).commit()


def studio(repo):
    """The example without its stored state."""
    shutil.copytree(TOP / "examples/studio", repo.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".skillvow"))
    repo.commit()


def proven_studio(repo):
    """The example with the evidence that is committed beside it."""
    shutil.copytree(TOP / "examples/studio", repo.path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("runs"))
    repo.commit()


def broken_studio(repo):
    """Since the last commit, a contract promises less and the agent writes outside its boundary."""
    studio(repo)
    repo.edit(f"{SPLIT}/CONTRACT.md", '"story_id", "title", ', '"story_id", ')
    stories = repo.read(f"{SPLIT}/evals/stories.md").replace("\nlow\n", "\nenormous\n")
    repo.write({"agent.sh": repo.read("agent.sh") + "echo stray > stray.txt\n", "bad-stories.md": stories})


def failed_studio(repo):
    """A case has run, and failed."""
    broken_studio(repo)
    repo.run("test", "write-epic", "--runs", "1")


def unready_studio(repo):
    """The brief lacks a field that the first skill needs."""
    studio(repo)
    repo.edit("briefs/holds.md", "Owner: lending desk\n", "")


def drifted_studio(repo):
    """A second drift window in which the agent broke its boundary."""
    studio(repo)
    repo.run("test", "write-epic")
    repo.write({"agent.sh": repo.read("agent.sh") + "echo stray > stray.txt\n"})
    repo.run("test", "write-epic")


BUILDERS = (
    empty,
    post_room,
    reported,
    faulty,
    adopted,
    misconfigured,
    studio,
    proven_studio,
    broken_studio,
    failed_studio,
    unready_studio,
    drifted_studio,
)


@pytest.fixture(scope="session")
def copy_of(tmp_path_factory):
    """A function from the name of a builder above to a fresh copy of its repository."""
    builders = {builder.__name__: builder for builder in BUILDERS}

    @functools.cache
    def original(name):
        repo = Repo(tmp_path_factory.mktemp(name) / "repo")
        repo.git("init", "--quiet", "--initial-branch", "main", "--template=")
        repo.git("config", "maintenance.auto", "false")  # its lock file could vanish during a copy
        builders[name](repo)
        return repo.path

    def copy(name):
        return Repo(shutil.copytree(original(name), tmp_path_factory.mktemp("copy") / "repo"))

    return copy
