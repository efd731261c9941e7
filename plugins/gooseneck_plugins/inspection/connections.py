"""The settings of the connections that a node uses, found as a run finds them."""

from collections.abc import Iterator

from gooseneck import Context, GooseneckError
from gooseneck_plugins.inspection.scan import Scan, scan_bound, scan_of
from gooseneck_plugins.settings.quiet import QuietPlace


def used_connections(context: Context) -> Iterator[Scan]:
    definition = context.run.definition
    for site in scan_of(context.engine.registry, context.node).holding["connection"]:
        key = used_connections, site.text
        if key not in definition.cache:
            definition.cache[key] = _scan(context, site.text)
        yield definition.cache[key]


def _scan(context: Context, name: str) -> Scan:
    """That of its override, if it has one. A connection that is missing refers to nothing."""
    from gooseneck_plugins.database.finding import find_connection
    from gooseneck_plugins.database.overrides import override_for

    place = QuietPlace(context.engine, context.space.values)
    try:
        connection = find_connection(name, context.run.definition, place)
        return scan_bound(override_for(connection, place) or connection, connection.name)
    except (GooseneckError, OSError):
        return Scan()
