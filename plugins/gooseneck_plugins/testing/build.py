"""Jobs, transformations and rows, written in a line or two."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import Any

from gooseneck import Definition, Hop, Location, Node, Parameter
from gooseneck_plugins.rows import Batch, Field, Layout, Type
from gooseneck_plugins.rows.instants import Timestamp

Rows = Batch | Sequence[Mapping[str, Any]]
"""Dictionaries, whose types are taken from their values; or a batch, for masks and lengths."""

_TYPES: dict[type, Type] = {
    int: "Integer",
    float: "Number",
    Decimal: "BigNumber",
    bool: "Boolean",
    bytes: "Binary",
    datetime: "Date",
    Timestamp: "Timestamp",
}


def batch_of(rows: Rows) -> Batch:
    if isinstance(rows, Batch):
        return rows
    names = list(dict.fromkeys(name for row in rows for name in row))

    def field(name: str) -> Field:
        sample = next((row[name] for row in rows if row.get(name) is not None), "")
        return Field(name, _TYPES.get(type(sample), "String"))

    return Batch(Layout(map(field, names)), [tuple(map(row.get, names)) for row in rows])


def node(type_id: str, name: str = "", options: Mapping[str, Any] = {}, /, **settings: Any) -> Node:
    """A step or entry, with settings as its schema names them. It is named after its type."""
    return Node(
        kind="", type=type_id, name=name or type_id, settings=settings, options=dict(options)
    )


def definition(
    kind: str,
    path: Path,
    nodes: Sequence[Node],
    hops: Iterable[tuple[str, str] | Hop] | None = None,
    parameters: Mapping[str, str] = {},
    **settings: Any,
) -> Definition:
    """With no hops given, the nodes form a chain. A job gets a Start before its first node."""
    links = list(pairwise(one.name for one in nodes) if hops is None else hops)
    built = [hop if isinstance(hop, Hop) else Hop(*hop, when=True) for hop in links]
    if kind == "job":
        built += [Hop("Start", first.name) for first in nodes[:1]]
        nodes = [node("SPECIAL", "Start", start=True), *nodes]
    else:
        built = [hop._replace(when=None) for hop in built]
    for one in nodes:
        one.kind = "entry" if kind == "job" else "step"
        one.location = Location(path, None, one.name)
    return Definition(
        kind=kind,
        name=path.name.partition(".")[0],
        path=path,
        location=Location(path),
        parameters=[Parameter(name, default) for name, default in parameters.items()],
        nodes=list(nodes),
        hops=built,
        settings=settings,
    )
