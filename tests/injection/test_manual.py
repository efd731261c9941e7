"""The examples in docs/injection.md."""

import re
import shlex

import pytest

from gooseneck_plugins.injection import load
from gooseneck_plugins.testing.build import node


@pytest.fixture
def examples(kit, repository):
    rows = node("RowGenerator", limit=1, fields=[{"name": "id"}, {"name": "total"}])
    write = node("TextFileOutput", "Write", filename="out", fields=[{"name": "id"}])
    kit.save("template.ktr", rows, write)
    manual = (repository / "docs/injection.md").read_text(encoding="utf-8")
    yield dict(re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL))
    assert load("filled.ktr").step("Write")["separator"] == ";"


def test_shell(examples, kit, gooseneck):
    kit.write("values.toml", examples["toml"])
    assert gooseneck(*shlex.split(examples["sh"])[1:])[0] == 0
    assert load("filled.ktr").step("Write")["fields.format"] == ["", "0.00"]


def test_python(examples):
    names = {}
    exec(examples["python"], names)
    assert names["outcome"].success


def test_script(examples, kit):
    assert kit.step("ScriptValueMod", {"scripts": [{"script": examples["js"]}]}, [{"a": 1}]).success
