"""The check before a run asks the inspection which children the run may call."""

import pytest

from gooseneck import Hop, Origin, Scope
from gooseneck_plugins.sdk import entry
from gooseneck_plugins.testing.build import node

HERE = "${Internal.Entry.Current.Directory}"


@pytest.fixture(autouse=True)
def children(kit):
    kit.save("good.ktr", node("Dummy"))
    kit.save("bad.ktr", node("Teleport"))


def choosing(kit, chosen, default):
    line = {"name": "CHILD", "value": chosen, "scope": "CURRENT_JOB"}
    nodes = node("CREATE_FILE", filename="begun"), node("SET_VARIABLES", variables=[line])
    call = node("TRANS", filename=f"{HERE}/${{CHILD}}.ktr")
    return kit.save("main.kjb", *nodes, call, parameters={"CHILD": default})


def test_a_child_that_is_never_called_refuses_nothing(kit, gooseneck):
    assert kit.run(choosing(kit, "good", "bad")).success
    assert "main.kjb: can run whole" in gooseneck("validate", ".")[1]


def test_a_child_that_a_variable_chooses_is_refused_before_any_work(kit, gooseneck):
    assert "'Teleport' is not supported" in kit.run(choosing(kit, "bad", "good")).error
    assert not (kit.folder / "begun").exists()
    assert "main.kjb: files cannot run: 1" in gooseneck("validate", ".")[1]


@pytest.mark.parametrize(("mode", "success"), [("plain", True), ("fancy", False)])
def test_a_condition_that_is_known_decides(kit, mode, success):
    fancy = node("SIMPLE_EVAL", "if", source="variable", variable="MODE", value="fancy")
    nodes = fancy, node("TRANS", filename=f"{HERE}/bad.ktr"), node("SUCCESS")
    hops = [("if", "TRANS"), Hop("if", "SUCCESS", when=False)]
    report = kit.run(kit.save("main.kjb", *nodes, hops=hops), variables={"MODE": mode})
    assert report.success == success
    assert ("Starting entry [if]" in report.log) == success


def test_plugins_hear_only_the_real_run(kit):
    class Listener:
        def gooseneck_prepare_run(self, run):
            heard.append(run.definition.name)

    heard = []
    assert kit.run(choosing(kit, "good", "bad"), plugins=[Listener()]).success
    assert heard == ["main", "good"]


def test_a_plugin_can_take_part(kit):
    class Chooser:
        gooseneck_effect = "pure"

        def gooseneck_prepare_run(self, run):
            run.space.set("CHILD", "bad", Origin("chooser"))

    nodes = node("CREATE_FILE", filename="begun"), node("TRANS", filename=f"{HERE}/${{CHILD}}.ktr")
    assert not kit.run(kit.save("main.kjb", *nodes), plugins=[Chooser()]).success
    assert not (kit.folder / "begun").exists()


def test_a_file_that_a_program_may_rewrite_refuses_nothing(kit):
    kit.write("a.properties", "CHILD=bad")
    shell = node("SHELL", inline=True, script="echo CHILD=good > a.properties")
    nodes = node("SET_VARIABLES", filename="a.properties"), node("TRANS", filename="${CHILD}.ktr")
    assert kit.run(kit.save("main.kjb", shell, *nodes)).success


def test_a_value_that_a_plugin_may_replace_refuses_nothing(kit):
    class Chooser:
        def gooseneck_prepare_run(self, run):
            run.space.set("CHILD", "good", Origin("chooser"))

    kit.plugins = [entry("PICK")(lambda settings, entry: entry.set("CHILD", "good", Scope.ROOT))]
    call, default = node("TRANS", filename="${CHILD}.ktr"), {"CHILD": "bad"}
    assert kit.run(kit.save("main.kjb", node("PICK"), call, parameters=default)).success
    assert kit.run(kit.save("main.kjb", call, parameters=default), plugins=[Chooser()]).success
