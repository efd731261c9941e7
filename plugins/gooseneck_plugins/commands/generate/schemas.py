"""Writing a package's schema files. The arguments are the package and the folder."""

import json
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from gooseneck_plugins.base.output import write_atomically
from gooseneck_plugins.settings.components import Declared


def generate(package: str) -> dict[str, str]:
    """The text of each schema file, by its path, for the components declared in a package."""
    files = {}
    for target, component in _declared_in(package):
        component.check_schema()
        schema = {**component.schema, "x-implementation": target}
        files[f"{component.kind}/{component.name}.json"] = json.dumps(schema, indent=1) + "\n"
    return files


def write_catalog(package: str, folder: Path) -> None:
    files = generate(package)
    for path in folder.glob("*/*.json"):
        module = json.loads(path.read_bytes())["x-implementation"].replace(":", ".")
        if module.startswith(f"{package}.") and path.relative_to(folder).as_posix() not in files:
            path.unlink()
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        write_atomically(folder / name, text.encode())


def _declared_in(package: str) -> Iterator[tuple[str, Declared]]:
    below = walk_packages(getattr(import_module(package), "__path__", []), f"{package}.")
    for module in (package, *(info.name for info in below)):
        for name, member in vars(import_module(module)).items():
            if isinstance(member, Declared):
                yield f"{module}:{name}", member


if __name__ == "__main__":
    write_catalog(sys.argv[1], Path(sys.argv[2]))
