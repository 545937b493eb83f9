"""References to skills that do not exist, or that the model may not invoke."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from skillvow.checks.exemptions import Exemptions
from skillvow.core.findings import Cause, Finding, finding
from skillvow.core.markdown import Markdown
from skillvow.project import Project
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.references.intent import Intent
from skillvow.references.layout import list_leads
from skillvow.references.ownership import Ownership
from skillvow.references.wording import is_disclaimed, says_to_use_or_run
from skillvow.skills.catalog import Catalog
from skillvow.skills.model import Skill

_MAX_STRAY_PAGES = 3
_USER_ONLY = "disable-model-invocation"
_SUGGESTS_OR_DENIES = r"\b(?:user|offer|suggest|recommend|ask|tell|not|never|cannot)\b|n't"
_LEADS_SUGGESTIONS = r"\b(?:offer|suggest|recommend|tell)\b.*:\W*$"
_NAMES_A_CALLER = r"\b(?:invoked|called|dispatched|loaded|used)\b[^.]*\b(?:by|from)\b[^.]*$"
_POINTS_ELSEWHERE = (
    r"^[^.]*\b(?:instead\b(?! of)|if\b[^.]*\b(?:supports?|allows?)\b|separately\b|if you (?:want|wish|like)\b)"
)
_DENIES_THE_TOOL = r"(?:\bnot|\bnever|n't)\b[^.]*skill tool"
_TELLS_OF_A_CALL = r"\W*(?:(?:was|were|actually|never) )+(?:invoked|called)\b"
_IN_A_GROUP = r"\.claude/skills/[^/]+/[^/]+/SKILL\.md$"
_OPEN_QUOTATION = r'\s["“]\w+ [^"”]*$'


def check(project: Project) -> Iterable[Finding]:
    yield from _dangling(project)
    yield from _archived(project.graph)
    yield from _not_invocable(project)
    yield from project.markers.findings


def unknown_skill_message(catalog: Catalog, verb: str, name: str) -> str:
    """For example: invokes skill 'triag', which does not exist; did you mean 'triage'?"""
    return f"{verb} skill '{name}', which does not exist{catalog.hint(name)}"


def _former_names(project: Project) -> set[str]:
    """The names that a page, the ledger or the earlier commit shows to have been skills."""
    names = set(project.site.names())
    if len(names - project.catalog.names.keys()) > max(len(names) // 2, _MAX_STRAY_PAGES):
        names.clear()  # these pages are about topics or groups, and not one for each skill
    for entry in project.ledger.entries.values():
        names.update(entry.skills)
    if project.earlier:
        names.update(project.earlier.catalog.names)
    return names


def _dangling(project: Project) -> Iterator[Finding]:
    graph = project.graph
    earlier_graph = project.earlier.graph if project.earlier else None
    lost_words = graph.lost_words(earlier_graph) if earlier_graph else ()
    former_names = _former_names(project)
    ownership = Ownership(graph, project.past, earlier_graph)
    intent = Intent(graph, ownership)
    by_name: dict[str, list[Reference]] = defaultdict(list)
    lost_skills = {*former_names, *project.past.lost_skills}.difference(graph.catalog.names)
    for reference in (*graph.unresolved, *lost_words, *graph.bare_references(lost_skills)):
        by_name[reference.wanted].append(reference)
    for name, references in by_name.items():
        for reference, is_certain, may_be_external in intent.meant(name, references, was_a_skill=name in former_names):
            found = _dangling_finding(project, reference, is_certain, ownership.lost_kind(name))
            if may_be_external or _is_an_old_path_to_a_stranger(project, ownership, reference, found.line):
                message = f"mentions skill '{name}', which is not in this repository and may be installed from another"
                found = replace(found, level="note", message=message)
            yield found


def _is_an_old_path_to_a_stranger(project: Project, ownership: Ownership, reference: Reference, line: int) -> bool:
    """Whether a page has long given the path of a SKILL.md that this repository never had."""
    if reference.form != "path":
        return False
    return ownership.is_a_stranger(reference.wanted) and project.has_stood(reference.path, line)


def _dangling_finding(project: Project, reference: Reference, is_certain: bool, lost_kind: str | None) -> Finding:
    catalog = project.catalog
    name = reference.wanted
    if reference.form == "path" and name in catalog.names:
        message = f"{reference.name} does not exist; did you mean {catalog.resolve(name)[0].path}?"
        return missing_skill(catalog, "unknown-skill-invoked", reference, message, name)
    if reference.form == "path" and name in ("", ".", ".."):
        return missing_skill(catalog, "unknown-skill-invoked", reference, f"{reference.name} does not exist", name)
    ending = _hint_of_a_rename(project, name) or catalog.hint(name)
    if lost_kind and not ending:
        ending = " any more"
    if is_certain:
        verb = "leads to" if reference.form == "path" else "invokes"
        message = f"{verb} skill '{name}', which does not exist{ending}"
        return missing_skill(catalog, "unknown-skill-invoked", reference, message, name)
    message = f"mentions {lost_kind or 'skill'} '{name}', which does not exist{ending}"
    return missing_skill(catalog, "unknown-skill-mentioned", reference, message, name)


def _hint_of_a_rename(project: Project, name: str) -> str:
    """The "did you mean" for a skill that git sees as renamed."""
    lost = project.past.lost_names.get(name.rpartition(":")[2])
    if lost is None:
        return ""
    successor = project.catalog.by_path.get(project.renames.get(lost) or project.past.renamed_to(lost) or "")
    return f"; did you mean '{successor.id}'?" if successor else ""


def missing_skill(catalog: Catalog, code: str, reference: Reference, message: str, name: str) -> Finding:
    line = reference.line or catalog.snapshot.markdown(reference.path).line(reference.offset)
    caller = reference.caller.id if reference.caller else None
    return finding(code, reference.path, line, message, skill=caller, subject=name, cause=Cause("missing-skill", name))


def _archived(graph: ReferenceGraph) -> Iterator[Finding]:
    """Calls of a skill that is now only in an archive, where no host loads it."""
    exemptions = Exemptions(graph.catalog)
    for target, references in graph.callers.items():
        if not all(exemptions.is_archived(copy.path) and not copy.has_host for copy in target.copies):
            continue
        if any(not exemptions.is_archived(each.path) for each in graph.catalog.resolve(target.name)):
            continue
        for reference in references:
            if is_a_call(graph.catalog.snapshot.markdown(reference.path), reference):
                message = f"mentions skill '{target.name}', which is archived in {target.folder}"
                yield missing_skill(graph.catalog, "unknown-skill-mentioned", reference, message, target.name)


def is_a_call(markdown: Markdown, reference: Reference) -> bool:
    if reference.form in ("uri", "list", "tool"):
        return True
    before, after = reference.around(markdown)
    if reference.form not in ("slash", "called", "plugin"):
        return False
    if is_disclaimed(before, after) or "archiv" in before + after:
        return False
    return says_to_use_or_run(before)


def _not_invocable(project: Project) -> Iterator[Finding]:
    graph = project.graph
    for target, references in graph.callers.items():
        if not _is_user_only(target) or _is_read_by_its_path(graph, target):
            continue
        for reference in references:
            is_for_the_model = reference.caller or (reference.offset >= 0 and _was_invocable(project, target))
            if is_for_the_model and _tells_model(graph.catalog.snapshot.markdown(reference.path), reference):
                yield finding(
                    "skill-not-invocable",
                    reference.path,
                    reference.line,
                    f"tells the model to invoke '{target.id}', which sets `{_USER_ONLY}`",
                    skill=reference.caller.id if reference.caller else None,
                    subject=target.id,
                )


def _is_read_by_its_path(graph: ReferenceGraph, skill: Skill) -> bool:
    """Whether CLAUDE.md or the like places the skill in a group, where no host loads it and the flag does nothing."""
    if any(copy.has_host and not copy.fault for copy in skill.copies):
        return False
    given = (each for each in graph.references if each.target is skill and re.search(_IN_A_GROUP, each.name))
    return any(graph.surfaces.get(each.path) == "instructions" for each in given)


def _was_invocable(project: Project, skill: Skill) -> bool:
    """CLAUDE.md or a command may also be telling the user, unless it was written for a skill that the model could call."""
    old = project.earlier.catalog.by_id.get(skill.id) if project.earlier else None
    return old is not None and not _is_user_only(old)


def _is_user_only(skill: Skill) -> bool:
    """Whether the skill sets the flag, and one of its hosts obeys it. With no known host, the flag counts."""
    if not skill.frontmatter.flag(_USER_ONLY):
        return False
    hosts = [host for file in skill.files for host in file.hosts]
    return not hosts or any(_USER_ONLY in host.keys for host in hosts)


def _tells_model(markdown: Markdown, reference: Reference) -> bool:
    """Whether the reference is an order to the model, such as "invoke /deploy", outside a code block."""
    if reference.form == "path":
        return False
    before, after = reference.around(markdown)
    is_a_quoted_message = markdown.line_text(reference.line).startswith("  ") and before.lstrip().startswith(">")
    if re.search(_SUGGESTS_OR_DENIES, before) or (is_a_quoted_message and reference.form == "slash"):
        return False
    if any(re.search(_LEADS_SUGGESTIONS, lead) for lead in list_leads(markdown, reference.line)):
        return False
    if re.search(_OPEN_QUOTATION, before) or re.search(_DENIES_THE_TOOL, after) or re.match(_TELLS_OF_A_CALL, after):
        return False
    names_the_tool = reference.form == "tool" or "skill tool" in before + after
    if not names_the_tool and not _follows_a_verb(reference, before):
        return False
    if re.search(_NAMES_A_CALLER, before) or re.search(_POINTS_ELSEWHERE, after) or "skill.md" in before + after:
        return False
    return markdown.region(reference.offset) != "block"


def _follows_a_verb(reference: Reference, text_before: str) -> bool:
    """In "For mail, use `sort`" and "Run /deploy" it is as often the user who is to start the skill."""
    opens_the_line = re.match(r"\W*(?:\d+\. )?(?:then )?(?:use|run|follow)\b", text_before)
    if reference.form == "slash":
        verbs = "invoke|call"
    elif opens_the_line and reference.form in ("called", "word"):
        verbs = "invoke|call|load|use|run|follow"
    else:
        verbs = "invoke|call|load"
    return bool(re.search(rf"\b(?:{verbs})\b(?![*_]* \()(?: the)?\W*(?:skill\W*)?$", text_before))
