import os
import signal
import subprocess

import pytest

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
    kit.write("rows.journal", header + '\n{"done": "c495e2e33326256fa4a4281e6fb26ae8"}\n')
    gooseneck("run", "child.kjb", "--each", "N=1,2", *JOURNAL)
    assert project.ran == [2]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ('{"format": "gooseneck-journal", "version": 1, "job": "x.kjb"}', "another job: x.kjb"),
        ('{"format": "gooseneck-journal", "version": 2}', "of a newer Gooseneck"),
        ("my notes", "this is not a journal"),
    ],
)
def test_a_foreign_journal_is_refused_and_left_alone(project, kit, gooseneck, content, reason):
    path = kit.write("rows.journal", content)
    code, output = gooseneck("run", "main.kjb", *JOURNAL)
    assert (code, reason in output, project.ran, path.read_text()) == (2, True, [], content)
