"""Whether a call can be followed."""

from pathlib import Path

from gooseneck import Context, GooseneckError, Location, Run
from gooseneck.errors import LoadError, as_error
from gooseneck.substitution import references
from gooseneck_plugins.calls.children import child_path, load_child
from gooseneck_plugins.inspection.inspector import Inspector
from gooseneck_plugins.inspection.journal import Reading
from gooseneck_plugins.inspection.roles import waive_checks
from gooseneck_plugins.inspection.unknown import legible, marker_in
from gooseneck_plugins.settings.binding import bind

DEPTH_LIMIT, RECURSION_LIMIT = 32, 2
_NAMING = "filename", "child_name", "directory"


class Lenient(Context):
    """Minds no undefined name in a path, such as that of a caller's log."""

    def expand(self, text: str, at: Location | None = None, *, required: bool = False) -> str:
        return super().expand(text, at)


def barrier(inspector: Inspector, context: Context) -> str:
    """The marker of why a node's child cannot be followed; empty if it can, or surely fails."""
    node, readings = context.node, inspector.journal.readings
    component = inspector.registry.require(node.kind, node.type)
    waive_checks(component, node)
    namer, first = Lenient(context.run, node, context.space, context.subject), len(readings)
    kind, path, naming = component.trait("calls"), None, list[Reading]()
    try:
        settings = bind(component, node, namer)
        places = {node.locate((name,)) for name in _NAMING}
        naming = [reading for reading in readings[first:] if reading.location in places]
        path = child_path(context, settings, kind)
        if marker_in(str(path)) or references(str(path)):
            raise GooseneckError("its child is named by a value that is not known")
        load_child(context, settings, kind)
        if _is_too_deep(inspector, context.run, path):
            raise GooseneckError("its calls are too many or too deep, or go round in a circle")
    except (GooseneckError, OSError, ValueError) as problem:
        return _give_up(inspector, context, as_error(problem), path, naming)
    finally:
        del readings[first:]
    return ""


def _is_too_deep(inspector: Inspector, run: Run, child: Path) -> bool:
    callers = [call.file for call in run.calls] + [run.definition.path]
    is_spent = inspector.calls_left <= 0 or len(callers) >= DEPTH_LIMIT
    return is_spent or callers.count(child) >= RECURSION_LIMIT


def _give_up(
    inspector: Inspector,
    context: Context,
    problem: GooseneckError,
    path: Path | None,
    naming: list[Reading],
) -> str:
    lacking = [one for one in naming if one.state != "set" or one.cause or not one.text]
    is_missing = isinstance(problem, LoadError) and path is not None and not lacking
    at = context.node.locate(("filename" if "filename" in context.node.settings else "child_name",))
    error = type(problem)(legible(problem.message), at)
    if is_missing:
        inspector.report("no child", error, context.run.calls, naming, path)
        if not (inspector.auditing or inspector.last_outsider):
            return ""
    else:
        inspector.report("unfollowed", error, context.run.calls, lacking)
    return inspector.causes.marker(context.location, "its child could not be followed")
