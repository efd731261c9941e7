"""Refusing a run for the connections that its nodes use. Imported at every start."""

from collections.abc import Iterator

from gooseneck import Definition, Engine, GooseneckError, Place, Run, hookimpl
from gooseneck.errors import RefusedError, UnsupportedError
from gooseneck_plugins.calls.survey import Survey
from gooseneck_plugins.project.graph import graph_of
from gooseneck_plugins.settings.shape import shape_of


@hookimpl(trylast=True)
def gooseneck_prepare_run(run: Run) -> None:
    engine, definition = run.engine, run.definition
    if engine.options.check_late or definition.cache.get(connections_used) is engine:
        return
    files: list[Definition | None] = [definition]
    if run.parent is None:
        files += (
            call.definition for call in Survey(engine).descendants(definition, run.space.values)
        )
    distinct = dict.fromkeys(filter(None, files))
    if problems := [problem for file in distinct for problem in connection_problems(file, run)]:
        raise RefusedError(list({problem.message: problem for problem in problems}.values()))
    definition.cache[connections_used] = engine


def connections_used(definition: Definition, engine: Engine) -> Iterator[str]:
    """The names that the nodes which can run give to their `ConnectionName` settings."""
    for node in graph_of(definition).nodes:
        names_one = "connection" in node.settings or "connections" in node.settings
        if names_one and (component := engine.registry.find(node.kind, node.type)):
            found = shape_of(component).walk(node.settings)
            yield from (one.value for one in found if one.shape.note("connection"))


def connection_problems(definition: Definition, place: Place) -> Iterator[GooseneckError]:
    """What is not supported about the connections that a file uses. No database is reached."""
    for name in dict.fromkeys(connections_used(definition, place.engine)):
        from gooseneck_plugins.database.target import require_supported

        try:
            require_supported(name, definition, place)
        except UnsupportedError as error:
            yield error
        except (GooseneckError, OSError):
            continue  # A missing or broken connection fails only its node, as in Kettle.
