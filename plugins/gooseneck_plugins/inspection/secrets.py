"""Finding the secrets that are written in a file, though no run has met them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gooseneck import Definition, Location
from gooseneck.registry import Registry
from gooseneck.secrets import MASK, is_secret_name
from gooseneck_plugins.inspection.scan import connection_scans, scan_of
from gooseneck_plugins.project.walking import settings_in

_SETTING = re.compile(r"<([\w.-]+)>([^<]+)|([\w.-]+)\s*[=:]\s*(\S[^<]*)")
# Blanks, a reference, or the flag of a name such as use_password.
_HARMLESS = re.compile(r'\s*("?\$\{.*\}"?|[YN])?\s*')


class Secret(NamedTuple):
    location: Location
    variable: str
    """The variable or parameter that gets it, if any."""
    text: str


def secrets_in(registry: Registry, definition: Definition) -> Iterator[Secret]:
    """Secret settings, and the values given to variables with a secret's name; used or not."""
    scans = [scan_of(registry, node) for node in definition.nodes]
    for scan in (*scans, *connection_scans(registry, definition).values()):
        yield from (Secret(site.location, "", site.text) for site in scan.secrets)
    given = [Secret(one.location, one.name, one.default) for one in definition.parameters]
    given += (
        Secret(one.location, one.name, one.value) for scan in scans for one in scan.assignments
    )
    yield from (one for one in given if is_secret_name(one.variable))


def suspected_secrets_in(registry: Registry, definition: Definition) -> Iterator[str]:
    """Those of `secrets_in`, and any setting that is merely named like a secret."""
    yield from (secret.text for secret in secrets_in(registry, definition))
    for path, shape, value, *_ in settings_in(registry, definition):
        if isinstance(value, str) and (shape.note("secret") or is_secret_name(str(path[-1]))):
            yield value
        elif isinstance(value, dict) and is_secret_name(str(value.get("name"))):
            yield str(value.get("value", ""))


def mask_secret_settings(line: str) -> str:
    """Hide the value of each tag or key with a secret's name, in a line of any format."""
    position = 0
    while match := _SETTING.search(line, position):
        group = match.lastindex or 0
        if is_secret_name(match[group - 1]) and not _HARMLESS.fullmatch(match[group]):
            line = line[: match.start(group)] + MASK + line[match.end(group) :]
        position = match.start(group)
    return line
