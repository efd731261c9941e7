"""Whether the check before a run needs an inspection. This never refuses anything by itself."""

from collections.abc import Iterator
from pathlib import Path

from gooseneck import Definition, Engine, GooseneckError, Run
from gooseneck.substitution import references
from gooseneck_plugins.base.paths import may_hold_foreign_path
from gooseneck_plugins.calls.children import child_path, written_name
from gooseneck_plugins.calls.internal import file_variables
from gooseneck_plugins.calls.rules import rules_of
from gooseneck_plugins.project.graph import graph_of
from gooseneck_plugins.settings.binding import bind
from gooseneck_plugins.settings.quiet import QuietPlace
from gooseneck_plugins.settings.shape import shape_of


class Screening:
    """The files below a root that are named without a variable, whether or not they are reached."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._files = [run.definition]
        self.children: dict[Path, None] = {}
        self.has_open_names = False
        for file in self._files:
            for path in _named_in(run.engine, file):
                if references(str(path)):
                    self.has_open_names = True
                elif path not in self.children:
                    self.children[path] = None
                    self._files += filter(None, [loaded(run.engine, path)])

    def may_have_foreign_paths(self) -> bool:
        """Whether one is written anywhere in them, or may come from a variable."""
        texts = [value.text for value in self._run.space.values.values()]
        for file in self._files:
            texts += (parameter.default for parameter in file.parameters)
            for node in graph_of(file).nodes:
                component = self._run.engine.registry.find(node.kind, node.type)
                if component and shape_of(component).holding("properties-file", node.settings):
                    return True
                texts.append(repr(node.settings))
        return any(map(may_hold_foreign_path, texts))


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


def loaded(engine: Engine, path: Path) -> Definition | None:
    try:
        return engine.load(path)
    except GooseneckError:
        return None
