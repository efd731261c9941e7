from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gooseneck_plugins.rows import Type
from gooseneck_plugins.rows.terms import Term
from gooseneck_plugins.sdk import GooseneckError, Layout, Step
from gooseneck_plugins.steps.calculator.settings import Calculation


@dataclass
class Operands:
    """What one calculation works on: the input's fields, and the results before it."""

    calculation: Calculation
    layout: Layout
    terms: Sequence[Term]
    step: Step
    fail_if_no_file: bool

    @property
    def a(self) -> Term:
        return self._term("A", self.calculation.a)

    @property
    def b(self) -> Term:
        return self._term("B", self.calculation.b)

    @property
    def c(self) -> Term:
        return self._term("C", self.calculation.c)

    def _term(self, letter: str, name: str) -> Term:
        if not name:
            raise GooseneckError(f"{self.calculation.function} needs a field {letter}")
        return self.terms[self.layout.position(name)]


Functions = dict[str, Callable[[Operands], Term]]

DEFAULT_TYPES: dict[str, Type] = {
    **dict.fromkeys(("ADD", "ADD3", "SUBTRACT", "MULTIPLY", "DIVIDE", "REMAINDER"), "Number"),
    **dict.fromkeys(("SQUARE", "SQUARE_ROOT", "COMBINATION_1", "COMBINATION_2"), "Number"),
    **dict.fromkeys(("PERCENT_1", "PERCENT_2", "PERCENT_3", "ROUND_2", "ROUND_STD_2"), "Number"),
    **dict.fromkeys(("ROUND_CUSTOM_1", "ROUND_CUSTOM_2"), "Number"),
    **dict.fromkeys(("ROUND_1", "ROUND_STD_1", "CEIL", "FLOOR", "ABS"), "Integer"),
}
"""The type of a calculation that declares none, where that is not the type of its result."""
