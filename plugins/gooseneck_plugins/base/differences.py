"""The names of the five defaults that differ from Kettle."""

from typing import Literal

Difference = Literal["exit-code", "cut-text", "loose-numbers", "loose-cells", "undefined-in-writes"]


def way_back(difference: Difference) -> str:
    """The end of every message that such a default gives."""
    return f"""; as_kettle = ["{difference}"] in gooseneck.toml gives Kettle's behaviour"""
