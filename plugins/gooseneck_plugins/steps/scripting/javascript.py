import json
from collections.abc import Iterator
from typing import Literal

from gooseneck_plugins.javascript.sandbox import Sandbox, Script, ScriptError
from gooseneck_plugins.javascript.values import into_script, out_of_script
from gooseneck_plugins.rows.specs import TypedField
from gooseneck_plugins.sdk import (
    GooseneckError,
    Layout,
    Level,
    Raw,
    Row,
    RowError,
    Scope,
    Settings,
    Step,
    setting,
    step,
)

SCOPES = {"s": Scope.JVM, "r": Scope.ROOT, "p": Scope.PARENT, "g": Scope.GRAND_PARENT}
LEVELS = dict(
    zip(
        "emldr",
        (Level.ERROR, Level.MINIMAL, Level.DETAILED, Level.DEBUG, Level.ROWLEVEL),
        strict=True,
    )
)


class ScriptTab(Settings):
    role: Literal["transform", "start", "end", "none"] = setting(
        "jsScript_type",
        codes={"0": "transform", "1": "start", "2": "end", "-1": "none"},
        unsupported=["start", "end"],
    )
    name: Raw = setting("jsScript_name")
    script: Raw = setting("jsScript_script")


class ScriptField(TypedField):
    rename: Raw = ""
    replace: bool = setting(unsupported=True)


class JavaScript(Settings):
    compatible: bool = setting(absent=True, unsupported=True)
    scripts: list[ScriptTab] = setting("jsScripts/jsScript")
    fields: list[ScriptField] = setting("fields/field")


@step("ScriptValueMod", effect="pure")
async def javascript(settings: JavaScript, step: Step) -> None:
    """Modified JavaScript value: runs a script for each row."""
    source = await step.input.layout()
    added = [spec.field()._replace(name=spec.rename or spec.name) for spec in settings.fields]
    step.declare(layout := source.plus(added))
    convert_out = [out_of_script(field) for field in added]
    sandbox = _sandbox(step)
    scripts = [Script(t.script, t.at("script")) for t in settings.scripts if t.role == "transform"]
    used = [at for at, field in enumerate(source) if any(field.name in s.text for s in scripts)]
    used = [at for at in used if source[at].name.isidentifier()]
    convert_in = [(at, into_script(source[at].type)) for at in used]
    run_row = None

    def change(row: Row) -> Row:
        nonlocal run_row
        try:
            run_row = run_row or sandbox.evaluate(*_program(scripts, source, used, settings))
            given = json.dumps([convert(row[at]) for at, convert in convert_in])
            values = json.loads(sandbox.call(run_row, given))
        except ScriptError as error:
            raise RowError(error.message).at(error.location) from None
        return (*row, *(convert(value) for convert, value in zip(convert_out, values, strict=True)))

    await step.map_rows(layout, change, "SCR-001")


def _program(
    scripts: list[Script], source: Layout, used: list[int], settings: JavaScript
) -> Iterator[Script]:
    """The script is the body of a generator's loop, so that its `var`s last from row to row."""
    names = [source[at].name for at in used]
    dates = "".join(
        f"{name} = {name} === null ? null : new Date({name});"
        for at, name in zip(used, names, strict=True)
        if source[at].type in ("Date", "Timestamp")
    )
    results = ", ".join(f"__out({spec.name}, {json.dumps(spec.type)})" for spec in settings.fields)
    yield Script(
        "(() => { let __given, __failure; function* __rows() { for (;;) { let __result; try {"
        f" var [{', '.join(names)}] = JSON.parse(__given); {dates}"
    )
    yield from scripts
    yield Script(
        f"; __result = JSON.stringify([{results}]); }} catch (error) {{ __failure = [error]; }}"
        " yield __result; } } const __next = __rows();"
        " return (given) => { __given = given; __failure = null; const { value } = __next.next();"
        " if (__failure) throw __failure[0]; return value; }; })()"
    )


def _sandbox(step: Step) -> Sandbox:
    def set_variable(name: str, text: str, letter: str) -> None:
        if letter not in SCOPES:
            raise GooseneckError(f"setVariable: the scope {letter!r} is none of s, r, p and g")
        step.set(name, text, SCOPES[letter], jobs_only=False)

    def set_global(name: str, text: str) -> None:
        step.engine.globals.set(name, text, step.origin("node", scope=Scope.JVM))

    sandbox = Sandbox("step")
    sandbox.expose("getVariable", step.get)
    sandbox.expose("setVariable", set_variable)
    sandbox.expose("setGlobal", set_global)
    sandbox.expose("log", lambda letter, text: step.log(text, LEVELS.get(letter, Level.BASIC)))
    return sandbox
