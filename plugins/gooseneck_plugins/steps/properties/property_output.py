from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.base.paths import expand_path
from gooseneck_plugins.base.properties import read_properties, write_properties
from gooseneck_plugins.files.naming import OutputName
from gooseneck_plugins.sdk import Raw, Record, Row, RowError, Step, setting, step


class PropertyOutput(OutputName):
    filename: str = setting("file/name", path="write", only_if="!name_in_field")
    name_in_field: bool = setting("fileNameInField")
    name_field: str = setting("fileNameField", only_if="name_in_field")
    key_field: Raw = setting("keyfield")
    value_field: Raw = setting("valuefield")
    comment: str = ""
    create_folder: bool = setting("file/create_parent_folder")
    append: bool = setting("file/append", doc="Keep the file's other keys.")
    add_to_result: bool = setting("file/AddToResult")


@step("PropertyOutput", effect="writes", sets=())
async def property_output(settings: PropertyOutput, step: Step) -> None:
    """Properties output: a key for each row. Of rows with the same key, the first is kept."""
    layout = await step.input.layout()
    files: dict[FilePath, dict[str, str]] = {}
    paths: dict[str, FilePath] = {}

    def path_for(record: Record) -> FilePath:
        name = record.text(settings.name_field) or "" if settings.name_in_field else ""
        if name not in paths:
            fixed = settings.stem(step.copy) + settings.suffix * bool(settings.filename)
            paths[name] = step.path(
                expand_path(step, name, "write") if settings.name_in_field else fixed
            )
        return paths[name]

    def collect(row: Row) -> Row | None:
        record = Record(layout, row)
        properties = files.setdefault(path_for(record), {})
        key = record.text(settings.key_field)
        if key is None:
            raise RowError(f"field {settings.key_field!r} holds no key", settings.key_field)
        if key in properties:
            return None
        properties[key] = record.text(settings.value_field) or ""
        step.counts["output"] += 1
        return row

    await step.map_rows(layout, collect, "PROPSOUTPUTO001")
    for path, properties in files.items():
        old = read_properties(path) if settings.append and path.exists() else []
        merged = {key: text for key, text, _ in old} | properties
        with step.output_file(path, create_folder=settings.create_folder) as output:
            output.stream.write(write_properties(merged, settings.comment))
        if settings.add_to_result:
            step.add_file(path)
