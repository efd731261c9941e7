"""What the two kinds of Group by have in common."""

from typing import Annotated, Literal, get_args

from gooseneck_plugins.rows.aggregates import COUNTS, Aggregate, Subject, row_count
from gooseneck_plugins.sdk import Field, Layout, Raw, Settings, Step, setting

Code = Literal[
    "-",
    "SUM",
    "AVERAGE",
    "MEDIAN",
    "PERCENTILE",
    "MIN",
    "MAX",
    "COUNT_ALL",
    "CONCAT_COMMA",
    "FIRST",
    "LAST",
    "FIRST_INCL_NULL",
    "LAST_INCL_NULL",
    "CUM_SUM",
    "CUM_AVG",
    "STD_DEV",
    "CONCAT_STRING",
    "COUNT_DISTINCT",
    "COUNT_ANY",
    "STD_DEV_SAMPLE",
    "PERCENTILE_NEAREST_RANK",
]

# Injection can give a type by its label in Spoon or, for Memory group by, by its number.
_NUMBERED = [code for code in get_args(Code)[:-2] if not code.startswith("CUM_")]
_ALIASES = {str(number): code for number, code in enumerate(_NUMBERED)} | {
    "Average (Mean)": "AVERAGE",
    "Minimum": "MIN",
    "Maximum": "MAX",
    "Number of Values (N)": "COUNT_ALL",
    "Number of Distinct Values (N)": "COUNT_DISTINCT",
    "Number of rows (without field argument)": "COUNT_ANY",
    "Concatenate strings separated by ,": "CONCAT_COMMA",
    "Concatenate strings separated by": "CONCAT_STRING",
    "First non-null value": "FIRST",
    "Last non-null value": "LAST",
    "First value": "FIRST_INCL_NULL",
    "Last value": "LAST_INCL_NULL",
    "Standard deviation": "STD_DEV",
}


class GroupField(Settings):
    name: Raw = setting(inject=("GROUP_FIELDNAME", "GROUPFIELD"))


class AggregateField(Settings):
    name: Raw = setting("aggregate", inject=("AGG_FIELDNAME", "AGGREGATEFIELD"))
    subject: Raw = setting(inject=("AGG_SUBJECT", "SUBJECTFIELD"))
    type: Annotated[Code, setting(aliases=_ALIASES)] = setting(inject=("AGG_TYPE", "AGGREGATETYPE"))
    argument: str = setting(
        "valuefield",
        inject=("AGG_VALUE", "VALUEFIELD"),
        only_if="type=CONCAT_STRING|PERCENTILE|PERCENTILE_NEAREST_RANK",
        doc="The separator, or the percentage.",
    )

    def subject_in(self, step: Step, layout: Layout) -> Subject:
        return Subject(step, layout, layout.position(self.subject))

    def aggregate(self, step: Step, layout: Layout) -> Aggregate:
        if self.type == "COUNT_ANY":
            return row_count()
        return self.subject_in(step, layout).aggregate(self.type, self.argument)

    def field(self, layout: Layout, aggregate: Aggregate, inheriting: tuple[str, ...]) -> Field:
        """The aggregates named in `inheriting` keep their subject's mask."""
        if self.type in COUNTS:
            return Field.made(self.name, "Integer")
        subject = layout.field(self.subject)
        if self.type in inheriting and subject.type == aggregate.type:
            return subject.renamed(self.name)
        return Field.made(self.name, aggregate.type, subject.length, subject.precision)


class Grouping(Settings):
    group: list[GroupField] = setting("group/field")
    aggregates: list[AggregateField] = setting("fields/field")
    always_a_row: Literal["no", "yes", "when-counting"] = setting(
        "give_back_row",
        codes={"N": "no", "Y": "yes", "": "when-counting"},
        absent="when-counting",
        inject=("ALLWAYS_PASS_A_ROW", "ALWAYSGIVINGBACKONEROW"),
        doc="Whether no rows at all give one row of nulls and zero counts.",
    )

    @property
    def group_names(self) -> list[str]:
        return [field.name for field in self.group]

    @property
    def wants_a_row(self) -> bool:
        counts = any(one.type in COUNTS for one in self.aggregates)
        return self.always_a_row == "yes" or (counts and self.always_a_row == "when-counting")

    async def input_layout(self, step: Step) -> Layout:
        """An input that ends without naming its fields is taken to have had those needed."""
        layout = await step.input.layout()
        if layout or any(channel.pending for channel in step.input.channels):
            return layout
        return Layout(map(Field, self.group_names + [one.subject for one in self.aggregates]))
