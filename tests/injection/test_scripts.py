import pytest

from gooseneck_plugins.injection import load
from gooseneck_plugins.testing.build import node

OPEN = 'var meta = new org.pentaho.di.trans.TransMeta("t.ktr");\n'


@pytest.fixture
def script(kit):
    formula = [{"field_name": "old", "formula_string": "1", "value_type": "Integer"}]
    steps = node("Janino", "calc", formula=formula), node("TextFileOutput", "out", filename="o")
    kit.save("t.ktr", *steps, connections=[{"name": "db", "type": "POSTGRESQL", "host": "old"}])

    def run(text):
        scripts = [{"script": f'{OPEN}{text};\nmeta.writeXML("new.ktr");'}]
        kit.save("edit.ktr", node("RowGenerator", limit=1), node("ScriptValueMod", scripts=scripts))
        return kit.run("edit.ktr")

    return run


def test_items_can_be_constructed_and_lists_are_live(script):
    report = script("""
        var Item = org.pentaho.di.trans.steps.janino.JaninoMetaFunction;
        var calc = meta.findStep("calc").getStepMetaInterface();
        calc.setFormula([calc.getFormula()[0], new Item("b", "2.5", 1, -1, -1, null)]);
        calc.getFormula()[0] = new Item("a", "'x'", 2, -1, -1, null)""")
    assert report.error == ""
    calc = load("new.ktr").step("calc")
    assert (calc["formula.field_name"], calc["formula.value_type"]) == (
        ["a", "b"],
        ["String", "Number"],
    )


def test_a_connection_quotes_and_changes(script):
    report = script("""
        var db = meta.findDatabase("db");
        db.setHostname(db.getHostname() + db.quoteField("order"))""")
    assert report.error == ""
    assert load("new.ktr").settings["connections[0].host"] == 'old"order"'


def test_an_unknown_accessor_names_the_step_and_the_nearest_settings(script, kit):
    report = script('meta.findStep("out").getStepMetaInterface().setSeperator(";")')
    assert "no setting of 'out' answers to it; did you mean 'separator'" in report.error
    assert not (kit.folder / "new.ktr").exists()


@pytest.mark.parametrize("command", ["explain", "audit"])
def test_inspecting_such_a_script_writes_nothing(script, kit, gooseneck, command):
    assert script("").success
    (kit.folder / "new.ktr").unlink()
    assert gooseneck(command, "edit.ktr")[0] == 0
    assert not (kit.folder / "new.ktr").exists()
