"""Finding a file's children without running it, as far as their names are known at the start."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gooseneck import Definition, Engine, GooseneckError, Level, Location, Node, Place, Value
from gooseneck.substitution import references, substitute
from gooseneck_plugins.calls.children import child_path
from gooseneck_plugins.calls.internal import file_variables
from gooseneck_plugins.project.graph import graph_of
from gooseneck_plugins.settings.binding import bind


class Child(NamedTuple):
    node: Node
    definition: Definition | None
    why_not: str = ""
    """Why there is none: it is missing, broken, or named by a value that only a run has."""


class Onlooker(Place):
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
        onlooker = Onlooker(self.engine, {**variables, **file_variables(definition)})
        for node in graph_of(definition).nodes:
            component = self.engine.registry.find(node.kind, node.type)
            if component and (kind := component.trait("calls")):
                try:
                    path = child_path(onlooker, bind(component, node, onlooker, plain=True), kind)
                    if names := references(str(path)):
                        raise GooseneckError(f"its name depends on {', '.join(names)}")
                    yield Child(node, self.engine.load(path))
                except GooseneckError as error:
                    yield Child(node, None, error.message)

    def descendants(self, root: Definition, variables: Mapping[str, Value]) -> Iterator[Child]:
        """The calls of `root` and of every file below it. Each file is looked into once."""
        seen = {root.path}
        pending = [(root, variables)]
        for definition, visible in pending:
            inherited = {**visible, **file_variables(definition)}
            for call in self.children(definition, visible):
                yield call
                if call.definition and call.definition.path not in seen:
                    seen.add(call.definition.path)
                    hidden = {parameter.name for parameter in call.definition.parameters}
                    passed = {name: inherited[name] for name in inherited.keys() - hidden}
                    pending.append((call.definition, passed))
