"""`list` as text: skills are rows and hosts are columns. The reasons and the costs follow."""

from collections import defaultdict
from collections.abc import Iterator

from skillvow.core.text import count, join_some, printable
from skillvow.reports.terminal import paint
from skillvow.visibility.model import HostListing, HostSkill, ListResult

_COLOURS = {"listed": "green", "hidden": "yellow", "no": "red", "-": "dim"}
_LEGEND = "listed: the model is shown it   hidden: you can start it   no: not loaded   -: not in the host's folders"
_COLUMN_WIDTH = 10
_MAX_LABEL_WIDTH = 50


def list_lines(result: ListResult) -> Iterator[str]:
    if any(listing.skills for listing in result.hosts):
        for section in (_table(result), _reasons(result)):
            if lines := list(section):
                yield from lines
                yield ""
        for listing in result.hosts:
            yield from _cost(listing)
    else:
        yield f"No skills for {', '.join(listing.host for listing in result.hosts)}."
    if result.unseen:
        where = join_some(skill.path for skill in result.unseen)
        yield printable(f"Not in a folder or plugin that is read: {count(len(result.unseen), 'skill')} ({where}).")
        yield "A host reads its own folders, such as .claude/skills or .agents/skills, and the plugins that it installs."
    for file in result.unread:
        place = f"{file.path}:{file.line}" if file.line else file.path
        yield f"{paint('not read', 'yellow')}  {printable(f'{place}: {file.message}')}"


def _label(skill: HostSkill) -> str:
    return printable(skill.id if skill.source == "project" else f"{skill.id} ({skill.source})")


def _state(skills: list[HostSkill]) -> str:
    """The best of a skill's copies."""
    if any(skill.listed for skill in skills):
        return "listed"
    if any(skill.loaded for skill in skills):
        return "hidden"
    return "no" if skills else "-"


def _table(result: ListResult) -> Iterator[str]:
    rows: dict[str, dict[str, list[HostSkill]]] = defaultdict(lambda: defaultdict(list))
    for listing in result.hosts:
        for skill in listing.skills:
            rows[_label(skill)][listing.host].append(skill)
    hosts = [listing.host for listing in result.hosts]
    width = min(max(map(len, ["skill", *rows])), _MAX_LABEL_WIDTH)
    yield paint(f"{'skill':<{width}}  {''.join(host.ljust(_COLUMN_WIDTH) for host in hosts)}".rstrip(), "bold")
    for label, by_host in sorted(rows.items()):
        states = (_state(by_host[host]) for host in hosts)
        cells = "".join(paint(state, _COLOURS[state]) + " " * (_COLUMN_WIDTH - len(state)) for state in states)
        yield f"{label:<{width}}  {cells}".rstrip()
    yield paint(_LEGEND, "dim")


def _reasons(result: ListResult) -> Iterator[str]:
    """Each reason once, with the hosts and the skills that it holds for."""
    hosts: dict[tuple[str, str], list[str]] = defaultdict(list)
    for listing in result.hosts:
        for skill in listing.skills:
            if skill.why:
                hosts[skill.path, skill.why].append(listing.host)
    skills: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (path, why), names in sorted(hosts.items()):
        skills[", ".join(names), why].append(path)
    for (host_names, why), paths in skills.items():
        yield printable(f"{host_names}: {join_some(paths)} {why if len(paths) == 1 else f'(each {why})'}")


def _cost(listing: HostListing) -> Iterator[str]:
    if not listing.skills:
        return
    listed = sum(skill.listed for skill in listing.skills)
    line = f"{listing.host:<{_COLUMN_WIDTH}}lists {count(listed, 'skill')} in {listing.characters:,} characters"
    yield f"{line}; its budget is {listing.budget:,}" if listing.budget else line
    for remark in listing.remarks:
        yield " " * _COLUMN_WIDTH + paint(remark, "dim")
