import subprocess

import pytest


@pytest.fixture
def shell(kit, scripts):
    """Runs a command line as a whole process; gives its exit code and all that it printed."""

    def run(line):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", f'PATH="{scripts}:$PATH"; {line}'],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        assert "Traceback" not in done.stdout
        return done.returncode, done.stdout

    return run
