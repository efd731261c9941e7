"""The settings of a whole job or transformation, and those that every node has."""

from typing import Annotated, Literal

from gooseneck_plugins.settings.components import Declared
from gooseneck_plugins.settings.declaration import Annotations, Raw, Settings, setting

Coordinate = Annotated[int, Annotations(type=["integer", "number", "string"], pattern="")]
"""A place on the canvas. Whatever a file says there, it can run."""


class StepOptions(Settings):
    """What every step has, whatever its type."""

    description: Raw = ""
    distribute: bool = setting(default=True, doc="Deal rows out in turn, instead of copying them.")
    copies: int = 1
    partitioning: Literal["none", "Mirror to all partitions", "ModPartitioner"] = setting(
        "partitioning/method", unsupported=["Mirror to all partitions", "ModPartitioner"]
    )
    x: Coordinate = setting("GUI/xloc")
    y: Coordinate = setting("GUI/yloc")
    drawn: bool = setting("GUI/draw", default=True)


class EntryOptions(Settings):
    """What every job entry has, whatever its type."""

    description: Raw = ""
    parallel: bool = setting(doc="Start the next entries together.")
    x: Coordinate = setting("xloc")
    y: Coordinate = setting("yloc")
    drawn: bool = setting("draw", default=True)


step_options = Declared("node", "step", None, settings=StepOptions)
entry_options = Declared("node", "entry", None, settings=EntryOptions)


class ErrorHop(Settings):
    source: Raw = setting("source_step")
    target: Raw = setting("target_step")
    enabled: bool = setting("is_enabled", default=True)
    count_field: str = setting("nr_valuename")
    description_field: str = setting("descriptions_valuename")
    fields_field: str = setting("fields_valuename")
    code_field: str = setting("codes_valuename")
    max_errors: int = 0
    max_percent: int = setting("max_pct_errors")
    min_rows_for_percent: int = setting("min_pct_rows")


class LogField(Settings):
    id: Raw = ""
    subject: Raw = setting(doc="The step whose count of this name is the transformation's.")


class TransformationSettings(Settings):
    description: Raw = setting("info/description")
    engine: Literal["Normal", "SerialSingleThreaded", "SingleThreaded"] = setting(
        "info/trans_type", doc="Makes no difference: every transformation runs on one scheduler."
    )
    error_hops: list[ErrorHop] = setting("step_error_handling/error")
    log_fields: list[LogField] = setting("info/log/trans-log-table/field")


class JobSettings(Settings):
    description: Raw = ""
