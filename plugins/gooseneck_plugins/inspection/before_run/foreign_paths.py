"""The paths that cannot work on this machine, in nodes that every way through a run reaches."""

from collections import defaultdict
from collections.abc import Iterator

from gooseneck import Context, GooseneckError, Node
from gooseneck.errors import UnsupportedError
from gooseneck_plugins.base.paths import require_runnable
from gooseneck_plugins.base.resolving import resolve_path
from gooseneck_plugins.inspection.journal import Journal, PathUse
from gooseneck_plugins.inspection.roles import call_rules
from gooseneck_plugins.project.graph import Graph, graph_of
from gooseneck_plugins.runners.traits import effect_of


def unusable_paths(journal: Journal) -> Iterator[GooseneckError]:
    uses: dict[object, list[PathUse]] = defaultdict(list)
    for use in journal.paths:
        uses[use.setting, use.context.node, use.context.run.calls].append(use)
    for same_place in uses.values():
        problems = list(map(_problem, same_place))
        if all(problems) and _is_always_reached(journal, same_place[0].context):
            yield from filter(None, problems[:1])


def _problem(use: PathUse) -> GooseneckError | None:
    try:
        if use.sure:
            resolve_path(use.context, use.text)
            require_runnable(use.text if use.is_program else "")
    except UnsupportedError as error:
        return error.at(use.location)
    except GooseneckError:
        pass  # Any other fault is the node's to meet, as in Kettle.
    return None


def _is_always_reached(journal: Journal, context: Context) -> bool:
    if context.run.definition.kind == "job" and not _is_on_every_way(context):
        return False
    caller = context.run.call.caller
    if caller is None:
        return True
    rules = call_rules(caller.engine.registry, caller.node)
    # A child that runs for each row may get none.
    per_row = caller.node.kind == "step" and not (rules and rules.streams)
    per_row |= any(turns.entry == caller.location for turns in journal.turns)
    return not per_row and _is_always_reached(journal, caller)


def _is_on_every_way(context: Context) -> bool:
    """Grows the set of entries from which the job cannot end without this one."""
    graph, leading = graph_of(context.run.definition), {context.node.id}
    has_else = any(hop.when is False for hop in graph.hops_from[context.node.id])
    if has_else and _is_check(context, context.node):
        return False  # Looking for a file of Windows is how a job finds out where it runs.
    while more := [
        node.id
        for node in graph.nodes
        if node.id not in leading
        and all(not leading.isdisjoint(targets) for targets in _ways(context, graph, node))
    ]:
        leading.update(more)
    return graph.nodes[0].id in leading


def _ways(context: Context, graph: Graph, node: Node) -> Iterator[list[str]]:
    """The next entries for each outcome. A failure of work that no hop takes is no way through."""
    hops = graph.hops_from[node.id]
    yield [hop.target for hop in hops if hop.when is not False]
    if _is_check(context, node) or any(hop.when is False for hop in hops):
        yield [hop.target for hop in hops if hop.when is not True]


def _is_check(context: Context, node: Node) -> bool:
    component = context.engine.registry.find(node.kind, node.type)
    return (
        component is not None
        and effect_of(component, node, context.space) != "writes"
        and component.trait("role", "decides") == "decides"
        and not component.trait("calls")
    )
