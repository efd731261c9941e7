from collections.abc import Callable
from typing import Any, NamedTuple

from gooseneck_plugins.files.text import codec_name
from gooseneck_plugins.rows import is_null
from gooseneck_plugins.rows.fields import NUMERIC, TEMPORAL
from gooseneck_plugins.rows.specs import TypeSetting
from gooseneck_plugins.sdk import Field, Layout, Raw, Row, Settings, Step, setting, step
from gooseneck_plugins.steps.xml.markup import checked_name, writer


class AddedField(Settings):
    name: Raw = setting(inject="OUTPUT_FIELD_NAME")
    element: Raw = setting(inject="OUTPUT_ELEMENT_NAME", doc="By default, the field's name.")
    type: TypeSetting = setting(inject="OUTPUT_TYPE")
    length: int = setting(default=-1, inject="OUTPUT_LENGTH")
    precision: int = setting(default=-1, inject="OUTPUT_PRECISION")
    format: Raw = setting(inject="OUTPUT_FORMAT")
    currency: Raw = setting(inject="OUTPUT_CURRENCY_SYMBOL")
    decimal: Raw = setting(inject="OUTPUT_DECIMAL_SYMBOL")
    group: Raw = setting(inject="OUTPUT_GROUPING_SYMBOL")
    null_text: Raw = setting("nullif", inject="OUTPUT_NULL_STRING")
    is_attribute: bool = setting("attribute", inject="OUTPUT_ATTRIBUTE")
    attribute_of: Raw = setting("attributeParentName", inject="OUTPUT_ATTRIBUTE_PARENT_NAME")


class AddXml(Settings):
    field: Raw = setting("valueName", inject="VALUE_NAME")
    root: Raw = setting("xml_repeat_element", inject="ROOT_NODE")
    encoding: Raw = setting(inject="ENCODING")
    omit_header: bool = setting("file/omitXMLheader", inject="OMIT_XML_HEADER")
    omit_nulls: bool = setting("file/omitNullValues", inject="OMIT_NULL_VALUES")
    fields: list[AddedField] = setting("fields/field")


@step("AddXML", effect="pure")
async def add_xml(settings: AddXml, step: Step) -> None:
    """Add XML: writes some of a row's fields as an XML fragment, in a new field."""
    incoming = await step.input.layout()
    layout = incoming.plus([Field(settings.field)])
    step.declare(layout)
    fragment = None
    async for batch in step.input:
        fragment = fragment or _Fragment(settings, incoming)
        await step.emit_rows(layout, step.each_row(batch, fragment.add_to))


class _Part(NamedTuple):
    position: int
    name: str
    write: Callable[[Any], str | None]
    null_text: str
    owner: str | None
    """For an attribute, the element that should get it."""


class _Fragment:
    def __init__(self, settings: AddXml, layout: Layout) -> None:
        self._root = checked_name(settings.root)
        self._omit_nulls = settings.omit_nulls
        self._codec = codec_name(settings.encoding)
        self._parts = [_part(spec, layout) for spec in settings.fields]
        encoding = settings.encoding or "UTF-8"
        header = f'<?xml version="1.0" encoding="{encoding}" standalone="no"?>'
        self._header = "" if settings.omit_header else header

    def add_to(self, row: Row) -> Row:
        root_attributes: dict[str, str] = {}
        attributes: dict[str | None, dict[str, str]] = {}
        children: list[tuple[str, dict[str, str], str]] = []
        for position, name, write, null_text, owner in self._parts:
            value = row[position]
            if not is_null(value):
                text = write(value) or ""
            elif self._omit_nulls:
                continue
            else:
                text = null_text
            if owner is not None:
                attributes.get(owner, root_attributes)[name] = text
                continue
            own: dict[str, str] = {}
            children.append((name, own, text))
            if name != self._root:
                attributes.setdefault(name, own)
        content = [child[2] if child[0] == self._root else _element(*child) for child in children]
        xml = self._header + _element(self._root, root_attributes, "".join(content))
        if not xml.isascii():
            xml = xml.encode(self._codec, "xmlcharrefreplace").decode(self._codec)
        return (*row, xml)


def _part(spec: AddedField, layout: Layout) -> _Part:
    field = layout.field(spec.name)
    if field.type in NUMERIC:
        mask = spec.format or "#,##0.###"
        field = Field(field.name, field.type, -1, -1, mask, spec.decimal, spec.group, spec.currency)
    elif field.type in TEMPORAL and spec.format:
        field = Field(field.name, "Date", mask=spec.format)
    return _Part(
        layout.position(spec.name),
        checked_name(spec.element or spec.name),
        writer(field, in_attribute=spec.is_attribute),
        writer(Field(spec.name), in_attribute=spec.is_attribute)(spec.null_text) or "",
        spec.attribute_of if spec.is_attribute else None,
    )


def _element(name: str, attributes: dict[str, str], content: str) -> str:
    start = name
    if attributes:
        start += "".join([f' {key}="{attributes[key]}"' for key in sorted(attributes)])
    return f"<{start}>{content}</{name}>" if content else f"<{start}/>"
