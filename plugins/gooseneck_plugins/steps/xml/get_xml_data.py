import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from gooseneck_plugins.files.document_reader import DocumentReader
from gooseneck_plugins.files.documents import Document, DocumentField, DocumentInput
from gooseneck_plugins.sdk import GooseneckError, Raw, RowError, Step, setting, step
from gooseneck_plugins.steps.xml import xpaths
from gooseneck_plugins.steps.xml.parsing import Element, Parser


class XmlField(DocumentField):
    xpath: str = ""
    kind: Literal["node", "attribute"] = setting("element_type", aliases={"attribut": "attribute"})
    result: Literal["valueof", "singlenode"] = setting(
        "result_type", doc="The node's text, or the node as XML."
    )
    repeat: bool = setting(absent=True)

    def full_path(self) -> str:
        above, slash, last = self.xpath.strip().rpartition("/")
        needs_mark = self.kind == "attribute" and not last.startswith("@")
        return above + slash + "@" * needs_mark + last


class GetXmlData(DocumentInput):
    source_field: Raw = setting("XmlField")
    field_is_file: bool = setting("IsAFile")
    field_is_url: bool = setting("readurl", only_if="from_field", unsupported=True)
    allow_no_files: bool = setting("doNotFailIfNoFile")
    skip_empty_files: bool = setting("IsIgnoreEmptyFile")
    add_file_name: bool = setting("include")
    add_row_number: bool = setting("rownum")
    loop: str = setting("loopxpath", doc="The XPath of the elements that each give a row.")
    prune_path: str = setting("prunePath", doc="Elements to read one at a time, for large files.")
    namespace_aware: bool = setting("namespaceaware")
    ignore_comments: bool = setting("ignorecomments")
    use_tokens: bool = setting("usetoken", doc="Whether `@_name-` stands for an earlier field.")
    validate: bool = setting("validating", unsupported=True)
    fields: list[XmlField] = setting("fields/field")


@step("getXMLData", effect="reads-files", sets=())
async def get_xml_data(settings: GetXmlData, step: Step) -> None:
    """Get data from XML: a row for each element that an XPath finds in a file or a field."""
    await _Reader(settings, step).run()


class _Reader(DocumentReader[GetXmlData]):
    error_code = "GetXMLData001"
    expands_file_names = True

    def __init__(self, settings: GetXmlData, step: Step) -> None:
        super().__init__(settings, step, settings.fields)
        if not settings.loop.strip():
            raise GooseneckError("no loop XPath is given", settings.at("loop"))
        self._parser = Parser(drop_comments=settings.ignore_comments)
        self._loop = _absolute(settings.loop)
        self._paths = [spec.full_path() for spec in settings.fields]
        if self._loop == "/":
            # lxml cannot start from the document itself.
            self._loop = "/*"
            self._paths = [re.sub(r"^(?=[\w*.][^(]*$)", "/", path) for path in self._paths]
        self._has_prefixes = any(map(xpaths.PREFIXED.search, [self._loop, *self._paths]))
        self._prune = self._usable_prune_path()
        self._compile({})

    def records(self, document: Document) -> Iterator[list[str | None]]:
        for node in self._streamed(document) if self._prune else self._found(document):
            if isinstance(node, str):
                message = f"the loop XPath {self._loop!r} finds text; end it at an element"
                raise GooseneckError(message, self.settings.at("loop"))
            self.line = node.sourceline
            children = {child.tag: child for child in reversed(node)}
            cells: list[str | None] = []
            for select in self._selectors:
                cells.append(select(node, children, cells))
            yield cells

    def _found(self, document: Document) -> Iterable[Element]:
        root = self._parser.root(document)
        if self._has_prefixes and (prefixes := xpaths.declared_prefixes(root)) != self._prefixes:
            self._compile(prefixes)
        if self.settings.namespace_aware:
            xpaths.drop_default_namespaces(root)
        nodes = self._find(root)
        if not isinstance(nodes, list):
            raise RowError(f"the loop XPath {self._loop!r} gives a value instead of elements")
        if not nodes and str(root.tag).startswith("{") and root.prefix is None:
            hint = "it has a default namespace, so plain names need namespace_aware"
            self.step.warn(f"{self._loop} finds nothing in {document.place()}: {hint}")
        return nodes

    def _streamed(self, document: Document) -> Iterator[Element]:
        below = self._loop.removeprefix(self._prune)
        find = xpaths.XPath(f".{below}", {})
        for element in self._parser.stream(document, self._prune):
            yield from find(element) if below else [element]

    def _usable_prune_path(self) -> str:
        """Pruning only saves memory, so where it cannot apply the whole file is read."""
        settings, path = self.settings, _absolute(self.settings.prune_path)
        is_plain = re.fullmatch(f"(/{xpaths.NAME})+", path) and "|" not in self._loop
        needs_whole = settings.from_field or settings.namespace_aware or self._has_prefixes
        holds_loop = f"{self._loop}/".startswith(f"{path}/")
        return path if is_plain and holds_loop and not needs_whole else ""

    def _compile(self, prefixes: Mapping[str, str]) -> None:
        self._prefixes = prefixes
        self._find = xpaths.XPath(self._loop, prefixes)
        gives_null = self.step.engine.globals.text("KETTLE_XML_MISSING_TAG_YIELDS_NULL_VALUE")
        names = [spec.name for spec in self.fields]
        self._selectors = [
            xpaths.selector(
                self._paths[at],
                prefixes,
                as_xml=spec.result == "singlenode",
                missing=None if gives_null in ("Y", "y") else "",
                tokens=names[:at] if self.settings.use_tokens else None,
            )
            for at, spec in enumerate(self.settings.fields)
        ]


def _absolute(path: str) -> str:
    return "/" + path.strip().removeprefix("/")
