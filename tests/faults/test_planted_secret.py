"""One secret, planted in each way, appears in nothing that is not data."""

from itertools import pairwise

import pytest

from gooseneck import Hop
from gooseneck_plugins.testing.build import node

SECRET = "Zq7/k\"é<x\\y' w"
DIGITS = f"{int.from_bytes(SECRET.encode()) ^ 933910847463829827159347601486730416058:x}"
GRID = node("DataGrid", fields=[{"name": "password", "type": "String"}], rows=[[SECRET]])


def assert_hidden(kit, printed):
    printed += "".join(path.read_text() for path in kit.folder.glob("*.jsonl"))
    assert "***" in printed
    assert "Zq7" not in printed
    assert DIGITS not in printed


def careless_job(kit, name):
    value = f"${{{name}}}"
    kit.save(
        "a.ktr",
        node("GetVariable", fields=[{"name": "f", "type": "String", "variable": value}]),
        node("WriteToLog"),
        node("ScriptValueMod", script="writeToLog(JSON.stringify({a: f}))"),
        node("SelectValues", change=[{"name": "f", "type": "Integer"}]),
    )
    entries = [
        node("WRITE_TO_LOG", message=f"x{value}y", subject=value),
        node(
            "SET_VARIABLES", substitute=True, variables=[{"name": "URL", "value": f"u:{value}@h"}]
        ),
        node("TRANS", filename="a.ktr"),
        node("JOB", filename=f"{value}.kjb"),
        node("EVAL", script="throw '' + parent_job.getVariable('URL')"),
    ]
    hops = [Hop(one.name, other.name) for one, other in pairwise(entries)]
    kit.save("a.kjb", *entries, hops=hops, parameters={"N": "", "MY_PASSWORD": ""})


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("DB_PASSWORD", [f"-DDB_PASSWORD={SECRET}"]),
        ("MY_PASSWORD", ["-p", f"MY_PASSWORD={SECRET}"]),
        ("LOGIN", [f"-DLOGIN=Encrypted {DIGITS}"]),
        ("mounted", ["--config", "mounted.toml"]),
    ],
)
def test_a_variable(kit, gooseneck, name, given):
    kit.write("secrets/mounted", SECRET)
    kit.write("mounted.toml", '[[sources]]\ntype = "secrets-folder"\npath = "secrets"')
    careless_job(kit, name)
    commands = [
        "run a.kjb --level rowlevel --trace trace.jsonl",
        "run a.kjb --level debug --each N=1 --jobs 2 --journal journal.jsonl",
        "explain a.kjb --format json",
        "audit a.kjb --format html",
        "validate a.kjb --format json",
        "preview a.ktr GetVariable",
        "vars",
    ]
    assert_hidden(kit, "".join(gooseneck(*command.split(), *given)[1] for command in commands))


@pytest.mark.parametrize(
    "reader",
    [
        node("WriteToLog"),
        node("SelectValues", change=[{"name": "password", "type": "Integer"}]),
        node("SetVariable", variables=[{"field": "password", "variable": "P"}]),
    ],
    ids=lambda reader: reader.type,
)
def test_a_field(kit, gooseneck, reader):
    assert_hidden(kit, gooseneck("run", kit.save("a.ktr", GRID, reader), "--level", "rowlevel")[1])


def test_a_field_that_becomes_a_parameter(kit, gooseneck):
    kit.save("rows.ktr", GRID, node("RowsToResult"))
    kit.save("b.kjb", node("ABORT", message="${P}"), parameters={"P": ""})
    mappings = [{"name": "P", "field": "password"}]
    each = node("JOB", filename="b.kjb", each_row=True, parameters=mappings)
    job = kit.save("a.kjb", node("TRANS", filename="rows.ktr"), each)
    assert_hidden(kit, gooseneck("run", job, "--trace", "trace.jsonl")[1])


@pytest.mark.parametrize("password", [SECRET, f"Encrypted {DIGITS}"])
def test_a_connection_as_spoon_saves_it(kit, gooseneck, password):
    connection = {"name": "c", "type": "SQLITE", "database": "a.db", "password": password}
    job = kit.save("a.kjb", node("SQL", connection="c", sql=SECRET), connections=[connection])
    job.write_text(job.read_text().replace("Zq7/", "Zq7&#x2f;"))
    assert_hidden(kit, gooseneck("inject", job, "--diff", "--set", "SQL.sql=1")[1])


def test_a_named_value_in_a_listing(kit, gooseneck):
    entry = node("SET_VARIABLES", variables=[{"name": "DB_PASSWORD", "value": SECRET}])
    assert_hidden(kit, gooseneck("inject", kit.save("a.kjb", entry), "--list")[1])


def test_listed_parameters(kit, shell):
    kit.save("a.kjb", parameters={"DB_PASSWORD": SECRET})
    assert_hidden(kit, shell("kitchen -file=a.kjb -listparam -param:DB_PASSWORD=Zq7")[1])


@pytest.mark.parametrize("shown", ["--list", "--diff"])
def test_inject_hides_a_variable_that_a_password_names(kit, gooseneck, shown):
    kit.write(
        "a.kjb",
        """<job><name>a</name><parameters>
<parameter><name>LOGIN</name><default_value>Zq7default</default_value></parameter></parameters>
<connection><name>db</name><type>POSTGRESQL</type><password>${LOGIN}</password></connection>
<entries><entry><name>set</name><type>SET_VARIABLES</type><fields><field>
<variable_name>LOGIN</variable_name><variable_value>Zq7before</variable_value>
</field></fields></entry></entries></job>""",
    )
    change = "set.variables[].value=Zq7after"
    assert_hidden(kit, gooseneck("inject", "a.kjb", "--set", change, shown)[1])
