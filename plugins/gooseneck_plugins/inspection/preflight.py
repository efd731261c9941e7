"""The check before a run. Imported at every start, so it imports the inspection only on need."""

from collections.abc import Iterator
from pathlib import Path

from gooseneck import Definition, Engine, GooseneckError, Run, hookimpl
from gooseneck.errors import RefusedError, UnsupportedError
from gooseneck.substitution import references
from gooseneck_plugins.calls.children import child_path, written_name
from gooseneck_plugins.calls.internal import file_variables
from gooseneck_plugins.calls.rules import rules_of
from gooseneck_plugins.database.checks import connection_problems
from gooseneck_plugins.project.config import config_of
from gooseneck_plugins.project.graph import graph_of
from gooseneck_plugins.project.problems import file_problems
from gooseneck_plugins.settings.binding import bind
from gooseneck_plugins.settings.quiet import QuietPlace


@hookimpl(trylast=True)
def gooseneck_prepare_run(run: Run) -> None:
    """Refuse a run for its own problems, and for what is unsupported in the files it will call.

    A child that is missing or broken fails only its caller, when it is reached, as in Kettle.
    """
    engine, definition = run.engine, run.definition
    has_overrides = run.parent is None and config_of(engine).whole.settings.get("connections")
    if has_overrides and engine.allows("external"):
        from gooseneck_plugins.inspection.overrides import unmatched_overrides

        if slips := unmatched_overrides(run):
            raise RefusedError(slips)
    if engine.options.check_late or definition.cache.get(__name__) is engine:
        return
    problems = [*file_problems(engine.registry, definition), *connection_problems(definition, run)]
    if run.parent is None and _needs_inspection(run):
        from gooseneck_plugins.inspection.rehearsal import children_of

        for child in children_of(run):
            problems += _unsupported_in(child, run)
    if problems:
        raise RefusedError(list({str(problem): problem for problem in problems}.values()))
    definition.cache[__name__] = engine


def _needs_inspection(run: Run) -> bool:
    """False if all files below are named without a variable, and none has a thing to refuse.

    Then no answer of an inspection could matter. It never refuses anything by itself.
    """
    files, seen = [run.definition], {run.definition.path}
    for file in files:
        for path in _named_in(run.engine, file):
            if references(str(path)):
                return True
            if path not in seen and any(_unsupported_in(path, run)):
                return True
            if path not in seen and (child := _loaded(run.engine, path)):
                files.append(child)
            seen.add(path)
    return False


def _named_in(engine: Engine, file: Definition) -> Iterator[Path]:
    """With only the file's own `Internal.*` variables substituted."""
    place = QuietPlace(engine, file_variables(file))
    for node in graph_of(file).nodes:
        component = engine.registry.find(node.kind, node.type)
        if component and (rules := rules_of(component)):
            try:
                yield child_path(place, bind(component, node, place, plain=True), rules.child)
            except GooseneckError:
                # Binding may have failed only for want of a variable.
                yield Path(written_name(node))


def _unsupported_in(path: Path, run: Run) -> Iterator[GooseneckError]:
    child = _loaded(run.engine, path)
    if child and child is not run.definition:
        found = file_problems(run.engine.registry, child)
        yield from (problem for problem in found if isinstance(problem, UnsupportedError))
        yield from connection_problems(child, run)


def _loaded(engine: Engine, path: Path) -> Definition | None:
    try:
        return engine.load(path)
    except GooseneckError:
        return None
