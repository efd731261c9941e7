"""Throw-away database servers on loopback.

As a script, it runs a command with PGHOST, PGPORT and PGUSER naming a fresh PostgreSQL:

    python tests/database/servers.py COMMAND...
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

HOST = "127.0.0.1"
START_SECONDS = 120


class NotInstalledError(Exception):
    pass


@contextmanager
def postgres(*, durable=False):
    """Gives the port. The user `postgres` needs no password; any other needs its own."""
    initdb, server, is_ready = map(_program, ("initdb", "postgres", "pg_isready"))
    with _scratch() as (folder, user):
        data, port = folder / "data", _free_port()
        setup = [initdb, "-D", data, "-U", "postgres", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(setup, check=True, capture_output=True, cwd=folder, **user)
        rules = f"host all postgres {HOST}/32 trust\nhost all all {HOST}/32 scram-sha-256\n"
        (data / "pg_hba.conf").write_text(rules)
        command = [server, "-D", data, "-h", HOST, "-p", port, "-k", "", *["-F"] * (not durable)]
        with _running(command, folder, user, [is_ready, "-h", HOST, "-p", port], signal.SIGINT):
            yield int(port)


@contextmanager
def mariadb():
    """Gives the port. The user `root` needs no password."""
    install, server, admin = map(_program, ("mariadb-install-db", "mariadbd", "mariadb-admin"))
    with _scratch() as (folder, user):
        port = _free_port()
        own = ["--no-defaults", f"--datadir={folder}/data", f"--tmpdir={folder}"]
        own += ["--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"]
        setup = [install, *own, "--auth-root-authentication-method=normal", "--skip-test-db"]
        subprocess.run(setup, check=True, capture_output=True, cwd=folder, **user)
        command = [server, *own, f"--bind-address={HOST}", f"--port={port}"]
        command += [f"--socket={folder}/socket", "--character-set-server=utf8mb4"]
        ping = [admin, "--no-defaults", "-h", HOST, "-P", port, "-u", "root", "ping"]
        with _running(command, folder, user, ping, signal.SIGTERM):
            yield int(port)


def _program(name):
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [*map(str, versions), os.environ.get("PATH", ""), "/usr/sbin"]
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return found
    raise NotInstalledError(f"{name} is not installed")


def _free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return str(probe.getsockname()[1])


@contextmanager
def _scratch():
    """A folder, and whom to run as, since the servers refuse to run as root."""
    with tempfile.TemporaryDirectory(prefix="gooseneck-server-") as folder:
        user = {"user": "nobody"} if os.geteuid() == 0 else {}
        if user:
            shutil.chown(folder, **user)
        yield Path(folder), user


@contextmanager
def _running(command, folder, user, ping, stop):
    log = folder / "log"
    with log.open("wb") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder, **user)
    try:
        deadline = time.monotonic() + START_SECONDS
        while subprocess.run(ping, capture_output=True).returncode:
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield
    finally:
        server.send_signal(stop)
        server.wait()


def main(command):
    if not command:
        return __doc__
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        with postgres(durable=True) as port:
            named = {"PGHOST": HOST, "PGPORT": str(port), "PGUSER": "postgres"}
            return subprocess.run(command, env=os.environ | named).returncode
    except NotInstalledError as error:
        return str(error)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
