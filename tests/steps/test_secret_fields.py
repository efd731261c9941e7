"""A field named like a secret stays out of the log."""

import pytest

from gooseneck_plugins.testing.build import node

ROWS = node("DataGrid", fields=[{"name": "user"}, {"name": "password"}], rows=[["ann", "hunter2"]])


def script(text):
    return node("ScriptValueMod", scripts=[{"name": "s", "script": text}])


def log_of(kit, *steps):
    report = kit.run(kit.save("t.ktr", ROWS, *steps))
    assert report.success, report.error
    return "\n".join(report.log)


@pytest.mark.parametrize("tab", ["select", "change"])
@pytest.mark.parametrize("last", [node("WriteToLog"), script('writeToLog("m", "is " + p)')])
def test_a_renamed_one_is_hidden(kit, tab, last):
    log = log_of(kit, node("SelectValues", **{tab: [{"name": "password", "rename": "p"}]}), last)
    assert "***" in log
    assert "hunter2" not in log


@pytest.mark.parametrize("text", ['println(user, " ", password)', 'println(row[0], " ", row[1])'])
def test_one_that_a_script_logs_is_hidden(kit, text):
    assert "ann ***" in log_of(kit, script(text))
