from datetime import datetime
from decimal import Decimal

import pytest

ROW = {"s": "Ana Lima", "n": 7, "x": 0.1, "d": datetime(2024, 2, 29, 18), "no": None}


def run(kit, text, type_, **options):
    formula = [{"field_name": "out", "formula_string": text, "value_type": type_}]
    return kit.step("Formula", {"formula": formula}, [ROW], **options)


@pytest.mark.parametrize(
    ("text", "type_", "expected"),
    [
        ("=[x] + 0.2", "BigNumber", Decimal("0.3")),
        ("-2 ^ 2 + [N] / 2 * 10%", "Number", 4.35),
        ("MOD(-[n]; 3) & INT(-[x]) & MAX({1; 5}; [no]) & SQRT(6.25)", "String", "2-152.5"),
        ('IF([n] > 5; "big"; 1 / 0)', "String", "big"),
        ("IF([no] = 1; 1; 0)", "Integer", None),
        ('AND(NOT(ISBLANK([no])); [no] = "a")', "Boolean", False),
        ('ISNA(NA()) & ISERROR(FIND("z"; [s])) & ([s] = "ana lima")', "String", "TRUETRUEFALSE"),
        (
            'SUBSTITUTE([s]; "a"; "_"; 2) & RIGHT([s]; 0) & REPLACE("abc"; 2; 1; "--")',
            "String",
            "Ana Lim_a--c",
        ),
        ('TEXT([d]; "yyyyMMdd") & TEXT([n]; " 0.00") & TEXT([x])', "String", "20240229 7.000.1"),
        ("[d] + 0.5", "Date", datetime(2024, 3, 1, 6)),
        ('DATEDIF(DATE(2000; 3; 1); [d]; "y") * 100 + HOUR([d])', "Integer", 2318),
        ('WEEKDAY(DATEVALUE("2024-03-03"); 2)', "Integer", 7),
        ("TODAY() <= NOW()", "Boolean", True),
        ('TRIM(" 12 ")', "Integer", 12),
    ],
)
@pytest.mark.english
def test_formulas(kit, text, type_, expected):
    report = run(kit, text, type_)
    assert report.column("out") == [expected], report.error


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 / 0", "out: division by zero"),
        ("[s] + 1", "'Ana Lima' is not a number"),
        ("[nn]", "the input has no field 'nn'"),
        ("LEFT()", "LEFT cannot be called with 0 arguments"),
        ("SQRT(-1)", "SQRT has no result"),
        ("IF(1, 2)", "cannot be read from ', 2)' on"),
        ("IF(TRUE(); 1; VLOOKUP(1))", "the function VLOOKUP is not supported"),
    ],
)
def test_errors(kit, text, message):
    assert message in run(kit, text, "Integer").error
