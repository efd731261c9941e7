"""A resumed run leaves what one whole run leaves."""

import json
import random
import sqlite3
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest

import gooseneck as api
from gooseneck import Hop
from gooseneck_plugins.testing.build import node

PLUGIN = '''
from pathlib import Path
from gooseneck_plugins.sdk import Entry, Settings, entry

class Add(Settings):
    text: str = ""

@entry("Add", effect="writes", sets=())
def add(settings: Add, entry: Entry) -> bool:
    """Appends to `out`. A file named after the text makes it fail, or ends the run, once."""
    if (order := Path(f"{settings.text}.fail")).exists():
        order.unlink()
        raise OSError("it broke")
    if (order := Path(f"{settings.text}.stop")).exists():
        order.unlink()
        entry.engine.stopped = True
        return True
    with entry.path("out").open("ab") as out:
        out.write(f"{settings.text} ".encode())
    return True
'''

ROWS = node("DataGrid", fields=[{"name": "n"}], rows=[["a"], ["b"], ["c"]])
TOP = node("SUCCESS", "top")
CLEAR = node("DELETE_FILE", "clear", filename="out")
LIST = node("TRANS", "list", filename="list.ktr")
EACH = node(
    "JOB", "each", filename="one.kjb", each_row=True, parameters=[{"name": "N", "field": "n"}]
)
STEP = 'var i = Number(parent_job.getVariable("I", "0")) + 1; '
COUNT = node("EVAL", "count", script=STEP + 'parent_job.setVariable("I", "" + i); i < 3')


def add(text):
    return node("Add", text, text=text)


def script(text):
    return node("EVAL", "script", script=text + "; true")


def writer(name):
    return node("TextFileOutput", filename=name, extension="", fields=[{"name": "n"}])


@pytest.fixture
def run(kit, gooseneck):
    kit.write("add.py", PLUGIN)
    kit.write("gooseneck.toml", 'plugins = ["add.py"]')
    kit.save("list.ktr", ROWS, node("RowsToResult"))
    kit.save("one.kjb", node("Add", text="${N}"), parameters={"N": ""})

    def run(*orders, options=()):
        for order in orders:
            kit.write(order, "")
        code, run.log = gooseneck("run", "main.kjb", "--journal", "journal", *options)
        out = kit.folder / "out"
        return code, out.read_text().strip() if out.exists() else ""

    return run


@pytest.mark.parametrize("options", [(), ("--parallel", "each=1")])
@pytest.mark.parametrize(
    "clear",
    [
        CLEAR,
        node("JOB", filename="clear.kjb"),
        node("TRANS", filename="clear.ktr"),
        script('new java.io.File("out")["delete"]()'),
    ],
)
def test_what_wrote_before_the_loop_is_skipped(kit, run, clear, options):
    kit.write("out", "old ")
    kit.save("clear.kjb", CLEAR)
    delete = node("ScriptValueMod", scripts=[{"script": 'deleteFile("out")'}])
    kit.save("clear.ktr", node("RowGenerator", limit=1), delete)
    kit.save("main.kjb", clear, LIST, EACH)
    assert run("b.fail", options=options) == (1, "a")
    assert run(options=options) == (0, "a b c")


@pytest.mark.parametrize(
    ("gives", "resumed"), [("", (0, "a b c")), ('parent_job.setVariable("V", "v")', (1, "a"))]
)
def test_a_script_that_found_nothing_to_clear_does_not_clear_done_rows(kit, run, gives, resumed):
    clear = script(f'{gives}; var out = new java.io.File("out"); if (out.exists()) out["delete"]()')
    kit.save("main.kjb", clear, LIST, EACH)
    run("b.fail")
    assert run() == resumed


def test_what_only_sets_variables_runs_again_even_in_a_job_that_writes(kit, run):
    note = node("WRITE_TO_LOG", message="setting up")
    kit.save("setup.kjb", CLEAR, note, script('parent_job.getParentJob().setVariable("V", "v")'))
    kit.save("main.kjb", node("JOB", filename="setup.kjb"), LIST, EACH, node("Add", text="${V}"))
    run("b.fail")
    assert (run(), "setting up" in run.log) == ((0, "a b c v"), True)


