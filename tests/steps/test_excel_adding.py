"""Adding to a workbook keeps what it holds."""

import posixpath
import re
import warnings
from datetime import datetime
from zipfile import ZipFile

import openpyxl
import pytest
import xlrd
import xlsxwriter
import xlwt
from lxml import etree

LISTS = {"[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}
FIRST = "xl/worksheets/sheet1.xml"
REUSE = {"sheet": "A", "if_sheet_exists": "reuse"}
NOTED = [{"name": "a", "link_field": "a", "comment_field": "a"}]


def add(kit, rows=({"a": "x"},), **settings):
    settings = {"filename": "o", "if_file_exists": "reuse", "sheet": "New", **settings}
    return kit.step("TypeExitExcelWriterStep", settings, list(rows))


def added(kit, *rows, **settings):
    report = add(kit, *rows, **settings)
    assert report.success, report.error
    found = parts(kit)
    for name, content in found.items():
        if name.endswith((".xml", ".rels", ".vml")):
            for one in etree.fromstring(content):
                folder = posixpath.dirname(posixpath.dirname(name))
                if (target := one.get("Target") or one.get("PartName")) and not one.get(
                    "TargetMode"
                ):
                    assert posixpath.normpath(posixpath.join("/", folder, target))[1:] in found
    with warnings.catch_warnings(action="ignore"):  # Of what this reader would drop.
        return openpyxl.load_workbook(kit.folder / "o.xlsx")


def parts(kit):
    with ZipFile(kit.folder / "o.xlsx") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def make(kit, fill, edits=(), **options):
    with xlsxwriter.Workbook(kit.folder / "o.xlsx", options) as book:
        fill(book, book.add_worksheet("A"))
    made = parts(kit)
    for old, new in edits:
        made[FIRST], count = re.subn(old, new, made[FIRST])
        assert count
    with ZipFile(kit.folder / "o.xlsx", "w") as archive:
        for name, content in made.items():
            archive.writestr(name, content)
    return made


def rich(book, sheet):
    day = book.add_format({"num_format": "yyyy-mm-dd"})
    sheet.write_row("A1", [60, 1e9, -1, 0.30000000000000004], day)
    sheet.write("A2", "a_x0020_b")
    sheet.merge_range("A3:B3", "merged")
    sheet.write("B3", "hidden")
    sheet.write_comment("A1", "old")
    sheet.insert_textbox("F2", "note")
    sheet.conditional_format("A1:D1", {"type": "data_bar", "data_bar_2010": True})
    sheet.add_sparkline("E1", {"range": "A1:D1"})
    chart = book.add_chart({"type": "line"})
    chart.add_series({"values": "=A!$A$1:$D$1"})
    sheet.insert_chart("F9", chart)


def test_other_parts_are_kept_byte_for_byte(kit):
    before = make(kit, rich)
    book = added(kit, [{"a": datetime(2020, 1, 2)}])
    after = parts(kit)
    assert {name for name in before if before[name] != after[name]} == LISTS
    assert book["New"]["A1"].value == datetime(2020, 1, 2)


def test_the_written_sheet_keeps_all_but_the_written_cells(kit):
    before = make(kit, rich)
    book = added(kit, start_cell="C3", fields=NOTED, auto_size=True, protect=True, **REUSE)
    sheet, old = book["A"], before[FIRST]
    assert (sheet["A1"].comment.text, sheet["C3"].comment.text) == ("old", "x")
    assert (sheet["C3"].hyperlink.target, sheet["C3"].font.u) == ("x", "single")
    assert (sheet.protection.sheet, sheet.column_dimensions["C"].width) == (True, 3)
    for piece in [*re.findall(rb"<c .*?</c>", old), old[old.rindex(b"<extLst>") :]]:
        assert piece in parts(kit)[FIRST]


def test_cells_and_rows_go_between_those_that_exist(kit):
    def fill(_, sheet):
        sheet.write_row("A1", [1, 2])
        sheet.write_row("C4", [3, 4])

    make(kit, fill, [(rb' r="(1|A1|B1|D4)"', b"")])
    sheet = added(kit, [{"a": 5}, {"a": 6}, {"a": 7}], start_cell="B2", **REUSE)["A"]
    assert re.findall(rb"<v>(.)", parts(kit)[FIRST]) == [b"1", b"2", b"5", b"6", b"7", b"3", b"4"]
    assert [cell.value for cell in sheet[4]] == [None, 7, 3, 4]
    assert b'<dimension ref="A1:D4"' in parts(kit)[FIRST]


def test_text_is_written_exactly(kit):
    make(kit, rich)
    rows = [{"a": text} for text in ("a_x0041_b", "x\x01y", " l\r\n", "<&>")]
    added(kit, rows)
    settings = {"files": [{"name": "o.xlsx"}], "sheets": [{"name": "New"}]}
    fields = [{"name": "a", "type": "String"}]
    assert kit.step("ExcelInput", {**settings, "fields": fields}).rows == rows


def test_styles_are_reused_and_dates_follow_the_book(kit):
    make(kit, rich, date_1904=True)
    rows = [{"a": datetime(2020, 1, 2)}]
    added(kit, rows)
    styles = parts(kit)["xl/styles.xml"]
    fields = [{"name": "a", "style_cell": "A!$A$1"}]
    cell = added(kit, rows, sheet="Like", fields=fields)["Like"]["A1"]
    assert (cell.value, cell.number_format) == (rows[0]["a"], "yyyy-mm-dd")
    added(kit, rows, sheet="Again")
    assert parts(kit)["xl/styles.xml"] == styles


def test_a_template_sheet_is_copied_with_its_drawings(kit):
    make(kit, rich)
    book = added(kit, use_template_sheet=True, template_sheet="A", hide_template_sheet=True)
    assert {"xl/charts/chart2.xml", "xl/comments2.xml"} <= set(parts(kit))
    assert [(one.sheet_state, bool(one.sheet_view.tabSelected)) for one in book] == [
        ("hidden", False),
        ("visible", True),
    ]
    assert (book.active.title, book.active["A1"].value) == ("New", "x")


def test_a_replaced_sheet_takes_its_parts_with_it(kit):
    make(kit, rich)
    assert list(added(kit, sheet="A")["A"].values) == [("x",)]
    assert not [name for name in parts(kit) if re.search("chart|comment|drawing", name)]


def test_a_shared_formula_outlives_its_first_cell(kit):
    edits = [
        (b"<f>B1", b'<f t="shared" si="0" ref="A1:A2">B1'),
        (b"<f>B2", b'<f t="shared" si="0">'),
    ]
    make(kit, lambda _, sheet: sheet.write_column("A1", ["=B1", "=B2"]), edits)
    assert list(added(kit, **REUSE)["A"].values) == [("x",), ("=B2",)]


@pytest.mark.parametrize(
    ("formula", "here", "elsewhere"),
    [
        ("SUM(B1:$B$3)+B1", "SUM(B1:$B$5)+B1", "SUM(B1:$B$3)+B1"),
        ("A!B2+'A'!2:3+AA!B2", "A!B4+'A'!4:5+AA!B2", "A!B4+'A'!4:5+AA!B2"),
        ("A!B2:B1048576", "A!B4:B1048576", "A!B4:B1048576"),
        ('LOG10(2)&"A!B2"&YTD20&T[B2]&[1]A!B2&1E5', None, None),
    ],
)
def test_formulas_follow_rows_that_are_pushed_down(kit, formula, here, elsewhere):
    def fill(book, sheet):
        sheet.write("A3", f"={formula}")
        book.add_worksheet("B").write("A1", f"={formula}")

    make(kit, fill)
    book = added(kit, [{"a": 1}, {"a": 2}], existing_rows="push", start_cell="A2", **REUSE)
    assert book["A"]["A5"].value == f"={here or formula}"
    assert book["B"]["A1"].value == f"={elsewhere or formula}"


def test_ranges_and_drawings_follow_rows_that_are_pushed_down(kit):
    def fill(book, sheet):
        rich(book, sheet)
        sheet.print_area("A1:D3")

    make(kit, fill)
    sheet, found = added(kit, existing_rows="push", **REUSE)["A"], parts(kit)
    assert (sheet["A1"].value, sheet["A2"].comment.text) == ("x", "old")
    assert (str(sheet.merged_cells), sheet.print_area) == ("A4:B4", "'A'!$A$2:$D$4")
    assert re.findall(rb"(?:sqref=\"|<xm:\w+>)([\w!:]+)", found[FIRST]) == [
        *(b"A2:D2", b"A2:D2", b"A!A2:D2", b"E2")
    ]
    assert b"A!$A$2:$D$2" in found["xl/charts/chart1.xml"]
    assert b"<xdr:row>9<" in found["xl/drawings/drawing1.xml"]
    assert b"<x:Row>1<" in found["xl/drawings/vmlDrawing1.vml"]


def table(book, sheet):
    sheet.add_table("A1:B3", {"name": "Sales", "columns": [{"header": "n"}, {"header": "m"}]})
    book.add_worksheet("B").write("A1", "=SUM(Sales[n])")


def test_a_table_follows_its_headings(kit):
    make(kit, table)
    assert added(kit, start_cell="B1", **REUSE)["A"].tables["Sales"].column_names == ["n", "x"]


@pytest.mark.parametrize(
    ("fill", "settings", "message"),
    [
        (table, REUSE, "the table heading 'n'"),
        (table, {"sheet": "A"}, "would lose the table Sales"),
        (table, {"use_template_sheet": True, "template_sheet": "A"}, "would lose xl/tables"),
        (lambda _, sheet: sheet.write_array_formula("A1:A2", "{=B1:B2}"), REUSE, "array formula"),
    ],
)
def test_what_would_be_lost_is_refused(kit, fill, settings, message):
    before = make(kit, fill)
    assert message in add(kit, **settings).error
    assert parts(kit) == before


def test_a_file_that_is_no_workbook_is_named(kit):
    kit.write("o.xlsx", "a;b")
    assert "o.xlsx: this is not an .xlsx workbook" in add(kit).error


def test_an_xls_sheet_keeps_its_page_setup_protection_and_looks(kit):
    book, path = xlwt.Workbook(), kit.folder / "o.xls"
    book.set_colour_RGB(0x21, 1, 2, 3)
    book.add_sheet("Before")
    sheet = book.add_sheet("A", cell_overwrite_ok=True)
    sheet.write_merge(0, 0, 0, 1, True)
    sheet.write(0, 1, "hidden")
    sheet.write_rich_text(1, 0, ["plain ", ("bold", xlwt.easyfont("bold true"))])
    sheet.col(7).width, sheet.row(9).hidden = 999, True
    sheet.header_str, sheet.left_margin, sheet.protect, sheet.password = b"Draft", 2.5, True, "pw"
    book.save(path)
    records = [
        xlwt.BIFFRecords.HeaderRecord(b"Draft"),
        xlwt.BIFFRecords.LeftMarginRecord(2.5),
        xlwt.BIFFRecords.ProtectRecord(1),
        xlwt.BIFFRecords.PasswordRecord("pw"),
    ]
    for _ in range(2):
        assert add(kit, extension="xls").success
    assert [path.read_bytes().count(record.get()) for record in records] == [1] * 4
    found = xlrd.open_workbook(path, formatting_info=True)
    assert found.countries == (1, 1)
    sheet = found.sheet_by_name("A")
    assert [(cell.ctype, cell.value) for cell in sheet.row(0)] == [(4, True), (1, "hidden")]
    assert (sheet.merged_cells, found.colour_map[0x21]) == ([(0, 1, 0, 2)], (1, 2, 3))
    assert (sheet.colinfo_map[7].width, sheet.rowinfo_map[9].hidden) == (999, True)
    start, font = sheet.rich_text_runlist_map[1, 0][-1]
    assert (start, found.font_list[font].bold) == (6, True)


def test_a_protected_xls_workbook_is_refused(kit):
    book = xlwt.Workbook()
    book.add_sheet("A")
    book.protect = True
    book.save(kit.folder / "o.xls")
    assert "its protection would be lost" in add(kit, extension="xls").error
