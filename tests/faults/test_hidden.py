"""What must not reach a log or a report, beyond secrets with telling names."""

import pytest

from gooseneck_plugins.testing.build import node

CONNECTION = {"name": "crm", "type": "SQLITE", "database": "a.db", "password": "${CRM_PW}"}


def test_each_line_of_a_secret(kit):
    key = "-----BEGIN KEY-----\nfirst-half\r\nsecond-half"
    report = kit.entry("SHELL", {"inline": True, "script": "env"}, variables={"PRIVATE_KEY": key})
    assert "(stdout) PRIVATE_KEY=***" in report.log
    assert not any("-half" in line for line in report.log)


def test_a_variable_that_a_secret_setting_names(kit, gooseneck):
    kit.save("child.ktr", node("Dummy"), connections=[CONNECTION])
    show = node("WRITE_TO_LOG", message="it is ${CRM_PW}")
    kit.save("main.kjb", show, node("TRANS", filename="child.ktr"))
    kit.write(".kettle/kettle.properties", "CRM_PW=open-sesame")
    assert "it is ***" in gooseneck("run", "main.kjb")[1]
    for words in ("audit . --format=html", "audit . --format=json", "explain main.kjb", "vars"):
        assert "sesame" not in gooseneck(*words.split())[1], words


def test_the_page_leaves_out_values_that_nothing_reads(kit, gooseneck):
    kit.write(".kettle/kettle.properties", "OTHER_PW=open-sesame\nREGION=northern")
    kit.save("main.kjb", node("WRITE_TO_LOG", message="${REGION}"))
    page = gooseneck("audit", ".", "--format=html")[1]
    assert ("OTHER_PW" in page, "sesame" in page, "northern" in page) == (True, False, True)


def test_control_characters_from_data_are_escaped(kit, gooseneck):
    grid = node("DataGrid", fields=[{"name": "a"}], rows=[["x"]])
    script = node(
        "ScriptValueMod",
        script='a = "x\\x1b[2J\\rforged\\x9b\\tend"',
        fields=[{"name": "a", "type": "String", "replace": True}],
    )
    kit.save("a.ktr", grid, script, node("WriteToLog"))
    for words in ("run a.ktr", "preview a.ktr ScriptValueMod"):
        assert r"x\x1b[2J\rforged\x9b" in gooseneck(*words.split())[1], words


@pytest.mark.parametrize(
    "text",
    [
        "mysql -h db -u etl -psesame1 dw",
        "curl -s -u bob:sesame1 http://host/",
        "alter user bob with password 'sesame1'",
        "CREATE USER bob IDENTIFIED BY 'sesame1'",
        "+ echo 'open'\\''sesame1'",
    ],
)
def test_passwords_in_commands(kit, text):
    report = kit.entry("WRITE_TO_LOG", {"message": text}, variables={"DB_PASSWORD": "open'sesame1"})
    assert any("***" in line for line in report.log)
    assert not any("sesame" in line for line in report.log)


def test_options_that_only_look_alike(kit):
    text = "mkdir -p out; mysql -P3306 --port=1 -p; sort -u a:b"
    assert text in kit.entry("WRITE_TO_LOG", {"message": text}).log
