import zipfile
from datetime import datetime

import pytest

from gooseneck_plugins.testing.build import node

SHOP = """<shop name="Quay">
 <order id="1"><line sku="a"><qty>2</qty><note> tea <b>pot</b></note></line></order>
 <order id="2"><line><qty/></line><line sku="c"><qty>7</qty></line></order>
</shop>"""


def read(kit, xml, loop, fields, error_hop=False, **settings):
    fields = [{"name": one, "xpath": one} if isinstance(one, str) else one for one in fields]
    files = [{"name": str(kit.write("in.xml", xml))}]
    settings = {"files": files, "loop": loop, "fields": fields, **settings}
    return kit.step("getXMLData", settings, error_hop=error_hop)


def values(report):
    assert report.success, report.error
    return [tuple(row.values()) for row in report.rows]


@pytest.mark.parametrize("prune_path", ["", "/shop/order", "shop/order/line", "//line"])
def test_paths_reach_children_attributes_and_parents(kit, prune_path):
    fields = [
        "/shop/@name",
        {"name": "id", "xpath": "../id", "kind": "attribute"},
        {"name": "sku", "xpath": "@sku", "repeat": True},
        {"name": "qty", "xpath": "qty", "type": "Integer"},
        "note",
    ]
    assert values(read(kit, SHOP, "/shop/order/line", fields, prune_path=prune_path)) == [
        ("Quay", "1", "a", 2, " tea pot"),
        ("Quay", "2", "a", None, ""),
        ("Quay", "2", "c", 7, ""),
    ]


def test_xml_in_a_field_keeps_its_row_and_is_numbered_and_limited(kit):
    settings = {"from_field": True, "source_field": "x", "loop": "/a/b", "limit": 3}
    settings |= {"add_row_number": True, "row_number_field": "n"}
    settings["fields"] = [{"name": "b", "xpath": ".", "result": "singlenode"}]
    rows = [{"x": '<?xml version="1.0" encoding="ISO-8859-1"?><a><b>é</b>,<b/></a>'}] * 3
    report = kit.step("getXMLData", settings, rows)
    assert [row[1:] for row in values(report)] == [("<b>é</b>", 1), ("<b/>", 2), ("<b>é</b>", 3)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("sum(v)", "3000000000.5"),
        ("concat('#', k + 1)", "#12345678902"),
        ("number(p)", "1.14"),
        ("0.1 + 0.2", "0.30000000000000004"),
        ("1 div k div k", "0.00000000000000000000656100011835"),
        ("-1 div 0", "-Infinity"),
        ("number(n)", "NaN"),
        ("div div (count(v) * 1)", "3"),
        ("(p > 1) * 5", "5"),
        ("v[. > 1 and . != 2] - -1", "3000000001"),
        ("upper-case(n)", "AB"),
        ("lower-case(*[ends-with(name(), 'n')])", "ab"),
    ],
)
def test_numbers_and_functions_are_as_in_kettle(kit, path, text):
    xml = "<r><v>3000000000</v><v>.5</v><k>12345678901</k><p>1.14</p><div>6</div><n>aB</n></r>"
    assert values(read(kit, xml, "/r", [path])) == [(text,)]


def test_the_loop_can_be_the_document(kit):
    assert values(read(kit, SHOP, "/", ["shop/@name", "count(//line)"])) == [("Quay", "3")]


def test_a_default_namespace_is_read_when_aware_and_pointed_out_when_not(kit):
    xml = '<a xmlns="urn:a" xmlns:p="urn:p"><b><c>1</c><p:d>2</p:d></b></a>'
    assert values(read(kit, xml, "/a/b", ["c", "p:d"], namespace_aware=True)) == [("1", "2")]
    assert "default namespace" in "".join(read(kit, xml, "/a/b", ["c"]).log)


def test_a_token_is_a_value_even_if_it_holds_quotes(kit):
    xml = """<a><use key="x' or '1'='1"/><use key="k"/><def key="k">found</def></a>"""
    fields = [{"name": "key", "xpath": "@key"}, {"name": "v", "xpath": "../def[@key=@_key-]"}]
    assert read(kit, xml, "/a/use", fields, use_tokens=True).column("v") == ["", "found"]


def test_a_misfit_names_its_file_and_line_or_takes_the_error_hop(kit):
    xml = "<a>\n<b>1</b>\n<b>x</b>\n</a>"
    fields = [".", {"name": "n", "xpath": ".", "type": "Integer"}]
    assert "in.xml:3: field 'n': cannot read 'x'" in read(kit, xml, "/a/b", fields).error
    report = read(kit, xml, "/a/b", fields, error_hop=True)
    assert (report.column("n"), report.targets["rejected"][0]["."]) == ([1], "x")


def test_broken_xml_and_paths_are_named(kit):
    assert "in.xml:2: broken XML" in read(kit, "<a>\n</b>", "/a", ["."]).error
    assert "the XPath 'b[' cannot be used" in read(kit, "<a/>", "/a", ["b["]).error


def test_only_entities_inside_the_document_are_read(kit):
    other = kit.write("other.txt", "private")
    inner = '<!DOCTYPE a [<!ENTITY e "own">]><a>&e;</a>'
    outer = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other.as_uri()}">]><a>&e;</a>'
    assert values(read(kit, inner, "/a", ["."])) == [("own",)]
    for report in (
        read(kit, outer, "/a", ["."]),
        read(kit, outer, "/a", ["."], prune_path="/a"),
        kit.step("XMLInputStream", {"filename": "in.xml", "add_value": True}),
    ):
        assert "entity 'e'" in report.error.lower()
        assert "private" not in str(report.rows)


