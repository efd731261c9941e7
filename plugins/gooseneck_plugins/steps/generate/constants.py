"""Generate rows and Add constants."""

from collections.abc import Callable, Sequence

from gooseneck_plugins.rows import BATCH_ROWS, parser
from gooseneck_plugins.rows.instants import now
from gooseneck_plugins.rows.specs import FormattedField
from gooseneck_plugins.sdk import (
    Batch,
    Field,
    Layout,
    Raw,
    Row,
    RowError,
    Settings,
    Step,
    setting,
    step,
)

ParserOf = Callable[[Field], Callable[[str], object]]


class Constant(FormattedField):
    value: Raw = setting("nullif")
    empty_string: bool = setting("set_empty_string")


class AddConstants(Settings):
    fields: list[Constant] = setting("fields/field")


@step("Constant", effect="pure", sets=(), role="copies")
async def add_constants(settings: AddConstants, step: Step) -> None:
    """Add constants: the same values for every row."""
    fields, values = _constants(settings.fields, _plain_parser)
    # Here the symbols serve only to read the value.
    fields = [Field.made(*field[:4])._replace(mask=field.mask) for field in fields]
    layout = (await step.input.layout()).plus(fields)
    await step.map_batches(layout, lambda batch: batch.with_constants(layout, values))


class GenerateRows(AddConstants):
    limit: int = setting(only_if="!never_ending")
    never_ending: bool = False
    interval_ms: int = setting("interval_in_ms", only_if="never_ending")
    time_field: Raw = setting("row_time_field")
    previous_time_field: Raw = setting("last_time_field")


@step("RowGenerator", effect="pure", effect_if={"never_ending": "external"}, sets=(), role="copies")
async def generate_rows(settings: GenerateRows, step: Step) -> None:
    """Generate rows: a number of equal rows, or one at every interval for ever."""
    fields, values = _constants(settings.fields, parser)
    await step.start()
    if settings.never_ending:
        await _tick(settings, step, fields, values)
        return
    step.declare(layout := Layout(fields))
    for done in range(0, settings.limit, BATCH_ROWS):
        await step.emit(Batch(layout, [values] * min(BATCH_ROWS, settings.limit - done)))


async def _tick(settings: GenerateRows, step: Step, fields: list[Field], values: Row) -> None:
    names = settings.time_field, settings.previous_time_field
    layout = Layout([*(Field(name, "Date") for name in names if name), *fields])
    previous = now()
    while not step.flow.scheduler.draining:
        current = now()
        times = (time for name, time in zip(names, (current, previous), strict=True) if name)
        await step.emit(Batch(layout, [(*times, *values)]))
        await step.pause(settings.interval_ms / 1000)
        previous = current


def _constants(specs: Sequence[Constant], parser_of: ParserOf) -> tuple[list[Field], Row]:
    named = [spec for spec in specs if spec.name]
    return [spec.field() for spec in named], tuple(_value(spec, parser_of) for spec in named)


def _value(spec: Constant, parser_of: ParserOf) -> object:
    try:
        if spec.empty_string and spec.field().type == "String":
            return ""
        return parser_of(spec.field())(spec.value) if spec.value else None
    except RowError as error:
        raise error.at(spec.at("value")) from None


def _plain_parser(field: Field) -> Callable[[str], object]:
    """Add constants reads only numbers and dates by their masks, and those leniently."""
    if field.type in ("Number", "Date"):
        return parser(field._replace(lenient_number=True, lenient_date=True))
    if field.type == "Boolean":
        return lambda text: text.upper() in ("Y", "TRUE")
    if field.type == "Timestamp":
        return lambda text: _timestamp(field, text)
    return parser(Field(field.name, field.type, decimal=".", grouping=","))


def _timestamp(field: Field, text: str) -> object:
    whole, _, fraction = text.strip().partition(".")
    read = parser(field._replace(mask="yyyy-MM-dd HH:mm:ss.SSSSSSSSS"))
    return read(f"{whole}.{fraction:0<9}")
