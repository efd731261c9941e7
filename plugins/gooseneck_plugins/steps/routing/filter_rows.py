from gooseneck_plugins.rows.compare import empty_is_null
from gooseneck_plugins.rows.conditions import Condition, condition_term, negation
from gooseneck_plugins.runners.flow.deriving import route
from gooseneck_plugins.sdk import Raw, Settings, Step, setting, step


class OldKey(Settings):
    name: Raw = ""


class FilterRows(Settings):
    true_target: Raw = setting("send_true_to", inject="SEND_TRUE_STEP")
    false_target: Raw = setting("send_false_to", inject="SEND_FALSE_STEP")
    condition: Condition = setting("compare/condition", inject="CONDITION")
    old_keys: list[OldKey] = setting(
        "compare/key", unsupported=True, doc="How conditions were saved before Kettle 2.1."
    )


@step("FilterRows", effect="pure", sets=())
async def filter_rows(settings: FilterRows, step: Step) -> None:
    """Filter rows: keeps the rows that meet a condition, or sends the two kinds apart."""
    layout = await step.input.layout()
    meets = condition_term(settings.condition, layout, empty_is_null=empty_is_null(step))
    named = (settings.true_target, meets), (settings.false_target, negation(meets))
    # Spoon leaves a target's name behind when its step is deleted.
    steps = {node.name.lower() for node in step.run.definition.nodes}
    routes = [(target, test) for target, test in named if target.lower() in steps]
    step.declare(layout)
    async for batch in step.input:
        await route(step, batch, routes or [(None, meets)])
