"""Which test file a JUnit case comes from. Each runner says so differently, and some do not say."""

import fnmatch
import glob
import re
from functools import cached_property

from skillvow.core import paths
from skillvow.evidence.junit import JUnitCase

_SOURCE = r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|sh|bats)$"
_CALL = r"(?<![\w.])(?:test|it|describe|suite)(?:\.\w+)*+"
_TITLE = rf"(?:{_CALL}[( ]|\.test\(|[)`]\s*\()\s*([\"'`])((?:\\.|(?!\1).)*+)\1"
"""The last form is the title after the table of a `test.each`."""
_PLACEHOLDER = r"%[psdifjo#$]|\$\{[^}]*\}|\$[\w.]+"


def named_file(case: JUnitCase) -> str | None:
    places = (place.replace("\\", "/").removeprefix("./") for place in (*case.places, case.name))
    return next((place for place in places if re.search(_SOURCE, place) and " " not in paths.name(place)), None)


class MarkedSource:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self.stem, _, self.ending = path.rpartition(".")

    def holds(self, case: JUnitCase) -> bool:
        if named := named_file(case):
            return f"/{named}".endswith(f"/{self.path}") or f"/{self.path}".endswith(f"/{named}")
        by_language = {"py": self._by_module, "go": self._by_package, "rs": self._by_crate}
        return by_language.get(self.ending, self._by_title)(case)

    def _by_module(self, case: JUnitCase) -> bool:
        """pytest: a dotted module, then any classes; for a collection error, only a name."""
        module = re.sub(r"(?:\.[A-Z]\w*)+$", "", case.places[0] if "." in "".join(case.places[:1]) else "")
        dotted = f".{self.stem.replace('/', '.')}"
        return any(dotted.endswith(f".{name}") for name in (module, *case.places[:1], case.name) if name)

    def _by_package(self, case: JUnitCase) -> bool:
        """gotestsum: a package, and a function with any subtests."""
        folder = paths.parent(self.path)
        in_package = not folder or any(f"/{place}".endswith(f"/{paths.name(folder)}") for place in case.places)
        return in_package and f"func {case.name.partition('/')[0]}(" in self.text

    def _by_crate(self, case: JUnitCase) -> bool:
        """nextest: `crate::binary`, and a function after its modules and before any generated case."""
        steps = case.name.split("::")
        function = next((at for at, step in enumerate(steps) if f"fn {step}(" in self.text), None)
        if function is None:
            return False
        module = paths.name(re.sub(r"/(?:lib|main|mod)$", "", self.stem)).replace("-", "_")
        if module != "src":
            return module in re.split(r"::|/", "::".join((*case.places, case.name)).replace("-", "_"))
        is_unit_test = all("::" not in place or "::bin/" in place for place in case.places)
        return is_unit_test and not any(f"mod {step};" in self.text for step in steps[:function][:1])

    def _by_title(self, case: JUnitCase) -> bool:
        """Jest and node name no file by default, only titles. Jest puts the titles of the groups in front."""
        name, (whole, first, last) = case.name.strip(), self._titles
        in_a_group = first.match(name) or any(map(whole.match, case.places))
        return bool(whole.match(name) or (in_a_group and last.match(name)))

    @cached_property
    def _written_titles(self) -> list[list[str]]:
        """Each title, as the pieces between its placeholders."""
        written = (re.sub(r"\\(.)", r"\1", title) for _, title in re.findall(_TITLE, self.text))
        return [re.split(_PLACEHOLDER, title.strip()) for title in written]

    @cached_property
    def _titles(self) -> list[re.Pattern[str]]:
        """Patterns for a name that is a title, that starts with one, and that ends with one."""
        titles = {"*".join(map(glob.escape, pieces)) for pieces in self._written_titles if "".join(pieces).strip()}
        alternatives = ((fnmatch.translate(form.format(title)) for title in titles) for form in ("{}", "{} *", "* {}"))
        return [re.compile("|".join(each) or "(?!)") for each in alternatives]

    @cached_property
    def computes_titles(self) -> bool:
        """Whether it has a test whose title cannot be read from its text."""
        if not re.fullmatch(r"[cm]?[jt]sx?", self.ending):
            return False
        joined = r"""(["'])[^"'\n]*\1\s*\+"""
        is_computed = re.search(rf"{_CALL}(?<!\.each)\(\s*(?:\w|{joined})", self.text)
        return bool(is_computed) or any(not "".join(pieces).strip() for pieces in self._written_titles)
