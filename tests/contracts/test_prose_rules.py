"""Sentences about payloads: each accepts a valid payload and refuses one that breaks it."""

import copy
import json
import re

import pytest
from msgspec.structs import replace

from skillvow.api.opening import open_project
from skillvow.contracts.checker import ContractChecker

from support import TOP, skill

TEXT = {"type": "string"}
NUMBER = {"type": "number"}


def record(**properties):
    return {"type": "object", "properties": properties}


def many(item):
    return {"type": "array", "items": item}


TASK = record(id=TEXT, summary=TEXT, status=TEXT, points=NUMBER, tags=many(TEXT), depends_on=many(TEXT))
PLAN = record(title=TEXT, tasks=many(TASK))
VALID_PLAN = {
    "title": "Paint the shed",
    "tasks": [
        {"id": "T-1", "summary": "Sand it", "status": "open", "points": 1, "tags": ["a"], "depends_on": []},
        {
            "id": "T-2",
            "summary": "Coat it",
            "status": "done",
            "points": 8,
            "tags": ["a", "b", "c"],
            "depends_on": ["T-1"],
        },
    ],
}
INVOICE = record(
    invoiceNumber=TEXT,
    name=TEXT,
    currency=TEXT,
    dueDays=NUMBER,
    lineItems=many(record(sku=TEXT, name=TEXT, unitPrice=NUMBER, quantity=NUMBER)),
)
VALID_INVOICE = {
    "invoiceNumber": "INV-0042",
    "name": "May",
    "currency": "EUR",
    "dueDays": 30,
    "lineItems": [
        {"sku": "ab-1", "name": "Nails", "unitPrice": 0.5, "quantity": 100},
        {"sku": "ab-2", "name": "Glue", "unitPrice": 4, "quantity": 1},
    ],
}
T1, T2 = VALID_PLAN["tasks"]

