import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skillvow.core.errors import SkillvowError, TooLargeError
from skillvow.core.json_reader import read_json
from skillvow.core.yaml_reader import read_yaml

words = st.text("abc :#\"'[]{},\\é", max_size=6)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
)


def leaves(value, where=()):
    if value and isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*where, key))
    else:
        yield where, value


@given(values)
def test_every_json_value_is_on_the_line_given_for_it(value):
    text = json.dumps(value, indent=1)
    document = read_json(text, "a.json")
    assert document.data == value
    for where, leaf in leaves(value):
        assert text.split("\n")[document.line(*where) - 1].rstrip(",").endswith(json.dumps(leaf))


@given(values)
def test_yaml_reads_back_what_was_dumped(value):
    assert read_yaml(yaml.safe_dump(value), "a.yaml").data == value


def test_yaml_merges_and_lines():
    document = read_yaml("a: &x {b: 1, c: 2}\nd:\n  <<: *x\n  c: NO\n", "a.yaml", first_line=10)
    assert document.data["d"] == {"b": 1, "c": "NO"}
    assert document.line("d", "c") == 13


@pytest.mark.parametrize(
    ("reader", "text", "start"),
    [
        (read_json, '{\n"a": 1,\n"a": 2}', "f:3: not JSON: duplicate key 'a'"),
        (read_json, '{\n"a": NaN}', "f:2: not JSON: NaN"),
        (read_json, '{\n"a": 1,}', "f:2: not JSON: a comma before"),
        (read_json, '[\n"\\ud800"]', "f:2: not JSON: half of a surrogate pair"),
        (read_yaml, "a: 1\na: 2", "f:2: duplicate key 'a'"),
        (read_yaml, "a:\n\tb: 1", "f:2: not YAML: a tab"),
        (read_yaml, 'a: 1\nb: "open\nc: 2\n', "f:2: not YAML: a quote is never closed"),
        (read_yaml, "a: 1\nb: [c] [d]", "f:2: not YAML: text follows a closing quote or bracket"),
        (read_yaml, 'a:\n  - "b" c', "f:2: not YAML: text follows a closing quote or bracket"),
        (read_yaml, "a:\n  - b\n c: 1", "f:3: not YAML: this line does not fit under the one above"),
        (read_yaml, "a: `b` c", "f:1: not YAML: an unquoted value starts with a backtick"),
        (read_yaml, "a: *.md", "f:1: not YAML: an unquoted value starts with `*`"),
        (read_yaml, "a: - b", "f:1: not YAML: a list starts on the line of its key"),
        (read_yaml, "a: > b", "f:1: not YAML: text follows `>`"),
        (read_yaml, 'a: "\\d"', "f:1: not YAML: a backslash in double quotes"),
        (read_yaml, "a: [b\nc: 1\nd: 2", "f:1: not YAML: a list lacks a comma or its closing `]`"),
        (read_yaml, "a: 1\nb c\nd: 2", "f:2: not YAML: a line has neither a `key:` nor an indent"),
        (read_yaml, "a: 1\nb:c\nd: 2", "f:2: not YAML: a colon needs a space"),
        (read_yaml, "a: né #1\n  b", "f:2: not YAML: a ` #` on the line above starts a comment"),
        (read_yaml, 'a: "C:\\Users"', "f:1: not YAML: a backslash in double quotes"),
        (read_yaml, "a: 1\nb: \x07", "f:2: not YAML: it holds a control character"),
        (read_yaml, "a: &x [*x]", "f:1: not YAML: '*x' names no anchor"),
    ],
)
def test_an_error_names_its_line_and_cause(reader, text, start):
    with pytest.raises(SkillvowError) as caught:
        reader(text, "f")
    assert str(caught.value).startswith(start)


@pytest.mark.parametrize("reader", [read_json, read_yaml])
def test_nesting_stops_at_the_limit(reader):
    assert reader("[" * 100 + "]" * 100, "f").data
    for depth in (101, 100_000):
        with pytest.raises(TooLargeError):
            reader("[" * depth + "]" * depth, "f")


def test_aliases_cannot_multiply_or_deepen_past_the_limits():
    wide = "k0: &k0 x\n" + "".join(f"k{n}: &k{n} [{f'*k{n - 1},' * 9}]\n" for n in range(1, 12))
    deep = "k0: &k0 x\n" + "".join(f"k{n}: &k{n} [*k{n - 1}]\n" for n in range(1, 120))
    for text in (wide, deep):
        with pytest.raises(TooLargeError):
            read_yaml(text, "f")
