"""The default `loose-numbers`: refusing the texts that Kettle would silently misread."""

from decimal import Decimal

from gooseneck_plugins.base.conventions import conventions
from gooseneck_plugins.base.differences import way_back
from gooseneck_plugins.rows.fields import Field

WAY_BACK = way_back("loose-numbers")


class LooseNumberError(Exception):
    """Says what is wrong with a number, without showing it."""


def checks_groups(field: Field) -> bool:
    return not (field.lenient_number or conventions().loose_numbers)


def checks_fraction(field: Field) -> bool:
    return field.in_file and checks_groups(field)


def misplaced(grouping: str) -> LooseNumberError:
    if grouping in ".,":
        advice = f"if {grouping!r} is the decimal symbol, say so for the field, or set the locale"
    else:
        advice = "if it does not group digits, give the field another"
    return LooseNumberError(f"has the grouping symbol {grouping!r} out of place; {advice}")


def without_fraction(number: Decimal) -> Decimal:
    if number.is_finite() and number != number.to_integral_value():
        raise LooseNumberError("has a fraction, which an Integer would lose; make it a Number")
    return number
