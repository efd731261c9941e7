"""The steps by which rows enter and leave a mapping."""

from gooseneck_plugins.rows.specs import TypedField
from gooseneck_plugins.sdk import Layout, Settings, Step, setting, step


def renames_of(port: Step) -> list[tuple[str, str]]:
    """Old and new field names, which the calling step fills in."""
    renames: list[tuple[str, str]] = port.flow.shared.setdefault((renames_of, port.node.name), [])
    return renames


class MappingInput(Settings):
    fields: list[TypedField] = setting("fields/field", doc="The fields that the mapping needs.")
    sort_others: bool = setting(
        "fields/select_unspecified", doc="Put those fields first, and the others after by name."
    )


@step("MappingInput", effect="pure", sets=(), role="outside")
async def mapping_input(settings: MappingInput, step: Step) -> None:
    """Mapping input specification: the rows of the calling transformation."""
    layout = await step.input.layout()
    if not layout:
        step.declare(Layout(spec.field() for spec in settings.fields))
    for position, name in [(layout.position(old), new) for old, new in renames_of(step)]:
        layout = layout.replaced(position, layout[position].renamed(name))
    if settings.sort_others:
        needed = [layout.position(spec.name) for spec in settings.fields]
        others = sorted(set(range(len(layout))) - set(needed), key=lambda at: layout[at].name)
        order = needed + others
        ordered = Layout(layout[at] for at in order)
        await step.map_batches(ordered, lambda batch: batch.select(ordered, order))
    else:
        await step.map_batches(layout, lambda batch: batch.relabelled(layout))


@step("MappingOutput", effect="pure", sets=())
async def mapping_output(settings: Settings, step: Step) -> None:
    """Mapping output specification: hands rows back to the calling transformation."""
    given = await step.input.layout()
    names: dict[int, str] = {}
    for old, new in renames_of(step):
        # A name is first sought as it came in, so that two fields can swap theirs.
        position = given.find(old)
        if position is None or position in names:
            position = next((at for at, name in names.items() if name.lower() == old.lower()), None)
        if position is not None:
            names[position] = new
    layout = Layout().plus(
        field.renamed(names.get(at, field.name)) for at, field in enumerate(given)
    )
    await step.map_batches(layout, lambda batch: batch.relabelled(layout))
