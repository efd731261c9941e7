"""When a step's file is a draft, and what a draft keeps of the file that it replaces."""

import gzip
import os
import zipfile
import zlib

import pytest
import xlrd

from gooseneck_plugins.base import scripts
from gooseneck_plugins.base.output import OutputFile, write_atomically
from gooseneck_plugins.rows import BATCH_ROWS
from gooseneck_plugins.sdk import Settings, step
from gooseneck_plugins.testing.build import batch_of, node

NUMBERS = node("DataGrid", fields=[{"name": "n", "type": "Integer"}], rows=[["1"], ["2"], ["x"]])
OLD, SO_FAR = "old", "1\n2\n"


def text(name="out", **settings):
    return node(
        "TextFileOutput", name, filename=name, fields=[{"name": "n", "format": "0"}], **settings
    )


def left_by(kit, *nodes, **settings):
    """What becomes of the file `out`, when the third row fails."""
    path = kit.folder / "out"
    path.write_text(OLD)
    assert "'x'" in kit.run(kit.save("a.ktr", *nodes, **settings)).error
    return path.read_text()


@pytest.mark.parametrize(
    ("other", "left"),
    [
        (node("Dummy"), OLD),
        (node("RandomValue"), OLD),
        (node("ScriptValueMod", script="var m = n + 1; // this calls no deleteFile"), OLD),
        (node("ScriptValueMod", script="if (n > 5) deleteFile('a')"), SO_FAR),
        (node("JavaFilter", condition="n > 0"), OLD),
        (node("JavaFilter", condition='!new java.io.File("a").delete()'), SO_FAR),
        (text("other"), SO_FAR),
    ],
)
def test_a_draft_needs_the_other_steps_to_change_nothing(kit, other, left):
    assert left_by(kit, NUMBERS, other, text()) == left


@pytest.mark.parametrize(
    "script",
    [
        "appendToFile(a, b)",
        "execProcess(a)",
        "fireToDB(a, b)",
        "sendMail(a)",
        "var f = moveFile",
        "new Packages.java.io.File(a)",
        "this['delete' + 'File'](a)",
        "eval(a)",
        "[].map.constructor(a)()",
        "`${touch(a)}`",
        r"\u0074ouch(a)",
        "LoadScriptFile(a)",
    ],
)
def test_scripts_that_may_write(script):
    assert scripts.may_write(script)


def test_no_draft_for_a_step_that_another_follows(kit):
    assert left_by(kit, NUMBERS, text(), node("Dummy")) == SO_FAR


def test_no_draft_behind_an_error_hop(kit):
    hops = [("DataGrid", "Dummy"), ("Dummy", "between"), ("between", "out")]
    nodes = NUMBERS, node("Dummy"), node("Dummy", "between"), text()
    error_hops = [{"source": "Dummy", "target": "between"}]
    assert left_by(kit, *nodes, hops=hops, error_hops=error_hops) == ""


@pytest.mark.parametrize("caller", ["TransExecutor", "Mapping", "MetaInject", "JobExecutor"])
@pytest.mark.parametrize(("others", "left"), [([], OLD), ([text("other")], SO_FAR)])
def test_the_transformations_around_count_too(kit, caller, others, left):
    child = kit.save("child.ktr", NUMBERS, text())
    if caller == "JobExecutor":
        child = kit.save("child.kjb", node("TRANS", filename=str(child)))
    one = node("DataGrid", fields=NUMBERS.settings["fields"], rows=[["1"]])
    nodes = [one, *others, node(caller, filename=str(child))]
    if caller in ("Mapping", "MetaInject"):
        nodes += [node("Dummy", "end"), node("Dummy", "start")]
        hops = [("DataGrid", "other")] * len(others) + [("start", caller), ("start", "end")]
        assert left_by(kit, *nodes, hops=hops) == left
    else:
        assert left_by(kit, *nodes) == left


def test_no_draft_beside_a_step_that_calls(kit):
    child = kit.save("child.ktr", node("Dummy"))
    caller = node("TransExecutor", "call", {"distribute": False}, filename=str(child))
    hops = [("DataGrid", "out"), ("Dummy", "call")]
    assert left_by(kit, NUMBERS, text(), node("Dummy"), caller, hops=hops) == SO_FAR


