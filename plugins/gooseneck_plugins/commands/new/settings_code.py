"""Writing the `Settings` classes that read a node's XML. No value is copied into them."""

import json
import keyword
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from gooseneck.secrets import Redactor, is_secret_name
from gooseneck_plugins.commands.new.names import pascal_case, snake_case, unused
from gooseneck_plugins.project.loaders.kettle.tree import Element, Tags

_WIDTH = 88
# As attributes these would hide a name that the class needs, or be taken for the node's own.
_RESERVED = {"at", "bool", "float", "int", "list", "str", "setting", "l"}
_NODE_KEYS = {"name", "type"}
_IMPORTED = {"Entry", "Iterator", "NamedRow", "Node", "Settings", "Step", "UnsupportedError"}
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")
_FRACTION = re.compile(r"-?(0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]")
_ALWAYS_TEXT = re.compile(r"(?i)format|mask|name$|version")


def settings_code(name: str, node: Element, left_out: Collection[str]) -> str:
    """The class `name` for a node's tags but those `left_out`, after the classes that it needs."""
    writer = _Writer({name, *_IMPORTED})
    tags = [tag for tag in _tags_in([node]) if tag.lower() not in left_out]
    writer.write_class(name, [node], tags, _RESERVED | _NODE_KEYS)
    return "\n\n\n".join(writer.classes)


class _Writer:
    def __init__(self, taken: set[str]) -> None:
        self.classes: list[str] = []
        self._taken = taken

    def write_class(
        self, name: str, samples: Sequence[Element], tags: Iterable[str], reserved: set[str]
    ) -> None:
        """`samples` are all the elements that the class has to read."""
        lines: dict[str, str] = {}
        for tag in tags:
            attribute = snake_case(tag)
            attribute += "_" * (attribute in reserved or keyword.iskeyword(attribute))
            attribute = unused(attribute, lines)
            lines[attribute] = self._declaration(attribute, tag, samples)
        self.classes.append(
            f"class {name}(Settings):\n" + ("\n".join(lines.values()) or "    pass")
        )

    def _declaration(self, attribute: str, tag: str, parents: Sequence[Element]) -> str:
        groups = [Tags(parent).find(tag) for parent in parents]
        found = [element for group in groups for element in group]
        path, is_list = tag, any(len(group) > 1 for group in groups)
        if not is_list and (item := _item_of(tag, found)):
            path, is_list = f"{tag}/{item}", True
            found = [element for wrapper in found for element in Tags(wrapper).find(item)]

        arguments = [json.dumps(path, ensure_ascii=False)] * (path != attribute)
        own_tag = path.rpartition("/")[2]
        if inner := _tags_in(found):
            hint = unused(pascal_case(own_tag), self._taken)
            self._taken.add(hint)
            self.write_class(hint, found, inner, _RESERVED)
        else:
            hint = _scalar_type(own_tag, [element.text or "" for element in found])
            if hint != "bool" and any(map(_is_secret, found)):
                hint, arguments = "str", [*arguments, "secret=True"]
        return _assignment(f"{attribute}: {f'list[{hint}]' if is_list else hint}", arguments)


def _tags_in(elements: Iterable[Element]) -> list[str]:
    """The children's tags, each once. Kettle ignores their case, and has no namespaces."""
    spellings = defaultdict(list)
    for element in elements:
        for child in element.iterchildren("{}*"):
            spellings[str(child.tag).lower()].append(str(child.tag))
    return [tags[0] for tags in spellings.values()]


def _item_of(tag: str, elements: Sequence[Element]) -> str | None:
    """The tag of the items, if these elements only wrap a list: `field` in `fields`."""
    tags = _tags_in(elements)
    if len(tags) != 1:
        return None
    groups = [Tags(element).find(tags[0]) for element in elements]
    is_list = tag.lower().endswith("s") or any(len(one) > 1 or _tags_in(one) for one in groups)
    return tags[0] if is_list else None


def _scalar_type(tag: str, texts: Sequence[str]) -> str:
    """A number only where no digit is lost, and no empty tag would turn into 0."""
    if any(texts) and set(texts) <= {"Y", "N", ""}:
        return "bool"
    if _ALWAYS_TEXT.search(tag):
        return "str"
    if all(_WHOLE.fullmatch(text) for text in texts):
        return "int"
    is_number = all(_WHOLE.fullmatch(text) or _FRACTION.fullmatch(text) for text in texts)
    return "float" if is_number else "str"


def _is_secret(element: Element) -> bool:
    """By its tag, by the name that stands beside a value, or by what its text looks like."""
    tag, text, parent = str(element.tag), element.text or "", element.getparent()
    is_value = "value" in tag.lower() and parent is not None and parent.getparent() is not None
    beside = parent.iterchildren("*") if is_value and parent is not None else ()
    names = [tag, *(one.text or "" for one in beside if one is not element)]
    is_named = tag.lower() in ("pass", "pwd") or any(map(is_secret_name, names))
    return is_named or text.startswith("Encrypted ") or Redactor().redact(text) != text


def _assignment(target: str, arguments: Sequence[str]) -> str:
    line = f"    {target} = setting({', '.join(arguments)})"
    if len(line) <= _WIDTH or not arguments:
        return line
    return "\n".join(
        [f"    {target} = setting(", *(f"        {one}," for one in arguments), "    )"]
    )
