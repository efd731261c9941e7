"""Parsing users' XML. Nothing outside the document is ever read: no entity, DTD or address."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lxml import etree

from gooseneck.errors import as_error
from gooseneck_plugins.base.file_path import FilePath
from gooseneck_plugins.files.documents import Document
from gooseneck_plugins.sdk import RowError

Element = etree._Element

_SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": True,
}


class _LocalOnly(etree.Resolver):
    """For what a schema or a stylesheet includes."""

    def resolve(self, url: str | None, _: str | None, context: object) -> Any:
        is_remote = "://" in (url or "") and not (url or "").startswith("file:")
        return self.resolve_string("", context) if is_remote else None


class Parser:
    def __init__(self, *, drop_comments: bool = False) -> None:
        self._options: dict[str, Any] = _SAFE | {
            "remove_comments": drop_comments,
            "strip_cdata": False,
        }
        self._for_files: etree.XMLParser = etree.XMLParser(**self._options)
        # Text from a field is decoded already, whatever its declaration says.
        self._for_text: etree.XMLParser = etree.XMLParser(encoding="utf-8", **self._options)
        for parser in (self._for_files, self._for_text):
            parser.resolvers.add(_LocalOnly())

    def root(self, document: Document) -> Element:
        with _worded(document):
            if document.path is None:
                return etree.fromstring(document.text.encode(), self._for_text)
            content = document.path.read_bytes()
            return etree.fromstring(content, self._for_files, base_url=_base_url(document.path))

    def stream(self, document: Document, path: str) -> Iterator[Element]:
        """The elements at a plain path such as `/a/b`, each dropped once the next is read."""
        *above, name = path.strip("/").split("/")
        above.reverse()
        done: Any = None
        with _worded(document), document.file.open("rb") as file:
            for _, element in etree.iterparse(file, tag=name, **self._options):
                if [ancestor.tag for ancestor in element.iterancestors()] == above:
                    if done is not None:
                        done.getparent().remove(done)
                    yield element
                    done = element


@contextmanager
def _worded(document: Document) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        reason = error.msg.partition(", line ")[0].strip()
        raise RowError(f"{document.place(error.lineno)}: broken XML: {reason}") from None
    except OSError as error:
        raise RowError(as_error(error).message) from None


def _base_url(path: FilePath) -> str:
    return local.as_uri() if (local := path.local) else path.url
