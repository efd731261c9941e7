from gooseneck_plugins.rows.terms import Term, constant, layout_of, otherwise, read_all
from gooseneck_plugins.runners.flow.deriving import derive
from gooseneck_plugins.sdk import Field, GooseneckError, Step, step
from gooseneck_plugins.steps.calculator import arithmetic, dates, files, likeness, rounding, texts
from gooseneck_plugins.steps.calculator.operands import DEFAULT_TYPES, Functions, Operands
from gooseneck_plugins.steps.calculator.settings import OLD_FORMAT, Calculator

FUNCTIONS: Functions = {
    "-": lambda _: constant("String", None),
    "CONSTANT": lambda x: constant("String", x.calculation.a or None),
    "COPY_FIELD": lambda x: x.a,
    "NVL": lambda x: otherwise(x.a.to(x.a.type), x.b.to(x.a.type)),
    **arithmetic.FUNCTIONS,
    **rounding.FUNCTIONS,
    **dates.FUNCTIONS,
    **texts.FUNCTIONS,
    **likeness.FUNCTIONS,
    **files.FUNCTIONS,
}
_OLD_MASKS = {"Integer": "0", "Number": "0.0"}


@step("Calculator", effect="reads-files", sets=())
async def calculator(settings: Calculator, step: Step) -> None:
    """Calculator: new fields from functions of numbers, dates, text and files."""
    terms = read_all(await step.input.layout())
    output = list(terms)
    for calculation in settings.calculations:
        operands = Operands(calculation, layout_of(terms), terms, step, settings.fail_if_no_file)
        try:
            terms.append(_result(operands))
        except GooseneckError as error:
            raise error.at(calculation.at()) from None
        if not calculation.remove:
            output.append(terms[-1])
    await derive(step, output)


def _result(operands: Operands) -> Term:
    spec = operands.calculation
    if not spec.name:
        raise GooseneckError("a calculation has no name for its new field")
    result = FUNCTIONS[spec.function](operands)
    type_ = DEFAULT_TYPES.get(spec.function, result.type) if spec.type == "None" else spec.type
    mask = _OLD_MASKS.get(spec.type, "") if spec.format == OLD_FORMAT else spec.format
    field = Field(spec.name, type_, -1, -1, mask, spec.decimal, spec.group, spec.currency)
    converted = result.described(field._replace(type=result.type)).to(type_)
    return converted.described(field._replace(length=spec.length, precision=spec.precision))
