"""Finding what is invalid or unsupported, before anything runs."""

from gooseneck import Definition, GooseneckError, Run, hookimpl
from gooseneck.errors import RefusedError, UnsupportedError
from gooseneck.registry import Registry
from gooseneck_plugins.calls.survey import Survey
from gooseneck_plugins.project.graph import graph_of
from gooseneck_plugins.settings.problems import options_of, problems_of


def file_problems(registry: Registry, definition: Definition) -> list[GooseneckError]:
    """All that keeps one file from running. Nodes that no enabled hop reaches don't count."""
    graph = graph_of(definition)
    runner = registry.require("runner", definition.kind)
    problems = [*graph.problems, *problems_of(runner, definition)]
    for node in graph.nodes:
        try:
            problems += problems_of(registry.require(node.kind, node.type, node.location), node)
        except UnsupportedError as unknown_type:
            problems.append(unknown_type)
        problems += problems_of(registry.require("node", node.kind), options_of(node))
    return problems


@hookimpl(trylast=True)
def gooseneck_prepare_run(run: Run) -> None:
    """Refuse a run for its own problems, and for what is unsupported in the files it will call.

    A child that is missing or broken fails only its caller, when it is reached, as in Kettle.
    """
    engine, definition = run.engine, run.definition
    if engine.options.check_late or definition.cache.get(file_problems) is engine:
        return
    problems = file_problems(engine.registry, definition)
    if run.parent is None:
        calls = Survey(engine).descendants(definition, run.space.values)
        for child in dict.fromkeys(call.definition for call in calls):
            if child and child is not definition:
                found = file_problems(engine.registry, child)
                problems += (problem for problem in found if isinstance(problem, UnsupportedError))
    if problems:
        raise RefusedError(problems)
    definition.cache[file_problems] = engine
