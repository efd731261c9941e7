from gooseneck_plugins.testing.build import node

ROWS = [{"n": 1}, {"n": 2}, {"n": 3}]


def test_abort_fails_past_its_threshold(kit):
    assert kit.step("Abort", {"threshold": 3}, ROWS).success
    assert "too many" in kit.step("Abort", {"threshold": 2, "message": "too many"}, ROWS).error


def test_stopping_without_an_error_ends_an_endless_source_and_keeps_the_output(kit):
    steps = [
        node("RowGenerator", never_ending=True, fields=[{"name": "s", "value": "x"}]),
        node("TextFileOutput", filename="out"),
        node("Abort", threshold=1, outcome="SAFE_STOP"),
    ]
    assert kit.run(kit.save("a.ktr", *steps)).success
    assert (kit.folder / "out").read_text() == "x\nx\n"


def test_write_to_log_keeps_to_its_limit_and_hides_secret_fields(kit):
    settings = {"show_names": True, "limited": True, "limit": 1}
    report = kit.step("WriteToLog", settings, [{"n": n, "password": "hunter2"} for n in (1, 2)])
    (message,) = (line for line in report.log if "Linenr" in line)
    assert "n = 1\npassword = ***" in message
    assert report.column("password") == ["hunter2"] * 2
