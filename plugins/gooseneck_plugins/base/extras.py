"""Libraries that only some projects need, and that are installed on request."""

from collections.abc import Mapping
from importlib.util import find_spec

from gooseneck import Location
from gooseneck.errors import NOWHERE, UnsupportedError


def missing_extras(
    user: str, packages: Mapping[str, str], location: Location = NOWHERE
) -> UnsupportedError | None:
    """`packages` gives, for each module that `user` imports, its name for pip."""
    missing = [package for module, package in packages.items() if find_spec(module) is None]
    if not missing:
        return None
    command = "pip install " + " ".join(f'"{package}"' for package in missing)
    return UnsupportedError(f"{user} needs a library that is not installed: {command}", location)


def require_extras(user: str, packages: Mapping[str, str]) -> None:
    if error := missing_extras(user, packages):
        raise error
