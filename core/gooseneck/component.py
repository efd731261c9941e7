"""A named thing that a plugin provides, and the validation of its settings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gooseneck.definition import Configured, SettingPath
from gooseneck.errors import InvalidError, PluginError, suggest
from gooseneck.secrets import is_secret_name

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

Schema = Mapping[str, Any]


class Component:
    """A step, entry, source, loader, runner, executor, rule or command, with its JSON Schema.

    A subclass may compute `schema` and `implementation` on first use.
    """

    def __init__(
        self,
        kind: str,
        name: str,
        implementation: Any = None,
        schema: Schema | None = None,
        *,
        replaces: bool = False,
    ) -> None:
        self.kind = kind
        self.name = name
        self.replaces = replaces
        """Whether it takes over from another component of this kind and name."""
        self.cache: dict[object, Any] = {}
        if implementation is not None:
            self.implementation = implementation
        if schema is not None:
            self.schema = schema

    @cached_property
    def implementation(self) -> Any:
        raise PluginError(f"{self} has no implementation")

    @cached_property
    def schema(self) -> Schema:
        return {"type": "object"}

    def trait(self, name: str, default: Any = None) -> Any:
        """A fact about the component, which its schema states as `x-<name>`."""
        return self.schema.get(f"x-{name}", default)

    def check_schema(self) -> None:
        from jsonschema import Draft202012Validator, SchemaError

        try:
            Draft202012Validator.check_schema(dict(self.schema))
        except SchemaError as error:
            raise PluginError(f"{self} has an invalid schema: {error.message}") from None

    def problems(self, configured: Configured) -> Iterator[InvalidError]:
        """Every way in which these settings fail the schema."""
        for error in self._validator.iter_errors(configured.settings):
            path = tuple(error.absolute_path)
            setting = f"{dotted(path)}: " if path else ""
            at = configured.locate((*path, *_unknown_names(error)[:1]))
            yield InvalidError(setting + _reason(error, path), at)

    @cached_property
    def _validator(self) -> Validator:
        from jsonschema import Draft202012Validator
        from referencing import Registry

        # An empty registry keeps a `$ref` from reaching for the network.
        return Draft202012Validator(self.schema, registry=Registry())

    def __str__(self) -> str:
        return f"{self.kind} {self.name!r}"


def dotted(path: SettingPath) -> str:
    """A setting's path as users write it: `fields[0].name`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)[1:]


def _unknown_names(error: ValidationError) -> list[str]:
    if error.validator != "additionalProperties" or not isinstance(error.schema, Mapping):
        return []
    names = error.instance if isinstance(error.instance, Mapping) else ()
    return [name for name in names if name not in error.schema.get("properties", ())]


def _reason(error: ValidationError, path: SettingPath) -> str:
    schema = error.schema if isinstance(error.schema, Mapping) else {}
    if unknown := _unknown_names(error):
        return f"unknown setting {unknown[0]!r}{suggest(unknown[0], schema.get('properties', ()))}"
    is_secret = schema.get("x-secret") or (path and is_secret_name(str(path[-1])))
    shown = "the value" if is_secret else repr(error.instance)
    if "x-expects" in schema:
        return f"{shown} is not {schema['x-expects']}"
    return error.message.replace(repr(error.instance), shown)
