"""XPath, as Get data from XML uses it."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lxml import etree

from gooseneck_plugins.sdk import GooseneckError
from gooseneck_plugins.steps.xml import jaxen
from gooseneck_plugins.steps.xml.parsing import Element

Children = Mapping[Any, Element]
Select = Callable[[Element, Children, Sequence[str | None]], str | None]
"""Gives a field's text from a loop node, its first child of each name, and the earlier texts."""

NAME = r"[^\W\d][\w.-]*"
PREFIXED = re.compile(r"[\w.-]:[\w*]")
_TOKEN = re.compile(r"@_(.*?)-")


class XPath:
    """A compiled path whose faults are told in the user's terms."""

    def __init__(self, path: str, namespaces: Mapping[str, str], form: str = "{}") -> None:
        self._path = path
        try:
            whole = form.format(path)
            etree.XPath(whole)  # Only a valid path can be rewritten.
            changed = jaxen.rewritten(whole)
            self._evaluate = etree.XPath(
                changed or whole,
                namespaces=dict(namespaces),
                extensions=jaxen.FUNCTIONS if changed else None,
                regexp=False,
                smart_strings=form == "{}",
            )
        except etree.XPathError as error:
            raise self._fault(error) from None

    def __call__(self, node: Element, **variables: str) -> Any:
        try:
            return self._evaluate(node, **variables)
        except etree.XPathError as error:
            raise self._fault(error) from None
        except TypeError:
            raise self._fault("a function has the wrong number of arguments") from None

    def _fault(self, error: Exception | str) -> GooseneckError:
        return GooseneckError(f"the XPath {self._path!r} cannot be used: {error}")


def selector(
    path: str,
    namespaces: Mapping[str, str],
    *,
    as_xml: bool,
    missing: str | None,
    tokens: Sequence[str] | None,
) -> Select:
    """`tokens` names the earlier fields, whose texts `@_name-` stands for as a bound variable."""
    if not as_xml and re.fullmatch(NAME, path):
        return _child_text(path, missing)
    if not as_xml and re.fullmatch(f"@{NAME}", path) and not (tokens and _TOKEN.search(path)):
        return lambda node, *_: node.get(path[1:], missing)
    used: dict[str, int] = {}

    def bind(token: re.Match[str]) -> str:
        names = [name.lower() for name in tokens or ()]
        if token[1].lower() not in names:
            raise GooseneckError(f"in {path!r}, {token[0]} names no earlier field")
        used[variable := f"token{len(used)}"] = names.index(token[1].lower())
        return f"${variable} "

    bound = path if tokens is None else _TOKEN.sub(bind, path)
    if not (used or as_xml or missing is None):
        value_of = XPath(bound, namespaces, "string({})")
        return lambda node, *_: value_of(node)
    find, text_of = XPath(bound, namespaces), XPath(bound, namespaces, "string({})")

    def select(node: Element, _: Children, earlier: Sequence[str | None]) -> str | None:
        variables = {variable: (earlier[at] or "").strip() for variable, at in used.items()}
        found = find(node, **variables)
        if found == []:
            return missing
        if as_xml and isinstance(found, list):
            return _markup(found[0])
        return str(text_of(node, **variables))

    return select


def declared_prefixes(root: Element) -> dict[str, str]:
    declarations: Any = etree.iterwalk(root, events=("start-ns",))
    return {prefix: uri for _, (prefix, uri) in declarations if prefix}


def drop_default_namespaces(root: Element) -> None:
    """Let names without a prefix find the elements that are written without one."""
    for element in root.iter("*"):
        if element.prefix is None:
            element.tag = str(element.tag).rpartition("}")[2]


def _child_text(name: str, missing: str | None) -> Select:
    def select(node: Element, children: Children, _: object) -> str | None:
        child = children.get(name)
        if child is None:
            return missing
        return str(child.xpath("string()")) if len(child) else child.text or ""

    return select


def _markup(node: Any) -> str:
    if not isinstance(node, str):
        return etree.tostring(node, encoding="unicode", with_tail=False)
    name = getattr(node, "attrname", None)
    return f'{name}="{node}"' if name else str(node)
