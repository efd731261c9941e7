import subprocess

import pytest

from gooseneck import Engine, GooseneckError, Options
from gooseneck_plugins import injection
from gooseneck_plugins.testing.build import node

PLUGIN = """
from gooseneck_plugins.sdk import RowError, Settings, row_step, setting

class Limits(Settings):
    low: int = 0
    high: int = 9

class Scale(Settings):
    by: int = setting("options/factor", required=True, inject="BY")
    limits: Limits = setting()

@row_step("Scale", effect="pure")
def scale(settings: Scale, row):
    if not settings.limits.low <= row["n"] <= settings.limits.high:
        raise RowError("out of range")
    row["n"] *= settings.by
"""
TAGS = "<options><factor>3</factor></options><limits><low>2</low></limits><x>${OLD}</x>"


def configure(kit, more="", file="etl/t.ktr", node="Java", type="Scale"):
    table = f'[[replace]]\nfile = "{file}"\nnode = "{node}"\ntype = "{type}"\n{more}'
    kit.write("gooseneck.toml", f'plugins = ["scale.py"]\n{table}')


def transformation(kit, *more, **settings):
    grid = node("DataGrid", fields=[{"name": "n", "type": "Integer"}], rows=[["2"], ["5"]])
    show = node("WriteToLog", show_names=True)
    nodes = grid, node("Acme", "Java"), show, node("RowsToResult"), *more
    path = kit.save("etl/t.ktr", *nodes, parameters={"P": ""}, **settings)
    return kit.write("etl/t.ktr", path.read_text().replace("Acme</type>", f"Acme</type>{TAGS}"))


@pytest.fixture
def file(kit):
    kit.write("scale.py", PLUGIN)
    path = transformation(kit)
    kit.save("etl/main.kjb", node("TRANS", filename="${DIR}/t.ktr"), parameters={"DIR": "etl"})
    configure(kit)
    return path


def test_the_new_type_reads_the_nodes_tags(kit, file):
    before = file.read_bytes()
    assert kit.run(file).column("n") == [6, 15]
    assert file.read_bytes() == before


def test_a_child_is_replaced_in_the_check_before_the_run_too(kit, file):
    assert kit.run("etl/main.kjb").column("n") == [6, 15]


def test_a_file_is_known_through_a_link(kit, file):
    (kit.folder / "link.ktr").symlink_to(file)
    assert kit.run("link.ktr").column("n") == [6, 15]


def test_settings_win_key_by_key_and_the_error_hop_stays(kit, file):
    hops = [("DataGrid", "Java"), ("Java", "Dummy"), ("Java", "RowsToResult")]
    error_hop = {"source": "Java", "target": "RowsToResult"}
    transformation(kit, node("Dummy"), hops=hops, error_hops=[error_hop])
    configure(kit, 'settings.limits.high = "${HIGH}"')
    assert kit.run(file, variables={"HIGH": "4"}).column("n") == [5]
    with Engine(Options(file)) as engine:
        assert engine.load(file).nodes[1].settings["limits"] == {"low": 2, "high": "${HIGH}"}


def test_a_node_in_toml_is_replaced(kit, file, gooseneck):
    gooseneck("convert", file, "t.ktr.toml")
    configure(kit, file="t.ktr.toml")
    assert kit.run("t.ktr.toml").column("n") == [6, 15]


def test_another_known_types_tags_are_dropped_where_they_do_not_fit(kit, file):
    kit.write("scale.py", PLUGIN.replace('"options/factor", required=True', '"logmessage"'))
    kit.save("etl/log.ktr", node("WriteToLog", message="words"))
    configure(kit, file="etl/log.ktr", node="WriteToLog")
    with Engine(Options(file)) as engine:
        assert engine.load(kit.folder / "etl/log.ktr").nodes[0].settings == {}


def test_an_entry_keeps_the_settings_that_are_not_given(kit, file):
    kit.save("j.kjb", node("WRITE_TO_LOG", "Say", message="old", subject="kept"))
    configure(kit, 'settings.message = "new"', "j.kjb", "Say", "WRITE_TO_LOG")
    with Engine(Options(file)) as engine:
        say = engine.load(kit.folder / "j.kjb").nodes[1]
    assert say.settings == {"message": "new", "subject": "kept"}


