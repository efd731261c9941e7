"""Kettle's wildcards, which are Java's regular expressions for a whole name."""

from collections.abc import Callable

from gooseneck import GooseneckError, Location


def name_matches(name: str, wildcard: str, exclude: str = "") -> bool:
    """No wildcard means every name."""
    if exclude and _matcher(exclude)(name):
        return False
    return not wildcard or bool(_matcher(wildcard)(name))


def name_filter(wildcard: str, exclude: str, at: Location) -> Callable[[str], bool]:
    """`name_matches` for many names. A bad wildcard fails at once, even in an empty folder."""
    for pattern in filter(None, (wildcard, exclude)):
        try:
            _matcher(pattern)
        except GooseneckError as error:
            hint = r"wildcards are regular expressions, such as .*\.csv"
            raise GooseneckError(f"{error.message}; {hint}", at) from None
    return lambda name: name_matches(name, wildcard, exclude)


def _matcher(wildcard: str) -> Callable[[str], object]:
    # The engine takes long to import, and a plain file name does without it.
    from gooseneck_plugins.base.java_regex import compile_java

    return compile_java(wildcard).fullmatch