def test_a_file_with_another_link_is_written_in_place(kit):
    os.link(kit.write("out", ""), kit.folder / "link")
    assert left_by(kit, NUMBERS, text()) == (kit.folder / "link").read_text() == SO_FAR


def test_a_file_of_another_owner_is_written_in_place(kit, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: kit.folder.stat().st_uid + 1)
    assert left_by(kit, NUMBERS, text()) == SO_FAR


def test_a_file_in_a_folder_that_cannot_be_written_is_written_in_place(kit, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: path != kit.folder.resolve())
    assert left_by(kit, NUMBERS, text()) == SO_FAR


def test_a_whole_file_keeps_its_other_links(kit):
    os.link(path := kit.write("out", OLD), link := kit.folder / "link")
    with OutputFile(path) as output:
        output.write(b"new")
        assert link.read_text() == OLD
    assert link.read_text() == "new"


@pytest.mark.parametrize("has_tmpfile", [True, False])
def test_a_draft_has_no_name(kit, monkeypatch, has_tmpfile):
    if not has_tmpfile:
        # What a kernel that does not know the flag makes of it.
        monkeypatch.setattr(os, "O_TMPFILE", os.O_DIRECTORY, raising=False)
    path = kit.write("box/out", OLD)
    path.chmod(0o640)
    with OutputFile(path) as output:
        output.write(b"new")
        assert (os.listdir("box"), path.read_text()) == (["out"], OLD)
    assert (os.listdir("box"), path.read_text()) == (["out"], "new")
    write_atomically(fresh := kit.folder / "fresh", b"")
    (plain := kit.folder / "plain").touch()
    assert (path.stat().st_mode & 0o777, fresh.stat().st_mode) == (0o640, plain.stat().st_mode)


def test_an_appending_step_loses_nothing_to_one_that_replaces(kit):
    one = node("DataGrid", fields=NUMBERS.settings["fields"], rows=[["1"], ["2"]])
    adding = node("TextFileOutput", "add", **text(append=True).settings)
    assert kit.run(kit.save("a.ktr", one, adding, text())).success
    assert (kit.folder / "out").read_text() == SO_FAR * 2


def test_rows_for_standard_output_stay_between_what_else_goes_there(kit, capfd):
    os.write(1, b"before\n")
    kit.step("TextFileOutput", {"filename": "/dev/stdout"}, [{"s": "row"}])
    os.write(1, b"after\n")
    assert capfd.readouterr().out == "before\nrow\nafter\n"


@pytest.mark.parametrize(("compression", "name"), [("GZip", "out.gz"), ("Zip", "out.zip")])
def test_a_compressor_holds_back_no_row_that_has_gone_on(kit, compression, name):
    @step("Look")
    async def look(_: Settings, step):
        await step.input.read()
        packed = (kit.folder / name).read_bytes()
        header = 10 if compression == "GZip" else 30 + len("out") + 20
        step.log(zlib.decompressobj(-15).decompress(packed[header:]).decode())

    kit.plugins = [look]
    report = kit.run(kit.save("a.ktr", NUMBERS, text(compression=compression), node("Look")))
    assert SO_FAR in report.log
    if compression == "GZip":
        assert gzip.decompress((kit.folder / name).read_bytes()).decode() == SO_FAR
    else:
        assert zipfile.Path(name, "out").read_text("utf-8") == SO_FAR


def test_properties_are_written_when_the_step_fails(kit):
    output = node("PropertyOutput", filename="out", key_field="n", value_field="n")
    assert left_by(kit, NUMBERS, output) == OLD
    assert "2=2" in left_by(kit, NUMBERS, output, node("Dummy"))


@pytest.mark.parametrize("order", [1, -1])
def test_rejects_beside_an_abort_are_written(kit, order):
    path = kit.write("out", OLD)
    grid = node("DataGrid", "grid", {"distribute": False}, **NUMBERS.settings | {"rows": [["1"]]})
    ends = [text(), node("Abort")][::order]
    assert not kit.run(
        kit.save("a.ktr", grid, *ends, hops=[("grid", one.name) for one in ends])
    ).success
    assert path.read_text() == "1\n"


