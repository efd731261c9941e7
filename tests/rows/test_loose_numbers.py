"""The default `loose-numbers`."""

import pytest

from gooseneck_plugins.rows import Batch, Field, Layout

WAY_BACK = 'as_kettle = ["loose-numbers"]'


def converted(kit, text, type_="Number", locale="en_US", **meta):
    kit.write("gooseneck.toml", f'locale = "{locale}"')
    settings = {"change": [{"name": "n", "type": type_, **meta}]}
    return kit.step("SelectValues", settings, Batch(Layout([Field("n")]), [(text,)]))


@pytest.mark.parametrize(
    ("locale", "text", "number"),
    [
        ("en_US", "1,234", 1234),
        ("en_US", "-1,23,456.5", -123456.5),
        ("en_US", "1234567.25", 1234567.25),
        ("en_US", "001,234.50", 1234.5),
        ("en_US", "0,001,234.50", 1234.5),
        ("en_US", "000,012.50", 12.5),
        ("en_US", "001,234", 1234),
        ("pt_BR", "1.234,5", 1234.5),
        ("pt_BR", "1,5", 1.5),
        ("fr_FR", "1\xa0234,5", 1234.5),
        ("de_CH", "1'234.5", 1234.5),
    ],
)
def test_groups_in_their_place_are_read(kit, locale, text, number):
    assert converted(kit, text, locale=locale).column("n") == [number]


@pytest.mark.parametrize("type_", ["Integer", "Number", "BigNumber"])
@pytest.mark.parametrize(
    ("locale", "text", "symbol", "in_kettle"),
    [
        ("en_US", "1234,50", ",", 123450),
        ("en_US", "0,125", ",", 125),
        ("en_US", "000,125", ",", 125),
        ("en_US", "01,5", ",", 15),
        ("en_US", "1234,567", ",", 1234567),
        ("en_US", "1,2,3", ",", 123),
        ("pt_BR", "1.5", ".", 15),
    ],
)
def test_a_group_out_of_place_is_an_error(kit, monkeypatch, type_, locale, text, symbol, in_kettle):
    error = converted(kit, text, type_, locale).error
    assert f"if {symbol!r} is the decimal symbol" in error
    assert WAY_BACK in error
    monkeypatch.setenv("GOOSENECK_AS_KETTLE", "loose-numbers")
    assert converted(kit, text, type_, locale).column("n") == [in_kettle]


def test_a_lenient_field_reads_as_in_kettle(kit):
    assert converted(kit, "1234,50", lenient_number=True).column("n") == [123450]


def test_a_mask_reads_the_groups_that_it_writes(kit):
    assert converted(kit, "0,0012", format="0,0000").column("n") == [12]


def test_outside_a_file_a_fraction_is_dropped(kit):
    assert converted(kit, "2.75", "Integer").column("n") == [2]


FIELD = {"name": "n", "type": "Integer", "decimal": ".", "group": ","}
FILES = [{"name": "${Internal.Entry.Current.Directory}/in"}]
INPUTS = {
    "CsvInput": (
        "n\n2.00\n2.75\n1,5\n",
        {"filename": FILES[0]["name"], "header": True, "separator": ";"},
        {},
    ),
    "JsonInput": ('[{"n": 2.00}, {"n": 2.75}, {"n": "1,5"}]', {"files": FILES}, {"path": "$[*].n"}),
    "getXMLData": (
        "<a><b n='2.00'/><b n='2.75'/><b n='1,5'/></a>",
        {"files": FILES, "loop": "/a/b"},
        {"xpath": "@n"},
    ),
}


@pytest.mark.parametrize("type_id", INPUTS)
def test_a_file_s_fraction_does_not_fit_an_integer(kit, monkeypatch, type_id):
    content, settings, own = INPUTS[type_id]
    kit.write("in", content)
    settings = {**settings, "fields": [FIELD | own]}
    assert "'2.75' has a fraction" in kit.step(type_id, settings).error

    handled = kit.step(type_id, settings, error_hop=True)
    (warning,) = (line for line in handled.log if "WARNING" in line)
    assert (handled.column("n"), len(handled.targets["rejected"])) == ([2], 2)
    assert "took 2 rows" in warning
    assert WAY_BACK in warning

    monkeypatch.setenv("GOOSENECK_AS_KETTLE", "loose-numbers")
    assert kit.step(type_id, settings).column("n") == [2, 2, 15]


def test_ignored_errors_are_counted(kit):
    kit.write("in", "2.75\n3\n")
    settings = {"files": FILES, "fields": [FIELD], "separator": ";", "ignore_errors": True}
    report = kit.step("TextFileInput", settings | {"header": False})
    assert report.column("n") == [None, 3]
    assert any("took 1 row " in line for line in report.log)
