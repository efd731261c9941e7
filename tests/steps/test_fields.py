from datetime import datetime
from uuid import UUID

from gooseneck_plugins.testing.build import node

TO_INTEGER = {"change": [{"name": "n", "type": "Integer"}]}
MIXED = [{"n": "1"}, {"n": "x"}, {"n": "3"}]


def test_select_values_applies_its_tabs_in_order(run):
    settings = {
        "select": [{"name": "z", "rename": "day"}],
        "keep_others": True,
        "remove": [{"name": "b"}],
        "change": [{"name": "day", "type": "Date", "format": "yyyyMMdd"}],
    }
    report = run("SelectValues", settings, [{"c": 1, "b": 2, "a": 3, "z": "20240229"}])
    assert list(report.rows[0].items()) == [("day", datetime(2024, 2, 29)), ("a", 3), ("c", 1)]


def test_a_value_that_does_not_convert_takes_the_error_hop(run):
    report = run("SelectValues", TO_INTEGER, MIXED, error_hop=True)
    assert report.column("n") == [1, 3]
    assert [(row["n"], row["error_field"]) for row in report.targets["rejected"]] == [("x", "n")]


def test_without_an_error_hop_the_earlier_rows_still_leave(run):
    report = run("SelectValues", TO_INTEGER, MIXED)
    assert report.column("n") == [1]
    assert "cannot read 'x' as Integer" in report.error


def test_if_null_fails_only_where_the_value_is_needed(run):
    rows = [{"s": "", "n": 1}, {"s": "a", "n": None}]
    report = run("IfNull", {"value": "?"}, rows, error_hop=True)
    assert report.rows == [{"s": "?", "n": 1}]
    assert len(report.targets["rejected"]) == 1


def test_null_if(run):
    settings = {"fields": [{"name": "n", "value": "0"}]}
    assert run("NullIf", settings, [{"n": 0.0}, {"n": 1.0}]).column("n") == [None, 1.0]


def test_a_constant_has_variables_only_if_asked(run):
    settings, options = {"fields": [{"name": "s", "value": "${V}"}]}, {"variables": {"V": "v"}}
    assert run("SetValueConstant", settings, [{"s": "a"}], **options).column("s") == ["${V}"]
    settings["use_variables"] = True
    assert run("SetValueConstant", settings, [{"s": "a"}], **options).column("s") == ["v"]


def test_set_field_value_goes_in_turn(run):
    settings = {"fields": [{"name": "a", "source": "b"}, {"name": "b", "source": "a"}]}
    assert run("SetValueField", settings, [{"a": 1, "b": 2}]).rows == [{"a": 2, "b": 2}]


def test_value_mapper(run):
    values = [{"source": "1", "target": "10"}, {"source": "2"}, {"target": "0"}]
    rows = [{"n": n} for n in (1, 2, 3, None)]
    settings = {"field": "n", "values": values}
    assert run("ValueMapper", settings, rows).column("n") == [10, None, 3, 0]
    settings |= {"new_field": "s", "default": "?"}
    assert run("ValueMapper", settings, rows).column("s") == ["10", None, "?", "0"]


def test_number_range_names_every_range_that_holds(run):
    ranges = [{"upper": 5, "value": "low"}, {"lower": 3, "upper": 9, "value": "mid"}]
    settings = {"field": "n", "new_field": "s", "default": "?", "ranges": ranges}
    rows = [{"n": n} for n in (-1.0, 3.0, 5.0, 9.0, None, float("nan"))]
    assert run("NumberRange", settings, rows).column("s") == ["low", "low,mid", "mid", *"???"]


def test_random_values_differ_from_row_to_row(run, kit):
    settings = {"fields": [{"name": "id", "kind": "random uuid4"}]}
    assert len(set(run("RandomValue", settings, [{"a": 1}] * 3).column("id"))) == 3
    assert [UUID(one).version for one in kit.step("RandomValue", settings).column("id")] == [4]


def test_metadata_structure_tells_where_each_field_came_from(kit):
    path = kit.save(
        "main.ktr",
        node("RowGenerator", limit=2, fields=[{"name": "s", "type": "String", "length": 5}]),
        node("Sequence", field="n"),
        node("StepMetastructure", count_rows=True, count_field="rows"),
        node("RowsToResult"),
    )
    assert [tuple(row.values()) for row in kit.run(path).rows] == [
        (1, "s", None, "String", 5, -1, "RowGenerator", 2),
        (2, "n", None, "Integer", -1, 0, "Sequence", 2),
    ]


def test_add_constants_reads_plainly_and_keeps_no_symbols(run):
    fields = [
        {"name": "n", "type": "Number", "value": "1,5", "decimal": ",", "group": "."},
        {"name": "i", "type": "Integer", "value": "7", "format": "'No.'000"},
        {"name": "t", "type": "Timestamp", "value": "2024-02-29 01:02:03.5"},
    ]
    report = run("Constant", {"fields": fields}, [{"a": 0}])
    assert report.rows == [{"a": 0, "n": 1.5, "i": 7, "t": datetime(2024, 2, 29, 1, 2, 3, 500000)}]
    assert not report.layout.field("n").decimal


def test_a_field_that_is_renamed_to_a_taken_name_gets_the_suffix(kit):
    report = kit.step(
        "SelectValues", {"change": [{"name": "a", "rename": "b"}]}, [{"a": 1, "b": 2}]
    )
    assert report.rows == [{"b_1": 1, "b": 2}]


def test_null_if_with_no_value_takes_empty_text_where_that_differs_from_null(kit):
    apart = {"KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL": "Y"}
    settings = {"fields": [{"name": "s"}, {"name": "n"}]}
    report = kit.step("NullIf", settings, [{"s": "", "n": 0}], variables=apart)
    assert report.rows == [{"s": None, "n": 0}]


def test_number_range_names_no_field_on_its_error_hop(kit):
    report = kit.step("NumberRange", {"field": "s", "new_field": "o"}, [{"s": "x"}], error_hop=True)
    assert [row["error_field"] for row in report.targets["rejected"]] == [None]