def test_a_workbook_behind_an_error_hop_is_saved_when_the_run_fails(kit):
    grid = node("DataGrid", fields=[{"name": "s"}], rows=[["x"], ["y"]])
    check = node("SelectValues", change=[{"name": "s", "type": "Integer"}])
    hop = {"source": "SelectValues", "target": "ExcelOutput", "max_errors": 1}
    file = kit.save("a.ktr", grid, check, node("ExcelOutput", filename="o.xls"), error_hops=[hop])
    assert "more than 1 rows were rejected" in kit.run(file).error
    assert xlrd.open_workbook(kit.folder / "o.xls").sheet_by_index(0).col_values(0) == ["x", "y"]


def test_a_save_that_fails_is_reported_and_leaves_the_old_workbook(kit, monkeypatch):
    def save(book, stream):
        stream.write(b"half")
        raise OSError("the disk is full")

    monkeypatch.setattr("gooseneck_plugins.steps.excel.xls.Xls.save", save)
    path = kit.write("o.xls", OLD)
    report = kit.run(
        kit.save("a.ktr", NUMBERS, node("ExcelOutput", filename="o.xls"), node("Dummy"))
    )
    assert "the disk is full" in report.errors[1]
    assert path.read_text() == OLD


def test_a_failed_run_does_not_save_part_of_a_workbook_over_its_source(kit):
    output = node("ExcelOutput", filename="o.xls")
    kit.step("ExcelOutput", output.settings, [{"s": "a"}, {"s": "b"}, {"s": "c"}])
    old = (kit.folder / "o.xls").read_bytes()
    source = node("ExcelInput", files=[{"name": "o.xls"}], fields=[{"name": "s"}], header=False)
    report = kit.run(kit.save("a.ktr", source, node("Abort", threshold=1), output))
    assert "o.xls is left as it was, since ExcelInput.0 reads it" in report.errors[-1]
    assert (kit.folder / "o.xls").read_bytes() == old


def test_a_json_block_is_ended_when_the_run_fails(kit):
    settings = {"operation": "writetofile", "rows_per_block": 0, "fields": [{"name": "n"}]}
    output = node("JsonOutput", filename="out", **settings)
    assert left_by(kit, NUMBERS, output) == OLD
    assert left_by(kit, NUMBERS, output, node("Dummy")) == '{"":[{"n":1},{"n":2}]}'


def test_a_step_that_writes_is_no_further_ahead_than_a_hop_holds(kit):
    @step("Many", effect="pure")
    async def many(_: Settings, step):
        await step.emit(batch_of([{"n": 1}] * (3 * BATCH_ROWS)))

    kit.plugins = [many]
    assert not kit.run(kit.save("a.ktr", node("Many"), text(), node("Abort"))).success
    assert (kit.folder / "out").read_text() == "1\n" * BATCH_ROWS


def rewrite(kit, count, **settings):
    path = kit.write("out", "1\n" * count)
    source = node("CsvInput", filename="out", separator=";", header=False, **NUMBERS.settings)
    del source.settings["rows"]
    twice = text(separator=";", **settings)
    twice.settings["fields"] *= 2
    end = node("Abort", threshold=count)
    return kit.run(kit.save("a.ktr", source, twice, end)).error, path.read_text()


def test_a_file_is_rewritten_from_its_own_rows(kit, monkeypatch):
    monkeypatch.setattr("gooseneck_plugins.steps.text_input.lines.BLOCK_SIZE", 1000)
    assert rewrite(kit, 20_000, only_with_rows=True) == ("", "1;1\n" * 20_000)


def test_rows_appended_to_a_small_input_are_not_read_again(kit):
    assert rewrite(kit, 1, append=True) == ("", "1\n1;1\n")


def test_an_input_is_not_emptied_before_it_is_read(kit):
    error, left = rewrite(kit, 1)
    assert ("would be emptied before CsvInput.0 has read it" in error, left) == (True, "1\n")
