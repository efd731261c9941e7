from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gooseneck import Engine, GooseneckError, Options
from gooseneck_plugins.rows import sort_key
from gooseneck_plugins.rows.keys import Keys
from gooseneck_plugins.rows.sorter import Sorter
from gooseneck_plugins.sdk import Batch, Field, Layout

VALUES = {
    "String": st.text("abé", max_size=2),
    "Integer": st.integers(-2, 2) | st.integers(-(2**63), 2**63 - 1),
    "Number": st.floats(allow_nan=False).map(lambda number: number + 0),
    "BigNumber": st.decimals(allow_nan=False, allow_infinity=False),
    "Boolean": st.booleans(),
}


@pytest.fixture(scope="module")
def place():
    with Engine(Options()) as engine:
        yield engine.place()


def column(name, *values):
    return [{name: value} for value in values]


@settings(max_examples=40)
@given(st.data(), st.sampled_from([1, 400, 10**6]), st.booleans())
def test_the_sorter_is_stable_in_memory_and_on_disk(place, data, memory, descending):
    types = data.draw(st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=2))
    keys = data.draw(st.lists(st.tuples(*(st.none() | VALUES[one] for one in types)), max_size=9))
    rows = [(*key, at) for at, key in enumerate(keys * 8)]
    layout = Layout(Field("", one, descending=descending) for one in [*types, "Integer"])
    sorter = Sorter(Keys(place, layout, range(len(types))), memory=memory)
    for start in range(0, len(rows), 20):
        sorter.add(Batch(layout, rows[start : start + 20]))
    expected = sorted(rows, key=sort_key(range(len(types))), reverse=descending)
    assert [row for batch in sorter.take() for row in batch.rows] == expected


def test_a_missing_temporary_folder_is_named(place, tmp_path):
    layout = Layout([Field("n", "Integer")])
    sorter = Sorter(Keys(place, layout, [0]), lambda: str(tmp_path / "gone"), memory=1)
    with pytest.raises(GooseneckError, match=r"cannot keep rows to sort in .*gone"):
        sorter.add(Batch(layout, [(1,)]))


def test_sort_keeps_the_first_of_equal_keys(kit):
    settings = {"fields": [{"name": "s", "case_sensitive": False}], "unique": True}
    report = kit.step("SortRows", settings, column("s", "b", "", "B", "ΟΔΟΣ", None, "A", "οδοσ"))
    assert report.column("s") == ["", "A", "b", "ΟΔΟΣ"]


def test_numbers_sort_as_in_java(kit):
    rows = column("n", *map(float, ["nan", "0", "inf", "-0", "-1.5", "-2"]))
    report = kit.step("SortRows", {"fields": [{"name": "n"}]}, rows)
    assert list(map(str, report.column("n"))) == ["-2.0", "-1.5", "-0.0", "0.0", "inf", "nan"]


def test_presorted_fields_keep_their_order(kit):
    rows = [{"g": g, "n": n} for g, n in ("z2", "z1", "a2", "a1", "m2", "m1")]
    settings = {"fields": [{"name": "g", "presorted": True}, {"name": "n"}]}
    report = kit.step("SortRows", settings, rows)
    assert [row["g"] + row["n"] for row in report.rows] == ["z1", "z2", "a1", "a2", "m1", "m2"]


def test_unique_counts_and_rejects_neighbours(kit):
    settings = {"count_rows": True, "count_field": "times", "reject_duplicates": True}
    rows = column("n", *map(Decimal, ["1.0", "1.00", "2", "1"]))
    report = kit.step("Unique", settings | {"error_description": "again"}, rows, error_hop=True)
    assert report.column("times") == [2, 1, 1]
    assert [(str(row["n"]), row["error"]) for row in report.targets["rejected"]] == [
        ("1.00", "again")
    ]


def test_the_hash_set_keeps_rows_whose_java_hashes_collide(kit):
    report = kit.step("UniqueRowsByHashSet", {}, column("s", "Aa", "BB", None, "Aa", ""))
    assert report.column("s") == ["Aa", "BB", None, ""]


@pytest.mark.parametrize(
    ("strength", "words"),
    [
        (0, ["_z", "Côte", "Zoo"]),
        (1, ["_z", "Cote", "Côte", "co-te", "Zoo"]),
        (2, ["_z", "cote", "Cote", "Côte", "co-te", "Zoo"]),
    ],
)
def test_a_collator_sorts_like_a_dictionary_and_its_strength_says_what_is_equal(
    kit, strength, words
):
    rows = [{"word": word} for word in ("Zoo", "Côte", "co-te", "Cote", "cote", "_z")]
    key = {"name": "word", "collator": True, "collator_strength": strength}
    assert kit.step("SortRows", {"fields": [key], "unique": True}, rows).column("word") == words


def test_a_hash_set_keeps_empty_text_and_null_apart(kit):
    rows = [{"s": text} for text in ("a", "", None, "", None)]
    assert kit.step("UniqueRowsByHashSet", {}, rows).column("s") == ["a", "", None]


@pytest.mark.parametrize(
    ("locale", "words", "refused"),
    [
        ("es_ES", ["nz", "ña", "o"], ""),
        ("fr_FR", ["cote", "côte", "coté"], ""),
        ("da_DK", ["A", "a", "B"], ""),
        ("sv_SE", ["z", "å"], "å"),
        ("hr_HR", ["l", "lj"], "lj"),
    ],
)
def test_the_collator_is_that_of_the_locale(kit, monkeypatch, locale, words, refused):
    monkeypatch.setenv("LC_ALL", locale)
    settings = {"fields": [{"name": "word", "collator": True}]}
    report = kit.step("SortRows", settings, [{"word": word} for word in reversed(words)])
    if refused:
        assert f"ordering {refused!r} by the alphabet of {locale[:2]!r}" in report.error
    else:
        assert report.column("word") == words
