"""Which value a parameter takes when its job or transformation starts."""

from collections.abc import Iterable, Mapping, Sequence

from gooseneck.definition import Parameter
from gooseneck.variables import Origin, Space, Value

Candidates = Mapping[str, Sequence[Value | None]]
"""For each parameter, what the caller offers, in order of precedence."""


def assign_parameters(
    space: Space, parameters: Iterable[Parameter], candidates: Candidates
) -> dict[str, Value]:
    """Give each parameter its first non-empty candidate, else its default.

    A parameter always hides an inherited variable. Returns the values that were given.
    """
    given = {}
    for name, default, _, location in parameters:
        for candidate in candidates.get(name, ()):
            if candidate is not None and candidate.text:
                given[name] = candidate
                space.set(name, candidate.text, candidate.origin)
                break
        else:
            space.set(name, default, Origin("default", location))
    return given
