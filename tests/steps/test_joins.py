from decimal import Decimal

from gooseneck_plugins.sdk import Batch, Field, Layout

LOOKUP = {"lookup_step": "table", "keys": [{"field": "id", "lookup_field": "key"}]}
TABLE = [{"key": "1", "n": 10}, {"key": "", "n": 0}, {"key": "1", "n": 11}, {"key": "2", "n": None}]


def test_lookup_takes_the_last_match_and_defaults_only_the_unmatched(kit):
    ids = Batch(Layout([Field("id", "Integer", mask="000")]), [(1,), (None,), (2,), (3,)])
    settings = LOOKUP | {"values": [{"field": "n", "rename": "found", "default": "-1"}]}
    report = kit.step("StreamLookup", settings, ids, inputs={"table": TABLE})
    assert report.column("found") == [11, 0, None, -1]


def test_lookup_in_no_rows_gives_defaults_of_the_declared_type(kit):
    settings = LOOKUP | {"values": [{"field": "n", "default": "1.50", "type": "BigNumber"}]}
    report = kit.step("StreamLookup", settings, [{"id": 1}], inputs={"table": []})
    assert report.rows == [{"id": 1, "n": Decimal("1.50")}]


def test_lookup_warns_of_a_default_that_does_not_fit(kit):
    settings = LOOKUP | {"values": [{"field": "n", "default": "none"}]}
    report = kit.step("StreamLookup", settings, [{"id": 7}], inputs={"table": TABLE})
    assert report.column("n") == [None]
    assert "the default 'none' cannot be read as Integer" in "".join(report.log)


def test_merge_rows_flags(kit):
    def rows(*pairs):
        return [{"k": k, "v": v} for k, v in pairs]

    inputs = {"old": rows((1, ""), (2, "a"), (2, "b")), "new": rows((1, None), (2, "A"), (3, "c"))}
    settings = {"reference_step": "old", "compare_step": "new", "keys": ["k"], "values": ["v"]}
    report = kit.step("MergeRows", settings | {"flag_field": "flag"}, inputs=inputs)
    assert report.column("flag") == ["identical", "changed", "deleted", "new"]
    assert report.column("v") == [None, "A", "b", "c"]


def test_append_needs_the_same_fields(kit):
    settings = {"head_step": "b", "tail_step": "a"}
    report = kit.step("Append", settings, inputs={"a": [{"n": 1}], "b": [{"N": 2}]})
    assert report.column("N") == [2, 1]
    report = kit.step("Append", settings, inputs={"a": [{"n": 1}], "b": [{"n": "2"}]})
    assert "the inputs need the same fields, but have (n String) and (n Integer)" in report.error
