import os
import re
import signal
import subprocess

import pytest

from gooseneck_plugins.testing.build import node

JOURNAL = ("--journal", "rows.journal")


def test_only_failed_and_unstarted_rows_run_again(project, gooseneck):
    project.order(3, "fail")
    assert gooseneck("run", "main.kjb", *JOURNAL)[0] == 1
    project.order(3, "")
    code, output = gooseneck("run", "main.kjb", *JOURNAL)
    assert (code, project.ran) == (0, [1, 2, 3, 3, 4, 5, 6])
    assert "2 rows were done by an earlier run" in output


def test_after_kill_9_the_same_command_finishes_the_rest(project, kit, scripts):
    project.order(2, "hang")
    project.order(4, "hang")
    command = [scripts / "gooseneck", "run", "main.kjb", "--parallel", "each=2", *JOURNAL]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as process:
        project.wait_until(lambda: project.ran == [1, 2, 3, 4])
        os.killpg(process.pid, signal.SIGKILL)
    with (kit.folder / "rows.journal").open("ab") as journal:
        journal.write(b'{"done": "cut sh')
    project.order(2, "")
    project.order(4, "")

    output = subprocess.check_output(command, text=True)
    assert project.ran == [1, 2, 2, 3, 4, 4, 5, 6]
    assert output.count("was under way when an earlier run ended") == 2
    subprocess.check_output(command)
    assert len(project.ran) == 8


def test_equal_rows_each_count_and_no_value_is_stored(project, kit, gooseneck):
    assert gooseneck("run", "child.kjb", "--each", "N=777777,777777", *JOURNAL)[0] == 0
    assert gooseneck("run", "child.kjb", "--each", "N=777777,777777,777777", *JOURNAL)[0] == 0
    assert project.ran == [777777] * 3
    assert "777777" not in (kit.folder / "rows.journal").read_text()


def test_a_journal_of_the_first_format_is_read(project, kit, gooseneck):
    header = '{"format": "gooseneck-journal", "version": 1, "job": "child.kjb", "salt": "s"}'
    kit.write("rows.journal", header + '\n{"done": "7ed66dab6130c684a72b3a4c96b234cd"}\n')
    gooseneck("run", "child.kjb", "--each", "N=1,2", *JOURNAL)
    assert project.ran == [2]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('{"format": "gooseneck-journal", "version": 1, "job": "x.kjb"}', "another job: x.kjb"),
        ('{"format": "gooseneck-journal", "version": 3}', "of a newer Gooseneck"),
        ("my notes", "this is not a journal"),
    ],
)
def test_a_foreign_journal_is_refused_and_left_alone(project, kit, gooseneck, content, reason):
    path = kit.write("rows.journal", content)
    code, output = gooseneck("run", "main.kjb", *JOURNAL)
    assert (code, reason in output, project.ran, path.read_text()) == (2, True, [], content)


def test_a_value_under_another_name_is_another_row(project, kit, gooseneck):
    kit.save(
        "two.kjb", node("WRITE_TO_LOG", message="ran ${A}/${B}"), parameters={"A": "", "B": ""}
    )
    gooseneck("run", "two.kjb", "--each", "A=1", "--each", "B=2", *JOURNAL)
    output = gooseneck("run", "two.kjb", "--each", "B=1,2", "--each", "A=1,2", *JOURNAL)[1]
    assert re.findall(r"ran (\d/\d)", output) == ["1/1", "2/1", "2/2"]


def test_a_damaged_journal_is_refused(project, kit, gooseneck):
    header = '{"format": "gooseneck-journal", "version": 2, "job": "main.kjb", "salt": "s"}'
    kit.write("rows.journal", header + '\n{"entry": "x", "visit": 1}\n')
    code, output = gooseneck("run", "main.kjb", *JOURNAL)
    assert (code, "this journal is damaged" in output) == (2, True)


@pytest.mark.parametrize("how", [(), ("--parallel", "each=2")])
def test_skipped_rows_still_set_their_variables(project, gooseneck, how):
    project.order(3, "fail")
    gooseneck("run", "main.kjb", "--keep-going", *how, *JOURNAL)
    project.order(3, "")
    output = gooseneck("run", "main.kjb", *how, *JOURNAL)[1]
    seen = "none" if how else "2"
    assert re.findall(r"row \d saw \w+|last is .*", output) == [f"row 3 saw {seen}", "last is 6"]


def test_other_variables_may_mend_a_run_but_do_not_pass_for_a_finished_one(project, gooseneck):
    project.order(3, "fail")
    gooseneck("run", "main.kjb", "-DENV=dev", *JOURNAL)
    project.order(3, "")
    code, output = gooseneck("run", "main.kjb", "-DENV=mended", *JOURNAL)
    assert (code, "ENV changed" in output) == (0, True)
    code, output = gooseneck("run", "main.kjb", "-DENV=prod", *JOURNAL)
    assert (code, "a finished run with another ENV" in output) == (2, True)
