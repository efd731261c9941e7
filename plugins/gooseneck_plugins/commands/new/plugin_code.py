"""A new plugin's code and its test's."""

import sys
from typing import NamedTuple

from gooseneck import Definition, Node
from gooseneck.registry import Registry
from gooseneck_plugins.commands.new import templates
from gooseneck_plugins.commands.new.names import pascal_case, snake_case
from gooseneck_plugins.commands.new.settings_code import settings_code
from gooseneck_plugins.project.graph import graph_of
from gooseneck_plugins.project.loaders.kettle.loader import KettleLoader
from gooseneck_plugins.project.loaders.kettle.tree import spellings
from gooseneck_plugins.settings.shape import shape_of

# Spoon writes these for every node, beside the tags of its options.
_COMMON_TAGS = {
    "step": "attributes cluster_schema custom_distribution remotesteps target_step_partitioning",
    "entry": "attributes attributes_kjc nr",
}


class Code(NamedTuple):
    plugin: str
    test: str


def file_name(type_id: str) -> str:
    """Never that of a standard module, which it would hide from the tests."""
    module = snake_case(type_id)
    return f"{module}_step.py" if module in sys.stdlib_module_names else f"{module}.py"


def example(type_id: str) -> Code:
    """A small step that works."""
    plugin = templates.EXAMPLE.substitute(type_id=type_id, settings=_class_name(type_id))
    return Code(plugin, _test_file(type_id, templates.EXAMPLE_TESTS.substitute()))


def stand_in(type_id: str, registry: Registry, definition: Definition, node: Node) -> Code:
    """A type that has a node's settings, and refuses to run until its work is written."""
    form, settings = _form_for(definition, node), _class_name(type_id)
    element = KettleLoader(registry).element_of(node)
    classes = settings_code(settings, element, _common_tags(registry, node.kind))
    imports = {"Settings", form.decorator, form.parameter.partition(": ")[2]}
    imports |= {"setting"} if " = setting(" in classes else set()
    words = form._asdict() | {"type_id": type_id, "kind": node.kind, "settings": settings}
    plugin = templates.STAND_IN.substitute(
        words, classes=classes, imports=", ".join(sorted(imports))
    )
    return Code(plugin, _test_file(type_id, templates.STAND_IN_TESTS.substitute(words)))


def _class_name(type_id: str) -> str:
    return f"{pascal_case(type_id)}Settings"


def _test_file(type_id: str, tests: str) -> str:
    return templates.TEST_FILE.substitute(type_id=type_id, file=file_name(type_id), tests=tests)


def _form_for(definition: Definition, node: Node) -> templates.Form:
    if node.kind == "entry":
        return templates.ENTRY
    hops = (hop for hops in graph_of(definition).hops_from.values() for hop in hops)
    is_fed = any(hop.target == node.id for hop in hops)
    return templates.ROW_STEP if is_fed else templates.INPUT_STEP


def _common_tags(registry: Registry, kind: str) -> set[str]:
    options = shape_of(registry.require("node", kind)).properties
    paths = (path for name, one in options.items() for path in spellings(one.note("xml", name)))
    tags = {path.partition("/")[0].lower() for path in paths}
    return {"name", "type", *tags, *_COMMON_TAGS[kind].split()}
