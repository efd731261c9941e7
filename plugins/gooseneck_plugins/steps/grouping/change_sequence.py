from gooseneck_plugins.rows.keys import Keys
from gooseneck_plugins.rows.rearranging import widened
from gooseneck_plugins.runners.flow.cursor import runs_of
from gooseneck_plugins.sdk import Field, Raw, Settings, Step, setting, step


class WatchedField(Settings):
    name: Raw = ""


class ChangeSequence(Settings):
    result_field: Raw = setting("resultfieldName")
    start: int = 1
    increment: int = 1
    fields: list[WatchedField] = setting("fields/field", doc="By default, all.")


@step("FieldsChangeSequence", effect="pure", sets=())
async def change_sequence(settings: ChangeSequence, step: Step) -> None:
    """Add value fields changing sequence: numbers the rows, starting anew when a field changes."""
    if not settings.result_field:
        return await step.pass_through()
    source = await step.input.layout()
    step.declare(layout := source.plus([Field.made(settings.result_field, "Integer", 10, 0)]))
    positions = [source.position(field.name) for field in settings.fields]
    async for runs in runs_of(step.input, Keys(step, source, positions or range(len(source)))):
        numbers = runs.places * settings.increment + settings.start
        await step.emit(widened(runs.batch, layout, [numbers]))
    return None
