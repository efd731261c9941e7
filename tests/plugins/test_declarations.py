"""A plugin's mistakes stop the start with advice, and the traps for its author are gone."""

import re
import sys
from contextlib import ExitStack

import pytest
from mypy import api

import gooseneck
from gooseneck import Engine, GooseneckError, Options
from gooseneck.errors import PluginError
from gooseneck_plugins.sdk import (
    Batch,
    Field,
    Layout,
    Settings,
    declare,
    entry,
    option,
    row_step,
    setting,
    source,
    step,
)
from gooseneck_plugins.testing.build import node

HEAD = """
from gooseneck_plugins.sdk import *
async def run(settings: Settings, step: Step) -> None: ...
def plain(settings: Settings, entry: Entry) -> bool: return True
"""
TYPED_MISTAKES = {
    'step("X", wirtes=True)(run)': "step() has no 'wirtes'; did you mean effect='writes'?",
    'step("X", role="nonsense")(run)': "role cannot be 'nonsense'; choose from 'decides', 'copies'",
    'step("X", effect="prue")(run)': "effect cannot be 'prue'; did you mean 'pure'?",
    'step("X", sets="DAY")(run)': "sets must be a list, as in ['DAY']",
    'step("X", calls="job")(run)': "calls must be the `Rules`",
    'step("X", check="module:name")(run)': "check must be a function",
    'step("X")(plain)': "step 'X' must be `async def f(settings, step)`",
    'entry("X")(run)': "entry 'X' must be `def f(settings, entry)`",
    'entry("X", keep_errors=True)(plain)': "did you mean keeps_errors=?",
    'declare("stpe", "X")(run)': "kind cannot be 'stpe'; did you mean 'step'?",
    'declare("runner", "X")(plain)': "runner 'X' must be `def f(run)`",
    'declare("database", "X")(plain)': "declare a database with `database.kind.database`",
    'declare("section", "X")(plain)': "section 'X' must be a Settings class",
    'declare("command", "X")(plain)': "command 'X' must be a Click command",
    'declare("runner", "X", suffixes=[".x"])': "only a loader has suffixes",
    "row_step(plain)": 'row_step() needs a name: @row_step("NAME")',
    'setting(path="raed")': "path cannot be 'raed'; did you mean 'read'?",
    "setting(secert=True)": "did you mean secret=?",
    'Rules("jbo")': "child cannot be 'jbo'; choose from 'job'",
}
SCHEMA_MISTAKES = {
    'declare("loader", ".words")': "a loader is named without a dot, as in 'words'",
    'entry("X", calls=Rules("job"))(plain)': "needs settings that extend ChildSettings",
    'step("X", settings=type("S", (Settings,), {"b": setting()}))(run)': "S.b needs a type",
    'step("X", settings={"properties": {"n": {"type": "integer", "default": "x"}}})(run)': "'x' is",
    'gooseneck_effect = "prue"': "gooseneck_effect cannot be 'prue'; did you mean 'pure'?",
    'step("X", effect_if={"loud": "writes"})(run)': "the condition 'loud' names no setting",
    'step("X", settings={"properties": {"a": {"x-secert": True}}})(run)': "did you mean 'secret'?",
    'step("X", settings={"properties": {"a": {"x-path": "raed"}}})(run)': "did you mean 'read'?",
}


@pytest.mark.parametrize(("line", "message"), (TYPED_MISTAKES | SCHEMA_MISTAKES).items())
def test_a_mistake_stops_the_start(kit, line, message):
    kit.write("a.py", f"{HEAD}x = {line}")
    with pytest.raises(PluginError, match=re.escape(message)):
        Engine(Options(plugins=["a.py"])).__enter__()


def test_a_type_checker_finds_the_same_mistakes(kit, tmp_path):
    path = kit.write("a.py", HEAD + "\n".join(TYPED_MISTAKES))
    printed = api.run([f"--cache-dir={tmp_path}/cache", "--follow-imports=silent", str(path)])[0]
    lines = {int(line) for line in re.findall(r"a\.py:(\d+): error", printed)}
    assert lines == set(range(5, 5 + len(TYPED_MISTAKES)))


def test_a_check_and_a_codec_are_plain_functions(kit):
    class Coded(Settings):
        size: str = setting(
            codec=(lambda tag: tag.get("size", ""), lambda tag, v: tag.set("size", v))
        )

    def check(node):
        if node.settings["size"] == "huge":
            yield GooseneckError("that is too much")

    @entry("CODED", check=check)
    def coded(settings: Coded, entry):
        entry.log(f"size {settings.size}")

    kit.plugins = [coded]
    path = kit.save("a.kjb", node("CODED", size="small"))
    assert '<entry size="small">' in path.read_text()
    assert "size small" in kit.run(path).log
    assert "[CODED]: that is too much" in kit.entry("CODED", {"size": "huge"}).error


