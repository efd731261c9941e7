"""A write that fails or is cut short keeps the previous file, and never exits with 0.

A limit on the size of files stands for a full disk.
"""

import os
import signal
import subprocess

import pytest

from gooseneck_plugins.testing.build import node

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")

FIELDS = [{"name": "a", "type": "String"}]
TEXT = node("TextFileOutput", filename="out/a", extension="x")
WRITERS = {
    "a.x": TEXT,
    "a.xls": node("ExcelOutput", filename="out/a", extension="xls", fields=FIELDS),
    "a.xlsx": node("TypeExitExcelWriterStep", filename="out/a", extension="xlsx", fields=FIELDS),
    "a.xml": node("XMLOutput", filename="out/a", extension="xml"),
    "a.js": node(
        "JsonOutput",
        filename="out/a",
        extension="js",
        operation="writetofile",
        rows_per_block=0,
        fields=[{"name": "a", "element": "a"}],
    ),
    "a.p": node("PropertyOutput", filename="out/a", extension="p", key_field="a", value_field="a"),
}


def writing(kit, count, *steps):
    ids = node("RandomValue", fields=[{"name": "a", "kind": "random uuid"}])
    return kit.save("a.ktr", node("RowGenerator", limit=count), ids, *steps)


def files(kit):
    return {path.name: path.read_text() for path in (kit.folder / "out").iterdir()}


@pytest.fixture
def job(kit):
    message = node("WRITE_TO_LOG", message="${user.home}" + "x" * 3000)
    done = node("EVAL", script="new java.io.File('done').createNewFile(); true")
    return kit.save("a.kjb", message, done, parameters={"N": ""})


@pytest.mark.parametrize("name", WRITERS)
def test_a_step_on_a_full_disk(kit, shell, name):
    kit.write(f"out/{name}", "old")
    code, printed = shell(f"ulimit -f 1; gooseneck run {writing(kit, 40, WRITERS[name])}")
    assert (code, files(kit)) == (1, {name: "old"})
    assert "File too large" in printed


@pytest.mark.parametrize(
    "command", ["convert a.kjb", "inject a.kjb -o", "audit a.kjb --format html -o"]
)
def test_a_command_on_a_full_disk(kit, shell, job, command):
    target = kit.write("out/a.kjb", "old")
    outcome = shell(f"ulimit -f 1; gooseneck {command} out/a.kjb")
    assert (*outcome, files(kit)) == (2, f"File too large: {target}\n", {"a.kjb": "old"})


@pytest.mark.parametrize("record", ["--trace trace", "--each N=1..50 --journal journal"])
def test_a_record_on_a_full_disk(shell, job, record):
    code, printed = shell(f"ulimit -f 1; gooseneck run a.kjb --level error {record}")
    assert code
    assert "File too large" in printed


def test_rows_that_pile_up_on_a_full_disk(kit, shell):
    source = node("RowGenerator", limit=400_000, fields=FIELDS)
    kit.save("a.ktr", source, node("BlockingStep", pass_all_rows=True))
    code, printed = shell("ulimit -f 1; gooseneck run a.ktr")
    assert code == 1
    assert "cannot keep rows in" in printed


@pytest.mark.parametrize("log", ["-logfile=log", "> /dev/full"])
def test_the_work_is_finished_though_its_log_is_not(kit, shell, job, log):
    code, printed = shell(f"ulimit -f 1; kitchen -file=a.kjb {log}")
    assert (code, (kit.folder / "done").exists()) == (2, True)
    assert "is incomplete" in printed


@pytest.mark.parametrize("closed", ["| true", ">&-"])
def test_nobody_needs_to_read_the_log(kit, shell, job, closed):
    assert shell(f"gooseneck run a.kjb {closed}") == (0, "")
    assert (kit.folder / "done").exists()


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["gooseneck vars", "kitchen -version"])
def test_an_answer_on_a_full_disk(shell, command, unbuffered):
    code, printed = shell(f"PYTHONUNBUFFERED={unbuffered} {command} > /dev/full")
    assert code
    assert "No space left on device" in printed


def test_data_for_a_closed_pipe(kit, shell):
    writing(kit, 9000, node("TextFileOutput", filename="/dev/stdout", extension=""))
    assert shell("gooseneck run a.ktr | true")[0]


def test_data_for_redirected_output_is_added_to_it(kit, shell):
    writing(kit, 1, node("TextFileOutput", filename="/dev/stdout", extension=""))
    assert shell("echo old > all; gooseneck run a.ktr >> all") == (0, "")
    assert (kit.folder / "all").read_text().startswith("old\n")


@pytest.mark.parametrize(("sent", "code"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_signal_in_an_endless_script(kit, scripts, sent, code):
    kit.write("out/a.x", "old")
    script = node("ScriptValueMod", script="writeToLog('m', 'stuck'); for (;;) {}")
    command = [scripts / "gooseneck", "run", writing(kit, 1, script, TEXT)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        next(line for line in process.stdout if line.rstrip().endswith(b"stuck"))
        process.send_signal(getattr(signal, sent))
        process.communicate()
    assert (process.returncode, files(kit)) == (code, {"a.x": "old"})
