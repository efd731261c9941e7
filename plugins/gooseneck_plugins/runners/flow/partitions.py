"""A partitioned step: one copy for each partition, and each row to the copy that its key picks."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from gooseneck import GooseneckError, Node
from gooseneck_plugins.rows import Batch, Type
from gooseneck_plugins.runners.settings import StepOptions, TransformationSettings


class Partitioning(NamedTuple):
    schema: str
    ids: list[str]
    field: str
    """With none, every copy gets every row."""

    def share_of(self, copy: int) -> Callable[[Batch], Batch]:
        def share(batch: Batch) -> Batch:
            if not (self.field and len(batch)):
                return batch
            position = batch.layout.position(self.field)
            key, count = _key(batch.layout[position].type), len(self.ids)
            rows = [row for row in batch.rows if abs(key(row[position])) % count == copy]
            return Batch(batch.layout, rows)

        return share


def partitioning_of(
    node: Node, options: StepOptions, settings: TransformationSettings
) -> Partitioning | None:
    if options.partitioning == "none":
        return None
    for schema in settings.partition_schemas:
        if schema.name.lower() == options.partition_schema.lower() and schema.ids:
            field = options.partition_field if options.partitioning == "ModPartitioner" else ""
            return Partitioning(schema.name, [partition.id for partition in schema.ids], field)
    message = f"this file has no partition schema {options.partition_schema!r} with partitions"
    raise GooseneckError(message, node.location)


def _key(type_: Type) -> Callable[[Any], int]:
    """Rows land where they do in Kettle."""
    from gooseneck_plugins.rows.java_hash import value_hash

    if type_ == "Integer":
        return lambda value: value_hash(type_, None) if value is None else value
    return partial(value_hash, type_)
