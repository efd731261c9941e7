from __future__ import annotations

import math
from bisect import bisect_right
from typing import TYPE_CHECKING

from gooseneck_plugins.rows.terms import apply, looked_up, read, read_all
from gooseneck_plugins.runners.flow.deriving import derive
from gooseneck_plugins.sdk import Field, Raw, Settings, Step, setting, step

if TYPE_CHECKING:
    import polars as pl

_LARGEST = math.nextafter(math.inf, 0)


class Range(Settings):
    lower: float = setting("lower_bound", default=-_LARGEST)
    upper: float = setting("upper_bound", default=_LARGEST, doc="It is not part of the range.")
    value: Raw = ""


class NumberRange(Settings):
    field: Raw = setting("inputField")
    new_field: Raw = setting("outputField")
    default: Raw = setting("fallBackValue")
    ranges: list[Range] = setting("rules/rule")


@step("NumberRange", effect="pure", sets=())
async def number_range(settings: NumberRange, step: Step) -> None:
    """Number range: names the ranges that a number is in, with commas between."""
    layout = await step.input.layout()
    ranges, default = settings.ranges, settings.default or None
    bounds = sorted({float(bound) for one in ranges for bound in (one.lower, one.upper)})
    # Between two neighbouring bounds the answer is the same.
    names = {
        passed: ",".join(one.value for one in ranges if one.value and one.lower <= at < one.upper)
        or default
        for passed, at in enumerate(bounds, 1)
    }

    def of_series(numbers: pl.Series) -> pl.Series:
        from gooseneck_plugins.rows.columns import series_of

        return series_of("Number", bounds).search_sorted(numbers, "right").cast(int)

    number = read(layout, settings.field).to("Number")
    passed = apply("Integer", lambda one: bisect_right(bounds, one), number, shortcut=of_series)
    name = looked_up("String", passed, names, default)
    terms = [*read_all(layout), name.described(Field(settings.new_field, length=255))]
    await derive(step, terms, "NumberRange001")
