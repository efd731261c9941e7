"""The default `exit-code`."""

import subprocess

import pytest

import gooseneck as api
from gooseneck import Hop
from gooseneck_plugins.testing.build import node

TOP = node("SUCCESS", "top")
BAD = node("SHELL", "bad", inline=True, script="exit 3")
GOOD = node("CREATE_FILE", "good", filename="made")
SIBLINGS = [("top", "bad"), ("top", "good")]
EXECUTOR = node("TransExecutor", "x", filename="fails.ktr", group_size=1, summary_target="Dummy")


@pytest.fixture(autouse=True)
def _files(kit):
    kit.save("hides.kjb", TOP, BAD, GOOD, hops=SIBLINGS, parameters={"N": ""})
    kit.save("fails.ktr", node("RowGenerator", limit=1), node("Abort", outcome="ABORT_WITH_ERROR"))
    kit.save("hides.ktr", node("RowGenerator", limit=2), EXECUTOR)


def test_the_work_goes_on_and_then_the_failure_is_listed(kit, gooseneck):
    kit.save("a.kjb", node("JOB", filename="hides.kjb"), node("WRITE_TO_LOG", message="went on"))
    code, output = gooseneck("run", "a.kjb")
    assert code == 1
    assert output.index("[bad]: it failed, and no hop handles that; as_kettle") > 0
    assert "went on" in output


@pytest.mark.parametrize(("tool", "file"), [("kitchen", "hides.kjb"), ("pan", "hides.ktr")])
def test_kitchen_and_pan_exit_with_1_unless_as_kettle(scripts, monkeypatch, tool, file):
    command = [scripts / tool, f"-file={file}"]
    assert subprocess.run(command, capture_output=True).returncode == 1
    monkeypatch.setenv("GOOSENECK_AS_KETTLE", "exit-code")
    assert subprocess.run(command, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("first", "hops"),
    [
        (BAD, [Hop("bad", "log", when=False)]),
        (BAD, [Hop("bad", "log", when=None)]),
        (node("FILE_EXISTS", "bad", filename="missing"), [("bad", "log")]),
    ],
)
def test_a_handled_failure_or_a_false_condition_is_none(kit, gooseneck, first, hops):
    kit.save("a.kjb", TOP, first, GOOD, node("WRITE_TO_LOG", "log"), hops=SIBLINGS + hops)
    assert gooseneck("run", "a.kjb")[0] == 0


def test_a_failed_job_is_its_callers_to_handle(kit, gooseneck):
    kit.save("fails.kjb", BAD)
    hops = [Hop("JOB", "good", when=False)]
    kit.save("a.kjb", node("JOB", filename="fails.kjb"), GOOD, hops=hops)
    assert gooseneck("run", "a.kjb")[0] == 0


def test_a_hop_that_takes_the_execution_results_handles_a_childs_failure(kit, gooseneck):
    kit.save("a.ktr", node("RowGenerator", limit=2), EXECUTOR, node("Dummy"))
    assert gooseneck("run", "a.ktr")[0] == 0


@pytest.mark.parametrize("how", [(), ("--jobs", "2")])
def test_rows_report_their_failures_and_all_run(gooseneck, how):
    code, output = gooseneck("run", "hides.kjb", "--each", "N=1..3", *how)
    assert (code, "3 times: " in output) == (1, True)


def test_an_outcome_is_no_success():
    outcome = api.run("hides.ktr", log=None)
    assert (outcome.success, outcome.errors, len(outcome.unhandled)) == (False, 2, 1)
    assert "no hop takes its execution results" in outcome.unhandled[0]


@pytest.mark.parametrize(("last", "code"), [(node("FILE_EXISTS", filename="no"), 0), (BAD, 1)])
@pytest.mark.parametrize("child", ["last.kjb", "calls.kjb"])
def test_a_child_that_ends_on_a_false_condition_has_not_failed(kit, gooseneck, child, last, code):
    kit.save("last.kjb", last)
    kit.save("calls.kjb", node("JOB", filename="last.kjb"))
    kit.save("a.kjb", TOP, node("JOB", "bad", filename=child), GOOD, hops=SIBLINGS)
    kit.save("a.ktr", node("RowGenerator", limit=1), node("JobExecutor", filename=child))
    assert [gooseneck("run", file)[0] for file in ("a.kjb", "a.ktr")] == [code, code]


def test_a_plugin_has_the_last_word_on_the_result(kit):
    class Forgiving:
        @api.hookimpl(trylast=True)
        def gooseneck_conclude(self, result):
            result.success = bool(result.unhandled)

    assert api.run("hides.ktr", log=None, plugins=[Forgiving()]).success
