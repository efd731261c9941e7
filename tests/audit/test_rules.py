import pytest

from gooseneck_plugins.testing.build import node

HERE = "${Internal.Entry.Current.Directory}/"


def log(text):
    return node("WRITE_TO_LOG", "show", message=text)


def script(code):
    return node("EVAL", "script", script=f"{code}; true")


def assign(**values):
    lines = [{"name": name, "value": text, "scope": "CURRENT_JOB"} for name, text in values.items()]
    return node("SET_VARIABLES", "set", variables=lines)


def of(report, rule):
    return [variable for name, _, variable in report["found"] if name == rule]


def save_loop(kit, child, *, known=True):
    grid = node("DataGrid", fields=[{"name": "x"}], rows=[["1"], ["2"]])
    kit.save("rows.ktr", grid if known else node("TableInput", sql="q"), node("RowsToResult"))
    type_, mapped = "JOB" if child.endswith(".kjb") else "TRANS", [{"name": "X", "field": "x"}]
    each = node(type_, "Each", filename=child, each_row=True, parameters=mapped)
    kit.save("main.kjb", assign(SUM="0"), node("TRANS", "rows", filename="rows.ktr"), each)


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    ("child", "name", "scope", "depends"),
    [
        ("add.kjb", "SUM", "ROOT_JOB", True),
        ("add.ktr", "SEEN", "JVM", True),
        ("add.ktr", "SUM", "ROOT_JOB", False),  # Serial rows do not see this write either.
    ],
)
def test_rows_that_add_up_must_not_run_in_parallel(kit, audit, child, name, scope, depends, known):
    get = node("GetVariable", fields=[{"name": "sum", "variable": f"${{X}}+${{{name}}}"}])
    line = {"field": "sum", "variable": name, "scope": scope}
    kit.save("add.ktr", get, node("SetVariable", variables=[line]), parameters={"X": ""})
    kit.save("add.kjb", node("TRANS", filename="add.ktr"), parameters={"X": ""})
    save_loop(kit, child, known=known)
    assert of(audit(), "parallel-dependence") == []
    assert of(audit("--parallel", "each=2"), "parallel-dependence") == [name] * depends
    assert of(audit("--parallel", "eech=2"), "parallel-dependence") == ["eech"]


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(("condition", "names"), [("x == '1'", ["SUM"]), ("true", [])])
def test_a_script_that_sets_for_some_rows_leaks(kit, audit, condition, names, known):
    code = f"x = parent_job.getVariable('X'); if ({condition}) parent_job.setVariable('SUM', x)"
    kit.save("each.kjb", script(code), log("${SUM}"), parameters={"X": ""})
    save_loop(kit, "each.kjb", known=known)
    report = audit("--parallel", "Each=2")
    if known or not names:
        assert of(report, "leak-between-rows") == of(report, "parallel-dependence") == names


def test_a_source_that_cannot_be_read_is_reported_once_and_the_rest_goes_on(kit, audit, gooseneck):
    main = kit.save("main.kjb", log("${A}"))
    kit.write("gooseneck.toml", 'sources = [{ type = "toml", path = "${E}.toml" }]')
    kit.write("good.toml", "A = 1")
    kit.write("broken.toml", "A =")
    assert audit()["found"] == [("undefined-variable", "warning", None)]
    assert audit("--assume", "E=gone")["found"] == [("missing-file", "warning", None)]
    assert audit("--assume", "E=broken")["found"] == [("broken-file", "error", None)]
    assert audit("--assume", "E=good")["found"] == []
    for command in ("validate", "explain"):
        code, output = gooseneck(command, main)
        assert (code, output.count("variable E is not defined")) == (0, 1)
    assert gooseneck("run", main)[0] != 0


def test_a_roots_arguments_are_unknown(kit, audit):
    kit.write("gooseneck.toml", 'sources = [{ type = "arguments" }]')
    kit.save("main.kjb", log("${1} ${11}"))
    assert audit()["found"] == [("undefined-variable", "error", "11")]


def test_a_password_in_a_url_or_command_is_reported_and_not_shown(kit, audit):
    shell = node("SHELL", inline=True, script="a --password=$PW\nb --password=sesame2 ${IN}")
    kit.save("main.kjb", assign(URL="x://u:sesame1@h", SAFE="x://u:${PW}@h"), shell)
    kit.write("a.properties", "db=jdbc:x://h?user=u&password=sesame3")
    report = audit()
    assert (len(of(report, "secret-in-file")), "sesame" in str(report)) == (3, False)


def test_a_last_backslash_is_a_hazard_unless_the_line_is_meant_to_go_on(kit, audit):
    kit.write(".kettle/kettle.properties", "A=C:/data\\\nB=2\nC=x=1,\\\ny=2\nD=d\\\\\nE=1")
    assert of(audit(), "properties-hazard") == ["A"]


def test_percent_signs_are_a_reference_only_around_a_known_name(kit, audit):
    query = node("SQL", sql="delete from t where a like '%%north%%' and d = %%DAY%%")
    kit.save("main.kjb", query, parameters={"DAY": "1"})
    assert of(audit(), "substitution-off") == ["DAY"]


@pytest.mark.parametrize(("inline", "unused"), [(True, ["A"]), (False, [])])
def test_a_shell_script_uses_its_environment(kit, audit, inline, unused):
    settings = {"inline": True, "script": "echo $B"} if inline else {"filename": "load.sh"}
    kit.save("main.kjb", assign(A="1", B="2"), node("SHELL", **settings))
    assert of(audit(), "unused-variable") == unused


@pytest.mark.parametrize(("chooser", "missing"), [("ENV", ["B"]), ("JOB", [])])
def test_the_files_that_a_source_chooses_between_are_compared(kit, audit, chooser, missing):
    kit.write("gooseneck.toml", f'sources = [{{ type = "toml", path = "c/${{{chooser}}}.toml" }}]')
    kit.write("c/north.toml", "A = 1\nB = 2")
    kit.write("c/south.toml", "A = 1")
    kit.write("c/common.toml", "C = 1")
    assert of(audit(), "environment-mismatch") == missing


def test_a_default_hides_a_jobs_layered_file(kit, audit):
    kit.write("gooseneck.toml", 'sources = [{ type = "layered", folder = "c" }]')
    kit.write("c/main.properties", "A=file\nB=file")
    kit.save("main.kjb", log("${A} ${B}"), parameters={"A": "default", "B": ""})
    assert of(audit(), "parameter-hides-variable") == ["A"]


def test_a_template_is_no_root(kit, audit):
    kit.save("template.ktr", node("Dummy"))
    inject = node("MetaInject", filename=HERE + "template.ktr", target_file="made.ktr")
    main = kit.save("main.ktr", inject)
    assert audit()["summary"]["roots"] == [str(main)]


@pytest.mark.parametrize(("checked", "unsafe"), [("DAY", []), ("OTHER", ["DAY"])])
def test_a_path_is_safe_behind_a_check_of_its_variable(kit, audit, checked, unsafe):
    check = node("EVAL", script=f"parent_job.getVariable('{checked}') != ''")
    delete = node("DELETE_FILE", filename="data/${DAY}/x")
    kit.save("main.kjb", check, delete, parameters={"DAY": "", "OTHER": ""})
    assert of(audit(), "unsafe-path") == unsafe
