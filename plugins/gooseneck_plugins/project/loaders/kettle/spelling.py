"""Saving a tree in the bytes of the file that it came from, wherever it still says the same.

XML can spell one thing in many ways: `&#x2f;` or `/`, `<a></a>` or `<a/>`, CRLF or LF.
"""

import re
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from lxml import etree

from gooseneck.errors import LoadError
from gooseneck_plugins.project.loaders.kettle.tree import Element, content_of, parse

_IN_TAG = r"""(?:[^>"']++|"[^"]*"|'[^']*')*+"""
_TEXT = r"(?:[^<]++|<!\[CDATA\[.*?\]\]>)"
# A comment, an instruction, text, an element with no children, or a tag.
_PIECE = re.compile(
    rf"<!--.*?-->|<\?.*?\?>|{_TEXT}++|<(?!/){_IN_TAG}(?<!/)>{_TEXT}*+</[^>]*>|<{_IN_TAG}>",
    re.DOTALL,
)


def spelt_as(original: Element, changed: Element) -> bytes | None:
    """None if no bytes were found that read back as `changed`."""
    content, before, after = content_of(original), _plain(original), _plain(changed)
    if before == after:
        return content
    encoding = original.getroottree().docinfo.encoding or "utf-8"
    with suppress(LookupError, ValueError, LoadError):
        text = _spliced(content.decode(encoding), before, after)
        spliced = text.encode(encoding, "xmlcharrefreplace")
        if _plain(parse(spliced, Path())) == after:
            return spliced
    return None


def _plain(root: Element) -> str:
    return etree.tostring(root, encoding="unicode")


def _spliced(text: str, before: str, after: str) -> str:
    """From the root's tag on, `text` and `before` are the same pieces in two spellings."""
    pieces, old, new = (_PIECE.findall(one) for one in (text, before, after))
    start = [bool(re.match(r"<\w", piece)) for piece in pieces].index(True)
    end = start + len(old)
    kept = pieces[start:end]
    spellings = dict(zip(old, kept, strict=True))
    line_end = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    spelt = [spellings.get(piece) or piece.replace("\n", line_end) for piece in new]
    # Equal pieces may be spelt differently, so each that stayed in place gets its own spelling.
    for old_at, new_at, size in SequenceMatcher(None, old, new).get_matching_blocks():
        spelt[new_at : new_at + size] = kept[old_at : old_at + size]
    return "".join([*pieces[:start], *spelt, *pieces[end:]])
