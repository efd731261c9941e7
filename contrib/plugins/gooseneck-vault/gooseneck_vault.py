"""A property source for HashiCorp Vault's key-value engine."""

import json
import os
from typing import Any

from gooseneck_plugins.sdk import GooseneckError, Settings, Source, setting, source


class Vault(Settings):
    path: str = setting(required=True, doc="The secret's path, below the mount.")
    mount: str = "secret"
    kv_version: int = setting(default=2, doc="The engine's version, 1 or 2.")
    prefix: str = setting(doc="Put before each key, to make the variable's name.")
    optional: bool = setting(doc="Whether the secret may be missing.")
    address: str = setting(doc="By default `VAULT_ADDR`.")
    namespace: str = setting(doc="By default `VAULT_NAMESPACE`.")
    ca_file: str = setting(path="read", doc="By default `VAULT_CACERT`, or the usual authorities.")
    token: str = setting(secret=True, doc="By default `VAULT_TOKEN`, or `~/.vault-token`.")
    role_id: str = setting(doc="Log in with AppRole instead of a token.")
    secret_id: str = setting(secret=True)
    timeout_seconds: float = 30


@source("vault", effect="external")
def vault(settings: Vault, source: Source) -> None:
    """The keys of one secret in HashiCorp Vault. All are secret."""
    from hvac.exceptions import Forbidden, InvalidPath, VaultError
    from requests import RequestException

    address = settings.address or os.environ.get("VAULT_ADDR")
    if not address:
        raise GooseneckError("set address, or the environment variable VAULT_ADDR")
    name = f"{settings.mount}/{settings.path} at {address}"
    source.searched(name)
    try:
        values = _read(_client(settings, address, source), settings)
    except InvalidPath:
        if settings.optional:
            return
        raise GooseneckError(f"there is no secret {name}; check mount and kv_version") from None
    except Forbidden:
        raise GooseneckError(f"the token is missing, expired or may not read {name}") from None
    except (VaultError, RequestException) as error:
        raise GooseneckError(f"cannot read {name}: {error}") from None
    for key, value in values.items():
        text = value if isinstance(value, str) else json.dumps(value)
        source.set(settings.prefix + key, text, secret=True)


def _client(settings: Vault, address: str, source: Source) -> Any:
    import hvac

    client = hvac.Client(
        address,
        token=settings.token or None,
        namespace=settings.namespace or os.environ.get("VAULT_NAMESPACE"),
        verify=str(source.path(settings.ca_file)) if settings.ca_file else None,
        timeout=settings.timeout_seconds,
    )
    source.engine.resources.callback(client.adapter.close)
    if settings.role_id:
        client.auth.approle.login(settings.role_id, settings.secret_id or None)
    source.engine.secrets.add(client.token or "")
    return client


def _read(client: Any, settings: Vault) -> Any:
    engines, where = client.secrets.kv, {"path": settings.path, "mount_point": settings.mount}
    if settings.kv_version == 1:
        return engines.v1.read_secret(**where)["data"]
    return engines.v2.read_secret_version(**where, raise_on_deleted_version=True)["data"]["data"]