def test_the_variables_of_an_entry_that_also_wrote_are_recalled(kit, run):
    both = script('new java.io.File("made").mkdir(); parent_job.setVariable("V", "v")')
    kit.save("main.kjb", both, LIST, EACH, node("Add", text="${V}"))
    run("b.fail")
    (kit.folder / "made").rmdir()
    assert (run(), (kit.folder / "made").exists()) == ((0, "a b c v"), False)


def test_a_secret_is_not_kept_so_its_writer_refuses_the_resume(kit, run):
    both = script(
        'new java.io.File("made").mkdir(); parent_job.setVariable("A_TOKEN", "hunter2" + "hunter2")'
    )
    kit.save("main.kjb", both, LIST, EACH)
    run("b.fail")
    assert run() == (1, "a")
    assert "[script]: cannot resume: this entry both writes and gives the secret" in run.log
    assert "hunter2" not in (kit.folder / "journal").read_text()


def test_an_entry_that_writes_and_gives_the_rows_refuses_the_resume(kit, run):
    kit.save("list.ktr", ROWS, writer("listed"), node("RowsToResult"))
    hops = [("list", "each"), Hop("each", "mail", when=False)]
    kit.save("main.kjb", LIST, EACH, add("mail"), hops=hops)
    assert run("b.fail") == (0, "a mail")
    assert run() == (1, "a mail")
    assert "[list]: cannot resume: this entry both writes and gives result rows" in run.log


def test_rows_that_nothing_needs_refuse_nothing(kit, run):
    kit.save("both.ktr", ROWS, writer("listed"), node("RowsToResult"))
    kit.save("main.kjb", node("TRANS", filename="both.ktr"), LIST, EACH)
    run("b.fail")
    assert run() == (0, "a b c")


def test_result_files_of_skipped_work_are_handed_on(kit, run):
    kit.save("head.ktr", ROWS, writer("head"))
    kit.save("part.ktr", ROWS, writer("part-${N}"))
    part = node("TRANS", filename="part.ktr")
    kit.save("one.kjb", node("Add", text="${N}"), part, parameters={"N": ""})
    kit.save("main.kjb", node("TRANS", filename="head.ktr"), LIST, EACH)
    run("b.fail")
    outcome = api.run("main.kjb", log=None, extra={"journal": "journal"})
    assert [file.path.name for file in outcome.files] == ["head", "part-a", "part-b", "part-c"]


def test_a_failure_that_was_handled_is_not_tried_again(kit, run):
    drop = node("DELETE_FILE", "drop", filename="out", fail_if_missing=True)
    hops = [Hop("drop", "list", when=False), ("list", "each")]
    kit.save("main.kjb", drop, LIST, EACH, hops=hops)
    run("b.fail")
    assert run() == (0, "a b c")


def test_a_condition_that_the_rows_have_changed_keeps_its_outcome(kit, run):
    exists = node("FILE_EXISTS", "exists", filename="out")
    hops = [("exists", "clear"), Hop("exists", "list", when=False)]
    hops += [("clear", "list"), ("list", "each")]
    kit.save("main.kjb", exists, CLEAR, LIST, EACH, hops=hops)
    run("b.fail")
    assert run() == (0, "a b c")


def test_the_failure_that_led_to_an_abort_is_tried_again_with_its_handlers(kit, run):
    hops = [("x", "y"), ("y", "z"), Hop("y", "mail", when=False)]
    hops += [("mail", "ABORT")]
    kit.save("main.kjb", *map(add, ["x", "y", "z", "mail"]), node("ABORT"), hops=hops)
    assert run("y.fail") == (1, "x mail")
    assert run("y.fail") == (1, "x mail mail")
    assert run() == (0, "x mail mail y z")


