"""Selecting the skills that apply to a task: by the trigger table, and by description for skills that have no rows."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct, field

from skillvow.core import history, limits
from skillvow.core.errors import SkillvowError
from skillvow.core.json_reader import read_json
from skillvow.core.payloads import read_argument
from skillvow.core.protocols import Similarity
from skillvow.core.snapshot import Snapshot
from skillvow.core.text import did_you_mean
from skillvow.routing.derivation import FactChange, derive_facts
from skillvow.routing.estimate import RouteEvalResult, estimate
from skillvow.routing.explanation import RankExplanation, explain_rank
from skillvow.routing.facts import RoutingFacts, validated_facts
from skillvow.routing.queries import TriggerQuery
from skillvow.routing.ranking import Ranker, selectable
from skillvow.routing.signals import Request, Signal, read_signals
from skillvow.routing.table import DEFAULT_LEVEL, TriggerRow, TriggerTable, read_table
from skillvow.routing.table_files import find_tables
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_DEFAULT_TOP = 3
_MIN_SHARE_OF_BEST_SCORE = 0.7


class SelectedSkill(Struct, frozen=True, omit_defaults=True):
    skill: str
    reason: str
    source: Literal["table", "description"]
    score: float | None = None


class RowOutcome(Struct, frozen=True):
    reason: str
    line: int
    unmet: str | None
    """The first condition that failed."""


class RouteResult(Struct, frozen=True, tag_field="schema", tag="skillvow.route.v1"):
    level: str
    facts: RoutingFacts
    selected: list[SelectedSkill]
    moves: list[FactChange]
    why: list[RowOutcome]
    remarks: list[str]
    policy_version: str | None = field(default=None, name="policyVersion")
    rule_class: str | None = field(default=None, name="ruleClass")
    ranking: RankExplanation | None = None
    """The answer to `why` for a skill that has no rows."""


class Router:
    """One project's table and descriptions, read once for any number of requests.

    `load_similarity` is called only when descriptions are ranked, so routing by facts alone loads no model.
    """

    def __init__(
        self, snapshot: Snapshot, table_file: str | None, load_similarity: Callable[[Snapshot], Similarity | None]
    ) -> None:
        self._snapshot = snapshot
        self._load_similarity = load_similarity
        self._remarks: list[str] = []
        try:
            self._table = self._read_table(table_file)
        except SkillvowError as error:
            raise SkillvowError(f"could not use this trigger table: {error.message}", error.path, error.line) from None
        if self._table:
            self._remarks += _invalid_row_remarks(self._table)

    @property
    def has_table(self) -> bool:
        return self._table is not None

    def route(
        self,
        request: str,
        *,
        facts: Any,
        files: Sequence[str],
        since: str | None,
        write: bool,
        why: str | None,
        top: int | None,
    ) -> RouteResult:
        """`facts` is the user's JSON value, which is validated here."""
        known_flags = self._table.flags if self._table else None
        overrides = {} if facts is None else validated_facts(facts, known_flags)
        if request or files or since or write:
            changed = history.changed_since(self._snapshot.root, since) if since else []
            paths = [file.replace("\\", "/") for file in files]
            paths.extend(changed)
            task_facts, changes = derive_facts(
                Request(request, paths), self._signals, known_flags, overrides, write=write, from_diff=bool(changed)
            )
        elif facts is not None:
            task_facts = RoutingFacts(**overrides)
            changes = []
        else:
            raise SkillvowError("give a request, --facts, --path or --since")

        selected = self._select_by_table(task_facts)
        if request:
            selected += self._select_by_description(request, top)
        rows = self._rows_for(why) if why else []
        ranking = None
        if why and not rows and not self._is_in_table(why):
            ranking = explain_rank(self.catalog, self.catalog.get(why), self._description_ranker, request)
        remarks = list(self._remarks)
        if not self._table and not request:
            remarks.append("there is no trigger table, and descriptions are ranked only for a request")
        return RouteResult(
            level=self._table.level if self._table else DEFAULT_LEVEL,
            facts=task_facts,
            selected=selected,
            moves=changes,
            why=[RowOutcome(row.reason, row.line, row.unmet(task_facts)) for row in rows],
            ranking=ranking,
            remarks=remarks,
            policy_version=self._table.policy_version if self._table else None,
            rule_class=self._table.rule_class if self._table else None,
        )

    def evaluate(self, by_skill: Mapping[Skill, list[TriggerQuery]]) -> RouteEvalResult:
        """Score each skill's trigger queries. The skills are those of `catalog`."""
        queries = {skill: by_skill[skill] for skill in self._selectable_skills if skill in by_skill}
        if not queries:
            raise SkillvowError('no skill has trigger queries: a list of {"query", "should_trigger"} in its evals/')
        return estimate(queries, self._ranker(self._selectable_skills), self._ranker(list(queries)))

    def _read_table(self, table_file: str | None) -> TriggerTable | None:
        if table_file is not None:
            text, path = read_argument(table_file, limits.SOURCE_BYTES)
            return read_table(read_json(text, path))
        paths = find_tables(self._snapshot)
        if not paths:
            return None
        self._remarks += [f"{path} is not used; --table chooses another table" for path in paths[1:]]
        return read_table(self._snapshot.document(paths[0]))

    def _select_by_table(self, facts: RoutingFacts) -> list[SelectedSkill]:
        if self._table is None:
            return []
        return [SelectedSkill(match.skill, match.reason, "table") for match in self._table.select(facts)]

    def _select_by_description(self, request: str, top: int | None) -> list[SelectedSkill]:
        """Nothing unless the best skill fits. Then the `top` that fit, or by default a few that are close to the best."""
        ranking = self._description_ranker.rank(request)
        if not ranking or not ranking[0].fits:
            return []
        fitting = [entry for entry in ranking if entry.fits]
        if top is None:
            min_score = _MIN_SHARE_OF_BEST_SCORE * ranking[0].score
            fitting = [entry for entry in fitting if entry.score >= min_score]
            top = _DEFAULT_TOP
        return [
            SelectedSkill(entry.skill.id, "DESCRIPTION_MATCH", "description", entry.score) for entry in fitting[:top]
        ]

    def _is_in_table(self, name: str) -> bool:
        return self._table is not None and name in self._table.rows

    def _rows_for(self, name: str) -> list[TriggerRow]:
        """By the table's name for a skill, or by any other name or path of it."""
        rows = self._table.rows if self._table else {}
        if name in rows:
            return list(rows[name])
        if not self.catalog.resolve(name) and (hint := did_you_mean(name, rows)) and "/" not in name:
            raise SkillvowError(f"no trigger table has rows for '{name}'{hint}")
        return self._rows_of(self.catalog.get(name))

    @cached_property
    def _signals(self) -> list[Signal]:
        return read_signals(self._snapshot)

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self._snapshot)

    @cached_property
    def _selectable_skills(self) -> list[Skill]:
        return selectable(self.catalog.skills)

    @cached_property
    def _description_ranker(self) -> Ranker:
        """Leaves out the skills that have rows, since the table decides for those."""
        return self._ranker([skill for skill in self._selectable_skills if not self._rows_of(skill)])

    def _rows_of(self, skill: Skill) -> list[TriggerRow]:
        rows = self._table.rows if self._table else {}
        names = dict.fromkeys((skill.id, skill.name, skill.frontmatter.text("name")))
        return [row for name in names for row in rows.get(name, ())]

    def _ranker(self, skills: Sequence[Skill]) -> Ranker:
        return Ranker(skills, self._similarity if skills else None)

    @cached_property
    def _similarity(self) -> Similarity | None:
        similarity = self._load_similarity(self._snapshot)
        if similarity is None:
            return None
        try:
            similarity.scores([""], [""])  # the model is loaded on first use, which can fail
        except SkillvowError as error:
            self._remarks.append(f"ranked by words alone: {error}")
            return None
        return similarity


def _invalid_row_remarks(table: TriggerTable) -> list[str]:
    remarks = []
    for rows in table.rows.values():
        for row in rows:
            if row.error:
                remarks.append(f"{table.document.path}:{row.line}: could not use this row: {row.error}")
    return remarks
