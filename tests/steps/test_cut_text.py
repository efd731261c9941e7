"""The default `cut-text`, in Text file output and in Concat fields."""

import pytest

from gooseneck_plugins.testing.build import batch_of

LINE = {"separator": ";", "enclosure": '"'}
SHORT = {"fields": [{"name": "s", "length": 3}]}
COPIES = 200


@pytest.fixture(params=["TextFileOutput", "ConcatFields"])
def write(kit, request):
    """The cell that a text becomes, from rows and from columns alike, and the warnings."""

    def once(batch, settings):
        if request.param == "ConcatFields":
            report = kit.step("ConcatFields", {"new_field": "line", **settings}, batch)
            written = "".join(f"{line}\n" for line in report.column("line"))
        else:
            report = kit.step("TextFileOutput", {"filename": "out", **settings}, batch)
            written = (kit.folder / "out").read_bytes().decode()
        return written, [line for line in report.log if "WARNING" in line]

    def write(text, settings):
        rows = batch_of([{"s": text}] * COPIES)
        written, warnings = once(rows, LINE | settings)
        columns = type(rows).of_columns(rows.layout, rows.columns)
        assert once(columns, LINE | settings) == (written, warnings)
        return written[: len(written) // COPIES - 1], warnings

    return write


@pytest.mark.parametrize(
    ("text", "settings", "cell"),
    [
        ("abcdef", SHORT, "abcdef"),
        ("a", SHORT, "a  "),
        ("abc", SHORT | {"pad": True}, "abc"),
        ("a\nb", {"separator": ""}, "a\nb"),
        ("a\nb", {"enclosure": ""}, "a\nb"),
        ("a\nb", {"fast_dump": True}, "a\nb"),
        ("a\nb", {"never_enclose": True}, "a\nb"),
    ],
)
def test_text_comes_out_whole(write, text, settings, cell):
    assert write(text, settings) == (cell, [])


@pytest.mark.parametrize("text", ["a\nb", "a\rb"])
def test_a_line_break_is_enclosed_only_in_a_file(write, request, text):
    is_file = request.node.callspec.params["write"] == "TextFileOutput"
    assert write(text, {}) == (f'"{text}"' if is_file else text, [])


@pytest.mark.parametrize("fixed", [{"pad": True}, {"separator": ""}])
def test_fixed_width_is_cut_and_says_how_often(write, fixed):
    cell, [warning] = write("abcdef", SHORT | fixed)
    assert cell == "abc"
    assert f"{COPIES} texts were cut" in warning
    assert 'as_kettle = ["cut-text"]' in warning


def test_as_kettle(write, monkeypatch):
    monkeypatch.setenv("GOOSENECK_AS_KETTLE", "cut-text")
    assert write("a\nbcd", SHORT) == ("a\nb", [])
