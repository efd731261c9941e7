import os
from collections.abc import Callable, Iterator
from contextlib import closing

from gooseneck.definition import Configured
from gooseneck.registry import Registry
from gooseneck_plugins.javascript.check import unsupported_in
from gooseneck_plugins.javascript.results import Result, keep
from gooseneck_plugins.javascript.runs import Job, JobEntry
from gooseneck_plugins.javascript.sandbox import Sandbox
from gooseneck_plugins.javascript.sources import Script
from gooseneck_plugins.sdk import Entry, GooseneckError, Raw, Settings, entry, setting

_COUNTS = "input", "output", "updated", "rejected", "read", "written"


class JavaScript(Settings):
    script: Raw = setting(holds="javascript")


def check(node: Configured, registry: Registry) -> Iterator[GooseneckError]:
    return unsupported_in(
        Script(node.settings.get("script", ""), node.locate(("script",))), registry
    )


@entry("EVAL", effect="pure", sets=(), keeps_errors=True, check=check)
def javascript(settings: JavaScript, entry: Entry) -> bool:
    """JavaScript: the script's last value decides success."""
    result, seen = entry.result, Result(entry.result)
    values = {f"lines_{name}": result.counts.get(name, 0) for name in _COUNTS}
    values |= {"errors": result.errors, "exit_status": result.exit_status}
    values |= {"files_retrieved": seen.get_nr_files_retrieved(), "is_windows": os.name == "nt"}
    objects: dict[str, Callable[[], object]] = {
        "parent_job": lambda: Job(entry, entry.run),
        "_entry_": lambda: JobEntry(entry, entry.space),
        "previous_result": lambda: seen,
        "rows": lambda: list(seen.get_rows()),
    }
    with closing(Sandbox(entry)) as sandbox:
        sandbox.operations["object"] = lambda name: objects[name]()
        sandbox.start("entry", {"values": values, "objects": list(objects)})
        value = sandbox.run(Script(settings.script, settings.at("script")))
    keep(seen)
    result.errors = 0
    return bool(value) and value == value  # NaN is false in JavaScript.
