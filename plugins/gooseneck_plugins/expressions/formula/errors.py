"""A formula's error values."""

from gooseneck import GooseneckError
from gooseneck_plugins.rows import RowError
from gooseneck_plugins.rows.loose_numbers import WAY_BACK


class FormulaError(GooseneckError):
    """An error value, which ISERROR can see."""


class NotAvailableError(FormulaError):
    """What reading a null gives. A formula that ends in it is null."""

    def __init__(self) -> None:
        super().__init__("not available")


class MisreadError(FormulaError, RowError):
    """A text that Kettle would take for a number that it is not."""

    def __init__(self, message: str) -> None:
        super().__init__(message + WAY_BACK, is_loose_number=True)
