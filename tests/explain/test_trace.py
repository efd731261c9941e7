import json
import subprocess

import pytest

from gooseneck_plugins.testing.build import node


@pytest.fixture
def main(kit):
    facts = node("SystemInfo", fields=[{"name": "x", "fact": "available processors"}])
    line = {"field": "x", "variable": "X", "scope": "ROOT_JOB"}
    kit.save("t.ktr", facts, node("SetVariable", "set", variables=[line]))
    show = node("WRITE_TO_LOG", "show", message="${X} ${MISSING}")
    return kit.save("main.kjb", node("TRANS", filename="t.ktr"), show)


def test_a_trace_tells_what_could_not_be_foreseen(gooseneck, reads, main):
    assert [read["state"] for read in reads(main)["show"]] == ["unknown", "unset"]
    gooseneck("run", main, "--trace", "run.jsonl")
    real, missing = reads("--trace", "run.jsonl")["show"]
    assert (int(real["value"]) > 0, real["origin"]["node"]) == (True, "set")
    assert (missing["name"], missing["state"]) == ("MISSING", "unset")


def test_kitchen_records_when_the_environment_asks(kit, scripts, monkeypatch, main):
    monkeypatch.setenv("GOOSENECK_TRACE", "run.jsonl")
    subprocess.run([scripts / "kitchen", f"-file={main}"], capture_output=True, check=True)
    first, *events = map(json.loads, (kit.folder / "run.jsonl").read_text().splitlines())
    assert first == {"format": "gooseneck-trace", "version": 1}
    assert {event["event"] for event in events} == {"sources", "read", "write"}


def test_workers_add_to_the_trace(kit, gooseneck, reads):
    grid = node("DataGrid", fields=[{"name": "x"}], rows=[["a"], ["b"]])
    kit.save("rows.ktr", grid, node("RowsToResult"))
    kit.save("child.kjb", node("WRITE_TO_LOG", "show", message="${X}"), parameters={"X": ""})
    mapped = [{"name": "X", "field": "x"}]
    each = node("JOB", "each", filename="child.kjb", each_row=True, parameters=mapped)
    main = kit.save("main.kjb", node("TRANS", filename="rows.ktr"), each)
    gooseneck("run", main, "--trace", "run.jsonl", "--parallel", "each=2")
    assert [read["value"] for read in reads("--trace", "run.jsonl")["show"]] == ["a", "b"]


def test_a_value_that_turns_out_to_be_secret_is_not_kept(kit, gooseneck):
    line = {"name": "DB_PASSWORD", "value": "${KEY}"}
    main = kit.save("main.kjb", node("SET_VARIABLES", substitute=True, variables=[line]))
    gooseneck("run", main, "-DKEY=open-sesame", "--trace", "run.jsonl")
    trace = (kit.folder / "run.jsonl").read_text()
    assert "KEY" in trace
    assert "sesame" not in trace


def test_the_trace_of_a_killed_run_is_read(kit, gooseneck, reads, main):
    gooseneck("run", main, "--trace", "run.jsonl")
    kit.write("cut.jsonl", (kit.folder / "run.jsonl").read_bytes()[:-20])
    assert [read["name"] for read in reads("--trace", "cut.jsonl")["show"]] == ["X"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not a trace"),
        ('{"format": "gooseneck-trace", "version": 2}\n', "newer Gooseneck"),
        ('{"format": "gooseneck-trace", "version": 1}\n[1]\n', "bad.jsonl:2: this is no event"),
    ],
)
def test_a_file_that_is_no_trace_is_refused(kit, gooseneck, content, message):
    code, output = gooseneck("explain", "--trace", kit.write("bad.jsonl", content))
    assert code == 2
    assert message in output


def test_a_failure_names_the_undefined_variables_near_it(kit):
    report = kit.run(kit.save("main.kjb", node("FILE_EXISTS", filename="${INBOX}/a.csv")))
    assert "variable INBOX was not defined" in report.error


def test_a_trace_replaces_only_another_trace(gooseneck, main):
    before = main.read_bytes()
    code, output = gooseneck("run", main, "--trace", main)
    assert (code != 0, "is not a trace" in output, main.read_bytes()) == (True, True, before)
    assert [gooseneck("run", main, "--trace", "run.jsonl")[0] for _ in range(2)] == [0, 0]
