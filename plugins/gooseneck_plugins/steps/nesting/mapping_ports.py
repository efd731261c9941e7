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


@step("MappingInput", effect="pure")
async def mapping_input(settings: MappingInput, step: Step) -> None:
    """Mapping input specification: the rows of the calling transformation."""
    layout = await step.input.layout()
    if not layout:
        step.declare(Layout(spec.field() for spec in settings.fields))
    for position, name in [(layout.position(old), new) for old, new in renames_of(step)]:
        layout = layout.replaced(position, layout[position]._replace(name=name))
    needed = [layout.position(spec.name) for spec in settings.fields]
    if settings.sort_others:
        others = sorted(set(range(len(layout))) - set(needed), key=lambda at: layout[at].name)
        order = needed + others
        ordered = Layout(layout[at] for at in order)
        await step.map_batches(ordered, lambda batch: batch.select(ordered, order))
    else:
        await step.map_batches(layout, lambda batch: batch.relabelled(layout))


@step("MappingOutput", effect="pure")
async def mapping_output(settings: Settings, step: Step) -> None:
    """Mapping output specification: hands rows back to the calling transformation."""
    layout = await step.input.layout()
    for old, new in renames_of(step):
        if (position := layout.find(old)) is not None:
            layout = layout.replaced(position, layout[position]._replace(name=new))
    await step.map_batches(layout, lambda batch: batch.relabelled(layout))
