"""A formula's error values."""

from gooseneck import GooseneckError


class FormulaError(GooseneckError):
    """An error value, which ISERROR can see."""


class NotAvailableError(FormulaError):
    """What reading a null gives. A formula that ends in it is null."""

    def __init__(self) -> None:
        super().__init__("not available")
