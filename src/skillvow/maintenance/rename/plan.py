"""Everything that a rename will do, worked out before anything is touched."""

import os
import re
from collections.abc import Iterator

from msgspec import Struct, field

from skillvow.core import limits, paths
from skillvow.core.errors import SkillvowError
from skillvow.core.text import encoding_of, one_line
from skillvow.evidence.bindings import bound_by_path
from skillvow.maintenance.rename.occurrences import Occurrences
from skillvow.pages.projection import page_path
from skillvow.project import Project
from skillvow.skills.model import Skill
from skillvow.skills.names import name_problem


class UnsureMention(Struct, frozen=True):
    path: str
    line: int
    text: str


class RenamePlan(Struct):
    moves: dict[str, str]
    edits: dict[str, bytes] = field(default_factory=dict)
    """New contents, by the path from before the moves."""
    links: dict[str, str] = field(default_factory=dict)
    unsure: list[UnsureMention] = field(default_factory=list)

    def after(self, path: str) -> str:
        """Where a path is once everything has moved."""
        moved = next((each for each in (path, *paths.ancestors(path)) if each in self.moves), None)
        return path if moved is None else self.moves[moved] + path[len(moved) :]


def _moving(project: Project, skill: Skill) -> Iterator[str]:
    """The skill's folders and the links that stand for them, its page, and tests that are bound to it by path."""
    snapshot, name = project.snapshot, skill.name
    for copy in skill.copies:
        folder = copy.path if paths.name(copy.path) == name else paths.parent(copy.path)
        if paths.name(folder) == name and snapshot.resolve(paths.parent(folder)) == paths.parent(folder):
            yield folder
    if snapshot.is_file(page := page_path(project.config.pages, skill)):
        yield page
    for path in bound_by_path(project.catalog).get(skill, ()):
        holding = [each for each in (path, *paths.ancestors(path)) if name in paths.name(each)]
        yield from [each for each in holding if paths.name(each) == name][:1] or holding[:1]


def plan_rename(project: Project, skill: Skill, new: str) -> RenamePlan:
    snapshot, old = project.snapshot, skill.name
    if problem := name_problem(new):
        raise SkillvowError(f"'{new}' is no valid skill name: it {problem}")
    if taken := next((other for other in project.catalog.resolve(new) if other is not skill or new == old), None):
        raise SkillvowError(f"is called '{new}' already", taken.path)
    plan = RenamePlan(
        {
            path: paths.join(paths.parent(path), paths.name(path).replace(old, new, 1))
            for path in _moving(project, skill)
        }
    )
    occurrences = Occurrences(project, skill, plan.moves)
    for path in snapshot.files:
        if path in snapshot.listing.links:
            target = snapshot.listing.links[path]
            if plan.after(lands := paths.join(paths.parent(path), target)) != lands:
                plan.links[path] = re.sub(rf"(.*(?:^|/)){re.escape(old)}(?=/|$)", rf"\g<1>{new}", target, count=1)
        elif not paths.within(path, paths.STATE):
            _edit(project, plan, occurrences, path, new)
    for source, target in plan.moves.items():
        if os.path.lexists(os.path.join(snapshot.root, target)) and source.lower() != target.lower():
            raise SkillvowError("exists already", target)
    sources = {plan.after(path): path for path in snapshot.files if plan.after(path) != path}
    ignored = snapshot.ignored([*sources, *sources.values()])
    if lost := sorted(target for target, source in sources.items() if target in ignored and source not in ignored):
        raise SkillvowError("git would ignore this path, so the skill would drop out of the repository", lost[0])
    return plan


def _edit(project: Project, plan: RenamePlan, occurrences: Occurrences, path: str, new: str) -> None:
    """Splice the name in the file's own bytes, so that its encoding and line ends stay."""
    try:
        data = project.snapshot.read(path, limits.PAYLOAD_BYTES, keep=False)
    except SkillvowError:
        return
    encoding, old = encoding_of(data).removesuffix("-sig"), occurrences.name
    if encoding in ("utf-16", "utf-32"):  # the byte order is spelled out, so that the name gets no mark of its own
        encoding += "-le" if data[0] == 0xFF else "-be"
    pieces = data.split(old.encode(encoding, "replace"))
    if len(pieces) == 1 or (encoding == "utf-8" and b"\0" in data[:8000]):
        return
    markdown, found = project.snapshot.markdown(path), dict(occurrences.find(path))
    offsets = [match.start() for match in re.finditer(re.escape(old), markdown.text)]
    if any(found.values()) and len(offsets) == len(pieces) - 1:
        names = ((new if found.get(offset) else old).encode(encoding, "replace") for offset in offsets)
        plan.edits[path] = pieces[0] + b"".join(name + piece for name, piece in zip(names, pieces[1:], strict=True))
    for line in sorted(
        {markdown.line(offset) for offset, certain in found.items() if not certain or path not in plan.edits}
    ):
        plan.unsure.append(UnsureMention(plan.after(path), line, one_line(markdown.line_text(line), 160)))
