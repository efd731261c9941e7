"""What goes beyond docs/limits.md is refused by name."""

import os

import pytest

from gooseneck import Hop
from gooseneck_plugins.testing.build import node

TOML = 'version = 1\ntransformation = "t"\n[[steps]]\nname = "a"\ntype = "RowGenerator"\n'
ENTITIES = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
FILES = {
    "bomb.kjb": (f'<!DOCTYPE job [<!ENTITY a0 "x">{ENTITIES}]><job>&a12;</job>', "entities expand"),
    "outside.kjb": ('<!DOCTYPE job [<!ENTITY a SYSTEM "a.txt">]><job>&a;</job>', "not defined"),
    "deep.kjb": ("<job>" + "<a>" * 300 + "</a>" * 300 + "</job>", "more than 256 deep"),
    "lists.ktr.toml": (TOML + "settings.x = " + "[" * 5000 + "]" * 5000, "nests too deep"),
    "keys.ktr.toml": (TOML + "settings." + "a." * 60_000 + "b = 1", "nests too deep"),
    "quoted.ktr.toml": (TOML + "settings." + '"a".' * 300 + "b = 1", "more than 256 deep"),
    "digits.ktr.toml": (TOML + "settings.limit = " + "9" * 5000, "too many digits"),
}


def rows(count=1):
    return node("RowGenerator", limit=count)


@pytest.mark.parametrize("command", ["run", "validate", "explain"])
@pytest.mark.parametrize("name", FILES)
def test_files(kit, gooseneck, name, command):
    kit.write("a.txt", "from outside")
    content, message = FILES[name]
    code, printed = gooseneck(command, kit.write(name, content))
    assert code
    assert message in printed


@pytest.mark.parametrize(("name", "size"), [("a.kjb", 64), (".kettle/kettle.properties", 256)])
def test_a_huge_file(kit, gooseneck, name, size):
    kit.save("a.kjb")
    os.truncate(kit.write(name, ""), 2**30)
    assert f"over the limit of {size} MB" in gooseneck("run", "a.kjb")[1]


def test_a_value_that_doubles_by_substitution(kit):
    variables = {"A0": "x"} | {f"A{n + 1}": f"${{A{n}}}" * 2 for n in range(50)}
    report = kit.entry("WRITE_TO_LOG", {"message": "${A50}"}, variables=variables)
    assert "more than 16,000,000 characters" in report.error


@pytest.mark.parametrize(
    "doubling",
    [
        node("SET_VARIABLES", "a", substitute=True, variables=[{"name": "A", "value": "${A}${A}"}]),
        node("EVAL", "a", script="parent_job.setVariable('A', 'x'.repeat(16000001))"),
    ],
)
def test_a_value_that_grows_in_a_loop(kit, doubling):
    job = kit.save("a.kjb", doubling, node("SPECIAL", "b"), hops=[("a", "b"), Hop("b", "a")])
    assert "more than 16,000,000 characters" in kit.run(job, variables={"A": "x"}).error


def test_jobs_that_call_each_other(kit):
    kit.save("b.kjb", node("JOB", filename="a.kjb"))
    assert "cannot call itself" in kit.run(kit.save("a.kjb", node("JOB", filename="b.kjb"))).error


def test_a_mapping_that_calls_itself(kit):
    call = node("SimpleMapping", filename="b.ktr")
    kit.save("b.ktr", node("MappingInput"), call, node("MappingOutput"))
    assert "nest more than 64 deep" in kit.run(kit.save("a.ktr", rows(), call)).error


@pytest.mark.parametrize("start", ["a.ktr", "a.kjb"])
def test_executors_that_call_themselves_twice_fail_the_whole_run(kit, start):
    calls = [node("TransExecutor", name, filename="a.ktr") for name in "ab"]
    other = node("RowGenerator", "other", limit=1)
    kit.save("a.ktr", rows(), other, *calls, hops=[("RowGenerator", "a"), ("other", "b")])
    kit.save(
        "a.kjb", node("TRANS", filename="a.ktr"), node("SUCCESS"), hops=[Hop("TRANS", "SUCCESS")]
    )
    report = kit.run(start)
    assert not report.success
    assert "nest more than 64 deep" in report.error


@pytest.mark.parametrize(
    ("copies", "message"), [((1_000_000, 1), "only in 1 to 1,000"), ((500, 499), "50,000 pairs")]
)
def test_copies(kit, copies, message):
    steps = [node("Dummy", f"step {count}", {"copies": count}) for count in copies]
    assert message in kit.run(kit.save("a.ktr", rows(), *steps)).error


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("function f() { return f() + 1 }; f()", "call stack"),
        ("new ArrayBuffer(600 * 1024 * 1024)", "out of memory"),
        ("throw new java.lang.StringBuilder('its words')", "its words"),
    ],
)
def test_scripts(kit, script, message):
    assert message in kit.entry("EVAL", {"script": script}).error


def test_an_expression_that_nests_too_deeply(kit, gooseneck):
    formula = [{"field_name": "b", "formula_string": "a" + ".a" * 3000}]
    file = kit.save("a.ktr", node("Janino", formula=formula))
    assert "nests too deeply" in gooseneck("validate", file)[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--each", "N=1..4000000", "--each", "M=1..4000000"], "more than 5,000,000 rows"),
        (["--each", "N=1..2", "--jobs", "1000000"], "more than 1,000 processes"),
        (["--each-row", "open.csv"], "open.csv:2: broken CSV"),
    ],
)
def test_loops(kit, gooseneck, words, message):
    kit.write("open.csv", 'N\n"' + "a" * 200_000)
    assert message in gooseneck("run", kit.save("a.kjb", parameters={"N": ""}), *words)[1]


def test_parallel_branches_that_multiply(kit, monkeypatch):
    monkeypatch.setattr("gooseneck_plugins.runners.job.walker.THREAD_LIMIT", 60)
    fork = node("SUCCESS", "a", {"parallel": True})
    waits = [node("DELAY", name, amount=1) for name in "bc"]
    hops = [("a", "b"), ("a", "c"), ("b", "a"), ("c", "a"), *[("a", "b")] * 40]
    report = kit.run(kit.save("a.kjb", fork, *waits, hops=hops))
    assert (report.success, "over 60 branches run at once" in report.error) == (False, True)
