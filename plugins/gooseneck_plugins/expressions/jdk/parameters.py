"""Annotations for the parameters where Rhino makes a `double` of a script's whole number."""

from typing import Annotated

Item = Annotated[object, "item"]
"""What a collection keeps. A script's object comes out of it as itself."""

Shown = Annotated[object, "shown"]
"""What is turned into text."""

Numeric = Annotated[int | float, "numeric"]
"""Of a method that Java has for `long` and for `double`."""


class BoxedDouble(float):
    """A script's number, which stays a `java.lang.Double` on its way back."""
