"""The real driver, against a stand-in that lets anyone in and never ends `waitfor`."""

import socket
import struct
from socketserver import BaseRequestHandler, TCPServer
from threading import Thread

import pytest

PRELOGIN, LOGIN, ATTENTION = 0x12, 0x10, 0x06
VERSION = b"\x10\0\0\0"


def done(status=0):
    return struct.pack("<BHHQ", 0xFD, status, 0, 0)


def one_text(text):
    column = b"\x81" + struct.pack("<HIHBH", 1, 0, 1, 0xE7, 200) + b"\x09\x04\xd0\0\x34\0"
    value = text.encode("utf-16-le")
    return column + b"\xd1" + struct.pack("<H", len(value)) + value + done()


class StandIn(BaseRequestHandler):
    def handle(self):
        while len(head := self.request.recv(8, socket.MSG_WAITALL)) == 8:
            kind, _, size = struct.unpack_from(">BBH", head)
            body = self.request.recv(size - 8, socket.MSG_WAITALL) if size > 8 else b""
            self.server.heard.append("cancel" if kind == ATTENTION else body.replace(b"\0", b""))
            if answer := self.answer(kind, body.replace(b"\0", b"").lower()):
                self.request.sendall(struct.pack(">BBHI", 4, 1, len(answer) + 8, 0) + answer)

    def answer(self, kind, sql):
        if kind == PRELOGIN:
            return struct.pack(">BHHBHHB", 0, 11, 6, 1, 17, 1, 0xFF) + VERSION + b"\0\0\x02"
        if kind == LOGIN:
            return b"\xad\x0a\0\x01\x74\0\0\x04\0" + VERSION + done()
        if kind == ATTENTION:
            return done(0x20)
        if b"waitfor" in sql:
            self.server.engine.stopped = True
            return None
        if b"@@version" in sql:
            return one_text("Microsoft SQL Server 2022 - 16.0.1.1")
        return one_text("READ COMMITTED") if b"select" in sql else done()


@pytest.fixture
def server(sqlite):
    with TCPServer(("127.0.0.1", 0), StandIn) as server:
        server.heard = []
        port = str(server.server_address[1])
        sqlite.kind = "MSSQLNATIVE"
        sqlite.fields |= {"type": sqlite.kind, "host": "127.0.0.1", "port": port}
        sqlite.fields |= {"user": "sa", "database": "d"}
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("writes", [True, False])
def test_a_stop_cancels_the_statement(sqlite, server, writes):
    class Finder:
        def gooseneck_run_started(self, run):
            server.engine = run.engine

    sqlite.kit.plugins.append(Finder())
    sql = "waitfor delay '01:00'"
    report = sqlite.entry("SQL", {"sql": sql}) if writes else sqlite.query(sql)
    assert not report.success
    after = str(server.heard).partition("waitfor")[2]
    assert "cancel" in after
    assert "COMMIT" not in after


def test_a_demand_to_verify_that_the_driver_would_ignore_is_refused(sqlite, server):
    sqlite.option("encrypt", "true")
    assert "add trustServerCertificate=true" in sqlite.query("select 1").error
    assert server.heard == []


@pytest.mark.parametrize(("encrypt", "passed"), [("true", "require"), ("strict", "strict")])
def test_encryption_is_asked_of_the_driver(sqlite, server, monkeypatch, encrypt, passed):
    def connect(**given):
        raise OSError(f"asked for {given['encryption']}")

    monkeypatch.setattr("pymssql.connect", connect)
    sqlite.option("encrypt", encrypt)
    sqlite.option("trustServerCertificate", "true")
    assert f"asked for {passed}" in sqlite.query("select 1").error
