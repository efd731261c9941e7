import pytest
from hypothesis import given
from hypothesis import strategies as st

from gooseneck.substitution import SubstitutionError, references, substitute

names = st.text("AB.c é", min_size=1, max_size=4)
plain = st.text("xy /{}[]", max_size=6)
tables = st.dictionaries(names, plain)
noise = st.lists(st.sampled_from(["${", "}", "%%", "$[", "]", "A", "B", "41", ","])).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("${A}-%%A%%", "a-a"),
        ("${%%NAME%%}", "a"),
        ("${${NAME}}", "${${NAME}}"),
        ("${NESTED}", "a/b"),
        ("${NOPE} ${EMPTY}|", "${NOPE} |"),
        ("${SELF}", "${SELF}"),
        ("${A", "${A"),
        ("$[24]{A}", "${A}"),
        ("$[41,42]$[]$[43]", "AB$[]$[43]"),
    ],
)
def test_forms(text, expected):
    table = {"A": "a", "NAME": "A", "NESTED": "${A}/b", "EMPTY": "", "SELF": "${SELF}"}
    assert substitute(text, table.get) == expected


@given(st.lists(st.tuples(plain, names)), tables)
def test_both_syntaxes_put_each_value_in_place(parts, table):
    for opener, closer in (("${", "}"), ("%%", "%%")):
        text = "".join(f"{before}{opener}{name}{closer}" for before, name in parts)
        expected = "".join(b + table.get(n, f"{opener}{n}{closer}") for b, n in parts)
        assert substitute(text, table.get) == expected
        assert references(text) == [name for _, name in parts]


@given(st.text().filter(lambda text: "$[" not in text))
def test_with_nothing_defined_nothing_changes(text):
    assert substitute(text, {}.get) == text


@given(noise, st.dictionaries(st.sampled_from("AB"), noise))
def test_any_text_expands_or_is_refused_and_only_defined_names_are_reported_as_such(text, table):
    reported = []
    try:
        substitute(text, table.get, lambda name, value, via: reported.append((name, value)))
    except SubstitutionError:
        assert table
    assert all(name in table for name, value in reported if value is not None)


def test_a_cycle_is_named():
    with pytest.raises(SubstitutionError, match="cycle: A -> B -> A"):
        substitute("${A}", {"A": "${B}.", "B": "${A}."}.get)


def doubling(leaf):
    return {f"V{n}": f"${{V{n + 1}}}" * 2 for n in range(50)} | {"V50": leaf}


def test_a_value_that_doubles_at_every_level_is_refused():
    with pytest.raises(SubstitutionError, match="V0 expands to more than"):
        substitute("${V0}", doubling("x").get)


def test_doubling_nothing_takes_no_time():
    assert substitute("${V0}", doubling("").get) == ""
