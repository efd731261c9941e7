"""A real scheduler and two workers, on loopback."""

import json
import subprocess
from contextlib import ExitStack

import pytest


@pytest.fixture
def scheduler(project, kit, scripts):
    contact = kit.folder / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", contact]
    worker = [
        "worker",
        *common,
        "--nthreads",
        "1",
        "--no-nanny",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with ExitStack() as running:
        for words in (
            ["scheduler", *common, "--port", "0", "--dashboard-address", "127.0.0.1:0"],
            worker,
            worker,
        ):
            process = subprocess.Popen([scripts / "dask", *words], stderr=subprocess.DEVNULL)
            running.enter_context(process)
            running.callback(process.kill)
        project.wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        yield json.loads(contact.read_text())["address"]


def run(scripts, *options):
    command = [scripts / "gooseneck", "run", "main.kjb", "--parallel", "each=2", *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    return done.returncode, done.stdout + done.stderr


def test_a_lost_worker_fails_its_row_which_is_not_run_again(project, scripts, scheduler):
    project.order(3, "die")
    code, output = run(scripts, "--scheduler", scheduler, "--keep-going")
    assert (code, project.ran) == (1, [1, 2, 3, 4, 5, 6])
    assert "the worker was lost" in output
    assert "row 6 saw none ***" in output


def test_a_local_cluster(project, scripts):
    code, output = run(scripts, "--executor", "dask")
    assert (code, "last is 6" in output, project.living_workers) == (0, True, set())