def test_an_unhandled_failure_is_tried_again_and_its_siblings_are_not(kit, run):
    kit.save("main.kjb", TOP, add("x"), add("y"), hops=[("top", "x"), ("top", "y")])
    assert run("x.fail") == (1, "y")
    assert run() == (0, "y x")


def test_a_row_that_hid_a_failure_is_not_done(kit, run):
    hops = [("top", "Add"), ("top", "SUCCESS")]
    kit.save(
        "one.kjb", TOP, node("Add", text="${N}"), node("SUCCESS"), hops=hops, parameters={"N": ""}
    )
    kit.save("main.kjb", LIST, EACH)
    assert run("b.fail") == (1, "a c")
    assert run() == (0, "a c b")


def test_what_follows_a_loop_is_done_anew_after_more_rows(kit, run):
    hops = [("list", "each"), Hop("each", "sum", when=None)]
    kit.save("main.kjb", LIST, EACH, add("sum"), hops=hops)
    assert run("c.fail")[1] == "a b sum"
    assert run("sum.stop")[1] == "a b sum c"
    assert run() == run() == (0, "a b sum c sum")


@pytest.mark.parametrize("seed", range(12))
def test_any_series_of_stops_and_failures_ends_as_one_whole_run(kit, run, seed):
    """Twice round a backward hop, through a child job that holds the loop."""
    kit.save("one.kjb", node("Add", text="${N}${I}"), parameters={"N": ""})
    kit.save("round.kjb", node("Add", "in", text="in${I}"), LIST, EACH)
    hops = [("clear", "count"), ("count", "JOB")]
    hops += [("JOB", "count"), Hop("count", "x", when=False), ("x", "y")]
    nodes = CLEAR, COUNT, node("JOB", filename="round.kjb"), add("x"), add("y")
    kit.save("main.kjb", *nodes, hops=hops)
    whole, chance = "in1 a1 b1 c1 in2 a2 b2 c2 x y", random.Random(seed)
    for text in sorted(chance.sample(whole.split(), 4), key=whole.split().index):
        assert run(f"{text}.{chance.choice(['fail', 'stop'])}")[0] == 1
    assert run() == (0, whole)


def test_parallel_branches_resume_each_by_itself(kit, run):
    fork = node("SUCCESS", "fork")
    fork.options["parallel"] = True
    hops = [("clear", "fork"), ("fork", "x"), ("fork", "list")]
    hops += [("x", "y"), ("list", "each")]
    kit.save("main.kjb", CLEAR, fork, add("x"), add("y"), LIST, EACH, hops=hops)
    assert run("b.fail", "y.fail")[0] == 1
    code, out = run()
    assert (code, sorted(out.split())) == (0, list("abcxy"))


def test_a_changed_job_resumes_unless_a_new_entry_writes_before_done_rows(kit, run):
    kit.save("main.kjb", CLEAR, LIST, EACH)
    run("b.fail")
    kit.save("main.kjb", node("DELETE_FILE", "renamed", filename="out"), LIST, EACH)
    for _ in range(2):
        assert (run(), "[renamed]: cannot resume" in run.log) == ((1, "a"), True)
    kit.save("main.kjb", node("WRITE_TO_LOG"), CLEAR, LIST, EACH, add("x"))
    assert run() == (0, "a b c x")


def test_done_rows_are_not_repeated_under_another_name_or_with_other_fields(kit, run):
    kit.save("main.kjb", CLEAR, LIST, EACH)
    run("b.fail")
    kit.save("main.kjb", CLEAR, LIST, node("JOB", "renamed", **EACH.settings))
    for _ in range(2):
        assert (run(), "this loop is new" in run.log) == ((1, "a"), True)
    kit.save("main.kjb", CLEAR, LIST, EACH)
    more = node("Constant", fields=[{"name": "more", "type": "String", "value": "x"}])
    kit.save("list.ktr", ROWS, more, node("RowsToResult"))
    assert (run(), "other fields" in run.log) == ((1, "a"), True)


