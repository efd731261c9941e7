from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from gooseneck_plugins.files.listing import FileSpec, list_files
from gooseneck_plugins.files.properties import read_properties
from gooseneck_plugins.rows import parser
from gooseneck_plugins.rows.specs import TrimmedField
from gooseneck_plugins.sdk import Layout, Raw, Row, Settings, Step, setting, step


class PropertyField(TrimmedField):
    column: Literal["key", "value"] = "key"
    repeat: bool = setting(unsupported=True)


class PropertyInput(Settings):
    file_type: Literal["property", "ini"] = setting(unsupported=["ini"])
    files: list[FileSpec] = setting("file", zipped=True)
    fields: list[PropertyField] = setting("fields/field")
    expand_values: bool = setting("resolvevaluevariable")
    add_to_result: bool = setting("isaddresult")
    limit: int = setting(unsupported=True)
    names_in_field: bool = setting("filefield", unsupported=True)
    add_file_name: bool = setting("include", unsupported=True)
    add_row_number: bool = setting("rownum", unsupported=True)
    short_name_field: Raw = setting("shortFileFieldName", unsupported=True)


@step("PropertyInput", effect="reads-files")
async def property_input(settings: PropertyInput, step: Step) -> None:
    """Property input: a row for each key of some properties files."""
    await step.start()
    step.declare(layout := Layout(spec.field() for spec in settings.fields))
    columns = [(spec.column == "value", parser(spec.field())) for spec in settings.fields]

    def rows(path: Path) -> Iterator[Row]:
        for key, value, at in read_properties(path):
            text = step.expand(value, at) if settings.expand_values else value
            step.counts["input"] += 1
            yield tuple(parse(text if is_value else key) for is_value, parse in columns)

    for path in list_files(settings.files):
        if settings.add_to_result:
            step.add_file(path)
        await step.emit_rows(layout, rows(path))
