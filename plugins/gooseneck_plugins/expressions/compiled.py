"""From an expression of either language to a term."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from gooseneck import GooseneckError, Location
from gooseneck.errors import UnsupportedError
from gooseneck_plugins.base.effects import ExternalError
from gooseneck_plugins.rows import Field, Layout, Row, RowError
from gooseneck_plugins.rows.terms import Term, constant

Run = Callable[[Row], Any]
"""Works out a value from those of the operands."""


class Operands:
    """The fields that an expression may use, and those that it does."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.layout = Layout(term.field for term in terms)
        self.used: list[Term] = []
        self._terms = terms

    def reader(self, position: int) -> Run:
        if self._terms[position] not in self.used:
            self.used.append(self._terms[position])
        return itemgetter(self.used.index(self._terms[position]))


def term_of(
    field: Field, terms: Sequence[Term], build: Callable[[Operands], Run], at: Location
) -> Term:
    """As in Kettle, an expression that does not compile fails only once a row comes."""
    operands = Operands(terms)
    try:
        run = build(operands)
    except (GooseneckError, RecursionError) as error:
        reason = error.message if isinstance(error, GooseneckError) else "it nests too deeply"
        problem = GooseneckError(f"{field.name}: {reason}", at)

        def refuse(_: None) -> None:
            raise problem

        return Term(field, refuse, (constant("String", None),), takes_null=True)

    def evaluate(*values: Any) -> Any:
        try:
            return run(values)
        except (UnsupportedError, ExternalError) as error:
            raise error.at(at) from None
        except GooseneckError as error:
            message = f"{field.name}: {error.message}"
            is_loose = isinstance(error, RowError) and error.is_loose_number
            raise RowError(message, field.name, is_loose_number=is_loose).at(at) from None

    used = operands.used or [constant("String", None)]
    return Term(field, evaluate, tuple(used), takes_null=True)
