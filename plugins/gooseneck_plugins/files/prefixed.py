"""Codecs for the paths of Copy files, which Spoon saves after `EMPTY_DEST_URL-0-` or such."""

import re

from lxml.etree import SubElement, _Element

_MARKER = re.compile(r"^EMPTY_(SOURCE|DEST)_URL-\d+-")


class PrefixedPath:
    def __init__(self, tag: str) -> None:
        self.tag = tag

    def read(self, element: _Element) -> str:
        return _MARKER.sub("", element.findtext(self.tag) or "")

    def write(self, element: _Element, path: str) -> None:
        found = element.find(self.tag)
        (SubElement(element, self.tag) if found is None else found).text = path


SOURCE = PrefixedPath("source_filefolder")
DESTINATION = PrefixedPath("destination_filefolder")
