"""A sheet's comments. Each has its text in one part, and its box in another."""

import re
from itertools import count

from gooseneck_plugins.steps.excel.xlsx.markup import add, add_text, area_of, child, escaped
from gooseneck_plugins.steps.excel.xlsx.package import SPREADSHEET
from gooseneck_plugins.steps.excel.xlsx.sheet import Sheet
from gooseneck_plugins.steps.excel.xlsx.workbook import Workbook

_ORDER = "authors commentList"
_DRAWING_TYPE = "application/vnd.openxmlformats-officedocument.vmlDrawing"
_SPACES = """xmlns:v="urn:schemas-microsoft-com:vml"
 xmlns:x="urn:schemas-microsoft-com:office:excel"
 xmlns:o="urn:schemas-microsoft-com:office:office\""""
_BOX_TYPE = f"""<v:shapetype {_SPACES} id="_x0000_t202" coordsize="21600,21600" o:spt="202"
 path="m,l,21600r21600,l21600,xe"><v:path o:connecttype="rect"/></v:shapetype>"""
_BOX = """<v:shape {spaces} id="_x0000_s{number}" type="#_x0000_t202" fillcolor="#ffffe1"
 style="position:absolute;width:108pt;height:60pt;visibility:hidden"><v:textbox/>
<x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/><x:AutoFill>False</x:AutoFill>
<x:Row>{row}</x:Row><x:Column>{column}</x:Column></x:ClientData></v:shape>"""


def add_comments(book: Workbook, part: str, sheet: Sheet, new: dict[str, tuple[str, str]]) -> None:
    """`new` has the text and the author by the cell's address."""
    package = book.package
    if not package.relations(part, "comments"):
        texts = package.create(
            "xl/comments.xml", book.empty("comments"), SPREADSHEET.format("comments")
        )
        package.relate(part, "comments", texts)
    root = package.xml(package.relations(part, "comments")[0].part)
    authors, comments = (child(root, name, _ORDER) for name in _ORDER.split())
    places = {author.text or "": place for place, author in enumerate(authors)}
    old = {comment.get("ref"): comment for comment in comments}
    for address, (text, author) in new.items():
        if (name := escaped(author)) not in places:
            places[name] = len(authors)
            add(authors, "author").text = name
        comment = old[address] if address in old else add(comments, "comment", ref=address)
        comment.set("authorId", str(places[name]))
        del comment[:]
        add_text(add(comment, "text"), text)
    _add_boxes(book, part, sheet, [address for address in new if address not in old])


def _add_boxes(book: Workbook, part: str, sheet: Sheet, addresses: list[str]) -> None:
    """As text, since Excel's own drawings are not always well-formed XML."""
    package, link = book.package, sheet.section("legacyDrawing")
    if not link.attrib:
        empty = f"<xml {_SPACES}></xml>".encode()
        new = package.create("xl/drawings/vmlDrawing.vml", empty, _DRAWING_TYPE)
        link.set(package.id_attribute, package.relate(part, "vmlDrawing", new))
    drawing = package.followed(part, link).part
    start, end, rest = package.read(drawing).rpartition(b"</")
    numbers = count(max(map(int, re.findall(rb"_x0000_s(\d+)", start)), default=1024) + 1)
    boxes = [_BOX_TYPE * (b'id="_x0000_t202"' not in start)]
    for rows, columns in map(area_of, addresses):
        boxes.append(
            _BOX.format(spaces=_SPACES, number=next(numbers), row=rows[0], column=columns[0])
        )
    package.write(drawing, start + "".join(boxes).encode() + end + rest)
