"""A workbook's list of sheets, and what else belongs to it as a whole."""

import re

from lxml import etree

from gooseneck_plugins.sdk import GooseneckError
from gooseneck_plugins.steps.excel.xlsx.markup import Element, add, child, remove
from gooseneck_plugins.steps.excel.xlsx.package import SPREADSHEET, Package

_ORDER = """fileVersion fileSharing workbookPr AlternateContent revisionPtr workbookProtection
    bookViews sheets functionGroups externalReferences definedNames calcPr"""
_COPIED = {"drawing", "vmlDrawing", "comments", "printerSettings", "image"}
"""The rest have a name or number that must be the only one in the workbook."""
_WITH_FORMULAS = re.compile(r".*/(worksheets|charts|tables|pivotCache)/(?!.*Records)[^/]*\.xml")
_SELECTED = re.compile(rb"""(<(?:\w+:)?sheetView\b[^>]*?)\stabSelected=["'](?:1|true)["']""")


class Workbook:
    """A sheet is given as its entry in the list."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.root = package.xml(package.main)
        self.sheets = self.root.findall("{*}sheets/{*}sheet")
        self.names = self.root.findall("{*}definedNames/{*}definedName")
        if not self.sheets:
            raise ValueError("no sheets")
        self.from_1904 = any(
            one.get("date1904") in ("1", "true") for one in self.root.iterfind("{*}workbookPr")
        )
        for entry in package.type_entries(package.main):
            if entry.get("ContentType") == SPREADSHEET.format("template.main"):
                entry.set("ContentType", SPREADSHEET.format("sheet.main"))

    def find(self, name: str) -> Element | None:
        for sheet in self.sheets:
            if sheet.attrib["name"].lower() == name.lower():
                if self.package.followed(self.package.main, sheet).kind != "worksheet":
                    raise GooseneckError(f"the sheet {name!r} has no cells")
                return sheet
        return None

    def part_of(self, sheet: Element) -> str:
        return self.package.followed(self.package.main, sheet).part

    def empty(self, tag: str, inside: str = "") -> bytes:
        """The content of a new part."""
        return f'<{tag} xmlns="{etree.QName(self.root).namespace}">{inside}</{tag}>'.encode()

    def new_sheet(self, name: str, template: Element | None, old: Element | None) -> Element:
        """At the end, or in the place of `old`."""
        package = self.package
        if template is None:
            content = self.empty("worksheet", "<sheetData/>")
            part = package.create(
                "xl/worksheets/sheet.xml", content, SPREADSHEET.format("worksheet")
            )
        else:
            part = self._copy(template)
        if (sheet := old) is None:
            number = max(int(one.attrib["sheetId"]) for one in self.sheets) + 1
            sheet = add(child(self.root, "sheets", _ORDER), "sheet", name=name, sheetId=str(number))
            self.sheets.append(sheet)
        relation = package.relate(package.main, "worksheet", part)
        if old is not None:
            self._clear(old)
        sheet.attrib.update({"name": name, package.id_attribute: relation})
        return sheet

    def activate(self, sheet: Element, *, always: bool) -> bool:
        """Unless `always`, only in the place of a hidden one. Tells whether it is now active."""
        view = self.root.find("{*}bookViews/{*}workbookView")
        active = min(0 if view is None else int(view.get("activeTab", 0)), len(self.sheets) - 1)
        if not always and self.sheets[active].get("state", "visible") == "visible":
            return self.sheets[active] is sheet
        view = child(child(self.root, "bookViews", _ORDER), "workbookView")
        view.set("activeTab", str(self.sheets.index(sheet)))
        # What is typed into one of several selected sheets goes into them all.
        for other in self.sheets:
            if other is not sheet:
                self._deselect(self.part_of(other))
        return True

    def recalculate_on_opening(self) -> None:
        child(self.root, "calcPr", _ORDER).set("fullCalcOnLoad", "1")

    def forget_formula_order(self) -> None:
        """Excel works it out anew, but rejects one that lists a cell with no formula."""
        for relation in self.package.relations(self.package.main, "calcChain"):
            self.package.drop(relation)

    def mentions(self, pattern: str) -> bool:
        """Whether a formula, a chart or a pivot table may hold this, as XML spells it."""
        search = re.compile(pattern.encode(), re.IGNORECASE).search
        return any(search(self.package.read(part)) for part in self.parts_with_formulas())

    def parts_with_formulas(self) -> list[str]:
        return [self.package.main, *filter(_WITH_FORMULAS.fullmatch, self.package)]

    def _copy(self, template: Element) -> str:
        package = self.package
        for relation in package.relations(source := self.part_of(template)):
            if relation.kind not in _COPIED:
                raise GooseneckError(f"a copy of the template sheet would lose {relation.part}")
        self._deselect(part := package.copy(source))
        for properties in package.xml(part).iterfind("{*}sheetPr"):
            properties.attrib.pop("codeName", "")
        return part

    def _clear(self, sheet: Element) -> None:
        package, part = self.package, self.part_of(sheet)
        tables = [package.xml(one.part).attrib for one in package.relations(part, "table")]
        if package.relations(part, "slicer") or package.relations(part, "timeline"):
            raise GooseneckError("a sheet with slicers cannot be replaced")
        package.drop(package.followed(package.main, sheet))
        for name in (table["displayName"] for table in tables):
            spelt = re.escape(name)
            if self.mentions(rf'\b{spelt}\[|[(,]{spelt}[,)]|<worksheetSource[^>]* name="{spelt}"'):
                raise GooseneckError(
                    f"replacing the sheet would lose the table {name}, still in use"
                )
        sheet.attrib.pop("state", "")
        place = str(self.sheets.index(sheet))
        own = (name for name in self.names if name.get("localSheetId") == place)
        remove(*(name for name in own if name.attrib["name"].startswith("_xlnm.")))
        remove(*(names for names in self.root.findall("{*}definedNames") if not len(names)))
        self.forget_formula_order()

    def _deselect(self, part: str) -> None:
        self.package.write(part, _SELECTED.sub(rb"\1", self.package.read(part)))
