"""Showing a file's own text without its secrets, though no run has met them."""

import codecs
import re
from collections.abc import Iterator
from html import unescape

from gooseneck.secrets import MASK, Redactor, is_secret_name
from gooseneck_plugins.injection import Document
from gooseneck_plugins.settings.passwords import hide
from gooseneck_plugins.settings.shape import shape_of

_TAG = re.compile(r"<([\w.-]+)>([^<]+)(?=</)")


def learn_secrets(document: Document) -> None:
    engine = document.engine
    for text in _secrets_in(document):
        hide(text, engine)


def lines_of(content: bytes) -> list[str]:
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_wide else "utf-8", "replace").splitlines()


def without_secrets(line: str, secrets: Redactor) -> str:
    """Spoon saves `a/b` as `a&#x2f;b`, and a type that is not known has only its tags' names."""
    plain = unescape(_TAG.sub(_masked_tag, line))
    hidden = secrets.redact(plain)
    return line if hidden == unescape(line) else hidden


def _masked_tag(tag: re.Match[str]) -> str:
    is_secret = is_secret_name(tag[1]) and len(tag[2]) > 1 and not tag[2].startswith("${")
    return f"<{tag[1]}>{MASK}" if is_secret else tag[0]


def _secrets_in(document: Document) -> Iterator[str]:
    definition, registry = document.definition, document.engine.registry
    yield from (one.default for one in definition.parameters if is_secret_name(one.name))
    parts = [(registry.find("file", definition.kind), definition.settings)]
    parts += [(registry.find(node.kind, node.type), node.settings) for node in definition.nodes]
    for component, settings in parts:
        for path, shape, value, *_ in shape_of(component).walk(settings) if component else ():
            if isinstance(value, str) and (shape.note("secret") or is_secret_name(str(path[-1]))):
                yield value
            elif isinstance(value, dict) and is_secret_name(str(value.get("name"))):
                yield str(value.get("value", ""))
