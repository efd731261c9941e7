import json

from gooseneck_plugins.testing.build import node


def test_validate_lists_every_problem_and_runs_nothing(kit, gooseneck):
    kit.save("good.ktr", node("TextFileOutput", filename="written"))
    kit.save("sub/bad.ktr", node("RowGenerator", limit="ten"), node("Teleport"))
    kit.write("broken.kjb", "<job>")
    code, output = gooseneck("validate", ".")
    assert code == 1
    for expected in ("'ten' is not a whole number", "'Teleport' is not supported", "broken XML"):
        assert expected in output
    assert not (kit.folder / "written").exists()


def test_the_summary_tells_which_root_jobs_can_run_whole(kit, gooseneck):
    kit.save("good.ktr", node("Dummy"))
    kit.save("bad.ktr", node("Teleport", "a"), node("Teleport", "b"))
    for name in ("good", "bad", "${WHICH}"):
        call = node("TRANS", filename=f"${{Internal.Entry.Current.Directory}}/{name}.ktr")
        kit.save(f"calls {name.strip('${}')}.kjb", call)

    output = gooseneck("validate", ".")[1]
    assert "calls good.kjb: can run whole" in output
    assert "calls bad.kjb: files cannot run: 1" in output
    assert "[TRANS]: its name depends on WHICH" in output
    assert "1  step type 'Teleport'" in output
    assert "2 of 3 root jobs can run whole" in gooseneck("validate", ".", "-DWHICH=good")[1]


def test_json(kit, gooseneck):
    kit.save("a.ktr", node("Dummy"))
    kit.save("b.ktr", node("Teleport"))
    kit.write("c.ktr", "<")
    files = json.loads(gooseneck("validate", ".", "--format", "json")[1])["files"]
    assert [file["status"] for file in files] == ["ok", "unsupported", "invalid"]
    assert files[1]["problems"][0]["node"] == "Teleport"
