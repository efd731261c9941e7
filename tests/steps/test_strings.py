import pytest


def changed(run, type_id, change, *texts):
    rows = [{"s": text} for text in texts]
    return run(type_id, {"fields": [{"field": "s", **change}]}, rows).column("s")


def test_string_operations_go_in_order_and_leave_empty_text(run):
    change = {"trim": "both", "case": "upper", "pad": "left", "pad_with": "0", "pad_to": 3}
    expected = ["00É", "LONG", "", None]
    assert changed(run, "StringOperations", change, " é\t", "long", " ", None) == expected


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (0, 2, ["ab", "é"]),
        (2, 9, ["cde", None]),
        (0, -2, ["de", "é"]),
        (-1, -3, ["cd", ""]),
        (-2, -9, ["abc", None]),
        (3, 1, [None, None]),
        (1, -1, ["abcde", "é"]),
    ],
)
def test_strings_cut(run, start, end, expected):
    change = {"start": start, "end": end}
    assert changed(run, "StringCut", change, "abcde", "é", "", None) == [*expected, "", None]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"search": "a.", "replacement": "-"}, "-b ab Éé"),
        ({"search": "é"}, "A.b ab É"),
        ({"search": "é", "unicode": True}, "A.b ab "),
        ({"search": "b", "whole_word": True, "replacement": "x"}, "A.x ab Éé"),
        ({"search": r"(a)(\w)", "regex": True, "replacement": "$2$1"}, "A.b ba Éé"),
        ({"search": r"^|\w", "regex": True, "replacement": "-"}, "-A.- -- Éé"),
    ],
)
def test_replace_in_string(run, change, expected):
    assert changed(run, "ReplaceString", change, "A.b ab Éé", None) == [expected, None]


def test_regex_evaluation_captures_typed_groups(run):
    groups = [{"name": "n", "type": "Integer"}, {"name": "unit", "default": "kg"}]
    settings = {"field": "s", "pattern": r"(\d+)(g)?", "result_field": "ok"}
    rows = [{"s": "5g"}, {"s": "7"}, {"s": "x"}, {"s": None}]
    report = run("RegexEval", settings | {"capture": True, "groups": groups}, rows)
    assert [tuple(row.values())[1:] for row in report.rows] == [
        (True, 5, "g"),
        (True, 7, "kg"),
        (False, None, "kg"),
        (False, None, None),
    ]


def test_split_fields_takes_the_place_of_the_field(run):
    fields = [{"name": "a", "trim": "both"}, {"name": "b", "type": "Integer"}]
    settings = {"field": "s", "delimiter": ",", "fields": fields}
    rows = [{"s": text, "z": 0} for text in (" x ,1,more", ", ", None)]
    values = [tuple(row.values()) for row in run("FieldSplitter", settings, rows).rows]
    assert values == [("x", 1, 0), (None, None, 0), (None, None, 0)]
    report = run("FieldSplitter", settings | {"enclosure": "'"}, [{"s": "'x,y',2"}])
    assert report.rows == [{"a": "'x,y'", "b": 2}]


def test_concat_fields_formats_and_encloses(run):
    fields = [{"name": "s", "null_text": "?"}, {"name": "n", "format": "00"}]
    settings = {"new_field": "x", "separator": ";", "enclosure": "'", "remove": True}
    rows = [{"s": "a;'", "n": 1}, {"s": None, "n": None}]
    report = run("ConcatFields", settings | {"fields": fields}, rows)
    assert report.rows == [{"x": "'a;''';01"}, {"x": "?;"}]


def test_checksum(run):
    settings = {"algorithm": "MD5", "result": "hexadecimal", "new_field": "x", "separator": "b"}
    report = run("CheckSum", settings, [{"a": "a", "c": "c"}, {"a": "a"}], error_hop=True)
    assert report.column("x") == ["900150983cd24fb0d6963f7d28e17f72"]
    assert "field 'c' is null" in report.targets["rejected"][0]["error"]


def test_a_part_named_like_a_later_field_gets_the_suffix(kit):
    settings = {"field": "text", "delimiter": ",", "fields": [{"name": "id"}]}
    report = kit.step("FieldSplitter", settings, [{"text": "a,b", "id": 7}])
    assert report.rows == [{"id_1": "a", "id": 7}]
