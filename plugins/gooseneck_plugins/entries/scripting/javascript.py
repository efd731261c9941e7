import json
from typing import Any

from gooseneck import Context, Run
from gooseneck_plugins.javascript.sandbox import Sandbox, Script
from gooseneck_plugins.rows import Type, converter
from gooseneck_plugins.sdk import Entry, Raw, Settings, entry

_COUNTS = "input", "output", "updated", "rejected", "read", "written"


class JavaScript(Settings):
    script: Raw = ""


@entry("EVAL", effect="pure", keeps_errors=True)
def javascript(settings: JavaScript, entry: Entry) -> bool:
    """JavaScript: the script's last value decides success."""
    result = entry.result
    numbers = {f"lines_{name}": result.counts.get(name, 0) for name in _COUNTS}
    numbers |= {"errors": result.errors, "exit_status": result.exit_status}
    state = {"rows": len(result.rows), "success": result.success, "numbers": numbers}
    sandbox = _sandbox(entry)
    sandbox.evaluate(Script(f"__begin({json.dumps(state)})"))
    value = sandbox.evaluate(Script(settings.script, settings.at("script")))
    result.errors = 0
    return bool(value) and value == value  # NaN is false in JavaScript.


def _sandbox(entry: Entry) -> Sandbox:
    jobs: list[Context] = []
    run: Run | None = entry.run
    while run and run.definition.kind == "job":
        jobs.append(Context(entry.run, entry.node, run.space, run.definition.name))
        run = run.parent

    def field(position: int, name: str, type_: Type) -> Any:
        record = entry.result.rows[position]
        value = converter(record.layout.field(name), type_)(record[name])
        return float(value) if type_ == "Integer" and value is not None else value

    sandbox = Sandbox("entry")
    sandbox.expose("jobName", lambda level: jobs[level].subject if level < len(jobs) else None)
    sandbox.expose("getVariable", lambda level, name: jobs[level].get(name))
    sandbox.expose("setVariable", lambda level, name, text: jobs[level].set(name, text))
    sandbox.expose("expand", lambda level, text: jobs[level].expand(text))
    sandbox.expose("field", field)
    return sandbox
