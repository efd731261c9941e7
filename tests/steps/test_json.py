import json
from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gooseneck_plugins.steps.json.paths import JsonPath
from gooseneck_plugins.steps.json.text import read_json, write_json

STORE = {"books": [{"t": "a", "p": 5}, {"t": "b", "p": 20}, {"p": 1}], "a b": {"t": "c"}}


def read(kit, texts, fields, error_hop=False, **settings):
    fields = [{"name": one, "path": one} if isinstance(one, str) else one for one in fields]
    settings |= {"from_field": True, "source_field": "json", "remove_source_field": True}
    rows = [{"json": text} for text in texts]
    return kit.step("JsonInput", settings | {"fields": fields}, rows, error_hop=error_hop)


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("$.books[*].t", ["a", "b", None]),
        ("books.[-1].p", [1]),
        ("$['a b'].*", ["c"]),
        ("$..t", [None, "a", "b", None, "c"]),
        ("$.books[0,2].p", [5, 1]),
        ("$.books[:1].t", ["a"]),
        ("$.books[?(@.p > 2 && @.t != ']')].t", ["a", "b"]),
        ("$..[?(@.p == 5)].t", ["a"]),
        ("$['a b'][?(@.t == 'c')].t", ["c"]),
        ("$.none.t", []),
    ],
)
def test_paths(path, found):
    assert JsonPath(path, missing_is_null=True).find(STORE) == found


def test_values_take_their_fields_types(kit):
    text = '{"n": 1.5, "s": "1,5", "big": 0.12345678901234567890, "o": {"u": "a/b", "x": 1e10}}'
    fields = [
        {"name": "n", "path": "n", "type": "Number", "decimal": ",", "group": "."},
        {"name": "s", "path": "s", "type": "Number", "decimal": ",", "group": "."},
        {"name": "big", "path": "big", "type": "BigNumber"},
        "o",
    ]
    big, nested = Decimal("0.12345678901234567890"), r'{"u":"a\/b","x":1.0E10}'
    assert read(kit, [text], fields).rows == [{"n": 1.5, "s": 1.5, "big": big, "o": nested}]


def test_rows_of_only_nulls_are_dropped_unless_wanted(kit):
    text = '[{"a": "x"}, {}]'
    fields = [{"name": "a", "path": "$[*].a"}]
    assert read(kit, [text], fields).column("a") == ["x"]
    assert read(kit, [text], fields, null_rows="keep").column("a") == ["x", None]


@pytest.mark.parametrize("path", ["$[1].a", "$[${N}].a", "${PATH_OF_A}"])
def test_an_index_at_the_root_is_not_taken_for_hex(kit, path):
    kit.write("in.json", '[{"a": "x"}, {"a": "y"}]')
    settings = {"files": [{"name": "in.json"}], "fields": [{"name": "a", "path": path}]}
    variables = {"N": "1", "PATH_OF_A": "$[1].a"}
    assert kit.step("JsonInput", settings, variables=variables).column("a") == ["y"]


def test_bad_documents_take_the_error_hop(kit):
    texts = ['{"a": [1], "b": [2]}', "{\n,", '{"a": [1]}', '{"a": [1], "b": [2, 3]}']
    report = read(kit, texts, ["a[*]", "b[*]"], error_hop=True)
    broken, missing, uneven = (row["error"] for row in report.targets["rejected"])
    assert report.rows == [{"a[*]": "1", "b[*]": "2"}]
    assert "line 2 of the incoming text: broken JSON" in broken
    assert "nothing is found at b[*]" in missing
    assert "a[*] gives 1 values but b[*] gives 2" in uneven


def test_hand_written_json_is_read_as_kettle_reads_it(kit):
    assert read(kit, ["{a: 'x', 'b': [1,],}"], ["a", "b"]).rows == [{"a": "x", "b": "[1]"}]


def test_a_misfit_names_its_item(kit):
    fields = [{"name": "n", "path": "$[*]", "type": "Integer"}]
    assert "item 2: field 'n': cannot read 'x'" in read(kit, ['[1, "x"]'], fields).error


def test_a_path_function_is_refused(kit):
    assert "not understood" in read(kit, ["[]"], ["$.a.length()"]).error


def test_a_file_may_have_a_byte_order_mark(kit):
    kit.write("in.json", '\ufeff{"a": "é"}')
    settings = {"files": [{"name": "in.json"}], "fields": [{"name": "a", "path": "$.a"}]}
    assert kit.step("JsonInput", settings).rows == [{"a": "é"}]


SCALARS = st.none() | st.booleans() | st.integers() | st.text()


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner)))
def test_written_json_reads_back(value):
    assert read_json(write_json(value)) == value


def test_blocks_go_to_a_field_and_to_numbered_files(kit):
    settings = {"operation": "both", "block_name": "d", "rows_per_block": 2, "filename": "o"}
    settings["fields"] = [{"name": "n", "element": "N"}]
    report = kit.step("JsonOutput", settings, [{"n": n} for n in (1, 2, 3)])
    blocks = ['{"d":[{"N":1},{"N":2}]}', '{"d":[{"N":3}]}']
    assert report.column("outputValue") == blocks
    assert [path.read_text() for path in sorted(kit.folder.glob("o_*"))] == blocks


def test_one_file_holds_all_rows(kit):
    fields = [{"name": "s"}, {"name": "ok"}]
    settings = {"operation": "writetofile", "filename": "o.json", "fields": fields}
    rows = [{"s": '"\n', "ok": True}, {"s": None, "ok": False}]
    assert kit.step("JsonOutput", settings, rows).rows == rows
    assert json.loads((kit.folder / "o.json").read_text()) == {"": rows}


def test_yaml_gives_a_row_for_each_document(kit):
    kit.write("in.yml", "n: 1\nday: 2020-01-02\nsub: {a: [x, 2]}\n---\nn: 2\n")
    fields = [{"name": "n", "key": "n", "type": "Integer"}, {"name": "sub", "key": "sub"}]
    fields += [{"name": "day", "key": "day", "type": "Date"}]
    assert kit.step("YamlInput", {"files": [{"name": "in.yml"}], "fields": fields}).rows == [
        {"n": 1, "sub": "{a: [x, 2]}", "day": datetime(2020, 1, 2)},
        {"n": 2, "sub": None, "day": None},
    ]


def test_yaml_builds_no_objects(kit):
    settings = {"from_field": True, "source_field": "y", "fields": [{"name": "a", "key": "a"}]}
    report = kit.step("YamlInput", settings, [{"y": "a: !!python/name:len"}])
    assert "line 1 of the incoming text: broken YAML" in report.error
