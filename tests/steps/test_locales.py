"""Steps outside English and UTC. The expected values are those of Kettle 9.3."""
# ruff: noqa: RUF001

from datetime import UTC, datetime

import pytest

from gooseneck_plugins.rows import Batch, Field, Layout


def speaking(language, country=""):
    return {"variables": {"user.language": language, "user.country": country}}


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("tr", ["TİTLE IŞIK İ", "title ışık i", "Title Işık İ"]),
        ("en", ["TITLE IŞIK İ", "title işik i̇", "Title Işik İ"]),
    ],
)
def test_case_follows_the_language(run, language, expected):
    names = "UPPER_CASE", "LOWER_CASE", "INIT_CAP"
    calculations = [{"name": one, "function": one, "a": "s", "type": "String"} for one in names]
    settings, rows = {"calculations": calculations}, [{"s": "title IŞIK İ"}]
    [row] = run("Calculator", settings, rows, **speaking(language)).rows
    assert [row[one] for one in names] == expected


def test_ignoring_case_does_not_reach_beyond_ascii(run):
    settings = {"fields": [{"field": "s", "search": "i", "replacement": "-"}]}
    assert run("ReplaceString", settings, [{"s": "iIİı"}]).column("s") == ["--İı"]


def collated(run, language, words):
    key = {"name": "s", "collator": True, "collator_strength": 2}
    return run("SortRows", {"fields": [key]}, [{"s": one} for one in words], **speaking(language))


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "coté côte ñ nz"),
        ("es", "n nz ñ o"),
        ("fr", "cote côte coté"),
        ("tr", "cz ç hz ı I i İ oz ö"),
        ("cs", "cz č hz ch Ch i"),
        ("pl", "lz ł zz ź ż"),
        ("ru", "z а Б е ё еж из й Я"),
        ("sv", "a B c"),
    ],
)
def test_a_collator_sorts_by_the_language_s_alphabet(run, language, words):
    assert collated(run, language, words.split()[::-1]).column("s") == words.split()


def test_an_alphabet_that_is_not_known_is_refused(run):
    assert "the alphabet of 'sv' is not supported" in collated(run, "sv", "åz").error


def test_null_if_has_the_symbols_of_a_german_machine(run):
    settings, rows = {"fields": [{"name": "n", "value": "0,5"}]}, [{"n": 0.5}, {"n": 5.0}]
    assert run("NullIf", settings, rows, **speaking("de", "DE")).column("n") == [None, 5.0]


def test_xml_output_keeps_a_field_s_zone_locale_and_decimals(kit):
    day = Field("d", "Date", time_zone="Asia/Tokyo", locale="it_IT")
    layout = Layout([day, Field("n", "Number", read_mask="#.###")])
    rows = Batch(layout, [(datetime(2017, 10, 28, 20, tzinfo=UTC), 0.125)])
    fields = [{"name": "d", "format": "d MMM HH"}, {"name": "n", "format": "0.00", "decimal": "."}]
    assert kit.step("XMLOutput", {"filename": "o.xml", "fields": fields}, rows).success
    assert "<d>29 ott 05</d> <n>0.125</n>" in (kit.folder / "o.xml").read_text()


def test_a_date_range_starts_at_one_instant_in_every_zone(kit):
    settings = {"fields": [{"name": "d", "fact": "start date range"}]}
    report = kit.step("SystemInfo", settings, [{"n": 1}], variables={"user.timezone": "PST"})
    assert report.column("d") == [datetime(1899, 12, 31, 15)]
