from gooseneck_plugins.rows.specs import TypedField
from gooseneck_plugins.sdk import Layout, Settings, Step, setting, step


class Injector(Settings):
    fields: list[TypedField] = setting("fields/field")


@step("Injector", effect="pure", sets=())
async def injector(settings: Injector, step: Step) -> None:
    """Injector: passes on the rows that a caller streams into it, and makes none of its own."""
    await step.start()
    declared = Layout().plus(field.field() for field in settings.fields)
    step.declare(await step.input.layout() or declared)
    await step.pass_through()