def test_a_row_is_done_only_for_its_own_round_of_a_backward_hop(kit, run):
    kit.save("one.kjb", node("Add", text="${N}${I}"), parameters={"N": ""})
    hops = [("count", "list"), ("list", "each"), Hop("each", "count", when=None)]
    kit.save("main.kjb", COUNT, LIST, EACH, hops=hops)
    assert run("c1.fail")[1] == "a1 b1 a2 b2 c2"
    assert run()[1] == "a1 b1 a2 b2 c2 c1"


def test_a_parameter_that_finished_work_has_read_must_not_change(kit, run):
    kit.save("main.kjb", node("Add", text="${DAY}"), LIST, EACH, parameters={"DAY": ""})
    run("b.fail", options=["-pDAY=1"])
    assert (run(options=["-pDAY=2"]), "with another DAY" in run.log) == ((2, "1 a"), True)
    with pytest.raises(api.GooseneckError, match="with another DAY"):
        api.run("main.kjb", parameters={"DAY": 2}, log=None, extra={"journal": "journal"})
    assert run(options=["-pDAY=1"]) == (0, "1 a b c")


SYNCS = """
from pathlib import Path
from gooseneck_plugins.base.local_files import LocalFiles
from gooseneck_plugins.sdk import filesystem

class Telling(LocalFiles):
    def sync(self, address):
        super().sync(address)
        done = Path("journal").read_text().count('"done"')
        with open("synced", "a") as synced:
            synced.write(f"{Path(address).name}:{done} ")

@filesystem("file", effect="reads-files", replaces=True)
def telling(place):
    return Telling()
"""


@pytest.mark.parametrize("options", [(), ("--parallel", "each=1")])
def test_a_rows_files_are_flushed_before_the_journal_records_it(kit, run, options):
    kit.write("syncs.py", SYNCS)
    kit.save("part.ktr", ROWS, writer("part-${N}"))
    kit.save("one.kjb", node("TRANS", filename="part.ktr"), parameters={"N": ""})
    kit.save("main.kjb", LIST, EACH)
    assert run(options=("--plugin", "syncs.py", *options))[0] == 0
    assert {*Path("synced").read_text().split()} == {"part-a:0", "part-b:1", "part-c:2"}


def test_each_resumes_a_row_whole(kit, run, gooseneck):
    kit.save(
        "day.kjb", node("Add", "x", text="x${N}"), node("Add", text="${N}"), parameters={"N": ""}
    )
    command = "run", "day.kjb", "--each", "N=a,b", "--journal", "journal"
    kit.write("b.fail", "")
    assert [gooseneck(*command)[0] for _ in range(3)] == [1, 0, 0]
    assert (kit.folder / "out").read_text() == "xa a xb xb b "


def shell(name, text):
    return node("SHELL", name, inline=True, script=text)


def handled_by(kit, *entries, **settings):
    *before, handler = entries
    names = [one.name for one in (*before, LIST, EACH)]
    hops = [*pairwise(names), Hop("each", handler.name, when=False), (handler.name, "ABORT")]
    kit.save("main.kjb", *before, LIST, EACH, handler, node("ABORT"), hops=hops, **settings)


@pytest.mark.parametrize(
    ("handler", "is_refused"),
    [
        (node("DELETE_FILE", "tidy", filename="out"), True),
        (node("DELETE_FILE", "tidy", filename="lock"), True),
        (node("WRITE_TO_FILE", "tidy", filename="out", content="x"), True),
        (shell("tidy", "true"), True),
        (node("DELETE_FILE", "tidy", filename="other"), False),
        (node("WRITE_TO_FILE", "tidy", filename="other", content="failed"), False),
        (add("tidy"), False),
    ],
)
def test_a_handler_that_may_have_undone_work_refuses_the_resume(kit, run, handler, is_refused):
    kit.write("other", "")
    handled_by(kit, node("CREATE_FILE", "lock", filename="lock"), handler)
    run("b.fail")
    assert (run()[0] != 0, "'tidy' may have undone" in run.log) == (is_refused, is_refused)
    assert run(options=["--accept", "tidy"])[1].endswith("b c")