# Where a wrong value goes, the value, and the sentences that it breaks.
PLAN_CASES = [
    ("tasks.1.id", "T-1", ["Task IDs are unique", "No duplicate task ids", "No two tasks share an ID", "Each task has a unique `id`", "The id of each task must be distinct", "Task identifiers must not repeat", "No two tasks may have the same id", "IDs are unique across all tasks", "Never reuse a task ID", "Task IDs must be unique so that links work", "Unique IDs — every task has a distinct id"]),
    ("tasks.1.id", "T-3", ["Task IDs are sequential", "Task IDs are consecutive, starting at 1", "Tasks are numbered sequentially with no gaps", "No gaps in task IDs", "Task IDs are unique and sequential (e.g. `T-1`)"]),
    ("tasks.1.id", "xT-2", ["Task IDs match `^T-\\d+$`", "Each task's ID starts with `T-`", "`tasks[].id` follows the pattern `T-\\d+`", "Every task has an id matching `^T-[0-9]+$`"]),
    ("tasks.0.status", "lost", ["Status is one of open, blocked or done", "Each task's status must be either `open` or `done`", "`status` is one of: `open`, `done`, `blocked`", "Status must not be `lost`", "Status is never `lost` or `gone`", 'Status can only be "open" or "done"', "Status: one of open, done, blocked"]),
    ("title", "x" * 15, ["The title is at most 14 characters", "Title must be under 15 characters", "Title: 5–14 chars", "Title length ≤ 14", "The title must not exceed fourteen characters", "Keep the title to 14 characters or fewer", "Title is no longer than 14 characters", "No title longer than 14 characters", "The title can't be more than 14 characters long", "Title is at least 5 and at most 14 characters"]),
    ("title", " ", ["The title must not be empty", "Title is non-empty", "The plan has a title", "No blank titles"]),
    ("tasks.0.summary", "a b c", ["Each summary has no more than two words", "Summaries are fewer than 3 words", "Every task has a summary of at most 2 words"]),
    ("tasks.0.summary", None, ["Every task has a summary", "Summary is required", "No tasks without a summary", "Each task needs a summary and at least one tag"]),
    ("tasks.0.summary", "Run shed.sand()", ["No code in task summaries", "Summaries must not contain code", "Do not include code snippets in the summary"]),
    ("tasks.0.points", 9, ["Points are between 1 and 8", "Points must be less than 9", "Points are in the range 1-8 (inclusive)", "No task has points above 8"]),
    ("tasks.0.points", 0, ["If provided, points must be positive", "Points > 0", "Points must be a positive integer"]),
    ("tasks.0.tags", list("abcd"), ["Each task has at most 3 tags", "A task may have up to three tags", "No more than 3 tags per task", "No task has more than 3 tags", "Tasks have 1 to 3 tags", "The number of tags per task is at most 3"]),
    ("tasks.0.tags", None, ["Each task has at least one tag", "Every task must have one or more tags"]),
    ("tasks.0.tags", ["a", "a"], ["No duplicate tags", "Tags are unique within each task", "Tags contain no duplicates"]),
    ("tasks.0.tags", ["ab"], ["Each tag is at most 1 character"]),
    ("tasks", [T1], ["At least 2 tasks", "There must be exactly two tasks", "The output contains between 2 and 4 tasks", "Task count equals the requested task count"]),
    ("tasks", [T1] * 4, ["The number of tasks is within 1 of the requested task count", "Task count matches `requested_task_count` ± 1", "Do not produce more than 3 tasks", "The number of tasks must not exceed the requested count"]),
    ("tasks.1.depends_on", ["T-7"], ["Dependencies refer to existing tasks", "`depends_on` must reference valid task IDs", "No dangling dependencies", "Every dependency names a task that exists"]),
    ("tasks.0.depends_on", ["T-2"], ["A task may not depend on later tasks", "No circular dependencies", "No forward references", "Dependencies point only to earlier tasks", "Dependencies must not form a cycle", "Tasks only depend on previous tasks"]),
    ("tasks.0.depends_on", ["T-1"], ["No task depends on itself", "Dependencies are acyclic"]),
    ("tasks.1.id", "T-1", ["Duplicate task IDs are not allowed", "Never use the same task ID twice", "Every task gets a different ID", "A task ID may appear only once", "Task IDs cannot be used more than once"]),
    ("tasks.1.id", "T-3", ["Task IDs run in sequence (T-1, T-2, T-3, ...)", "The ID starts at 1 and goes up by one with each task", "Number the tasks consecutively from 1", "Task IDs are sequential and start at 1"]),
    ("tasks.1.id", "xT-2", ["Never return a task ID that does not match `^T-\\d+$`", "Task IDs are prefixed with `T-`", "Use the pattern `T-\\d+` for task IDs", "Task IDs have the form `T-\\d+`", "Task IDs are validated against `^T-\\d+$`"]),
    ("tasks.0.status", "lost", ["Status must be open, blocked or done", "Status is limited to `open` and `done`", "Permitted values for status: open, done", "Valid statuses are open and done", "Status takes one of the values `open` or `done`", "Restrict status to `open` or `done`"]),
    ("title", "x" * 15, ["Limit the title to 14 characters", "The title fits in 14 characters", "Titles longer than 14 characters are rejected", "Don't let the title exceed 14 characters", "The title has a limit of 14 characters"]),
    ("tasks.0.summary", "Run shed.sand()", ["Code is not allowed in summaries", "Keep code out of the summary", "Summaries are plain prose, no code", "Code snippets must not appear in a task's summary"]),
    ("tasks.0.points", 9, ["Points must be at most 8 on every task", "Points lie between 1 and 8", "Points range from 1 to 8", "Points never go above 8"]),
    ("tasks", [T1], ["We require two or more tasks", "There are exactly as many tasks as the requested task count", "The number of tasks is the same as `requested_task_count`"]),
    ("tasks.1.depends_on", ["T-7"], ["Each dependency is the ID of a task in this plan", "Dependencies resolve to real tasks", "A task must not depend on a task that does not exist"]),
    ("tasks.0.depends_on", ["T-2"], ["Dependencies can only refer to earlier tasks", "A task never lists a later task among its dependencies", "No circular dependencies between tasks", "The dependency graph must be acyclic", "A task may only depend on tasks listed before it"]),
    ("tasks.1.id", "T-1", ["Task IDs must all be different", "Two tasks never have the same ID", "Task IDs differ from one another", "Every task has its own ID"]),
    ("tasks.0.status", "lost", ["Status can be `open` or `done`", "Only `open` and `done` are valid status values", "Never use a status other than `open` or `done`", "Set status to `open` or `done`, nothing else"]),
    ("title", "x" * 15, ["The maximum length of the title is 14 characters", "Titles max out at 14 characters"]),
    ("tasks.0.tags", None, ["Give each task at least one tag"]),
    ("title", "x" * 15, ["Please make sure the title is at most 14 characters", "Keep the title under 15 characters, please"]),
    ("tasks.0.status", "lost", ["`status` ∈ {open, done}", "Tasks must not use a status other than `open` or `done`", "No task has a status other than `open` or `done`"]),
    ("tasks.0.summary", "a b c", ["Never write a task whose summary is longer than 2 words"]),
    ("tasks.1.id", "T-3", ["Task IDs are assigned sequentially (`T-1`, `T-2`, …)", "Tasks are numbered 1 to N"]),
    ("tasks", [T1] * 4, ["Number of tasks = `requested_task_count` +/- 1", "A roadmap calls for fewer than four tasks"]),
    ("tasks.1.depends_on", ["T-7"], ["Everything in `depends_on` names one of the declared tasks"]),
    ("tasks.0.depends_on", ["T-2"], ["A task never depends on itself, directly or transitively"]),
]  # fmt: skip
INVOICE_CASES = [
    ("currency", "GBP", ["Currency is USD, CHF or EUR", "Currency is restricted to USD and EUR"]),
    ("invoiceNumber", "42", ["The invoice number matches `^INV-\\d{4}$`", "`invoiceNumber` must begin with `INV-`"]),
    ("currency", "GBP", ["Currency is `EUR`", "Currency must be one of USD, EUR"]),
    ("dueDays", 31, ["Due days must not exceed 30", "`dueDays` is at most 30 days"]),
    ("lineItems", [], ["The invoice has at least one line item", "Line items must not be empty"]),
    ("lineItems.0.unitPrice", -1, ["Unit prices are never negative", "Each line item's price is greater than zero"]),
    ("lineItems.0.quantity", 0, ["Quantity and unit price must be positive", "For each line item, quantity is at least 1"]),
    ("lineItems.0.name", "Long nails", ["The name of each line item is at most 5 characters"]),
    ("lineItems.0.sku", "ab-2", ["SKUs are unique", "Line items must not share a SKU"]),
    ("lineItems.0.sku", "AB_1", ["SKUs are kebab-case", "Each SKU is lowercase"]),
]  # fmt: skip
UNREAD = [
    "Task IDs need not be unique", "Task IDs are not unique", "Not every task has a summary", "The title may be empty",
    "Open tasks have at least one tag", "At least one task has a tag", "Each task has a summary or a tag",
    "Points are not between 3 and 5", "Title is at most 60 characters (except drafts)", "At most 3 tags",
    "Status is `done`: summary is required", "If status is `done`, points must be positive", "Titles over 60 characters",
    "Status is one of open, done, etc.", "Task IDs match `T-N`", "Summary and status are unique", "No duplicate tasks",
    "Task IDs are unique (e.g. `T-1`, but never `T-0`)", "The title is about 60 characters", "Points are at most 2 hours",
    "Task IDs are unique because links need them, and titles rhyme", "Task IDs match `^(T$`", "A task may have a tag",
    "The title is short or catchy", "The summary must be JSON or YAML", "The title is limited to letters and digits",
    "The title is in English or French", "Valid titles are short, catchy", "A task may only have a summary",
    "The title is at most 60 characters for every task", "Task IDs run in sequence (T-1, T-3, T-5, ...)",
    "Points must be positive on every open task", "Status is open or omitted",
    "Each phase has at most 3 tasks", "A small roadmap has at most 3 tasks", "Never skip a task", "Tasks are numbered 1 to 5",
    "A task whose status is `done` has a summary", "Please make sure the title is catchy",
]  # fmt: skip


