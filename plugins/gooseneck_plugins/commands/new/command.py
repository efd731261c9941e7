"""`gooseneck new`."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from gooseneck import Definition, GooseneckError, Node
from gooseneck.errors import suggest
from gooseneck_plugins.commands.new.plugin_code import example, file_name, stand_in
from gooseneck_plugins.commands.shared import FILE, absolute, engine_options, open_engine
from gooseneck_plugins.inspection.showing import short
from gooseneck_plugins.project.config import FILE_NAME, Config, config_of
from gooseneck_plugins.settings.kinds import declare
from gooseneck_plugins.sources.globals import WITHOUT_SOURCES

_TYPE_ID = re.compile(r"[A-Za-z][A-Za-z0-9_.-]{0,49}")


@declare("command", "new")
@click.command("new")
@click.argument("what", metavar="step", type=click.Choice(["step"]))
@click.argument("name")
@click.option(
    "--from",
    "origin",
    type=(FILE, str),
    metavar="FILE NODE",
    help="Take the settings from this step or job entry.",
)
@engine_options
def new(what: str, name: str, origin: tuple[Path, str] | None, **options: Any) -> None:
    """Write a plugin and its test into the working folder.

    NAME is the id of the new type. No file is ever overwritten.
    """
    if not _TYPE_ID.fullmatch(name):
        advice = "use up to 50 letters, digits, _, . and -, beginning with a letter"
        raise click.BadParameter(advice, param_hint="NAME")
    file = absolute(origin[0]) if origin else None
    # The project's plugins stay unloaded, since the new one may be listed already.
    options |= {"extra": {WITHOUT_SOURCES: True}, "max_effect": "reads-files"}
    with open_engine(file=file, **options) as engine:
        node, code = None, example(name)
        if file and origin:
            definition = engine.read(file)
            node = _node_named(definition, origin[1])
            code = stand_in(name, engine.registry, definition, node)
        if taken := engine.registry.find(node.kind if node else what, name):
            raise GooseneckError(f"there is a {taken} already; choose another name")

        plugin = absolute(Path(file_name(name)))
        test = plugin.with_name(f"test_{plugin.name}")
        _create({plugin: code.plugin, test: code.test})
        click.echo("\n".join(_next_steps(config_of(engine), name, plugin, test, node)))


def _node_named(definition: Definition, name: str) -> Node:
    nodes = {node.name: node for node in definition.nodes}
    if name not in nodes:
        message = f"nothing is named {name!r}{suggest(name, nodes)}"
        raise GooseneckError(message, definition.location)
    return nodes[name]


def _create(texts: dict[Path, str]) -> None:
    for path in texts:
        if os.path.lexists(path):
            raise GooseneckError(f"{path.name} exists already, so nothing was written")
    for path, text in texts.items():
        with path.open("x", encoding="utf-8") as file:
            file.write(text)


def _next_steps(
    config: Config, type_id: str, plugin: Path, test: Path, node: Node | None
) -> Iterator[str]:
    def relative(path: Path) -> str:
        return Path(os.path.relpath(path, config.folder)).as_posix()

    yield f"Wrote {plugin.name} and {test.name}. Next:\n"
    if node:
        yield f"1. In {plugin.name}, write `run` and delete `unfinished`, which refuses every run."
    else:
        yield f"1. In {plugin.name}, put your own settings and work in place of the example's."
    yield f"2. Test it: python -m pytest {test.name}"
    plugins = [*config.whole.settings.get("plugins", ()), relative(plugin)]
    yield f"3. In {short(config.path) if config.path else f'a new {FILE_NAME}'}, above any table:\n"
    yield f"plugins = {_toml(list(dict.fromkeys(plugins)))}"
    if node and node.location.file and node.type != type_id:
        yield "\n4. And at its end:\n\n[[replace]]"
        table = {"file": relative(node.location.file), "node": node.name, "type": type_id}
        yield from (f"{key} = {_toml(value)}" for key, value in table.items())


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)
