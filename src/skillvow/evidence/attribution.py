"""Which test file a JUnit case comes from. Each runner says so differently, and some do not say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from skillvow.core import paths
from skillvow.evidence.junit import JUnitCase
from skillvow.evidence.source import MarkedSource
from skillvow.evidence.titles import beginnings, endings

_SOURCE_FILE = r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|sh|bats)$"
_Key = tuple[str, ...]


def named_file(case: JUnitCase) -> str | None:
    """The source file that the report gives for the case, if it gives one. The name may be one, or may be `Node.js`."""
    for place in case.places:
        if path := _as_source_file(place):
            return path
    return None


def _as_source_file(place: str) -> str | None:
    path = place.replace("\\", "/").removeprefix("./")
    if re.search(_SOURCE_FILE, path) and " " not in paths.name(path):
        return path
    return None


class SourceIndex:
    """Finds a case's files by lookup, so that the work grows with files plus cases, and not with their product."""

    def __init__(self, sources: list[MarkedSource]) -> None:
        self._sources: dict[_Key, list[MarkedSource]] = defaultdict(list)
        self._word_counts = Counter(
            word for source in sources for title in source.titles.globs for word in title.split(" ")
        )
        for source in sources:
            for key in set(self._keys_of(source)):
                self._sources[key].append(source)

    def holders(self, case: JUnitCase) -> Iterator[MarkedSource]:
        """Each file that the case may come from."""
        if file := named_file(case):
            yield from self._at(file)
            return
        named_by_title = _as_source_file(case.name)
        if named_by_title and (sources := self._at(named_by_title)):
            yield from sources
            return
        seen = set()
        for key in _keys_for(case):
            for source in self._sources.get(key, ()):
                if source not in seen and _holds(source, case):
                    seen.add(source)
                    yield source

    def _at(self, file: str) -> list[MarkedSource]:
        """The report's path may be longer than the repository's, as `/ci/work/a.js` is, or shorter."""
        keys = [("path", path) for path in (file, *endings(file, "/"))] + [("path ending", file)]
        return [source for key in keys for source in self._sources.get(key, ())]

    def _keys_of(self, source: MarkedSource) -> Iterator[_Key]:
        yield ("path", source.path)
        yield from (("path ending", ending) for ending in endings(source.path, "/"))
        if source.extension == "py":
            yield from (("module", module) for module in endings("." + source.stem.replace("/", "."), "."))
        elif source.extension == "go":
            yield from (("go", paths.name(paths.parent(source.path)), name) for name in source.functions)
        elif source.extension == "rs":
            yield from (("rust", _rust_module(source), name) for name in source.functions)
        else:
            yield from (("title", title) for title in source.titles.fixed)
            for title in source.titles.globs:
                plain_words = [word for word in title.split(" ") if "*" not in word and "[" not in word]
                yield ("word", min(plain_words, key=self._word_counts.__getitem__, default=""))


def _keys_for(case: JUnitCase) -> Iterator[_Key]:
    # pytest gives a dotted module and then any classes. For a collection error it gives only a name.
    classname = case.places[0] if case.places else ""
    for module in (re.sub(r"(?:\.[A-Z]\w*)+$", "", classname), classname, case.name):
        yield ("module", module)

    # gotestsum gives a package, and a function with any subtests.
    for folder in ("", *map(paths.name, case.places)):
        yield ("go", folder, case.name.partition("/")[0])

    # nextest gives `crate::binary`, and a name such as `module::function::generated_case`.
    modules = re.split(r"::|/", "::".join((*case.places, case.name)).replace("-", "_"))
    for module in dict.fromkeys(("src", *modules[-50:])):
        for segment in case.name.split("::")[:50]:
            yield ("rust", module, segment)

    name = case.name.strip()
    for title in (name, *beginnings(name), *case.places):
        yield ("title", title)
    for word in dict.fromkeys(" ".join(("", name, *case.places)).split(" ")):
        yield ("word", word)


def _holds(source: MarkedSource, case: JUnitCase) -> bool:
    """Whether a file that shares a key with the case may hold it."""
    if source.extension in ("py", "go"):
        return True
    if source.extension == "rs":
        return _rust_module(source) != "src" or _is_in_crate_root(source, case)
    # Jest and node name no file by default, only titles. Jest puts the titles of the groups in front.
    name = case.name.strip()
    titles = source.titles
    if titles.match(name):
        return True
    is_in_a_group = titles.start(name) or any(titles.match(place) for place in case.places)
    return is_in_a_group and titles.end(name)


def _rust_module(source: MarkedSource) -> str:
    return paths.name(re.sub(r"/(?:lib|main|mod)$", "", source.stem)).replace("-", "_")


def _is_in_crate_root(source: MarkedSource, case: JUnitCase) -> bool:
    """A crate's root holds the unit tests that are in no other file's module."""
    first = case.name.partition("::")[0]
    is_unit_test = all("::" not in place or "::bin/" in place for place in case.places)
    is_in_another_file = first not in source.functions and f"mod {first};" in source.text
    return is_unit_test and not is_in_another_file