DATABASE = {"connections": [{"name": "db", "type": "SQLITE", "database": "db"}]}


def sql(name, text):
    return node("SQL", name, connection="db", sql=text)


@pytest.mark.parametrize(
    ("statement", "code"),
    [('DELETE FROM main."T"', 2), ("INSERT INTO t VALUES (2)", 0), ("UPDATE log SET a = 1", 0)],
)
def test_a_handler_may_log_to_a_table_but_not_empty_the_target(kit, run, statement, code):
    with closing(sqlite3.connect("db")) as database:
        database.executescript("CREATE TABLE t (a); CREATE TABLE log (a)")
    handled_by(kit, sql("load", "INSERT INTO t VALUES (1)"), sql("tidy", statement), **DATABASE)
    run("b.fail")
    assert run()[0] == code


def list_rows(kit, *rows, type_="String"):
    fields = [{"name": "n"}, {"name": "at", "type": type_, "format": "yyyy"}]
    grid = node("DataGrid", fields=fields, rows=[row.split() for row in rows])
    kit.save("list.ktr", grid, node("RowsToResult"))


@pytest.mark.parametrize("options", [(), ("--parallel", "each=1")])
@pytest.mark.parametrize(("reads", "resumed"), [(False, (0, "a b")), (True, (1, "a"))])
def test_a_row_is_known_by_what_its_child_gets_or_reads(kit, run, reads, resumed, options):
    kit.save("read.ktr", node("RowsFromResult"))
    reader = [node("TRANS", filename="read.ktr")] * reads
    kit.save("one.kjb", *reader, node("Add", text="${N}"), parameters={"N": ""})
    kit.save("main.kjb", CLEAR, LIST, EACH)
    list_rows(kit, "a 2001", "b 2001")
    run("b.fail", options=options)
    list_rows(kit, "a 2002", "b 2002")
    assert (run(options=options), "with other values" in run.log) == (resumed, reads)


@pytest.mark.parametrize("type_", ["Date", "String"])
def test_finished_rows_that_all_look_new_refuse_the_resume(kit, run, type_):
    mappings = [{"name": "N", "field": "n"}, {"name": "AT", "field": "at"}]
    each = node("JOB", "each", **{**EACH.settings, "parameters": mappings})
    kit.save("main.kjb", LIST, each, add("x"))
    list_rows(kit, "a 2001", "b 2001", type_=type_)
    run("x.fail")
    list_rows(kit, "a 2002", "b 2002", type_=type_)
    assert (run(), "with other values" in run.log) == ((1, "a b"), True)


def test_finished_rows_may_leave_the_list_and_new_ones_join_it(kit, run):
    last = node("SET_VARIABLES", variables=[{"name": "V${N}", "value": "v", "scope": "ROOT_JOB"}])
    last.settings["substitute"] = True
    kit.save("one.kjb", node("Add", text="${N}"), last, parameters={"N": ""})
    kit.save("main.kjb", LIST, EACH, node("Add", text="${Va}"))
    list_rows(kit, "a 1", "b 2")
    run("b.fail")
    list_rows(kit, "b 1", "c 2", "d 3")
    assert run() == (0, "a b c d v")


def test_a_half_done_row_that_left_the_list_is_named(kit, run):
    kit.save("main.kjb", LIST, EACH)
    list_rows(kit, "a 1", "b 1", "c 1")
    run("b.fail")
    list_rows(kit, "c 1")
    assert (run(), "no longer listed: row N=b" in run.log) == ((1, "a"), True)
    assert run(options=["--accept", "each"]) == run() == (0, "a c")


def test_the_result_files_of_a_listing_include_those_of_finished_rows(kit, run):
    kit.write("in/a", "")
    kit.write("in/b", "")
    files = [{"name": "in", "wildcard": ".*"}]
    kit.save("main.kjb", node("ADD_RESULT_FILENAMES", files=files), LIST, EACH)
    run("b.fail")
    Path("in/a").unlink()
    outcome = api.run("main.kjb", log=None, extra={"journal": "journal"})
    assert sorted(file.path.name for file in outcome.files) == ["a", "b"]


