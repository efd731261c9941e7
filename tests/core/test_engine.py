"""The kernel on its own: no built-in plugin, only a toy format, runner and steps."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from gooseneck import (
    Call,
    Component,
    Context,
    Definition,
    Engine,
    GooseneckError,
    Location,
    Node,
    Options,
    Parameter,
    Result,
    Scope,
    Space,
)
from gooseneck.errors import LoadError, PluginError


def load_toy(path):
    data = json.loads(path.read_text())
    nodes = [
        Node(kind="step", type=type_, name=type_, settings=settings, location=Location(path, line))
        for line, (type_, settings) in enumerate(data["steps"], 1)
    ]
    parameters = [Parameter(*pair) for pair in data.get("parameters", {}).items()]
    return Definition(kind="job", name=path.stem, path=path, nodes=nodes, parameters=parameters)


def run_toy(run):
    for node in run.definition.nodes:
        component = run.engine.registry.require("step", node.type, node.location)
        for problem in component.problems(node):
            raise problem
        component.implementation(Context(run, node, run.space, node.name), **node.settings)
    return Result()


def call(context, file):
    engine, run = context.engine, context.run
    child = engine.load(run.definition.path.with_name(file))
    space = Space("job", child.name, engine, run.space)
    space.inherit(run.space.values)
    engine.execute(Call(child, space, {}, run.level, run.sinks, caller=context))


SAY = {"type": "object", "properties": {"text": {"type": "string"}}, "additionalProperties": False}
TOY = [
    Component("loader", "toy", lambda registry: SimpleNamespace(load=load_toy)),
    Component("runner", "job", run_toy),
    Component("step", "say", lambda context, text: context.log(context.expand(text)), SAY),
    Component("step", "set", lambda context, name, to, scope: context.set(name, to, Scope(scope))),
    Component("step", "call", call),
]


@pytest.fixture
def toy(tmp_path):
    def write(name, *steps, **data):
        (tmp_path / name).write_text(json.dumps({"steps": steps, **data}))

    def run(*steps, declared={}, parameters={}, plugins=(), **options):  # noqa: B006
        write("main.toy", *steps, parameters=declared)
        log = []
        sinks = (lambda record: log.append(record.message),)
        chosen = Options(sinks=sinks, plugins=[*TOY, *plugins], installed_plugins=False, **options)
        with Engine(chosen) as engine:
            engine.execute(engine.root_call(engine.load(tmp_path / "main.toy"), parameters))
        return log

    run.write = write
    return run


def say(text):
    return "say", {"text": text}


def assign(name, to, scope="parent"):
    return "set", {"name": name, "to": to, "scope": scope}


def test_the_kernel_imports_no_plugin():
    code = "import sys, gooseneck; print([m for m in sys.modules if m.startswith('gooseneck_')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_parameter_takes_its_given_value_unless_that_is_empty(toy):
    log = toy(say("${A} ${B}"), declared={"A": "a", "B": "b"}, parameters={"A": "given", "B": ""})
    assert log == ["given b"]


def test_an_undeclared_parameter_is_dropped_with_a_warning(toy):
    (warning,) = toy(declared={"DAY": ""}, parameters={"DAYS": "1"})
    assert "DAYS is ignored, because it is not declared; did you mean 'DAY'?" in warning


def test_only_a_write_with_scope_comes_back_from_a_child(toy):
    toy.write("child.toy", assign("A", "child"), assign("B", "child", "grand-parent"))
    log = toy(assign("A", "main"), ("call", {"file": "child.toy"}), say("${A} ${B}"))
    assert log == ["main child"]


def test_calls_cannot_nest_for_ever(toy):
    with pytest.raises(GooseneckError, match="calls nest more than 64 deep"):
        toy(("call", {"file": "main.toy"}))


def test_an_undefined_variable_stays_literal_and_is_named_once_without_its_text(toy):
    warning, message = toy(assign("REGION", "x"), say("select ${REGIN} ${REGIN}"))
    assert warning.endswith("main.toy:2: variable REGIN is not defined; did you mean 'REGION'?")
    assert message == "select ${REGIN} ${REGIN}"


def test_strict_fails_on_an_undefined_variable_and_hints_at_the_environment(toy, monkeypatch):
    monkeypatch.setenv("PROJECT_ENV", "dev")
    with pytest.raises(GooseneckError, match=r'pass it in with -DPROJECT_ENV="\$PROJECT_ENV"'):
        toy(say("${PROJECT_ENV}"), strict=True)


def test_a_secret_is_hidden_also_behind_a_reference(toy):
    steps = assign("DB_PASSWORD", "${INNER}"), assign("INNER", "hunter2"), say("${DB_PASSWORD}")
    assert toy(*steps, say("url://${INNER}@host")) == ["***", "url://***@host"]


def test_settings_are_validated(toy):
    with pytest.raises(GooseneckError, match=r"toy:1: unknown setting 'txt'; did you mean 'text'"):
        toy(("say", {"txt": ""}))


def test_listeners_hear_the_lifecycle_in_order(toy):
    heard = []

    class Listener:
        def gooseneck_configure(self):
            heard.append("configure")

        def gooseneck_variables_inherited(self, space):
            heard.append(f"inherit {space.name}")

        def gooseneck_prepare_run(self, run):
            heard.append(f"prepare with P={run.space.text('P')}")

        def gooseneck_run_started(self):
            heard.append("start")

        def gooseneck_variable_written(self, name, origin):
            heard.append(f"write {name} by {origin.kind}")

        def gooseneck_variable_read(self, read):
            heard.append(f"read {read.name}={read.text} via {read.via}")

        def gooseneck_log(self, record):
            heard.append(f"log {record.message}")

        def gooseneck_run_finished(self, result):
            heard.append(f"finish {result.success}")

    toy(assign("A", "<${P}>"), say("${A}"), declared={"P": "p"}, plugins=[Listener()])
    assert heard == [
        "configure",
        "inherit main",
        "write P by default",
        "prepare with P=p",
        "start",
        "write A by node",
        "read P=p via ('A',)",
        "read A=<p> via ()",
        "log <p>",
        "finish True",
    ]


def test_a_misspelt_hook_stops_the_start(toy):
    class Mine:
        def gooseneck_run_startet(self): ...

    with pytest.raises(PluginError, match=r"plugin Mine .* did you mean 'gooseneck_run_started'"):
        toy(plugins=[Mine()])


def test_an_invalid_schema_stops_the_start(toy):
    with pytest.raises(PluginError, match="step 'bad' has an invalid schema"):
        toy(plugins=[Component("step", "bad", print, {"type": "thing"})])


def test_a_name_is_claimed_once_unless_it_is_replaced_on_purpose(toy):
    def shout(context, text):
        context.log(text.upper())

    assert toy(say("hi"), plugins=[Component("step", "say", shout, replaces=True)]) == ["HI"]
    with pytest.raises(PluginError, match="step 'say' is claimed by both"):
        toy(plugins=[Component("step", "say", shout)])


def test_a_file_is_read_once_for_each_version(toy, tmp_path):
    path = tmp_path / "a.toy"
    with Engine(Options(plugins=TOY, installed_plugins=False)) as engine:
        with pytest.raises(LoadError, match="No such file"):
            engine.load(path)
        toy.write("a.toy")
        first = engine.load(path)
        assert engine.load(path) is first
        toy.write("a.toy", say("new"))
        assert len(engine.load(path).nodes) == 1
