from gooseneck_plugins.testing.build import node


def test_preview_shows_typed_rows_and_runs_only_what_feeds_the_step(kit, gooseneck):
    fields = [{"name": "s", "value": "[b]x"}, {"name": "password", "value": "hunter2"}]
    kit.save(
        "a.ktr",
        node("RowGenerator", limit=10**12, fields=fields),
        node("TextFileOutput", "save", filename="written"),
        node("Sequence", "number", field="n"),
        node("Teleport"),
    )
    code, output = gooseneck("preview", "a.ktr", "Number", "--rows", "2")
    lines = [line.split() for line in output.splitlines() if line.strip(" ─")]
    assert code == 0
    assert lines[:4] == [
        ["s", "password", "n"],
        ["String", "String", "Integer"],
        ["[b]x", "***", "1"],
        ["[b]x", "***", "2"],
    ]
    assert "Not run, since they write: save" in output
    assert not (kit.folder / "written").exists()


def test_an_unknown_step_is_named(kit, gooseneck):
    kit.save("a.ktr", node("Dummy"))
    assert "no step named 'Dumy'; did you mean 'Dummy'?" in gooseneck("preview", "a.ktr", "Dumy")[1]
