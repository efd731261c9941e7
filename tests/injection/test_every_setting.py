import pytest

from gooseneck import Engine, Options
from gooseneck_plugins.injection import Document
from gooseneck_plugins.injection.paths import EVERY, Target
from gooseneck_plugins.project.catalogue import SCHEMAS
from gooseneck_plugins.testing.build import definition, node

TYPES = sorted((p.parent.name, p.stem) for k in ("step", "entry") for p in SCHEMAS.glob(f"{k}/*"))


@pytest.fixture(scope="module")
def engine():
    with Engine(Options()) as engine:
        yield engine


def another_value(shape, number):
    if shape.choices:
        return next((one for one in shape.choices[::-1] if one != shape.default), shape.default)
    text = f"<a & é> {number}"
    return {"string": text, "boolean": not shape.default, "integer": number, "number": 0.5}[
        shape.type
    ]


@pytest.mark.parametrize(("kind", "type_id"), TYPES)
def test_every_setting_can_be_set_saved_and_found_again(engine, tmp_path, kind, type_id):
    path = tmp_path / ("a.ktr" if kind == "step" else "a.kjb")
    built = definition("transformation" if kind == "step" else "job", path, [node(type_id, "it")])
    Document(engine, built).save(path)
    document = Document(engine, engine.load(path))

    editor, wanted = document.step("it"), {}
    for number, (parts, shape) in enumerate(editor.targets(), 100):
        first = Target(tuple(0 if part is EVERY else part for part in parts), shape)
        editor[str(first)] = wanted[str(first)] = another_value(shape, number)
    document.save(path)

    reloaded = Document(engine, engine.load(path)).step("it")
    assert {name: reloaded[name] for name in wanted} == wanted
