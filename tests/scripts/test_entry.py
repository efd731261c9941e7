from gooseneck import Result
from gooseneck_plugins.testing.build import node


def test_the_last_value_decides(kit):
    outcomes = [kit.entry("EVAL", {"script": text}).success for text in ("1 < 2", "0 / 0", "var a")]
    assert outcomes == [True, False, False]


def test_variables_and_parameters_of_the_job(kit):
    text = """parent_job.setVariable('SEEN', parent_job.getParameterValue('P') + _entry_.getName());
        parent_job.setParameterValue('Q', 'new'); parent_job.activateParameters();
        parent_job.getVariable('P') == parent_job.environmentSubstitute('${P}')"""
    path = kit.save("main.kjb", node("EVAL", script=text), parameters={"P": "", "Q": "old"})
    report = kit.run(path, parameters={"P": "p"})
    assert report.success
    assert (report.variables["SEEN"], report.variables["Q"]) == ("pEVAL", "new")


def test_result_rows_are_read_and_changed(kit):
    text = """var core = org.pentaho.di.core, made = new core.RowMetaAndData();
        made.addValue(new core.row.value.ValueMetaInteger('n'), rows[0].getInteger('n', 0) + 1);
        made.addValue('s', core.row.ValueMetaInterface.TYPE_STRING, rows[0].getString('n', ''));
        previous_result.getRows().add(made)"""
    assert kit.entry("EVAL", {"script": text}, [{"n": 1}]).rows == [{"n": 1}, {"n": 2, "s": "1"}]


def test_result_files_are_added_and_read(kit):
    add = """var core = org.pentaho.di.core, file = core.vfs.KettleVFS.getFileObject('a.txt');
        previous_result.getResultFiles().put('a', new core.ResultFile(0, file, 'job', 'me')); 1"""
    files = kit.entry("EVAL", {"script": add}).result.files
    assert [file.path for file in files] == [kit.folder / "a.txt"]
    read = (
        "previous_result.getResultFilesList().get(0).getFile().getName().getBaseName() == 'a.txt'"
    )
    assert kit.entry("EVAL", {"script": read}, previous=Result(files=files)).success
