"""Kettle's recorded outcomes hold after a trip through TOML, and when the TOML itself runs.

`ROUND_TRIP_CASES` may name more folders of cases, separated as in `PATH`.
"""

import os
import runpy
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from gooseneck import Engine, GooseneckError, Options

CONFORMANCE = Path(__file__).parents[1] / "conformance"
FOLDERS = [
    CONFORMANCE / "scope",
    *filter(None, os.getenv("ROUND_TRIP_CASES", "").split(os.pathsep)),
]
CASES = sorted(spec.parent for folder in FOLDERS for spec in Path(folder).rglob("case.json"))

# Cases log their files' names and build them from variables, so the TOML keeps the old names.
TOML_UNDER_ANY_NAME = """
from gooseneck_plugins.project.loaders.toml.loader import TomlLoader
from gooseneck_plugins.sdk import declare

kjb = declare("loader", "kjb", replaces=True)(TomlLoader)
ktr = declare("loader", "ktr", replaces=True)(TomlLoader)
"""

check_outcome = runpy.run_path(str(CONFORMANCE / "test_cases.py"))["test_case"]


@pytest.fixture(scope="module")
def loaders():
    with Engine(Options()) as engine:
        return engine.loader(Path("a.kjb")), engine.loader(Path("a.toml"))


@pytest.mark.parametrize("form", ["xml", "toml"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: "/".join(case.parts[-2:]))
def test_outcome(case, form, loaders, tmp_path_factory, kit, monkeypatch, capsys):
    xml, toml = loaders
    copy = shutil.copytree(case, tmp_path_factory.mktemp("trip").joinpath(*case.parts[-3:]))
    for path in (*copy.rglob("*.kjb"), *copy.rglob("*.ktr")):
        original = None
        with suppress(GooseneckError):
            original = xml.load(path)
        if original:
            path.write_bytes(toml.dump(original))
            if form == "xml":
                path.write_bytes(xml.dump(toml.load(path)))
    if form == "toml":
        (copy / "gooseneck.toml").write_text('plugins = ["any_name.py"]')
        (copy / "any_name.py").write_text(TOML_UNDER_ANY_NAME)
    check_outcome(copy, kit, monkeypatch, capsys)
