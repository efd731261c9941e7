import pytest

from gooseneck_plugins.testing.build import node


def test_preview_shows_typed_rows_and_runs_only_what_feeds_the_step(kit, gooseneck):
    fields = [{"name": "s", "value": "[b]x"}, {"name": "password", "value": "hunter2"}]
    kit.save(
        "a.ktr",
        node("RowGenerator", limit=10**12, fields=fields),
        node("TextFileOutput", "save", filename="written"),
        node("Sequence", "number", field="n"),
        node("Teleport"),
    )
    code, output = gooseneck("preview", "a.ktr", "Number", "--rows", "2")
    lines = [line.split() for line in output.splitlines() if line.strip(" ─")]
    assert code == 0
    assert lines[:4] == [
        ["s", "password", "n"],
        ["String", "String", "Integer"],
        ["[b]x", "***", "1"],
        ["[b]x", "***", "2"],
    ]
    assert "Not run, since they write: save" in output
    assert not (kit.folder / "written").exists()


def test_an_unknown_step_is_named(kit, gooseneck):
    kit.save("a.ktr", node("Dummy"))
    assert "no step named 'Dumy'; did you mean 'Dummy'?" in gooseneck("preview", "a.ktr", "Dumy")[1]


def test_a_skipped_step_still_adds_its_fields(kit, gooseneck):
    grid = node("DataGrid", fields=[{"name": "line"}], rows=[["touch ran"]])
    run = node("ExecProcess", command_field="line", output_field="said")
    kit.save("a.ktr", grid, run, node("SelectValues", select=[{"name": "said"}]))
    code, output = gooseneck("preview", "a.ktr", "SelectValues")
    assert (code, output.split()[:2], "null" in output) == (0, ["said", "String"], True)
    assert not (kit.folder / "ran").exists()


def test_a_job_is_left_out_and_its_executor_gives_its_fields(kit, gooseneck):
    kit.save("a.kjb", node("CREATE_FILE", filename="ran"))
    job = node("JobExecutor", filename="a.kjb", summary_target="Dummy", errors_field="errors")
    kit.save("a.ktr", node("RowGenerator", limit=1), job, node("Dummy"))
    output = gooseneck("preview", "a.ktr", "Dummy")[1]
    assert output.split()[:2] == ["errors", "Integer"]
    assert "Not run, since they write: JobExecutor" in output
    assert not (kit.folder / "ran").exists()


@pytest.mark.parametrize(
    "call", ['deleteFile("kept")', 'execProcess("rm kept")', 'new java.io.File("kept")["delete"]()']
)
def test_a_script_changes_nothing(kit, gooseneck, call):
    kept = kit.write("kept", "")
    kit.save("a.ktr", node("RowGenerator", limit=1), node("ScriptValueMod", script=call))
    assert "is left to a real run" in gooseneck("preview", "a.ktr", "ScriptValueMod")[1]
    assert kept.exists()
