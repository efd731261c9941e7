import math
from datetime import datetime
from decimal import Decimal

import pytest

DAY = datetime(2021, 1, 31, 22, 30)


@pytest.fixture
def calculate(run):
    def of(function, operands, type_="None", **options):
        row = dict(zip("abc", operands, strict=False))
        calculation = {"name": "x", "function": function, "type": type_} | {one: one for one in row}
        return run("Calculator", {"calculations": [calculation]}, [row], **options)

    return of


@pytest.mark.parametrize(
    ("function", "operands", "type_", "expected"),
    [
        ("ADD", (2**63 - 1, 1), "Integer", -(2**63)),
        ("ADD3", ("a", 1, True), "String", "a1Y"),
        ("DIVIDE", (-7, 2), "Number", -3.0),
        ("DIVIDE", (1.0, 0), "Number", math.inf),
        ("DIVIDE", (Decimal(1), 3), "BigNumber", Decimal("0." + "3" * 34)),
        ("MULTIPLY", (Decimal("1.25"), Decimal("0.35")), "BigNumber", Decimal("0.4375")),
        ("MULTIPLY", (2, "ab"), "String", "abab"),
        ("REMAINDER", (-7, 2), "Integer", -1),
        ("PERCENT_2", (250, 15), "Integer", 213),
        ("ROUND_1", (-2.5,), "None", -2),
        ("ROUND_2", (1.005, 2), "None", 1.01),
        ("ROUND_STD_1", (-2.5,), "None", -3),
        ("ROUND_CUSTOM_2", (1250, -2, 6), "Integer", 1200),
        ("NVL", (None, 5), "String", "5"),
        ("ADD_MONTHS", (DAY, 1), "None", datetime(2021, 2, 28, 22, 30)),
        ("ADD_HOURS", (DAY, 2), "None", datetime(2021, 2, 1, 0, 30)),
        ("ADD_TIME_TO_DATE", (DAY, "0:5", "H:m"), "None", datetime(2021, 1, 31, 22, 35)),
        ("WEEK_OF_YEAR", (datetime(2020, 12, 27),), "None", 1),
        ("DATE_DIFF", (datetime(2021, 1, 30), DAY), "None", -1),
        ("DATE_WORKING_DIFF", (DAY, datetime(2021, 1, 18)), "None", 10),
        ("STRING_LEN", ("a😀",), "None", 3),
        ("INIT_CAP", ("o'NEIL_x élan",), "None", "O'Neil_x Élan"),
        ("ESCAPE_HTML", ("<é'😀",), "None", "&lt;&eacute;'&#55357;&#56832;"),
        ("UNESCAPE_XML", ("&#55357;&#xde00;&apos;&eacute;",), "None", "😀'&eacute;"),
        ("HEX_TO_CHAR_DECODE", ("e90041",), "None", "éA"),
        ("DAMERAU_LEVENSHTEIN", ("form", "from"), "None", 1),
        ("JARO_WINKLER", ("MARTHA", "MARHTA"), "None", pytest.approx(0.9611, abs=1e-4)),
        ("SOUNDEX", ("Ashcraft",), "None", "A261"),
        ("REFINED_SOUNDEX", ("testing",), "None", "T6036084"),
        ("METAPHONE", ("Knight",), "None", "NT"),
        ("DOUBLE_METAPHONE", ("Schmidt",), "None", "XMT"),
        ("CHECK_XML_WELL_FORMED", ("<a><b></a>",), "None", False),
    ],
)
def test_functions(calculate, function, operands, type_, expected):
    assert calculate(function, operands, type_).column("x") == [expected]


@pytest.mark.parametrize(
    ("function", "operands", "message"),
    [
        ("DIVIDE", (1, 0), "division by zero"),
        ("ADD", (1,), "ADD needs a field B"),
        ("SQUARE", ("x",), "field 'a' is a String, not a number"),
        ("ADD_DAYS", (DAY, None), "field 'b' is null"),
        ("ADD_DAYS", (DAY, 10**12), "out of range"),
    ],
)
def test_failures_name_the_cause(calculate, function, operands, message):
    assert message in calculate(function, operands).error


def test_functions_of_files(calculate, kit):
    name = str(kit.write("a.txt", "abc"))
    assert calculate("MD5", [name]).column("x") == ["900150983cd24fb0d6963f7d28e17f72"]
    assert calculate("ADLER32", [name]).column("x") == [0x024D0127]
    assert calculate("SHA1", [name + ".missing"]).column("x") == [None]


def test_a_removed_result_serves_later_calculations(run):
    two = {"name": "two", "function": "CONSTANT", "a": "2", "type": "Integer", "remove": True}
    double = {"name": "x", "function": "MULTIPLY", "a": "n", "b": "two", "type": "String"}
    settings = {"calculations": [two, double | {"format": "000"}]}
    assert run("Calculator", settings, [{"n": 4}]).rows == [{"n": 4, "x": "008"}]
