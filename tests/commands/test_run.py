import signal
import subprocess

import pytest

from gooseneck_plugins.testing.build import node


def test_run_takes_parameters_defines_and_a_level(kit, gooseneck):
    kit.save(
        "a.kjb", node("WRITE_TO_LOG", message="${P} ${D}", level="Minimal"), parameters={"P": ""}
    )
    code, output = gooseneck("run", "a.kjb", "-p", "P=a=b", "-DD=d", "--level", "minimal")
    assert (code, "a=b d" in output, "Starting entry" in output) == (0, True, False)


def test_strict_fails_on_an_undefined_variable(kit, gooseneck):
    kit.save("a.kjb", node("WRITE_TO_LOG", message="${NOPE}"))
    assert [gooseneck("run", "a.kjb", *flag)[0] for flag in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    ("name", "nodes", "hops", "code"),
    [
        ("a.kjb", [node("SUCCESS")], [("SUCCESS", "nowhere")], 7),
        ("a.ktr", [node("Dummy")], [("Dummy", "nowhere")], 1),
        ("a.ktr", [node("RowGenerator", limit="ten")], [], 3),
        ("a.ktr", [node("ExcelInput", files=[{"name": "no", "required": True}])], [], 3),
        ("a.ktr", [node("LoadFileInput", files=[{"name": "no", "required": True}])], [], 3),
        ("a.ktr", [node("FixedInput", filename="no", fields=[{"width": 1}])], [], 3),
        ("a.ktr", [node("Teleport")], [], 7),
    ],
)
def test_bad_input_gives_one_message_and_kettles_exit_code(kit, gooseneck, name, nodes, hops, code):
    kit.save(name, *nodes, hops=hops)
    outcome, output = gooseneck("run", name)
    assert (outcome, output.count("ERROR"), f"{name}:" in output) == (code, 1, True)


def test_a_missing_output_folder_fails_the_run_rather_than_its_start(kit, gooseneck):
    kit.save("a.ktr", node("TextFileOutput", filename="no/out", create_folder=False))
    assert gooseneck("run", "a.ktr")[0] == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_an_endless_script_and_leaves_no_draft(kit, scripts, stop):
    script = {"script": 'writeToLog("m", "spinning"); while (true) {}'}
    steps = node("RowGenerator", limit=1), node("ScriptValueMod", scripts=[script])
    kit.save("a.ktr", *steps, node("TextFileOutput", filename="out/result"))
    command = ["sh", scripts / "pan.sh", "-file=a.ktr"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "spinning" in line)
        process.send_signal(stop)
        assert process.wait(timeout=30) == 128 + stop
    assert list((kit.folder / "out").iterdir()) == []


def test_the_demo(kit, scripts, repository):
    demo = repository / "contrib/examples/layered-properties/run.sh"
    output = subprocess.check_output(["sh", demo, scripts], text=True)
    assert "region=all days=7 target=orders_all.csv" in output
    assert "region=north days=1 target=orders_north.csv" in output
