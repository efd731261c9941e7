"""JDBC options. Each is translated by a backend, known to be harmless, or refused."""

from collections.abc import Iterable

from gooseneck.errors import UnsupportedError
from gooseneck_plugins.database.dialects import Dialect

CONNECT_SECONDS = 30
"""The limit for making a connection, unless an option sets another."""

# Fetch sizes, caches and buffers; encodings, since text always travels as Unicode; reconnecting,
# which could write twice; and options that the Java drivers themselves ignore.
_HARMLESS = """
    allowEncodingChanges allowPublicKeyRetrieval appName assumeMinServerVersion autoReconnect
    autoReconnectForPools binaryTransfer cachePrepStmts cacheServerConfiguration characterEncoding
    characterSetResults charSet defaultFetchSize defaultRowFetchSize defaultRowPrefetch loggerLevel
    logLevel maxReconnects netTimeoutForStreamingResults prepStmtCacheSize prepStmtCacheSqlLimit
    reWriteBatchedInserts responseBuffering selectMethod sendStringParametersAsUnicode tcpKeepAlive
    useCompression useCursorFetch useCursors useJDBCCompliantTimezoneShift useLegacyDatetimeCode
    useLocalSessionState useOldAliasMetadataBehavior userServerPrepStmts useServerPrepStmts
    useUnicode rewriteBatchedStatements"""


def require_known(dialect: Dialect, names: Iterable[str]) -> None:
    known = f"user password {' '.join(dialect.options)} {_HARMLESS}".lower().split()
    if refused := [name for name in names if name.lower() not in known]:
        raise UnsupportedError(f"the option {', '.join(refused)} is not supported")