def checker_for(repo, sections, schema=PLAN, config=""):
    contract = (
        f"## Input schema\n```json\n{json.dumps(record(requested_task_count=NUMBER))}\n```\n"
        f"## Output schema\n```json\n{json.dumps(schema)}\n```\n"
    )
    for title, rules in sections.items():
        contract += f"## {title}\n" + "".join(f"- {rule}\n" for rule in rules)
    files = {"skills/plan/SKILL.md": skill("plan"), "skills/plan/CONTRACT.md": contract, "skillvow.toml": config}
    project = open_project(repo.write(files))
    return ContractChecker(project.contract_index, project.contract_index.required(project.catalog.get("plan")), "")


def evaluate(checker, output, given=None, rules=None):
    given = checker.read("input", json.dumps(given or {"requested_task_count": 2}), "in.json")
    return checker.evaluate(given, checker.read("output", json.dumps(output), "out.json"), rules=rules, sides=())


def changed(data, path, value):
    data = owner = copy.deepcopy(data)
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in steps:
        owner = owner[step]
    owner[last] = value
    return data


@pytest.mark.parametrize(
    ("schema", "valid", "path", "value", "sentences"),
    [(PLAN, VALID_PLAN, *case) for case in PLAN_CASES] + [(INVOICE, VALID_INVOICE, *case) for case in INVOICE_CASES],
)
def test_a_sentence_accepts_what_keeps_it_and_refuses_what_breaks_it(repo, schema, valid, path, value, sentences):
    checker = checker_for(repo, {"Hard constraints": sentences}, schema)
    rules = checker.contract.rules
    assert [rule.text for rule in rules if rule.how != "derived"] == []
    assert evaluate(checker, valid).findings == []
    broken = changed(valid, path, value)
    assert [rule.text for rule in rules if not evaluate(checker, broken, rules=[rule]).violated] == []