@pytest.mark.parametrize("options", [(), ("--parallel", "each=1")])
def test_only_the_variables_that_finished_work_read_keep_their_values(kit, run, options):
    kit.save("one.kjb", node("Add", text="${N}${BATCH}"), parameters={"N": ""})
    read = node("SET_VARIABLES", filename="v.properties", file_scope="ROOT_JOB")
    kit.save("main.kjb", read, LIST, EACH, node("Add", text="${HOST}"))
    kit.write("v.properties", "BATCH=1\nHOST=wrong")
    run("b1.fail", options=options)
    kit.write("v.properties", "BATCH=2\nHOST=right")
    assert run(options=options) == (0, "a1 b1 c1 right")


def test_a_property_that_finished_work_has_read_must_not_change(kit, run):
    kit.save("main.kjb", node("Add", text="${T}"), LIST, EACH, node("Add", "x", text="${U}"))
    kit.write(".kettle/kettle.properties", "T=test\nU=1")
    run("b.fail")
    kit.write(".kettle/kettle.properties", "T=prod\nU=2")
    assert (run(), "with another T;" in run.log) == ((2, "test a"), True)
    assert run(options=["--accept", "T"]) == (0, "test a b c 2")


def test_a_variable_that_a_secret_setting_names_is_not_kept_and_may_change(kit, run):
    connection = {"name": "db", "type": "SQLITE", "database": "db", "password": "${CRM_PW}"}
    kit.save("main.kjb", shell("x", "true"), LIST, EACH, connections=[connection])
    run("b.fail", options=["-DCRM_PW=wrong"])
    assert '"CRM_PW": ' not in Path("journal").read_text()
    assert run(options=["-DCRM_PW=right"]) == (0, "a b c")


def as_version_1():
    header, *events = map(json.loads, Path("journal").read_text().splitlines())
    kinds = "started", "done", "failed", "complete"
    old = [{kind: event[kind]} for event in events for kind in kinds if kind in event]
    Path("journal").write_text("\n".join(map(json.dumps, [{**header, "version": 1}, *old])))


def test_a_finished_journal_of_version_1_repeats_nothing(kit, run):
    kit.save("main.kjb", CLEAR, LIST, EACH, add("x"))
    run()
    as_version_1()
    assert run() == run() == (0, "a b c x")


@pytest.mark.parametrize("age", [as_version_1, lambda: None])
def test_a_listing_with_a_variable_and_an_unlisted_function_runs_again(kit, run, age):
    text = "SELECT column1 AS n FROM (VALUES ('a'), ('${B}')) WHERE typeof(1) = 'integer'"
    query = node("TableInput", connection="db", sql=text, substitute=True)
    kit.save("list.ktr", query, node("RowsToResult"), **DATABASE)
    kit.save("main.kjb", CLEAR, LIST, EACH, parameters={"B": "b"})
    run("b.fail")
    age()
    assert run() == (0, "a b")


def test_a_guard_runs_again_and_a_wait_does_not(kit, run):
    query = node("TableInput", connection="db", sql="SELECT a FROM t")
    kit.save("guard.ktr", query, node("Abort", outcome="ABORT_WITH_ERROR"), **DATABASE)
    wait = node("WAIT_FOR_FILE", filename="go", timeout_seconds=1)
    kit.save("main.kjb", wait, node("TRANS", filename="guard.ktr"), LIST, EACH)
    with closing(sqlite3.connect("db")) as database:
        database.executescript("CREATE TABLE t (a)")
        run("go", "b.fail")
        Path("go").unlink()
        database.executescript("INSERT INTO t VALUES (1)")
        assert (run(), "Waiting for" in run.log) == ((1, "a"), False)
        database.executescript("DELETE FROM t")
        assert run() == (0, "a b c")
