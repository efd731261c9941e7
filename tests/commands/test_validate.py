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