def test_a_sentence_that_is_not_read_whole_stays_unchecked(repo):
    rules = checker_for(repo, {"Hard constraints": UNREAD}).contract.rules
    assert [(rule.text, rule.derived) for rule in rules if rule.how != "none"] == []


def test_a_noun_that_fits_two_fields_names_neither(repo):
    assert checker_for(repo, {"Rules": ["Name is at most 9 characters"]}, INVOICE).contract.rules[0].how == "none"


def test_a_soft_rule_that_may_be_the_wish_or_the_fault_stays_unchecked(repo):
    rule = checker_for(repo, {"Soft constraints": ["Title is under 60 characters: resample"]}).contract.rules[0]
    assert (rule.how, rule.recover) == ("none", "resample")


@pytest.mark.parametrize(
    "sentence",
    [
        "Each task summary has at least 5 characters. `recover: resample`",
        "A summary has at least 5 characters.",
        "A summary takes at least 5 characters",
        "The summary is one of `Sand it`, `Coat it`",
        "Every summary is longer than 4 characters",
    ],
)
def test_a_plain_demand_is_read_as_a_soft_rule(repo, sentence):
    checker = checker_for(repo, {"Soft constraints": [sentence]})
    assert not evaluate(checker, VALID_PLAN).broken_soft
    assert evaluate(checker, changed(VALID_PLAN, "tasks.0.summary", "Sand")).broken_soft


def test_the_schema_covers_only_what_it_enforces(repo):
    sentences = ["Title is at most 9 characters", "Title is under 9 characters"]
    checker = checker_for(repo, {"Rules": sentences}, record(title=TEXT | {"maxLength": 9}))
    assert [rule.how for rule in checker.contract.rules] == ["covered", "derived"]


def test_derive_false_compiles_nothing(repo):
    checker = checker_for(repo, {"Rules": ["Task IDs are unique"]}, config="[contracts]\nderive = false\n")
    assert checker.contract.rules[0].how == "none"


def test_a_fault_is_reported_once_under_the_rule_that_wins(repo):
    sections = {
        "Validation rules": ["Task count is within 1 of the requested task count"],
        "Soft constraints": ["Task count exceeds the requested task count: log"],
        "Hard constraints": ["At least 1 task"],
    }
    checker = checker_for(repo, sections)
    found = {size: [fault.code for fault in evaluate(checker, {"tasks": [T1] * size}).findings] for size in (0, 3, 4)}
    assert found == {0: ["hard-constraint"], 3: [], 4: ["soft-constraint"]}


def test_a_missing_value_is_filled_with_the_median(repo):
    checker = checker_for(repo, {"Soft constraints": ["Missing points: fill with the median"]})
    output = checker.read("output", json.dumps({"tasks": [T1, T2, {}]}), "out.json")
    checker.evaluate(None, output)
    assert output.document.data["tasks"][2] == {"points": 1}


def test_a_long_list_is_checked_and_the_item_is_named(repo):
    tasks = [{"id": f"T-{number}", "depends_on": [f"T-{number - 1}"]} for number in range(1, 3000)]
    checker = checker_for(repo, {"Rules": ["Dependencies name earlier tasks", "No cycles"]})
    [fault] = evaluate(checker, {"tasks": tasks}).findings
    assert '/tasks/0/depends_on/0 is "T-0"' in fault.message


