import threading

import pytest

import gooseneck
from gooseneck import Hop
from gooseneck_plugins.sdk import Entry, Settings, entry
from gooseneck_plugins.testing.build import node


def test_a_backward_hop_needs_no_stack(kit):
    script = (
        'var n = +parent_job.getVariable("N", "0") + 1; parent_job.setVariable("N", n); n < 1500'
    )
    kit.save("a.kjb", node("EVAL", script=script), hops=[Hop("EVAL", "EVAL", when=True)])
    assert kit.run("a.kjb").variables["N"] == "1500"


def test_an_entry_drawn_twice_has_hops_of_its_own(kit):
    first, second = (node("WRITE_TO_LOG", "log", message="hello") for _ in range(2))
    second.drawing = 1
    kit.save("a.kjb", first, second, hops=[("log", "log#1")])
    assert kit.run("a.kjb").log.count("hello") == 2


def test_an_entry_can_log_its_child_to_a_file_at_another_level(kit):
    kit.save("child.kjb", node("WRITE_TO_LOG", message="fine detail", level="Detailed"))
    log = {"log_file": "logs/c", "log_extension": "log", "log_level": "Detailed"}
    settings = {"filename": "child.kjb", "log_to_file": True, "log_create_folder": True, **log}
    report = kit.entry("JOB", settings)
    assert "fine detail" in (kit.folder / "logs/c.log").read_text()
    assert [file.type for file in report.result.files] == ["LOG"]


def test_everything_unsupported_below_the_root_is_listed_before_anything_runs(kit):
    kit.save("child.ktr", node("Teleport"), node("Levitate"))
    call = node("TRANS", filename="${Internal.Entry.Current.Directory}/child.ktr")
    unreached = node("Unreached")
    nodes = node("WRITE_TO_LOG", message="ran"), call, unreached
    kit.save("a.kjb", *nodes, hops=[("WRITE_TO_LOG", "TRANS")])

    report = kit.run("a.kjb")
    assert report.log == [report.error]
    assert [line.split("'")[1] for line in report.error.splitlines()] == ["Teleport", "Levitate"]
    assert "ran" in kit.run("a.kjb", check_late=True).log


def test_an_error_that_leaves_the_api_holds_no_secret(kit):
    kit.save("a.ktr", node("RowGenerator", limit="${DB_PASSWORD}"))
    with pytest.raises(gooseneck.GooseneckError, match=r"limit: '\*\*\*' is not a number"):
        gooseneck.run("a.ktr", defines={"DB_PASSWORD": "hunter2"}, log=None)


def test_a_loop_through_a_parallel_entry_does_not_pile_up_threads(kit):
    alive = []

    @entry("Count")
    def count(settings: Settings, entry: Entry):
        alive.append(threading.active_count())
        return len(alive) < 200

    kit.plugins = [count]
    kit.save("a.kjb", node("Count", "", {"parallel": True}), hops=[("Count", "Count")])
    kit.run("a.kjb")
    assert (len(alive), max(alive) < 100) == (200, True)


def test_two_runs_in_one_process_share_nothing(kit):
    line = {"name": "SEEN", "value": "${SEEN}x", "scope": "JVM"}
    kit.save("a.kjb", node("SET_VARIABLES", substitute=True, variables=[line]))
    outcomes = [gooseneck.run("a.kjb", defines={"SEEN": ""}, log=None) for _ in range(2)]
    assert [(one.success, one.variables["SEEN"]) for one in outcomes] == [(True, "x")] * 2


def test_a_parameter_mapped_to_a_space_keeps_it_unless_the_job_has_that_variable(kit):
    fields = [{"name": "text", "variable": "${A}|${B}|${C}"}]
    steps = node("GetVariable", fields=fields), node("RowsToResult")
    kit.save("child.ktr", *steps, parameters={"A": "default"})
    mapped = [{"name": name, "value": " "} for name in "ABC"]
    report = kit.entry(
        "TRANS", {"filename": "child.ktr", "parameters": mapped}, variables={"C": "c"}
    )
    assert report.column("text") == [" | |c"]
