import smtplib
import socket
import subprocess
from email.message import EmailMessage

from gooseneck import Context
from gooseneck_plugins.expressions.classes import Boxed, box, require_real_run

_TIMEOUT_SECONDS = 60


class Outside:
    """The helpers that reach other programs."""

    @staticmethod
    def exec_process(context: Context, command: str) -> str:
        """As in Java, the command is split at spaces and no shell reads it."""
        require_real_run(context, "running a program")
        done = subprocess.run(command.split(), stdin=subprocess.DEVNULL, capture_output=True)
        return done.stdout.decode(errors="replace").replace("\r", "").replace("\n", "")

    @staticmethod
    def resolve_ip(context: Context, host: str, given: str) -> str:
        require_real_run(context, "looking up a host", "external")
        try:
            found = socket.gethostbyaddr(host)[0] if given == "IP" else socket.gethostbyname(host)
        except OSError:
            return "-"
        return "-" if found == host else found

    @staticmethod
    def send_mail(
        context: Context, server: str, sender: str, recipients: str, subject: str, text: str
    ) -> None:
        require_real_run(context, "sending mail")
        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = sender, recipients, subject
        message.set_content(text)
        with smtplib.SMTP(server, local_hostname="localhost", timeout=_TIMEOUT_SECONDS) as smtp:
            smtp.send_message(message)

    @staticmethod
    def fire_to_db(context: Context, connection: str, sql: str) -> list[object]:
        from gooseneck_plugins.database.connecting import connect

        require_real_run(context, "querying a database")
        with connect(context, connection) as session:
            return [
                list(map(_as_object, row)) for row in session.query(session.user_query(sql)).rows
            ]


def _as_object(value: object) -> object:
    """A number of a result spells itself as Java does."""
    return box(Boxed, value) if type(value) in (int, float) else value
