import json
import tomllib

import javaproperties
import pytest


@pytest.fixture
def file(kit):
    kit.write("gooseneck.toml", 'sources = [{ type = "properties", path = "a.properties" }]')
    lines = ["HOST=café", "URL=db://me${DB_PASSWORD}@${HOST}", "DB_PASSWORD=${PIN}", "PIN=x7"]
    return kit.write("a.properties", "\n".join([*lines, r"TEXT=a\n\"b\"", "A=${B}", "B=${A}!"]))


def test_json_has_each_value_with_its_origin(file, gooseneck):
    listed = json.loads(gooseneck("vars", "--format", "json", "-DDAY=1")[1])["variables"]
    origin = {"kind": "properties", "file": str(file), "line": 2}
    assert {"name": "URL", "value": "db://me***@café", "origin": origin} in listed
    assert {
        "name": "DAY",
        "value": "1",
        "origin": {"kind": "-D", "file": None, "line": None},
    } in listed


@pytest.mark.parametrize(
    ("form", "read"), [("toml", tomllib.loads), ("properties", javaproperties.loads)]
)
def test_the_file_formats_read_back(file, gooseneck, form, read):
    values = read(gooseneck("vars", "--format", form)[1])
    names = "HOST", "TEXT", "DB_PASSWORD", "PIN", "A", "file.encoding"
    assert [values[name] for name in names] == ["café", 'a\n"b"', "***", "***", "${B}", "UTF-8"]


def test_the_table_has_a_line_for_each(file, gooseneck):
    rows = [line.split() for line in gooseneck("vars")[1].splitlines()]
    assert ["TEXT", r'a\n"b"', "properties", f"{file}:5"] in rows
