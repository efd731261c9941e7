import math
import subprocess
import sys
from datetime import datetime
from decimal import Decimal

import pytest

from gooseneck_plugins.rows import Batch
from gooseneck_plugins.rows.instants import Timestamp
from gooseneck_plugins.testing.build import batch_of, node

NUMBERED = [{"n": n} for n in range(1, 5)]
EVERY_TYPE = {
    "s": "a\0é😀",
    "i": 2**63 - 1,
    "x": -0.1,
    "b": Decimal("1234567890.12345678901234567890"),
    "d": datetime(2024, 2, 29, 1, 2, 3, 4000),
    "t": Timestamp.of(datetime(2024, 2, 29, 1, 2, 3), 123456789),
    "yes": False,
    "raw": b"\0\xff",
}


def columnar(rows):
    batch = batch_of(rows)
    return Batch.of_columns(batch.layout, batch.columns)


def test_variables_last_from_the_start_script_to_the_end_script(script):
    tabs = {"start": "var sum = 100 * n;", "end": "writeToLog('b', 'total ' + sum)"}
    report = script("sum += n", NUMBERED, {"sum": "Integer"}, tabs=tabs)
    assert report.column("sum") == [101, 103, 106, 110]
    assert "total 110" in report.log


def test_a_variable_replaces_a_field_or_is_renamed(script):
    fields = {"n": {"type": "String", "replace": True}, "half": {"type": "Number", "rename": "h"}}
    assert script("var half = n / 2; n = 'v' + n", [{"n": 3}], fields).rows == [
        {"n": "v3", "h": 1.5}
    ]


def test_an_old_file_has_one_script_and_is_in_compatibility_mode(kit):
    path = kit.save(
        "old.ktr",
        node("RowGenerator", limit=1, fields=[{"name": "s", "value": "a"}]),
        node("ScriptValueMod", script="s.upper()"),
        node("RowsToResult"),
    )
    path.write_text(path.read_text().replace("<compatible>N</compatible>", ""))
    assert kit.run(path).rows == [{"s": "A"}]


@pytest.mark.parametrize(
    ("expression", "type_", "expected"),
    [
        ("2 ** 40 + 0.9", "Integer", 2**40),
        ("1e30", "Integer", 2**63 - 1),
        ("NaN", "Integer", 0),
        ("'9007199254740993'", "Integer", 2**53 + 1),
        ("java.lang.Long.parseLong('9007199254740993')", "Integer", 2**53 + 1),
        ("-1 / 0", "Number", -math.inf),
        ("undefined", "Number", None),
        ("3", "BigNumber", Decimal("3.0")),
        ("new java.math.BigDecimal('0.1').pow(30)", "BigNumber", Decimal("1e-30")),
        ("new Date(1850, 0, 2)", "Date", datetime(1850, 1, 2)),
        ("'😀'.charAt(0)", "String", "\ufffd"),
        ("new java.lang.String('é').getBytes('UTF-8')", "Binary", "é".encode()),
    ],
)
def test_a_value_becomes_the_type_of_its_field(script, expression, type_, expected):
    assert script(f"var v = {expression}", fields={"v": type_}).column("v") == [expected]


def test_a_value_that_does_not_fit_names_its_field(script):
    error = script("var v = '1.5'", fields={"v": "Integer"}).error
    assert "field 'v': the text '1.5' cannot become an Integer" in error


def test_nan_and_null_stay_apart(script):
    first, second = script("var y = x", [{"x": math.nan}, {"x": None}], {"y": "Number"}).column("y")
    assert math.isnan(first)
    assert second is None


@pytest.mark.parametrize(
    ("number", "type_"), [(2**53 + 1, "Integer"), (Decimal("0.12345678901234567890"), "BigNumber")]
)
def test_long_numbers_keep_their_digits_until_they_are_computed_with(script, number, type_):
    fields = {"copy": type_, "text": "String"}
    report = script("var copy = id, text = String(id)", [{"id": number}], fields)
    assert report.rows == [{"id": number, "copy": number, "text": str(number)}]
    assert not any("more digits" in line for line in report.log)
    report = script("id * 2", [{"id": number}] * 2)
    assert sum("'id' has more digits" in line for line in report.log) == 1


@pytest.mark.parametrize("form", [list, columnar])
@pytest.mark.parametrize("compatible", [False, True])
def test_a_copied_row_keeps_every_value(script, form, compatible):
    rows = [EVERY_TYPE, dict.fromkeys(EVERY_TYPE)]
    report = script("putRow(createRowCopy(8))", form(rows), compatible=compatible)
    assert report.rows == [rows[0], rows[0], rows[1], rows[1]]
    assert report.rows[0]["t"].nanosecond == 789


def test_cells_can_be_assigned_to_themselves(script):
    assert script("for (var at = 0; at < 8; at++) row[at] = row[at]", [EVERY_TYPE]).rows == [
        EVERY_TYPE
    ]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("n * 2 + n.toFixed(1)", "00.0"),
        ("typeof n + 1", "object1"),
        ("!n + 1", "1"),
        ("n + 1 + (n === 0)", "1"),
        ("(() => n)() ? 'object' : 'plain'", "object"),
        ("eval('typeof n') + -n", "object0"),
    ],
)
def test_a_field_is_an_object_wherever_that_shows(text_of, expression, expected):
    assert text_of(expression, {"n": 0}) == expected


