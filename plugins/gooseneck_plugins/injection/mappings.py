"""The mappings of ETL Metadata Injection, which the step applies and the audit tries out."""

from typing import Any

from gooseneck import GooseneckError
from gooseneck_plugins.calls.settings import ChildSettings
from gooseneck_plugins.injection.document import Document
from gooseneck_plugins.injection.editor import Editor
from gooseneck_plugins.injection.paths import EVERY, Target
from gooseneck_plugins.rows import Field, Record, is_null
from gooseneck_plugins.rows.specs import TypedField, TypeSetting
from gooseneck_plugins.settings.declaration import Raw, Settings, setting


class Mapping(Settings):
    step: Raw = setting("target_step_name")
    key: Raw = setting("target_attribute_key", doc="Kettle's key, or a path such as `fields.name`.")
    in_list: bool = setting(
        "target_detail", no_effect="the key itself says whether it is a list's column"
    )
    source_step: Raw = setting(doc="With none, `source_field` is a constant.")
    source_field: Raw = ""


class OutputField(TypedField):
    name: Raw = setting("source_output_field_name")
    type: TypeSetting = setting("source_output_field_type")
    length: int = setting("source_output_field_length", default=-1)
    precision: int = setting("source_output_field_precision", default=-1)


class Injection(ChildSettings):
    mappings: list[Mapping] = setting("mappings/mapping")
    read_from: Raw = setting("source_step", doc="The template's step whose rows come back out.")
    output_fields: list[OutputField] = setting("source_output_fields/source_output_field")
    stream_from: Raw = setting("stream_source_step", doc="A step here, whose rows go into...")
    stream_to: Raw = setting("stream_target_step", doc="...this step of the template.")
    target_file: str = setting(path="write")
    only_write: bool = setting("no_execution")

    def added(self) -> list[Field]:
        return [spec.field() for spec in self.output_fields]


def target_of(template: Document, mapping: Mapping) -> tuple[Editor, Target]:
    """Raises an error, placed at the mapping, if the template has no such step or key."""
    try:
        editor = template.step(mapping.step)
        target = editor.target(mapping.key)
    except GooseneckError as error:
        where = f"{template.definition.path.name} [{mapping.step}]"
        raise GooseneckError(f"{where}: {error.message}", mapping.at()) from None
    if target.shape.type == "array":
        target = Target((*target.path, EVERY), target.shape.item)
    if not target.shape.is_scalar or target.path.count(EVERY) > 1:
        raise GooseneckError(f"{mapping.key} is not one value or one column", mapping.at())
    return editor, target


def inject(template: Document, mapping: Mapping, rows: list[Record] | None) -> None:
    """Apply a mapping, with the rows of its source step or else its constant."""
    editor, target = target_of(template, mapping)
    is_column = EVERY in target.path
    try:
        if rows is None:
            count = max(len(editor[target]), 1) if is_column else 1
            values: list[Any] = [mapping.source_field] * count
        else:
            values = [
                _value(row, mapping.source_field) for row in (rows if is_column else rows[:1])
            ]
        # An empty value leaves the template's own in place.
        if is_column:
            pairs = zip(values, editor[target] + [None] * len(values), strict=False)
            editor[target] = [old if is_null(new) else new for new, old in pairs]
        elif values and not is_null(values[0]):
            editor[target] = values[0]
    except GooseneckError as error:
        where = f"{mapping.key} of {mapping.step!r}"
        raise GooseneckError(f"{where}: {error.message}", mapping.at()) from None


def _value(row: Record, name: str) -> Any:
    return row[name] if row.layout.field(name).type in ("Integer", "Boolean") else row.text(name)
