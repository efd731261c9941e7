"""From a connection's name to all that a driver needs to know."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from gooseneck import Definition, Engine, GooseneckError, Place
from gooseneck.errors import UnsupportedError
from gooseneck.secrets import is_secret_name
from gooseneck.substitution import has_markers
from gooseneck_plugins.base.extras import require_extras
from gooseneck_plugins.database import dialects
from gooseneck_plugins.database.finding import find_connection
from gooseneck_plugins.database.jdbc import Address, look_up_jndi, options_in, parse_url
from gooseneck_plugins.database.names import Names
from gooseneck_plugins.database.options import require_known
from gooseneck_plugins.database.settings import Redirect
from gooseneck_plugins.project.config import config_of
from gooseneck_plugins.runners.settings import Connection
from gooseneck_plugins.settings.binding import expanded
from gooseneck_plugins.settings.passwords import reveal

_OWN_DRIVERS = {
    "postgresql",
    "postgresql+psycopg",
    "mysql",
    "mysql+pymysql",
    "mariadb",
    "mariadb+pymysql",
    "sqlite",
}


@dataclass(frozen=True, repr=False)
class Target:
    name: str
    address: Address
    """The names of its options are in lower case."""
    names: Names
    connect_sql: str
    has_booleans: bool
    """If not, Boolean fields are written as Y and N."""
    has_timestamps: bool
    """If not, timestamp columns are read as Dates."""

    def works_like(self, other: "Target") -> bool:
        """Whether one session can serve both, whatever they are called."""
        return replace(self, name=other.name) == other

    def option(self, name: str, default: str = "") -> str:
        return self.address.options.get(name.lower(), default)

    def flag(self, name: str, default: bool = False) -> bool:
        return self.option(name, str(default)).lower() in ("true", "yes", "on", "1")


def resolve(name: str, definition: Definition, place: Place, database: str = "") -> Target:
    """Substitutes the variables of this one connection. `database` replaces its own."""
    stored = find_connection(name, definition, place)
    with _blaming(stored):
        if redirect := _redirect(name, place.engine):
            connection, address = stored, _parse_redirect(expanded(redirect, place).url, place)
        else:
            connection = expanded(stored, place)
            address = _address(connection, place)
        options = {key.lower(): value for key, value in address.options.items()}
        for key in filter(is_secret_name, options):
            options[key] = reveal(options[key], place)
        require_extras("it", address.dialect.needs)
    schema = connection.attribute("PREFERRED_SCHEMA_NAME")
    return Target(
        stored.name,
        address._replace(options=options, database=database or address.database),
        Names(connection, address.dialect, place.expand(schema) if redirect else schema),
        connect_sql="" if redirect else connection.attribute("SQL_CONNECT"),
        has_booleans=connection.attribute("SUPPORTS_BOOLEAN_DATA_TYPE").upper() == "Y",
        has_timestamps=connection.attribute("SUPPORTS_TIMESTAMP_DATA_TYPE").upper() == "Y",
    )


def require_supported(name: str, definition: Definition, place: Place) -> None:
    """Raises an UnsupportedError for what can be told without knowing any variable."""
    if has_markers(definition.settings.get("shared_objects_file", "")):
        return
    connection = find_connection(name, definition, place)
    if _redirect(name, place.engine) or has_markers(connection.attribute("CUSTOM_URL")):
        return
    with _blaming(connection):
        require_extras("it", _address(connection, place).dialect.needs)


@contextmanager
def _blaming(connection: Connection) -> Iterator[None]:
    try:
        yield
    except GooseneckError as error:
        message = f"connection {connection.name!r}: {error.message}"
        raise type(error)(message, error.location).at(connection.at()) from None


def _address(connection: Connection, place: Place) -> Address:
    type_, access = connection.type.upper(), connection.access.upper()
    if access == "JNDI":
        address = look_up_jndi(connection.database, place)
    elif access != "NATIVE":
        raise UnsupportedError(f"{connection.access} access is not supported")
    elif connection.attribute("MSSQLUseIntegratedSecurity") == "true" and type_ == "MSSQLNATIVE":
        raise UnsupportedError("integrated security is not supported")
    else:
        prefix = f"EXTRA_OPTION_{type_}."
        given = {"user": connection.user, "password": connection.password}
        for one in connection.attributes:
            if one.code.startswith(prefix):
                given[one.code.removeprefix(prefix)] = one.value.replace("><EMPTY><", "")
        address = _server(connection, type_).plus(given)
    require_known(address.dialect, address.options)
    return address


def _server(connection: Connection, type_: str) -> Address:
    if type_ == "GENERIC":
        return parse_url(connection.attribute("CUSTOM_URL"))
    dialect = dialects.BY_KETTLE_TYPE.get(type_)
    if dialect is None:
        hint = "gooseneck.toml can give it a SQLAlchemy URL"
        raise UnsupportedError(f"the type {connection.type} is not supported; {hint}")
    if dialect in (dialects.MYSQL, dialects.POSTGRESQL, dialects.SQLITE):
        # Kettle pastes the database's name into a URL, so people add options to it.
        database, _, query = connection.database.partition("?")
        named = Address(dialect, database=database, options=options_in(query))
    else:
        named = Address(dialect, database=connection.database)
    if dialect is dialects.SQLITE:
        return named
    port = connection.attribute("PORT_NUMBER", connection.port).strip().replace("-1", "")
    return named._replace(host=connection.host.strip(), port=port)


def _redirect(name: str, engine: Engine) -> Redirect | None:
    redirects: dict[str, Redirect] = config_of(engine).section("connections").connections
    return next((redirects[key] for key in redirects if key.lower() == name.lower()), None)


def _parse_redirect(text: str, place: Place) -> Address:
    require_extras("its URL in gooseneck.toml", dialects.OTHER.needs)
    from sqlalchemy import exc, make_url

    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise GooseneckError("gooseneck.toml does not give it a SQLAlchemy URL") from None
    dialect = dialects.BY_SCHEME.get(url.get_backend_name(), dialects.OTHER)
    address = Address(dialect, url.host or "", str(url.port or ""), url.database or "")
    query = {name: values[-1] for name, values in url.normalized_query.items()}
    address = address.plus({"user": url.username or "", "password": url.password or "", **query})
    if url.drivername not in _OWN_DRIVERS:
        foreign = replace(dialect, backend=dialects.OTHER.backend, needs=dialects.OTHER.needs)
        return address._replace(dialect=foreign, url=text)
    require_known(dialect, query)
    if dialect is dialects.SQLITE and url.database:
        address = address._replace(database=str(config_of(place.engine).folder / url.database))
    # The job was written for another database, so let this one work out what text stands for.
    lenient = {"stringtype": "unspecified", "date_class": "text"}
    return address._replace(options={**lenient, **address.options})
