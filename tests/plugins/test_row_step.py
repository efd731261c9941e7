from decimal import Decimal

import pytest

from gooseneck.errors import PluginError
from gooseneck_plugins.sdk import Field, RowError, Settings, row_step

ROWS = [{"n": 1}, {"n": 2}, {"n": None}]


def run(kit, function, settings={}, error_hop=False, variables={}, **options):  # noqa: B006
    kit.plugins = [row_step("Mine", **options)(function)]
    return kit.step("Mine", settings, ROWS, error_hop=error_hop, variables=variables)


def test_rows_are_changed_dropped_and_rejected(kit):
    def halve(settings, row):
        if row["N"] is None:
            raise RowError("no number", "n")
        row["Half"] = Decimal(row["n"]) / 2
        return row["n"] < 2

    report = run(kit, halve, error_hop=True, adds={"half": "BigNumber"})
    assert report.rows == [{"n": 1, "half": Decimal("0.5")}]
    assert report.targets["rejected"] == [{"n": None, "error": "no number", "error_field": "n"}]


def test_returned_fields_are_merged_and_whole_numbers_widened(kit):
    report = run(kit, lambda settings, row: {"x": row["n"]}, adds=[Field("x", "Number", mask="0")])
    assert list(map(repr, report.column("x"))) == ["1.0", "2.0", "None"]
    assert report.layout.field("x").mask == "0"


def test_settings_can_name_a_field_and_give_it_another_type(kit):
    class ToText(Settings):
        field: str = ""

    def to_text(settings: ToText, row, step):
        row[settings.field] = f"{step.get('PREFIX')}{row[settings.field]}"

    options = {"variables": {"F": "n", "PREFIX": "#"}, "adds": lambda s: {s.field: "String"}}
    report = run(kit, to_text, {"field": "${F}"}, **options)
    assert report.rows == [{"n": "#1"}, {"n": "#2"}, {"n": "#None"}]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda settings, row: {"n": "one"}, "field 'n' is Integer, so it takes int, not str"),
        (lambda settings, row: {"n": True}, "it takes int, not bool"),
        (lambda settings, row: {"new": 1}, "no field 'new' to set; list a new one in `adds`"),
        (lambda settings, row: row["absent"], "the input has no field 'absent'; it has: n"),
        (lambda settings, row: row.clear(), "field 'n' cannot be removed"),
        (lambda settings, row: 0, "must return None, True, False or changed fields"),
        (lambda settings, row: 1 / 0, f"division by zero (at {__file__}:"),
    ],
)
def test_a_mistake_fails_the_step_with_its_cause(kit, function, message):
    report = run(kit, function, error_hop=True)
    assert not report.success
    assert message in report.error


def test_a_wrong_declaration_is_refused_at_once():
    with pytest.raises(PluginError, match="the type of 'x' must be one of String"):
        row_step("Mine", adds={"x": str})(lambda settings, row: None)
    with pytest.raises(PluginError, match=r"must be `def f\(settings, row\)`"):
        row_step("Mine")(lambda row: None)


SCALE = """
from gooseneck_plugins.sdk import row_step

SCHEMA = {"properties": {"by": {"type": "integer", "x-xml": "opts/factor"}}, "required": ["by"]}

@row_step("com.acme.Scale", settings=SCHEMA)
def scale(settings, row):
    row["n"] *= settings.by
"""
KTR = """<transformation><order>
<hop><from>a</from><to>b</to></hop><hop><from>b</from><to>c</to></hop></order>
<step><name>a</name><type>RowGenerator</type><limit>1</limit>
<fields><field><name>n</name><type>Integer</type><nullif>7</nullif></field></fields></step>
<step><name>b</name><type>com.acme.Scale</type><opts><factor>{}</factor></opts></step>
<step><name>c</name><type>RowsToResult</type></step></transformation>"""


@pytest.mark.parametrize(("factor", "product"), [("2", 14), ("0", 0), ("${BY}", 21)])
def test_a_plain_schema_takes_over_a_java_plugins_xml(kit, factor, product):
    kit.plugins = [kit.write("scale.py", SCALE)]
    report = kit.run(kit.write("a.ktr", KTR.format(factor)), variables={"BY": "3"})
    assert report.rows == [{"n": product}]


def test_a_plain_schema_validates_and_its_variables_are_traced(kit, gooseneck):
    kit.write("scale.py", SCALE)
    kit.write("bad.ktr", KTR.format("many"))
    code, printed = gooseneck("validate", "--plugin", "scale.py", "bad.ktr")
    assert code == 1
    assert "bad.ktr:5 [b]: by: 'many' is not a whole number or a variable" in printed

    reads = []

    class Listener:
        def gooseneck_variable_read(self, read):
            reads.append(read)

    ktr = kit.write("a.ktr", KTR.format("${BY}"))
    kit.run(ktr, variables={"BY": "3"}, plugins=["scale.py", Listener()])
    assert ("BY", (ktr, 5, "b")) in [(read.name, read.location) for read in reads]
