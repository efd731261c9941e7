from collections.abc import Iterator
from functools import partial

from gooseneck.definition import Configured
from gooseneck_plugins.expressions.formula.compiler import compile_formula, unsupported_in
from gooseneck_plugins.runners.flow.deriving import derive
from gooseneck_plugins.sdk import GooseneckError, Settings, Step, setting, step
from gooseneck_plugins.steps.expressions.calculations import Calculation, calculated, problems_in


class Formulas(Settings):
    formula: list[Calculation] = setting("formula")


def check(node: Configured) -> Iterator[GooseneckError]:
    return problems_in(node, unsupported_in)


@step("Formula", effect="pure", sets=(), check=check)
async def formula(settings: Formulas, step: Step) -> None:
    """Formula: works out fields by the formulas of a spreadsheet."""
    build = partial(compile_formula, context=step)
    await derive(step, calculated(await step.input.layout(), settings.formula, build))
