"""Importing a plugin, by the name of its file or of its module."""

import sys
from importlib import import_module, util
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType

# Like `sys.path`, in which they stand, these belong to the process.
_plugin_folders: set[str] = set()


def import_plugin(name: str) -> ModuleType:
    if not name.endswith(".py"):
        return import_module(name)
    path = Path(name).resolve()
    _offer_neighbours(str(path.parent))
    # Named by the whole path, since two projects may each have a `steps.py`.
    module_name = "gooseneck_plugin_" + path.as_posix().replace(".", "_")
    spec = util.spec_from_file_location(module_name, path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[module_name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _offer_neighbours(folder: str) -> None:
    """They hide no installed module, but do hide their namesakes beside another plugin."""
    if folder in sys.path and folder not in _plugin_folders:
        return
    others = [entry for entry in sys.path if entry in _plugin_folders and entry != folder]
    _plugin_folders.add(folder)
    sys.path[:] = [*(entry for entry in sys.path if entry not in _plugin_folders), folder, *others]
    for neighbour in iter_modules([folder]) if others else ():
        file = Path(getattr(sys.modules.get(neighbour.name), "__file__", None) or "")
        if str(file.parent.parent if file.stem == "__init__" else file.parent) in others:
            for name in [one for one in sys.modules if one.partition(".")[0] == neighbour.name]:
                del sys.modules[name]
