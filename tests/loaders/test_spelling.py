"""Saving keeps the bytes of all that did not change."""

import pytest

from gooseneck_plugins.injection import load

SPOON = """<?xml version='1.0' encoding='{}'?>
<!-- é -->
<job>
\t<name>a&#x2f;b&#47;c&#xd;&#xa;é</name>
\t<entries>
\t\t<entry>
\t\t\t<name>one</name><description></description><unknown a='>' /><sql><![CDATA[</a>]]></sql>
\t\t\t<type>WRITE_TO_LOG</type>
\t\t\t<logmessage>old&#x21;</logmessage><logsubject>&#x24;&#x7b;A&#x7d;</logsubject>
\t\t</entry>
\t\t<entry><name>two</name><description/><type>Unknown</type></entry>
\t</entries>
</job>

"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("declared", "codec", "euro"),
    [
        ("UTF-8", "utf-8", "€"),
        ("UTF-8", "utf-8-sig", "€"),
        ("UTF-16", "utf-16", "€"),
        ("ISO-8859-1", "latin-1", "&#8364;"),
    ],
)
def test_only_the_change_differs(kit, declared, codec, euro, line_end):
    def saved(text):
        return text.format(declared).replace("\n", line_end).encode(codec)

    document = load(kit.write("a.kjb", saved(SPOON)))
    assert document.dump() == saved(SPOON)
    document.entry("one")["message"] = "a < €\nb"
    assert document.dump() == saved(SPOON.replace("old&#x21;", f"a &lt; {euro}\nb"))


def test_a_file_that_cannot_be_spliced_is_written_anew(kit):
    entity = '<!DOCTYPE job [<!ENTITY two "<a/><b/>">]>\n<job>&two;'
    document = load(kit.write("a.kjb", SPOON.format("UTF-8").replace("<job>", entity)))
    document.entry("one")["message"] = "new"
    assert load(kit.write("b.kjb", document.dump())).entry("one")["message"] == "new"
