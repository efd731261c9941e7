from datetime import UTC, datetime
from decimal import Decimal

import pytest

from gooseneck_plugins.rows import Batch, Field, Layout, RowError, converter, formatter, parser
from gooseneck_plugins.rows.instants import Timestamp, local

MOMENT = datetime(2021, 3, 4, 15, 6, 7, 89000)


@pytest.mark.parametrize(
    ("field", "value", "text"),
    [
        (Field("", "Number"), 1.0, "1.0"),
        (Field("", "Number", mask="0.00"), 2.675, "2.67"),
        (Field("", "BigNumber", mask="0.00"), Decimal("2.675"), "2.68"),
        (Field("", "Number", mask="0.00"), -0.004, "-0.00"),
        (Field("", "Number", mask="#,##0.00;(#)"), -1234.5, "(1,234.50)"),
        (Field("", "Number", mask="#,##0.0", decimal=",", grouping="."), 1234.5, "1.234,5"),
        (Field("", "Number", mask="0.00E0"), 12345.678, "1.23E4"),
        (Field("", "Number", mask="0.0%"), 0.256, "25.6%"),
        (Field("", "Number", 7, 2), 7.125, " 00007.12"),
        (Field("", "Number", mask="0.000"), 0.0005, "0.000"),
        (Field("", "Number", mask="#"), 463460843500723520.0, "463460843500723520"),
        (Field("", "Number", mask="#,##0.00E0"), 0.5, "5000E-4"),
        (Field("", "Date", mask="EEEE d MMM", locale="de_DE"), MOMENT, "Donnerstag 4 Mär"),
        (Field("", "Date", mask="YYYY-ww", locale="fr_FR"), datetime(2021, 1, 3), "2020-53"),
        (Field("", "Integer", 5), 7, " 00007"),
        (Field("", "Boolean", 3), True, "true"),
        (Field("", "Date"), MOMENT, "2021/03/04 15:06:07.089"),
        (Field("", "Date", mask="EEE d MMM ''yy h a"), MOMENT, "Thu 4 Mar '21 3 PM"),
        (Field("", "Date", mask="HH:mmXXX", time_zone="Asia/Tokyo"), MOMENT, "00:06+09:00"),
    ],
)
@pytest.mark.english
@pytest.mark.utc
def test_writing(field, value, text):
    assert formatter(field)(value) == text


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        (Field("", "Number"), "1,234.5", 1234.5),
        (Field("", "Integer", trim="both"), " -7.9 ", -7),
        (Field("", "Integer"), "", None),
        (Field("", "BigNumber"), "+1e3", Decimal(1000)),
        (Field("", "Timestamp"), "2021-03-04 15:06:07.089", MOMENT),
        (Field("", "Date", mask="d MMMM yy", locale="fr"), "4 août 21", datetime(2021, 8, 4)),
        (Field("", "Boolean"), "yes", True),
        (Field("", "Date", mask="yyyyMMdd"), "20210304 and more", datetime(2021, 3, 4)),
        (Field("", "Date", mask="M/d/yyyy", lenient_date=True), "2/30/2021", datetime(2021, 3, 2)),
    ],
)
@pytest.mark.english
def test_reading(field, text, value):
    assert parser(field)(text) == (local(value) if isinstance(value, datetime) else value)


@pytest.mark.parametrize(
    ("field", "text"),
    [
        (Field("f", "Number", mask="0.0"), "1,5"),
        (Field("f", "Integer", mask="0"), "9" * 20),
        (Field("f", "Date", mask="yyyy-MM-dd"), "2021-02-30"),
    ],
)
@pytest.mark.english
def test_a_misfit_names_field_text_and_mask(field, text):
    with pytest.raises(RowError, match=f"field 'f': cannot read '{text}' as .* '{field.mask}'"):
        parser(field)(text)


def test_every_type_survives_becoming_a_column():
    values = {
        "String": "é",
        "Integer": 2**62,
        "Number": 0.1,
        "BigNumber": Decimal("1.250"),
        "Date": local(MOMENT),
        "Timestamp": Timestamp.of(local(datetime(9999, 12, 31)), 123456789),
        "Boolean": True,
        "Binary": b"\0",
    }
    layout = Layout(Field("same name", type_) for type_ in values)
    rows = [tuple(values.values()), (None,) * len(values)]
    back = Batch.of_columns(layout, Batch(layout, rows).columns).rows
    assert back == rows
    assert (str(back[0][3]), back[0][5].nanosecond) == ("1.250", 789)


@pytest.mark.parametrize(
    ("source", "value", "target", "result"),
    [
        (
            "Timestamp",
            Timestamp.of(datetime(1970, 1, 2, tzinfo=UTC), 7_999_999),
            "Integer",
            86_400_007,
        ),
        ("Number", 0.5, "Boolean", False),
        ("BigNumber", Decimal("0.5"), "Boolean", True),
    ],
)
def test_conversions_that_lose_a_fraction(source, value, target, result):
    assert converter(Field("x", source), target)(value) == result


def test_nan_is_not_a_big_number():
    with pytest.raises(RowError, match="cannot read 'NaN' as BigNumber"):
        parser(Field("x", "BigNumber"))("NaN")
