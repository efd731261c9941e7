import pytest


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("abc", {"value": "abc"}, True),
        ("abc", {"value": "ABC"}, False),
        ("abc", {"text_condition": "notstartswith", "value": "b"}, True),
        ("abc", {"text_condition": "regexp", "value": "b"}, False),
        ("abc", {"text_condition": "regexp", "value": r"\p{Lower}+"}, True),
        ("b", {"text_condition": "notinlist", "value": "a, b"}, False),
        ("10", {"type": "number", "condition": "greater", "value": "9"}, True),
        ("5", {"type": "number", "condition": "between", "minimum": "1", "maximum": "5"}, True),
        ("2.0", {"type": "number", "condition": "inlist", "value": "1, 2"}, True),
        (
            "2/1/24",
            {"type": "datetime", "mask": "d/M/yy", "condition": "smaller", "value": "1/2/24"},
            True,
        ),
        ("yes", {"type": "boolean"}, True),
        ("no", {"type": "boolean", "boolean_condition": "false"}, True),
    ],
)
def test_conditions(kit, text, settings, expected):
    settings = {"source": "variable", "variable": "X", **settings}
    report = kit.entry("SIMPLE_EVAL", settings, variables={"X": text})
    assert (report.success, report.errors) == (expected, [])


def test_asking_whether_a_variable_is_there_is_allowed_in_a_strict_run(kit):
    settings = {"source": "variable", "variable": "${X}"}
    assert kit.entry("SIMPLE_EVAL", settings, strict=True).success
    report = kit.entry("SIMPLE_EVAL", {**settings, "only_set": True}, strict=True)
    assert (report.success, report.errors) == (False, [])


def test_a_field_that_is_no_number_is_an_error(kit):
    report = kit.entry("SIMPLE_EVAL", {"field": "n", "type": "number", "value": "1"}, [{"n": "x"}])
    assert "'x' is not a number" in report.error


def test_files_are_counted_and_measured(kit):
    for name in "a.csv", "b.txt", "sub/c.csv":
        kit.write(f"in/{name}", "x" * 512)
    files = [{"name": str(kit.folder / "in"), "wildcard": r".*\.csv", "subfolders": True}]
    assert kit.entry("EVAL_FILES_METRICS", {"files": files, "unit": "kbytes", "value": "1"}).success
    by_rows = {"source": "previousresult", "name_field": "at", "measure": "count", "value": "2"}
    assert kit.entry("EVAL_FILES_METRICS", by_rows, [{"at": str(kit.folder / "in")}]).success
