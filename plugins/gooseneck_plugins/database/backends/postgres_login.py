"""The parameters with which libpq connects."""

import os
from typing import Any

from psycopg.pq import Conninfo

from gooseneck_plugins.database.options import CONNECT_SECONDS
from gooseneck_plugins.database.target import Target

_NEVER_EMPTY = {
    "sslcertmode": "allow",
    "min_protocol_version": "3.0",
    "max_protocol_version": "3.0",
}


def parameters_of(target: Target) -> dict[str, Any]:
    """libpq's, from JDBC's. As there, asking for TLS verifies the server."""
    option, address = target.option, target.address
    trusting = "NonValidating" in option("sslfactory")
    asked = ("require" if trusting else "verify-full") if target.flag("ssl") else ""
    search_path = option("currentSchema").replace("\\", "\\\\").replace(" ", "\\ ")
    parameters = {
        "host": address.host or "localhost",
        "port": address.port or "5432",
        "dbname": address.database,
        "client_encoding": "UTF8",
        "application_name": option("ApplicationName", "Gooseneck"),
        "connect_timeout": int(option("connectTimeout") or option("loginTimeout", "0"))
        or CONNECT_SECONDS,
        "options": option("options") + (search_path and f" -c search_path={search_path}"),
        "sslmode": option("sslmode", asked or "prefer"),
    }
    for name in ("user", "password", "sslcert", "sslkey", "sslpassword", "sslrootcert"):
        parameters[name] = option(name)
    return _despite_the_environment() | {name: value for name, value in parameters.items() if value}


def _despite_the_environment() -> dict[str, str]:
    """libpq's own default for each parameter that a `PG*` variable would fill. JDBC reads none."""
    defaults = {
        one.keyword.decode(): (one.compiled or b"").decode()
        for one in Conninfo.get_defaults()
        if one.envvar and (one.envvar.decode() in os.environ or "PGSERVICE" in os.environ)
    }
    # No value turns a service off, but it fills only what is not given.
    defaults.pop("service", None)
    return {name: value or _NEVER_EMPTY.get(name, "") for name, value in defaults.items()}
