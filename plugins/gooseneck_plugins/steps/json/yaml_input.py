from collections.abc import Iterator
from datetime import date, datetime
from math import inf
from typing import Any

from gooseneck_plugins.files.document_reader import DocumentReader
from gooseneck_plugins.files.documents import Document, DocumentField, DocumentInput
from gooseneck_plugins.rows.convert import Convert
from gooseneck_plugins.rows.instants import as_date, local
from gooseneck_plugins.sdk import Field, Raw, RowError, Step, setting, step
from gooseneck_plugins.steps.json.values import value_converter


class YamlField(DocumentField):
    key: str = setting("path", doc="A key at the top of the document; none for all of it.")


class YamlInput(DocumentInput):
    source_field: Raw = setting("YamlField")
    field_is_file: bool = setting("IsAFile")
    allow_no_files: bool = setting("doNotFailIfNoFile")
    skip_empty_files: bool = setting("IsIgnoreEmptyFile")
    add_file_name: bool = setting("include")
    add_row_number: bool = setting("rownum")
    fields: list[YamlField] = setting("fields/field")


@step("YamlInput", effect="reads-files", sets=(), needs={"yaml": "PyYAML"})
async def yaml_input(settings: YamlInput, step: Step) -> None:
    """YAML input: a row for each document, or each item of a list. What is nested stays YAML."""
    await _Reader(settings, step, settings.fields).run()


class _Reader(DocumentReader[YamlInput]):
    error_code = "YamlInput001"

    def converter(self, field: Field) -> Convert:
        from_value = value_converter(field)

        def convert(value: Any) -> Any:
            if isinstance(value, date) and field.type == "Date":
                moment = datetime.fromisoformat(value.isoformat())
                return as_date(local(moment))
            if isinstance(value, bytes) and field.type == "Binary":
                return value
            if isinstance(value, date):
                return from_value(value.isoformat())
            return from_value(_flow_text(value) if isinstance(value, dict | list) else value)

        return convert

    def records(self, document: Document) -> Iterator[list[Any]]:
        keys = [spec.key for spec in self.settings.fields]
        for content in _documents(document):
            items = content if isinstance(content, list) else [content]
            for item in items:
                if len(items) == 1 and isinstance(item, dict):
                    named = {str(key): value for key, value in item.items()}
                    yield [named.get(key) if key else item for key in keys]
                elif item is not None:
                    yield [None if at else item for at in range(len(keys))]


def _documents(document: Document) -> Iterator[Any]:
    import yaml  # type: ignore[import-untyped]

    try:
        yield from yaml.load_all(document.read(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        reason = getattr(error, "problem", error)
        raise RowError(f"{document.place(mark and mark.line + 1)}: broken YAML: {reason}") from None


def _flow_text(value: Any) -> str:
    import yaml

    options = {"default_flow_style": True, "sort_keys": False, "allow_unicode": True, "width": inf}
    return str(yaml.safe_dump(value, **options)).removesuffix("\n")
