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
        ("$.books[-3:-1].p", [5, 20]),
        ("$.books[1:-1].p", []),
        ("$.books[2]['p', 't']", [{"p": 1, "t": None}]),
    ],
)
def test_paths(path, found):
    assert JsonPath.parse(path, missing_is_null=True).find(STORE) == found


ITEMS = [
    {"id": 0, "n": None, "c": "1", "p": 5, "tags": ["x"], "ok": False, "t": "It's"},
    {"id": 1, "n": "v", "c": 1, "p": 20.5, "tags": ["x", "z"], "ok": True, "by": {}},
    {"id": 2, "c": "1.0", "p": "7", "tags": [], "by": {"n": "Ann"}},
]


@pytest.mark.parametrize(
    ("condition", "picked"),
    [
        ("@.n != null", [1]),
        ("@.n == null", [0, 2]),
        ("@.n", [0, 1]),
        ("!@.ok", [2]),
        ("@.by.n == null", [1]),
        ("@.by.n != null", [0, 2]),
        ("@.c == 1", [0, 1]),
        ("@.c == '1.0'", [1, 2]),
        ("@.c === 1", [1]),
        ("@.ok == 1", []),
        ("@.p > 4", [0, 1]),
        ("@.p<$.limit", [0]),
        ("@.t == 'It\\'s'", [0]),
        ("@.t =~ /i.*/i", [0]),
        ("@.t =~ /t/", []),
        ("@.p in [5, 7]", [0, 2]),
        ("'z' nin @.tags", [0, 2]),
        ("@.tags contains 'z'", [1]),
        ("@.tags subsetof ['x', 'y']", [0, 2]),
        ("@.tags anyof ['z']", [1]),
        ("@.t noneof ['z']", []),
        ("@.tags size 1 || @.tags empty true", [0, 2]),
        ("@.tags.length() > 1", [1]),
        ("@.tags[?(@ == 'z')]", [0, 1, 2]),
        ("@.tags[?(@ == 'z')] empty false", [1]),
        ("@.id == 0 || @.id == 1 && @.p > 99", [0]),
        ("!(@.id == 0 || @.by == {'n': 'Ann'})", [1]),
    ],
)
def test_filters_pick_what_kettle_picks(condition, picked):
    path = JsonPath.parse(f"$.items[?({condition})].id", missing_is_null=True)
    assert path.find({"items": ITEMS, "limit": 10}) == picked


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


def test_a_function_of_the_whole_document_is_in_every_row(kit):
    report = read(kit, ['{"v": [1, 2]}'], ["v.length()", "v[*]", "v.sum()"])
    assert [list(row.values()) for row in report.rows] == [["2", "1", "3.0"], ["2", "2", "3.0"]]


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ("$.a.keys()", "keys() is not supported"),
        ("$[?(@.a = 1)]", "'=' is not supported"),
        ("$[?(@.a == b)]", "not understood from 'b)]'"),
        ("$[?(@.a in [1", "not understood from '[1'"),
        ("$[?(@.a", "ends early"),
        ("$[::2]", "not understood"),
    ],
)
def test_a_bad_path_is_refused(kit, path, fault):
    assert fault in read(kit, ["[]"], [path]).error


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ('[{"id": 1, "l": [1, 2]}, {"id": 2, "l": []}]', ["$[*].id", "$.*['l'][*]"]),
        ('[{"a": {"x": 1}}, {"a": {}, "b": {}}, {"b": {"x": 2}}]', ["$[*].a.x", "$[*].b.x"]),
        ('[{"a": [1], "b": [1, 2]}, {"a": [2, 3], "b": [3]}]', ["$[*].a[*]", "$[*].b[*]"]),
    ],
)
def test_values_of_different_items_never_share_a_row(kit, text, paths):
    assert f"in item 1, {paths[0]} gives 1 values but" in read(kit, [text], paths).error


def test_lists_that_match_are_paired(kit):
    text = '{"o": [{"a": [1, 2], "b": [3, 4]}, {"a": [], "b": []}], "side": [5, 6]}'
    report = read(kit, [text], ["o[*].a[*]", "o[*].b[*]", "side[*]"])
    assert ["".join(row.values()) for row in report.rows] == ["135", "246"]


def test_numbers_may_start_with_zeros():
    assert read_json('[007, -01.05, 00, 1e-07, 100, "007"]') == [7, -1.05, 0, 1e-7, 100, "007"]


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
