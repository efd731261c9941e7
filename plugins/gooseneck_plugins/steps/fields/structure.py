from gooseneck_plugins.sdk import Batch, Field, Layout, Raw, Row, Settings, Step, setting, step

_FIELDS = Layout(
    (
        Field.made("Position", "Integer"),
        Field("Fieldname"),
        Field("Comments"),
        Field("Type"),
        Field.made("Length", "Integer"),
        Field.made("Precision", "Integer"),
        Field("Origin"),
    )
)
_FIXED_PRECISIONS = {"Integer": 0, "Binary": 0, "String": -1, "Boolean": -1}


class MetadataStructure(Settings):
    count_rows: bool = setting("outputRowcount")
    count_field: Raw = setting("rowcountField")


@step("StepMetastructure", effect="pure", sets=())
async def metadata_structure(settings: MetadataStructure, step: Step) -> None:
    """Metadata structure of stream: a row for each field of the input, if it has any rows."""
    counted = [Field.made(settings.count_field, "Integer")] * settings.count_rows
    step.declare(layout := _FIELDS.plus(counted))
    fields = await step.input.layout()
    count = sum([len(batch) async for batch in step.input])
    if count:
        rows = [_described(step, at, field) for at, field in enumerate(fields, 1)]
        await step.emit(Batch(layout, [row + (count,) * len(counted) for row in rows]))


def _described(step: Step, position: int, field: Field) -> Row:
    precision = _FIXED_PRECISIONS.get(field.type, field.precision)
    return position, field.name, None, field.type, field.length, precision, _origin(step, field)


def _origin(step: Step, field: Field) -> str:
    """The earliest step that sent the field as it is now, however it has been sorted since."""
    for channel in step.inbound:
        if _unsorted(field) in map(_unsorted, channel.layout or ()):
            senders = (one for one in step.flow.steps if channel in one.outbound)
            sender = next(senders, None)
            return _origin(sender, field) if sender else channel.source
    return step.node.name


def _unsorted(field: Field) -> Field:
    return field._replace(descending=False, ignore_case=False, collation=None)