def test_fields_may_have_any_name(script):
    row = {"class": 1, "unit price": 2, "String": "s", "Date": "d", "year": 3}
    text = "this['new'] = this['class'] + this['unit price'] + year + upper(String) + Date"
    assert script(text, [row], {"new": "String"}).column("new") == ["6Sd"]


def test_an_end_script_may_make_rows(script):
    tabs = {"end": "putRow([99])"}
    assert script("trans_Status = SKIP_TRANSFORMATION", NUMBERED, tabs=tabs).rows == [{"n": 99}]


def test_aborting_keeps_the_earlier_rows(script):
    report = script("trans_Status = n == 3 ? ABORT_TRANSFORMATION : 0", NUMBERED)
    assert (report.success, report.column("n")) == (True, [1, 2])


def test_a_status_that_the_first_row_does_not_set_is_ignored_with_a_warning(script):
    report = script("if (n > 1) trans_Status = SKIP_TRANSFORMATION", NUMBERED)
    assert len(report.rows) == 4
    assert sum("trans_Status is ignored" in line for line in report.log) == 1


@pytest.mark.parametrize("text", ["", "row;"])
def test_a_failing_row_takes_the_error_hop_or_ends_the_step(script, text):
    text += "if (n == 3) throw 'three'; var m = -n"
    report = script(text, NUMBERED, {"m": "Integer"}, error_hop=True)
    assert report.column("m") == [-1, -2, -4]
    assert report.targets["rejected"][0]["error"] == "three (line 1 of 'main')"
    assert script(text, NUMBERED, {"m": "Integer"}).column("m") == [-1, -2]


@pytest.mark.parametrize("fault", ["nope()", "throw 'x'", "var = 1", "}", "substr('a', 5)"])
def test_an_error_names_the_line_of_the_file(kit, fault):
    tab = {"name": "main", "script": f"// first\nvar a;\n{fault}\nvar b;"}
    path = kit.save("t.ktr", node("RowGenerator", limit=1), node("ScriptValueMod", scripts=[tab]))
    line = path.read_text().split("\n").index(fault) + 1
    error = kit.run(path).error
    assert f"t.ktr:{line} [ScriptValueMod]" in error
    assert "(line 3 of 'main')" in error


def test_a_large_batch_keeps_the_order_of_rows_and_effects(script):
    rows = columnar([{"n": n} for n in range(35_000)])
    text = """trans_Status = n % 2; var m = 2 * n;
        if (n % 10000 == 0) writeToLog('b', '@' + getProcessCount('r'));
        if (n == 30002) throw 'x'"""
    report = script(text, rows, {"m": "Integer"})
    assert report.column("m") == list(range(0, 60_004, 4))
    assert [line for line in report.log if line[0] == "@"] == ["@1", "@10001", "@20001", "@30001"]


def test_for_each_is_translated_only_in_code(text_of):
    loop = """(function () { var all = /for each \\(/.source.length; // it's
        for each (var v in {a: 'for each (x in y)', b: (2)}) all += v; return all })()"""
    assert text_of(loop) == "11for each (x in y)2"


def test_loaded_scripts_share_the_scope(kit, script):
    kit.write("more.js", "function twice() { return 2 * base() }")
    tabs = {
        "start": "LoadScriptFromTab('lib'); LoadScriptFile('more.js')",
        "lib": "function base() { return n }",
    }
    assert script("var m = twice(); n", NUMBERED, {"m": "Integer"}, tabs=tabs).column("m") == [
        2,
        4,
        6,
        8,
    ]


def test_the_step_knows_itself(text_of):
    parts = (
        "_step_.getStepname(), _step_.getTrans().getName(), _step_.environmentSubstitute('${A}')"
    )
    assert (
        text_of(f"[{parts}, rowMeta.getFieldNames()]", variables={"A": "1"})
        == "ScriptValueMod,test,1,a"
    )


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("if (false) new com.example.Thing()", "the Java class com.example.Thing is not supported"),
        ("if (false) _step_.getRow()", "the method _step_.getRow is not supported"),
        ("if (false) new XML('<a/>')", "Rhino's XML is not supported"),
        (
            "try { new java.util.Date(0).toInstant() } catch (e) {}",
            "Date.toInstant is not supported",
        ),
    ],
)
def test_what_is_not_supported_is_refused_by_name(script, text, named):
    assert named in script(text, error_hop=True).error


def test_names_that_only_look_like_classes_pass(script):
    assert script("var org = {unit: {Name: 1}}; org.unit.Name; 'java.x.Y' // java.x.Z").success


@pytest.mark.parametrize(
    "text",
    [
        "new Date()",
        "Date.now()",
        "Math.random()",
        "touch('made')",
        "java.util.Calendar.getInstance().getTime()",
        "new java.io.File('made').mkdirs()",
    ],
)
def test_inspection_stops_at_the_clock_chance_and_writing(kit, text):
    tab = {"script": f"new Date(0); try {{\n{text} }} catch (e) {{}}"}
    path = kit.save("t.ktr", node("RowGenerator", limit=1), node("ScriptValueMod", scripts=[tab]))
    assert "left to a real run (line 2" in kit.run(path, max_effect="reads-files").error
    assert not (kit.folder / "made").exists()


def test_a_few_rows_do_not_import_polars(kit):
    tab = {"script": "var d = new Date(0)"}
    fields = [{"name": "d", "type": "Date"}]
    path = kit.save(
        "t.ktr", node("RowGenerator", limit=2), node("ScriptValueMod", scripts=[tab], fields=fields)
    )
    code = f"import gooseneck, sys; assert gooseneck.run({str(path)!r}).success"
    code += "; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
