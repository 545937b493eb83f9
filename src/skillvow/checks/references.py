"""References to skills that do not exist, or that the model may not invoke."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from skillvow.core import paths
from skillvow.core.findings import Finding, finding
from skillvow.core.markdown import Markdown
from skillvow.references.graph import Reference, ReferenceGraph
from skillvow.references.intent import Intent, around
from skillvow.skills.catalog import Catalog

_USER_ONLY = "disable-model-invocation"


def unknown_skill(
    catalog: Catalog, name: str, path: str, line: int, skill: str | None = None, verb: str = "invokes"
) -> Finding:
    code = "unknown-skill-mentioned" if verb == "mentions" else "unknown-skill-invoked"
    message = f"{verb} skill '{name}', which does not exist{catalog.hint(name)}"
    return finding(code, path, line, message, skill=skill, subject=name)


def dangling(graph: ReferenceGraph, former: Collection[str]) -> Iterator[Finding]:
    """`former` holds names that a page, the ledger or an earlier commit shows to have been skills."""
    catalog, intent = graph.catalog, Intent(graph)
    yield from _unshipped(catalog)
    by_name: dict[str, list[Reference]] = defaultdict(list)
    for reference in graph.unresolved:
        by_name[reference.wanted].append(reference)
    for name, references in by_name.items():
        for reference, certain in intent.meant(name, references, name in former):
            line = reference.line or catalog.snapshot.markdown(reference.path).line(reference.offset)
            caller = reference.caller.id if reference.caller else None
            if reference.form == "path" and name in catalog.names:
                message = f"{reference.name} does not exist; did you mean {catalog.resolve(name)[0].path}?"
                yield finding("unknown-skill-invoked", reference.path, line, message, skill=caller, subject=name)
            else:
                yield unknown_skill(catalog, name, reference.path, line, caller, "invokes" if certain else "mentions")


def _unshipped(catalog: Catalog) -> Iterator[Finding]:
    """`"skills": "./skills/"` is boilerplate in a plugin that has none, and names no skill."""
    for plugin in catalog.plugins:
        for entry in plugin.entries:
            name = paths.name(entry.written.removesuffix("SKILL.md").rstrip("/"))
            if entry.folder is None and name != "skills" and not catalog.is_external(name):
                message = f"ships {entry.written}, which does not exist"
                line = plugin.manifest.line(*entry.where)
                yield finding("unknown-skill-invoked", plugin.manifest.path, line, message, subject=name)


def not_invocable(graph: ReferenceGraph) -> Iterator[Finding]:
    for target, references in graph.callers.items():
        hosts = [host for file in target.files for host in file.hosts]
        if not target.frontmatter.flag(_USER_ONLY) or (hosts and not any(_USER_ONLY in host.keys for host in hosts)):
            continue
        for reference in references:
            if reference.caller and _tells_model(graph.catalog.snapshot.markdown(reference.path), reference):
                message = f"tells the model to invoke '{target.id}', which sets `{_USER_ONLY}`"
                caller = reference.caller.id
                yield finding(
                    "skill-not-invocable", reference.path, reference.line, message, skill=caller, subject=target.id
                )


def _tells_model(markdown: Markdown, reference: Reference) -> bool:
    """A bare "run /x" is as often said to the user, so a slash needs a plainer verb."""
    before, after = around(markdown, reference)
    if reference.form == "path" or re.search(r"\b(?:user|suggest|recommend|ask|tell|not|never|cannot)\b|n't", before):
        return False
    verb = "invoke|call" if reference.form == "slash" else "invoke|call|use|run|load|follow"
    told = (
        reference.form == "tool"
        or "skill tool" in before + after
        or re.search(rf"\b(?:{verb})\b(?: the)?\W*(?:skill\W*)?$", before)
    )
    return bool(told) and markdown.region(reference.offset) != "block"
