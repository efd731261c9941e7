"""Java's getters and setters, worked out from a schema instead of a class for each step."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, overload

from gooseneck import GooseneckError
from gooseneck.errors import suggest
from gooseneck_plugins.injection.editor import Editor
from gooseneck_plugins.injection.paths import EVERY, Part, Target
from gooseneck_plugins.project.loaders.kettle.tree import spellings
from gooseneck_plugins.settings.shape import Shape

_ACCESSOR = re.compile(r"(get|set|is|has)([A-Z]\w*)")
_FILLER = re.compile(r"(?<=.)(name|string|enabled|flag|s)$|^(is|use|using|output|input)(?=.)")


class Bean:
    """An object within some settings: a step's own, or an item of one of its lists."""

    def __init__(self, editor: Editor, target: Target | None = None) -> None:
        self._editor = editor
        self._target = target or Target((), editor.shape)

    def java_method(self, name: str) -> Callable[..., Any]:
        accessor = _ACCESSOR.fullmatch(name)
        found = accessor and _find(self._target.shape, accessor[2])
        if not (accessor and found):
            owner = self._editor.location.node or self._editor.component.name
            known = list(self._target.shape.properties)
            wanted = accessor[2] if accessor else name
            near = suggest(wanted, known) or f"; it has: {', '.join(known)}"
            raise GooseneckError(f"{name}: no setting of {owner!r} answers to it{near}")
        target = Target((*self._target.path, *found.path), found.shape)

        def get() -> Any:
            return _outside(self._editor, target, as_code=accessor[2] in ("Type", "ValueType"))

        def set_(value: Any) -> None:
            _assign(self._editor, target, value)

        return set_ if accessor[1] == "set" else get


class Items(Sequence[Any]):
    """A list or a column. It is live, as a Java array is, and also answers as a `List`."""

    def __init__(self, editor: Editor, target: Target) -> None:
        self._editor = editor
        is_list = EVERY not in target.path
        self._target = Target((*target.path, EVERY), target.shape.item) if is_list else target

    def size(self) -> int:
        return len(self)

    def get(self, position: int) -> Any:
        return self[position]

    def add(self, item: Any) -> None:
        self[len(self)] = item

    def __len__(self) -> int:
        return len(self._editor[self._target])

    @overload
    def __getitem__(self, position: int) -> Any: ...
    @overload
    def __getitem__(self, position: slice) -> Sequence[Any]: ...
    def __getitem__(self, position: int | slice) -> Any:
        if isinstance(position, slice):
            return list(self)[position]
        return _outside(self._editor, self._at(range(len(self))[position]))

    def __setitem__(self, position: int, item: Any) -> None:
        _assign(self._editor, self._at(position), item)

    def _at(self, position: int) -> Target:
        path = tuple(position if part is EVERY else part for part in self._target.path)
        return Target(path, self._target.shape)


def _outside(editor: Editor, target: Target, as_code: bool = False) -> Any:
    if EVERY in target.path or target.shape.type == "array":
        return Items(editor, target)
    if target.shape.type == "object":
        return Bean(editor, target)
    value = editor[target]
    codes = target.shape.note("aliases", {}).items() if as_code else ()
    code = next((int(code) for code, meant in codes if meant == value and code.isdigit()), value)
    return None if code == "" else code


def _assign(editor: Editor, target: Target, value: Any) -> None:
    value = _inside(value)
    editor[target] = value
    if EVERY in target.path and isinstance(value, list):
        # A Java array is replaced whole, so the list ends where the new column does.
        holder = target.path[: target.path.index(EVERY)]
        for position in reversed(range(len(value), len(editor[target]))):
            del editor[Target((*holder, position), target.shape)]


def _inside(value: Any) -> Any:
    if isinstance(value, Bean):
        return value._editor[value._target]
    return [_inside(item) for item in value] if isinstance(value, list | Items) else value


def _find(shape: Shape, wanted: str) -> Target | None:
    """The one setting whose name, tag or injection key says the same; never a guess between two."""
    own, columns = list(_own_names(shape)), list(_column_names(shape))
    for simplify in (_letters, _essence):
        for candidates in (own, columns):
            matches = {
                target.path: target
                for name, target in candidates
                if simplify(name) == simplify(wanted)
            }
            if matches:
                return next(iter(matches.values())) if len(matches) == 1 else None
    return None


def _own_names(shape: Shape) -> Iterator[tuple[str, Target]]:
    for name, member in shape.properties.items():
        tags = (xml.rpartition("/")[2] for xml in spellings(member.note("xml", [])))
        for spelling in (name, *tags, *spellings(member.note("inject", []))):
            yield spelling, Target((name,), member)


def _column_names(shape: Shape) -> Iterator[tuple[str, Target]]:
    for name, member in shape.properties.items():
        for spelling, column in _own_names(member.item) if member.type == "array" else ():
            path: tuple[Part, ...] = (name, EVERY, *column.path)
            for prefix in ("", name.removesuffix("s"), "field"):
                yield prefix + spelling, Target(path, column.shape)


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def _essence(name: str) -> str:
    return _FILLER.sub("", _letters(name))
