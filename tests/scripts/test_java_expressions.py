import math
from datetime import datetime
from decimal import Decimal

import pytest

from gooseneck_plugins.testing.build import node

ROW = {
    "s": "a,b,,",
    "n": 7,
    "x": 2.5,
    "b": Decimal("10.00"),
    "d": datetime(2024, 2, 29),
    "no": None,
}


def run(kit, text, type_, rows=(ROW,), **options):
    formula = [{"field_name": "out", "formula_string": text, "value_type": type_}]
    return kit.step("Janino", {"formula": formula}, rows, **options)


@pytest.mark.parametrize(
    ("text", "type_", "expected"),
    [
        ("2147483647 + 1", "Integer", -(2**31)),
        ("Long.MAX_VALUE + n", "Integer", -(2**63) + 6),
        ("-n / 2 * 10 + -n % 2", "Integer", -31),
        ("(int) 1e10 + (long) -x + (byte) 200", "Integer", 2**31 - 59),
        ("-1 >>> 28 | 1L << 33 ^ 0x10", "Integer", 2**33 + 31),
        ("Math.abs(Integer.MIN_VALUE)", "Integer", -(2**31)),
        ("Integer.toHexString(-1) + Long.valueOf(n).intValue()", "String", "ffffffff7"),
        ("-x / 0", "Number", -math.inf),
        ("n > 0 ? n : x", "Number", 7.0),
        ("Math.max(n, x) + (n) - 1", "Number", 13.0),
        ("1 + 2 + s + 1 + 2.0 + no + 'c' + ('a' + 1)", "String", "3a,b,,12.0nullc98"),
        ('s.split(",").length + s.split(",", -1)[1] + (char) (s.charAt(0) + 2)', "String", "2bc"),
        ('String.format("%,.1f|%-3s|%x", 1234.25, "a", n + 8)', "String", "1,234.3|a  |f"),
        ('"\\u00e9😀\\t".length()', "Integer", 4),
        ("new StringBuilder(s).reverse().append(x).toString()", "String", ",,b,a2.5"),
        (
            "b.divide(new java.math.BigDecimal(3), 3, java.math.RoundingMode.UP)",
            "BigNumber",
            Decimal("3.334"),
        ),
        (
            "d.after(new java.util.Date(0L)) && no == null && (Object) s instanceof String",
            "Boolean",
            True,
        ),
        ("n.equals(7) || !n.equals(7L)", "Boolean", False),
        ('no != null && no.isEmpty() ? "never" : null', "String", None),
    ],
)
@pytest.mark.english
def test_java_rules(kit, text, type_, expected):
    report = run(kit, text, type_)
    assert report.column("out") == [expected], report.error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("no.length()", "out: no is null"),
        ("n / 0", "out: division by zero"),
        ("x", "gives Double, but the type is Integer"),
        ("Long.parseLong(s)", "cannot read 'a,b,,' as Long"),
        ("s.substring(9).length()", "outside a text of length 5"),
    ],
)
def test_a_failing_row_takes_the_error_hop(kit, text, message):
    assert message in run(kit, text, "Integer", error_hop=True).targets["rejected"][0]["error"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n +* 1", "cannot be read from '* 1' on"),
        ("N", "there is no field 'N'; did you mean 'n'"),
        ("s * 2", "s is String, not a number"),
        ("s.chars()", "the Java method chars is not supported"),
        ("java.time.LocalDate.now()", "the Java class java.time.LocalDate is not supported"),
        ("n * 1.5f", "float is not supported"),
    ],
)
def test_what_cannot_be_compiled_fails_the_step(kit, text, message):
    assert message in run(kit, text, "Integer", error_hop=True).error


def test_comparing_strings_as_objects_is_warned_of(kit):
    report = run(kit, 's == "a,b,,"', "Boolean")
    assert report.column("out") == [False]
    assert any("equals() does" in line for line in report.log)


def test_inspection_does_not_read_the_clock(kit):
    formula = [{"field_name": "d", "formula_string": "new java.util.Date()", "value_type": "Date"}]
    path = kit.save("t.ktr", node("RowGenerator", limit=1), node("Janino", formula=formula))
    assert kit.run(path).success
    assert "left to a real run" in kit.run(path, max_effect="reads-files").error


def test_java_filter(kit):
    rows = [{"n": n} for n in range(4)]
    settings = {"condition": "n > ${N}"}
    assert kit.step("JavaFilter", settings, rows, variables={"N": "1"}).column("n") == [2, 3]
    settings = {"condition": "n % 2 == 0", "true_target": "even", "false_target": "odd"}
    report = kit.step("JavaFilter", settings, rows, targets=["even", "odd"])
    assert report.targets == {"even": [rows[0], rows[2]], "odd": [rows[1], rows[3]]}
