import re
import subprocess

import pytest

from gooseneck import GooseneckError
from gooseneck_plugins.testing.build import node


@pytest.fixture
def project(kit):
    kit.write("gooseneck.toml", 'sources = [{ type = "layered", folder = "config" }]')

    def job(name, properties, *nodes, **options):
        kit.write(f"config/{name}.properties", properties)
        show = node("WRITE_TO_LOG", message=f"{name}: ${{A}} ${{B}}")
        kit.save(f"{name}.kjb", *nodes, show, **options)

    return job


def call(name):
    return node("JOB", name, filename=f"{name}.kjb")


def test_an_ancestor_wins_and_a_sibling_does_not(kit, project):
    project("one", "A=one\nB=one")
    project("two", "A=two\nB=two")
    project("main", "A=main", call("one"), call("two"))
    assert {"one: main one", "two: main two", "main: main ${B}"} <= set(kit.run("main.kjb").log)
    assert "two: two two" in kit.run("two.kjb").log


def test_one_entry_may_call_different_jobs(kit, project):
    project("one", "A=one\nB=one")
    project("two", "A=two\nB=two")
    again = node("SET_VARIABLES", "Next", variables=[{"name": "JOB", "value": "two"}])
    hops = [("JOB", "Next"), ("Next", "JOB")]
    kit.save("two.kjb", node("WRITE_TO_LOG", message="two: ${A}"), node("ABORT"))
    kit.save("main.kjb", node("JOB", filename="${JOB}.kjb"), again, hops=hops)
    assert "two: two" in kit.run("main.kjb", variables={"JOB": "one"}).log


def test_a_file_fills_only_an_empty_parameter(kit, project):
    project("main", "A=file\nB=file", parameters={"A": "", "B": ""})
    assert "main: given file" in kit.run("main.kjb", parameters={"A": "given"}).log


def test_the_projects_file_beats_a_jobs_and_a_define_beats_both(kit, project):
    project("main", "A=job\nB=job")
    kit.write("config/project.properties", "A=project\nB=project")
    assert "main: project " in kit.run("main.kjb", variables={"B": ""}).log
    kit.write("config/shop.properties", "A=shop")
    assert "main: shop job" in kit.run("main.kjb", variables={"PROJECT_NAME": "shop"}).log


def test_a_missing_folder_stops_the_start(kit, project):
    with pytest.raises(GooseneckError, match="config does not exist"):
        kit.run("main.kjb")


def test_the_demo_gives_the_same_values_both_ways(kit, scripts, repository):
    demo = repository / "contrib/examples/layered-properties/run.sh"
    output = subprocess.check_output(["sh", demo, scripts], text=True)
    lines = re.findall(r"- (\w+ - warehouse=.*)", output)
    assert len(lines) == 8
    assert lines[:4] == lines[4:]
