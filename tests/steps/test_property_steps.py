import subprocess
import sys

FIELDS = [{"name": "key"}, {"name": "value", "column": "value"}]


def read(kit, *names, variables=None, **settings):
    settings = {"files": [{"name": name} for name in names], "fields": FIELDS, **settings}
    return kit.step("PropertyInput", settings, variables=variables or {})


def values(report):
    assert report.success, report.error
    return [tuple(row.values()) for row in report.rows]


def test_values_are_expanded_only_on_request(kit):
    kit.write("a.properties", "dir=${HOME_DIR}/x")
    assert values(read(kit, "a.properties")) == [("dir", "${HOME_DIR}/x")]
    report = read(kit, "a.properties", expand_values=True, variables={"HOME_DIR": "/h"})
    assert values(report) == [("dir", "/h/x")]


def test_rows_tell_their_file_and_number(kit):
    kit.write("a", "x=1\ny=2")
    kit.write("b", "z=3\nw=4")
    settings = {"add_row_number": True, "row_number_field": "n", "short_name_field": "file"}
    report = read(kit, "a", "b", limit=3, **settings)
    assert values(report) == [("x", "1", 1, "a"), ("y", "2", 2, "a"), ("z", "3", 3, "b")]


def test_ini_sections(kit):
    kit.write("a.ini", "top=0\n; note\n[north]\nHost = a\n  port: 100%\n[empty]\n[south]\nhost=b")
    settings = {"file_type": "ini", "add_section": True, "section_field": "section"}
    assert values(read(kit, "a.ini", **settings)) == [
        ("top", "0", "?"),
        ("Host", "a", "north"),
        ("port", "100%", "north"),
        ("host", "b", "south"),
    ]
    assert "no section 'west'" in read(kit, "a.ini", section="west", **settings).error


def test_no_file_is_an_error(kit):
    assert "no file was found" in read(kit, "none.properties").error


def test_output_appends_and_keeps_the_first_of_a_key(kit):
    kit.write("o", "kept=1\nk\\ ey=old")
    settings = {"filename": "o", "key_field": "k", "value_field": "v", "append": True}
    rows = [{"k": "k ey", "v": "é=\n"}, {"k": "k ey", "v": "second"}]
    assert kit.step("PropertyOutput", settings, rows).rows == rows[:1]
    assert values(read(kit, "o")) == [("kept", "1"), ("k ey", "é=\n")]


def test_output_to_the_files_that_rows_name_in_any_order(kit):
    settings = {"name_in_field": True, "name_field": "f", "key_field": "k", "value_field": "f"}
    kit.step("PropertyOutput", settings, [{"f": f, "k": k} for f, k in ("a1", "b2", "a3")])
    assert values(read(kit, "a")) == [("1", "a"), ("3", "a")]


def test_reading_properties_imports_nothing_heavy():
    code = "import sys, gooseneck_plugins.steps.properties.property_input; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"polars", "rich", "configparser"} & set(modules)
