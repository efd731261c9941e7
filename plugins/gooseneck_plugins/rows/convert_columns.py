"""Converting a whole column, with the results of `convert`."""

import polars as pl

from gooseneck_plugins.rows.columns import DTYPES, series_of, values_of
from gooseneck_plugins.rows.convert import converter
from gooseneck_plugins.rows.fields import Field, Type


def convert_column(source: Field, target: Type, series: pl.Series) -> pl.Series:
    """Raises a RowError if any value does not fit; `converter` then finds which."""
    if target == "None" or (source.type == target and source.trim == "none"):
        return series
    convert = converter(source, target)
    converted = [convert(value) for value in values_of(source.type, series)]
    return series_of(target, converted).cast(DTYPES[target])
