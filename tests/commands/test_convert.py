import pytest
from lxml import etree

XML = """<transformation>
<info><name>é</name><size_rowset>50</size_rowset>
<log><trans-log-table><table>t</table></trans-log-table><own-log-table>o</own-log-table></log>
<parameters><parameter><name>P</name><default_value>p</default_value></parameter></parameters></info>
<notepads><notepad><note>Read\nme</note><xloc>5</xloc><fontname>Sans</fontname></notepad></notepads>
<order><hop><from>rows</from><to>future</to><enabled>N</enabled></hop></order>
<step><name>rows</name><type>RowGenerator</type><mystery kind="a">stays</mystery><limit>2</limit>
<fields><field><name>a</name><extra>1</extra></field><field><name>b</name><extra>2</extra></field>
<beside>them</beside></fields><GUI><xloc>10</xloc><yloc>20</yloc><draw>Y</draw></GUI></step>
<step><name>future</name><type>FromTheFuture</type><sql>a &lt; b&#xd;\n'''</sql><gap> </gap><no/>
</step></transformation>"""


@pytest.fixture
def toml(kit, gooseneck):
    assert gooseneck("convert", kit.write("a.ktr", XML), "a.ktr.toml") == (0, "")
    return kit.folder / "a.ktr.toml"


@pytest.fixture
def back(kit, gooseneck):
    def convert():
        assert gooseneck("convert", "a.ktr.toml", "b.ktr") == (0, "")
        return etree.parse(kit.folder / "b.ktr")

    return convert


def test_every_tag_comes_back(toml, back):
    original, copy = etree.fromstring(XML).getroottree(), back()
    for element in original.iter():
        (twin,) = copy.xpath(original.getpath(element))
        assert len(element) or (twin.text, twin.attrib) == (element.text, element.attrib)


def test_toml_is_stable(kit, toml, back, gooseneck):
    gooseneck("convert", toml, "again.ktr.toml")
    assert (kit.folder / "again.ktr.toml").read_text() == toml.read_text()


def test_unknown_tags_stay_with_their_item_when_the_toml_is_edited(toml, back):
    lines = toml.read_text().splitlines()
    toml.write_text("\n".join(line for line in lines if '{ name = "a"' not in line))
    assert back().xpath("//field/name/text() | //field/extra/text()") == ["b", "2"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("limit = 2", "limt = 2", "unknown setting 'limt'; did you mean 'limit'"),
        ("limit = 2", "limit = [2]", "limit must be one value"),
        ('"RowGenerator"', '"Mine"', "step type 'Mine' is not supported"),
    ],
)
def test_what_xml_has_no_place_for_is_refused(kit, toml, gooseneck, old, new, message):
    toml.write_text(toml.read_text().replace(old, new))
    code, printed = gooseneck("convert", toml, "a.ktr")
    assert (code, (kit.folder / "a.ktr").read_text()) == (2, XML)
    assert message in printed


def test_the_name_must_fit_the_kind(toml, gooseneck):
    assert (
        "this is a transformation, and .kjb is for a job" in gooseneck("convert", toml, "a.kjb")[1]
    )
    assert "must end in one of" in gooseneck("convert", toml, "a.txt")[1]