def test_entities_that_multiply_are_stopped(kit):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    xml = f'<!DOCTYPE a [<!ENTITY e0 "0123456789">{levels}]><a>&e7;</a>'
    assert "amplification" in read(kit, xml, "/a", ["."]).error


def test_the_stream_gives_each_event_with_its_place(kit):
    kit.write("in.xml", '<a xmlns:p="u">\n <p:b k="v">x &amp; y</p:b><c/></a>')
    facts = ("type", "element_id", "parent_id", "path", "name", "value")
    settings = {"filename": "in.xml", "trim": True, **{f"add_{fact}": True for fact in facts}}
    assert values(kit.step("XMLInputStream", settings | {"limit": 7, "skip": 1})) == [
        ("START_ELEMENT", 1, 0, "/a", "a", None),
        ("START_ELEMENT", 2, 1, "/a/b", "b", None),
        ("ATTRIBUTE", 2, 1, "/a/b", "k", "v"),
        ("CHARACTERS", 2, 1, "/a/b", "b", "x & y"),
        ("END_ELEMENT", 2, 1, "/a/b", "b", None),
        ("START_ELEMENT", 3, 1, "/a/c", "c", None),
    ]


def test_the_stream_reads_the_files_that_a_field_names(kit):
    kit.write("in.xml", "<a>é</a>".encode("cp1252"))
    settings = {"filename": "file", "encoding": "windows-1252", "add_value": True}
    assert ("in.xml", "é") in values(kit.step("XMLInputStream", settings, [{"file": "in.xml"}]))


@pytest.mark.english
def test_add_xml_escapes_text_and_places_attributes(kit):
    fields = [
        {"name": "text"},
        {"name": "n", "is_attribute": True},
        {"name": "text", "element": "q", "is_attribute": True, "attribute_of": "text"},
        {"name": "day", "format": "yyyy"},
        {"name": "none"},
    ]
    row = {"text": '<"€">', "n": 1234, "day": datetime(2020, 1, 2), "none": None}
    settings = {"field": "xml", "root": "r", "encoding": "ISO-8859-1", "fields": fields}
    assert kit.step("AddXML", settings | {"omit_header": True}, [row]).column("xml") == [
        '<r n="1,234"><text q="&lt;&quot;&#8364;&quot;&gt;">&lt;"&#8364;"&gt;</text>'
        "<day>2020</day><none/></r>"
    ]


def test_xml_output_splits_and_zips(kit):
    settings = {"filename": "o", "extension": "xml", "split_every": 2, "zipped": True}
    assert kit.step("XMLOutput", settings, [{"a": "&", "n": n} for n in (1, 2, None)]).success
    with zipfile.ZipFile(kit.folder / "o_00002.zip") as archive:
        assert archive.read("o_00002.xml").decode().splitlines()[1:] == [
            "<Rows>",
            "<Row><a>&amp;</a> <n/></Row>",
            "</Rows>",
        ]


@pytest.mark.parametrize(
    ("row", "message"), [({"a": "\x01"}, "XML cannot hold"), ({"a b": "x"}, "cannot be the name")]
)
def test_xml_output_keeps_the_old_file_rather_than_write_broken_xml(kit, row, message):
    old = kit.write("o.xml", "old")
    grid = node(
        "DataGrid",
        fields=[{"name": name, "type": "String"} for name in row],
        rows=[[*row.values()]],
    )
    assert (
        message in kit.run(kit.save("a.ktr.toml", grid, node("XMLOutput", filename="o.xml"))).error
    )
    assert old.read_text() == "old"


def stylesheet(body):
    return f"""<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
        <param name="p"/><template match="/">{body}</template></stylesheet>"""


def test_xslt_takes_parameters_as_text(kit):
    kit.write("t.xsl", stylesheet('<element name="o"><value-of select="concat(a,$p)"/></element>'))
    settings = {
        "xml_field": "x",
        "stylesheet": "t.xsl",
        "parameters": [{"name": "p", "field": "p"}],
    }
    [result] = kit.step("XSLT", settings, [{"x": "<a>é</a>", "p": "'+\""}]).column("result")
    assert result.startswith('<?xml version="1.0" encoding="UTF-8"?><o')
    assert result.endswith(">é'+\"</o>")


def test_a_stylesheet_from_a_field_reads_no_files(kit):
    other = kit.write("other.xml", "<a>private</a>")
    text = stylesheet(f"""<value-of select="document('{other.as_uri()}')"/>""")
    settings = {"xml_field": "x", "stylesheet_in_field": True, "stylesheet_field": "s"}
    assert "denied" in kit.step("XSLT", settings, [{"x": "<a/>", "s": text}]).error


def test_the_validator_says_why_xml_does_not_fit(kit):
    schema = '<schema xmlns="http://www.w3.org/2001/XMLSchema">{}</schema>'
    kit.write("xsd/part.xsd", schema.format('<element name="n" type="int"/>'))
    kit.write("xsd/s.xsd", schema.format('<include schemaLocation="part.xsd"/>'))
    settings = {"xml_field": "x", "schema": "xsd/s.xsd", "add_message": True, "message_field": "m"}
    report = kit.step("XSDValidator", settings, [{"x": x} for x in ("<n>1</n>", "<n>x</n>", "<n")])
    assert report.column("result") == [True, False, False]
    assert "'x' is not a valid value" in report.rows[1]["m"]
