"""The words that Kettle quotes on each of the built-in databases."""

from pathlib import Path


def words_of(name: str) -> list[str]:
    return Path(__file__).with_name(f"{name}.txt").read_text("ascii").split()
