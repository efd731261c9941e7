"""Java's arithmetic, where Python's differs."""

import math


def real_quotient(dividend: float, divisor: float) -> float:
    """Dividing by zero gives an infinity, or NaN."""
    return dividend / divisor if divisor else dividend * math.copysign(math.inf, divisor)
