from decimal import Decimal

import pytest

from gooseneck_plugins.sdk import Batch, Field, Layout

BOTH = pytest.mark.parametrize("type_id", ["GroupBy", "MemoryGroupBy"])


def aggregate(kit, type_id, code, values, argument="", **options):
    wanted = {"name": "result", "subject": "v", "type": code, "argument": argument}
    return kit.step(type_id, {"aggregates": [wanted]}, [{"v": one} for one in values], **options)


@BOTH
@pytest.mark.parametrize(
    ("code", "values", "argument", "result"),
    [
        ("SUM", [0.1] * 10, "", 0.9999999999999999),
        ("SUM", ["1.5", "", "2"], "", 3.5),
        ("SUM", [Decimal("1e30"), Decimal("0.01")], "", Decimal(f"{10**30}.01")),
        ("AVERAGE", [-7, None, 0], "", -3),
        ("AVERAGE", [Decimal(1), Decimal(0), Decimal(0)], "", Decimal("0." + "3" * 34)),
        ("MEDIAN", [4, 1, None, 2, 9], "", 3.0),
        ("PERCENTILE", [4, 1, 2, 9], "25", 1.25),
        ("PERCENTILE_NEAREST_RANK", [4, 1, 2, 9], "50", 2.0),
        ("STD_DEV", [1, 3], "", 1.0),
        ("STD_DEV_SAMPLE", [1, 2, 3], "", 1.0),
        ("MIN", [Decimal(10), None, Decimal(9)], "", Decimal(9)),
        ("MAX", ["a", "B", None], "", "a"),
        ("FIRST", [None, 1, 2], "", 1),
        ("LAST_INCL_NULL", [1, None], "", None),
        ("COUNT_ALL", ["a", "", None], "", 1),
        ("COUNT_DISTINCT", ["a", "A", "a", None], "", 2),
        ("COUNT_ANY", ["a", None], "", 2),
        ("CONCAT_COMMA", [1, None, 2], "", "1, 2"),
        ("CONCAT_STRING", ["", "a", "", "b"], "|", "a||b"),
    ],
)
@pytest.mark.english
def test_aggregates(kit, type_id, code, values, argument, result):
    assert aggregate(kit, type_id, code, values, argument).column("result") == [result]


@BOTH
def test_variables_change_how_nulls_count(kit, type_id):
    variables = {"KETTLE_AGGREGATION_MIN_NULL_IS_VALUED": "Y"}
    assert aggregate(kit, type_id, "MIN", [1, None], variables=variables).rows == [{"result": None}]
    variables["KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO"] = "Y"
    assert aggregate(kit, type_id, "MIN", [1, None], variables=variables).rows == [{"result": 0}]


@BOTH
def test_a_percentile_needs_a_percentage(kit, type_id):
    assert "up to 100, not 'half'" in aggregate(kit, type_id, "PERCENTILE", [1], "half").error


@BOTH
@pytest.mark.parametrize("rows", [[], Batch(Layout([Field("v", "Integer")]))])
def test_no_rows_can_give_one(kit, type_id, rows):
    codes = "COUNT_ANY", "COUNT_ALL", "SUM"
    settings = {"aggregates": [{"name": code, "subject": "v", "type": code} for code in codes]}
    assert kit.step(type_id, settings, rows).rows == []
    report = kit.step(type_id, settings | {"always_a_row": "yes"}, rows)
    assert report.rows == [{"COUNT_ANY": 0, "COUNT_ALL": 0, "SUM": None}]


@BOTH
def test_rows_without_fields_are_counted(kit, type_id):
    settings = {"aggregates": [{"name": "rows", "type": "COUNT_ANY"}]}
    assert kit.step(type_id, settings, [{}, {}, {}]).rows == [{"rows": 3}]
