"""Finding a file's children without running it, as far as their names are known at the start."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gooseneck import Definition, Engine, GooseneckError, Level, Location, Node, Place, Value
from gooseneck.substitution import references, substitute
from gooseneck_plugins.calls.children import child_path
from gooseneck_plugins.calls.internal import file_variables
from gooseneck_plugins.runners.graph import graph_of
from gooseneck_plugins.settings.binding import bind


class Child(NamedTuple):
    node: Node
    path: Path | None
    """None if it is named by a value that only a run has."""


class _Onlooker(Place):
    """Expands as a node would, but raises no event and minds no undefined name."""

    def __init__(self, engine: Engine, variables: Mapping[str, Value]) -> None:
        super().__init__(engine, engine.globals, Location(), "", Level.NOTHING, ())
        self._texts = {name: value.text for name, value in variables.items()}

    def expand(self, text: str, at: Location | None = None, *, required: bool = False) -> str:
        return substitute(text, self._texts.get)


class Survey:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def children(self, definition: Definition, variables: Mapping[str, Value]) -> Iterator[Child]:
        """One for each node that can run and whose type has the trait `calls`."""
        onlooker = _Onlooker(self.engine, {**variables, **file_variables(definition)})
        for node in graph_of(definition).nodes:
            component = self.engine.registry.find(node.kind, node.type)
            if component and (kind := component.trait("calls")):
                path = None
                with suppress(GooseneckError):
                    path = child_path(onlooker, bind(component, node, onlooker, plain=True), kind)
                yield Child(node, None if references(str(path)) else path)

    def descendants(self, root: Definition, variables: Mapping[str, Value]) -> Iterator[Definition]:
        """Every file below `root` that can be found and loaded, once each."""
        seen = {root.path}
        pending = [(root, variables)]
        for definition, visible in pending:
            inherited = {**visible, **file_variables(definition)}
            for _, path in self.children(definition, visible):
                if path is None or path in seen:
                    continue
                seen.add(path)
                with suppress(GooseneckError):
                    child = self.engine.load(path)
                    hidden = {parameter.name for parameter in child.parameters}
                    pending.append((child, {n: v for n, v in inherited.items() if n not in hidden}))
                    yield child
