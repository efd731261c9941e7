import os
import time

import pytest

from gooseneck_plugins.testing.build import node

PLUGIN = '''
import os, signal, time
from pathlib import Path
from gooseneck_plugins.sdk import Entry, Settings, entry

class Work(Settings):
    row: str = "${N}"

@entry("Work")
def work(settings: Work, entry: Entry) -> bool:
    """Notes that it ran, then does what a file named after its row says."""
    with open("ran", "a") as ran:
        ran.write(f"{settings.row} {os.getpid()}\\n")
    order = Path(f"{settings.row}.order")
    while order.exists() and order.read_text() == "hang":
        time.sleep(0.02)
    what = order.read_text() if order.exists() else ""
    if what == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    while what.startswith("after ") and not Path(f"{what[6:]}.ended").exists():
        time.sleep(0.02)
    Path(f"{settings.row}.ended").touch()
    return what != "fail"
'''


class Project:
    """`main.kjb` runs `child.kjb` for the rows 1 to 6, and then logs LAST."""

    def __init__(self, kit):
        self.kit = kit
        kit.write("work.py", PLUGIN)
        kit.write("gooseneck.toml", 'plugins = ["work.py"]')
        rows = node("DataGrid", fields=[{"name": "n"}], rows=[[str(n)] for n in range(1, 7)])
        kit.save("rows.ktr", rows, node("RowsToResult"))
        lines = [{"name": "LAST", "value": "${N}", "scope": "ROOT_JOB"}]
        kit.save(
            "child.kjb",
            node("Work"),
            node("WRITE_TO_LOG", message="row ${N} saw ${LAST} ${DB_PASSWORD}"),
            node("SET_VARIABLES", substitute=True, variables=lines),
            parameters={"N": ""},
        )
        mappings = [{"name": "N", "field": "n"}]
        kit.save(
            "main.kjb",
            node("TRANS", filename="rows.ktr"),
            node("JOB", "each", filename="child.kjb", each_row=True, parameters=mappings),
            node("WRITE_TO_LOG", message="last is ${LAST}"),
        )
        kit.write(".kettle/kettle.properties", "LAST=none\nDB_PASSWORD=hunter2hunter2")

    def order(self, row, what):
        self.kit.write(f"{row}.order", what)

    def _ran(self):
        path = self.kit.folder / "ran"
        return [line.split() for line in path.read_text().splitlines()] if path.exists() else []

    @property
    def ran(self):
        return sorted(int(row) for row, _ in self._ran())

    @property
    def living_workers(self):
        return {pid for _, pid in self._ran() if _is_alive(int(pid))}

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)


def _is_alive(pid):
    state = os.popen(f"ps -o stat= -p {pid}")
    with state:
        return state.read().strip()[:1] not in ("", "Z")


@pytest.fixture
def project(kit):
    return Project(kit)
