"""Importing a plugin, by the name of its file or of its module."""

import builtins
import sys
from collections.abc import Sequence
from importlib import import_module, util
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any


def import_plugin(name: str) -> ModuleType:
    if not name.endswith(".py"):
        return import_module(name)
    path = Path(name).resolve()
    folder = _Folder(path.parent)
    spec = util.spec_from_file_location(f"{folder.package}_{path.stem.replace('.', '_')}", path)
    assert spec is not None
    return folder.execute(spec)


class _Folder:
    """Lets a plugin file import the modules beside it, where no installed one has their name.

    They become parts of a package named by the whole path, and `sys.path` stays as it is. So two
    projects in one process can each have a `helper.py`.
    """

    def __init__(self, path: Path) -> None:
        self.package = "gooseneck_plugin_" + path.as_posix().replace(".", "_")
        sys.modules.setdefault(self.package, ModuleType(self.package)).__path__ = [str(path)]

    def execute(self, spec: ModuleSpec) -> ModuleType:
        module = sys.modules[spec.name] = util.module_from_spec(spec)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        try:
            if spec.loader:
                spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[spec.name]
            raise
        return module

    def _import(
        self, name: str, scope: Any = None, _: Any = None, names: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level and scope["__package__"]:
            full = util.resolve_name("." * level + name, scope["__package__"])
        elif top in sys.modules or level or util.find_spec(top) or not self._load(self._own(top)):
            return __import__(name, scope, None, names, level)
        else:
            full = self._own(name)
        for wanted in (full, *(f"{full}.{one}" for one in names or ())):
            self._load(wanted)
        return import_module(full) if names else sys.modules[self._own(top)]

    def _own(self, name: str) -> str:
        return f"{self.package}.{name}"

    def _load(self, name: str) -> ModuleType | None:
        """A module of the package, whose own imports come here too; None if there is none."""
        above, _, last = name.rpartition(".")
        if name not in sys.modules:
            parent = self._load(above)
            if spec := PathFinder.find_spec(name, getattr(parent, "__path__", [])):
                setattr(parent, last, self.execute(spec))
        return sys.modules.get(name)