@pytest.mark.parametrize(
    ("path", "value", "broken"),
    [
        ("tasks.0.id", "T-9", 1),
        ("tasks.0.summary", "Skip it", 1),
        ("tasks.0.summary", "Sand it well", 0),
        ("tasks", [T2], 0),
    ],
)
def test_the_next_step_cannot_change_listed_fields(repo, path, value, broken):
    checker = checker_for(
        repo, {"What downstream cannot change": ["Task IDs", "Summaries (can add notes, not rename)"]}
    )
    rules = [replace(rule, stage="output") for rule in checker.contract.rules]
    evaluation = evaluate(checker, changed(VALID_PLAN, path, value), VALID_PLAN, rules)
    assert (len(evaluation.findings), evaluation.unchecked) == (broken, [])


def test_a_hard_constraint_may_bind_the_next_step(repo):
    sentences = ["Downstream skills must not rename task IDs", "Task IDs cannot be changed by the next step"]
    checker = checker_for(repo, {"Hard constraints": sentences})
    assert [(rule.how, rule.stage) for rule in checker.contract.rules] == [("derived", "downstream")] * 2
    rules = [replace(checker.contract.rules[0], stage="output")]
    assert evaluate(checker, VALID_PLAN, VALID_PLAN, rules).findings == []
    assert len(evaluate(checker, changed(VALID_PLAN, "tasks.0.id", "T-9"), VALID_PLAN, rules).findings) == 1


def test_a_reference_is_read_from_the_field_that_it_names(repo):
    stop = record(id=TEXT, number=NUMBER, venue_id=TEXT, depends_on=many(TEXT), follows=many(TEXT))
    schema = record(venues=many(record(id=TEXT)), stops=many(stop))
    expected = {
        "Each stop references a venue that exists": "output.stops[].venue_id names an existing output.venues[].id",
        "No cycles in `follows`": "output.stops[].follows[] forms no cycle through output.stops[].id",
        "The number of stops is at most 9": "the number of items in output.stops <= 9",
    }
    rules = checker_for(repo, {"Rules": list(expected)}, schema).contract.rules
    assert {rule.text: rule.derived for rule in rules} == expected


def test_a_guarantee_of_no_change_counts_only_if_it_is_enforced(repo):
    sentences = ["Summaries unchanged", "Summaries unchanged (downstream may add notes)"]
    rules = checker_for(repo, {"Output Guarantees": sentences}).contract.rules
    assert [(rule.how, rule.stage) for rule in rules] == [("none", "output"), ("derived", "downstream")]


def test_the_manual_s_examples_compile_as_it_says(repo):
    sections = (TOP / "docs/prose-rules.md").read_text().split("\n## ")[1:4]
    read, unread, soft = (re.findall(r"(?m)^\| (.+?) \| (.+) \|$", section)[1:] for section in sections)
    hard = [sentence for _, sentence in read + unread]
    rules = checker_for(repo, {"Rules": hard, "Soft constraints": [sentence for _, sentence in soft]}).contract.rules
    assert [rule.text for rule in rules if rule.how != "derived"] == [sentence for _, sentence in unread]
    assert [rule.recover for rule in rules if rule.recover] == [remedy.strip("`") for remedy, _ in soft]


@pytest.mark.parametrize("recover", ["fill-median", "retry"])
def test_a_faulty_recovery_of_a_derived_rule_is_reported(repo, recover):
    checker = checker_for(repo, {"Soft constraints": [f"Every task must have points `recover: {recover}`"]})
    findings = evaluate(checker, {"tasks": [T1, {}]}).findings
    assert [fault.code for fault in findings] == ["contract-invalid", "soft-constraint"]


def test_an_object_in_place_of_a_list_is_checked_as_its_one_item(repo):
    schema = record(tasks=many(record(spent=NUMBER, budget=NUMBER)))
    checker = checker_for(repo, {"Rules": ["Spent must not exceed budget"]}, schema)
    assert not evaluate(checker, {"tasks": {"spent": 1, "budget": 2}}).findings
    assert evaluate(checker, {"tasks": {"spent": 3, "budget": 2}}).violated