@pytest.mark.parametrize(
    ("table", "line", "message"),
    [
        ({"file": "etl/tt.ktr"}, 3, "did you mean 'etl/t.ktr'"),
        ({"file": "scale.py"}, 3, "must end in"),
        ({"node": "Jav"}, 4, "did you mean 'Java'"),
        ({"type": "Scal"}, 5, "did you mean 'Scale'"),
        ({"more": 'settings.by = "much"'}, 6, "is not a whole number"),
        ({"more": "[replace.settings]\nlimit = 1"}, 7, "did you mean 'limits'"),
        ({"more": '[[replace]]\nfile = "etl/t.ktr"\nnode = "Java"\ntype = "Dummy"'}, 8, "twice"),
        ({"node": "DataGrid"}, 2, "'by' is a required"),
    ],
)
def test_a_slip_stops_the_run_and_names_its_line(kit, file, gooseneck, table, line, message):
    configure(kit, **table)
    code, printed = gooseneck("run", file)
    assert code
    assert f"gooseneck.toml:{line}" in printed
    assert message in printed


def test_workers_replace_too(file, scripts):
    words = [scripts / "gooseneck", "run", file, "--each", "P=1..2", "--jobs", "2"]
    assert subprocess.run(words, capture_output=True, text=True).stdout.count("n = 15") == 2


def test_preview_and_validate_see_the_new_type(file, gooseneck):
    assert "15" in gooseneck("preview", file, "Java")[1]
    assert gooseneck("validate", "--plugin", "scale.py", "etl")[0] == 0


@pytest.mark.parametrize("plugin", [(), ("--plugin", "scale.py")])
def test_an_inspection_reads_the_tables_settings_and_not_the_old_xml(kit, file, gooseneck, plugin):
    configure(kit, 'settings.by = "${NEW}"')
    for words in (["audit", "etl"], ["explain", "etl/main.kjb"]):
        code, printed = gooseneck(*words, *plugin)
        assert code < 2
        assert "NEW" in printed
        assert "OLD" not in printed


def test_an_audit_follows_a_reference_that_the_table_holds(kit, file, gooseneck):
    sets = node("SetVariable", variables=[{"field": "n", "variable": "LATE"}])
    kit.save("etl/t.ktr", node("Acme", "Java"), sets, node("Dummy"))
    configure(kit, 'settings.message = "${LATE}"', node="Dummy", type="WriteToLog")
    _, printed = gooseneck("audit", "etl")
    assert "gooseneck.toml:6" in printed
    assert "LATE" in printed


def test_what_is_saved_has_the_old_node(kit, file, gooseneck):
    configure(kit, "settings.by = 10")
    gooseneck("convert", file, "converted.ktr")
    gooseneck("inject", file, "-o", "injected.ktr")
    document = injection.load(file)
    assert document.validate() == []
    assert [row.as_dict()["n"] for row in document.run().rows] == [20, 50]
    document.save("saved.ktr")
    for name in ("converted.ktr", "injected.ktr", "saved.ktr"):
        assert (kit.folder / name).read_bytes() == file.read_bytes()


def test_a_template_runs_replaced_and_is_saved_as_written(kit, file):
    settings = {"filename": str(file), "read_from": "Java"}
    assert kit.step("MetaInject", settings | {"target_file": "out.ktr"}).column("n") == [6, 15]
    assert "<type>Acme</type>" in (kit.folder / "out.ktr").read_text()
    mappings = [{"step": "Java", "key": "BY", "source_field": "100"}]
    assert kit.step("MetaInject", settings | {"mappings": mappings}).column("n") == [200, 500]


def test_an_outsider_can_do_the_same(kit, file):
    class Bypass:
        gooseneck_effect = "pure"

        def gooseneck_adapt_definition(self, definition):
            for one in definition.nodes:
                one.type = "Dummy" if one.type == "Acme" else one.type

    kit.write("gooseneck.toml", "")
    assert kit.run("etl/main.kjb", plugins=[Bypass()]).column("n") == [2, 5]


def test_a_table_needs_all_three_keys(kit):
    kit.write("gooseneck.toml", '[[replace]]\nfile = "a.ktr"\nnode = "A"')
    with pytest.raises(GooseneckError, match="'type' is a required"):
        Engine(Options()).__enter__()