def test_a_key_of_extra_must_be_declared(kit):
    job = kit.save("a.kjb", node("SUCCESS"))
    with pytest.raises(GooseneckError, match="unknown option 'jornal'; did you mean 'journal'"):
        gooseneck.run(job, extra={"jornal": "x"})
    assert gooseneck.run(job, extra={"mine": 1}, plugins=[option("mine", "Mine.")]).success


def test_each_project_s_plugin_imports_its_own_neighbour(kit):
    code = """
from gooseneck_plugins.sdk import entry
@entry("WHO")
def who(settings, entry):
    import helper
    return helper.NAME
"""
    engines = []
    with ExitStack() as stack:
        for name in ("one", "two"):
            kit.write(f"{name}/helper.py", "from parts.inner import NAME")
            kit.write(f"{name}/parts/__init__.py", "")
            kit.write(f"{name}/parts/inner.py", "import parts.last\nfrom .last import NAME")
            kit.write(f"{name}/parts/last.py", f"import json\nNAME = json.dumps('{name}')")
            kit.write(f"{name}/json.py", "raise SystemExit")
            plugin = kit.write(f"{name}/plugin.py", code)
            engines.append(stack.enter_context(Engine(Options(plugins=[plugin]))))
        functions = [engine.registry.require("entry", "WHO").implementation for engine in engines]
        assert [who(None, None) for who in functions] == ['"one"', '"two"']


def test_a_java_class_belongs_to_one_engine(kit):
    plugin = kit.write(
        "thing.py",
        "from gooseneck_plugins.expressions.classes import java_class\n"
        "class Thing: ...\n"
        "thing = java_class('com.acme.Thing', Thing)",
    )
    job = kit.save("a.kjb", node("EVAL", script="if (false) new com.acme.Thing(); true"))
    assert kit.run(job, plugins=[plugin]).success
    assert "com.acme.Thing is not supported" in kit.run(job).error


async def forgets_to_emit(settings, step):
    async for batch in step.input:
        step.emit(batch)


async def forgets_to_read(settings, step):
    await step.emit_rows(await step.input.layout(), step.input.all_rows())


@pytest.mark.parametrize(
    ("code", "name"), [(forgets_to_emit, "emit"), (forgets_to_read, "all_rows")]
)
def test_a_forgotten_await_fails_by_name(kit, code, name):
    kit.plugins = [step("Careless")(code)]
    assert f"{name}() was called without `await`" in kit.step("Careless", {}, [{"a": 1}]).error


def test_calls_may_be_awaited_later(kit):
    @step("Both")
    async def both(settings, step):
        async for batch in step.input:
            for sending in [step.emit(batch, to) for to in "ab"]:
                await sending

    kit.plugins = [both]
    report = kit.step("Both", {}, [{"x": 1}], targets="ab")
    assert (report.success, report.targets) == (True, {"a": [{"x": 1}], "b": [{"x": 1}]})


def test_a_value_that_is_not_text_blames_its_writer(kit):
    message = "cannot set PORT: its value must be text, not int"
    kit.plugins = [row_step("Port")(lambda settings, row, step: step.set("PORT", 5432))]
    assert f"[Port]: {message}" in kit.step("Port", {}, [{"a": 1}]).error

    mine = source("mine")(lambda settings, source: source.set("PORT", 5432, secret=True))
    kit.write("gooseneck.toml", 'sources = [{ type = "mine" }]')
    with pytest.raises(GooseneckError, match=f"gooseneck.toml:1: {message}"):
        Engine(Options(plugins=[mine])).__enter__()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (lambda settings, entry: sys.exit(0), "a plugin called sys.exit()"),
        (lambda settings, entry: "failed", "returned text, not True or False"),
        (lambda settings, entry: entry.set("A", "1", "LOCAL"), "must be one of Scope.LOCAL,"),
    ],
)
def test_an_entry_s_slip_fails_it(kit, code, message):
    kit.plugins = [entry("X")(code)]
    assert re.search(rf"\[X\]: .*{re.escape(message)}", kit.entry("X").error)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (lambda: sys.exit(0), "a plugin called sys.exit()"),
        (lambda: [{"n": 1}], "a row must be a tuple of values, not a dict"),
        (lambda: [(1,), (1, 2)], "a row has 2 values for 1 fields"),
        (lambda: [(1,), ("one",)], "field 'n' is Integer, so it takes int, not str"),
    ],
)
def test_a_step_s_slip_fails_it(kit, rows, message):
    @step("X")
    async def careless(settings, step):
        await step.start()
        await step.emit(Batch(Layout([Field("n", "Integer")]), rows()))

    kit.plugins = [careless]
    assert f"[X]: {message}" in kit.step("X").error


def test_a_loader_s_slip_names_the_file(kit):
    class Careless:
        def __init__(self, registry): ...

        def load(self, path):
            return {}["key"]

    kit.plugins = [declare("loader", "words")(Careless)]
    assert "a.words: its loader failed: KeyError" in kit.run(kit.write("a.words", "")).error
