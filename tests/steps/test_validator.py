RULES = [
    {"field": "n", "type": "Integer", "maximum": "9"},
    {"field": "s", "null_allowed": True, "only_numeric": True, "max_length": 2},
]
ROWS = [{"n": 1, "s": None}, {"n": 10, "s": "abc"}, {"n": None, "s": "12"}]


def test_the_first_bad_row_fails_the_step(run):
    report = run("Validator", {"validations": RULES}, ROWS)
    assert report.rows == ROWS[:1]
    assert "field 'n' is '10', which is more than 9" in report.error


def test_every_broken_rule_can_be_reported_in_one_row(run):
    settings = {"validations": RULES, "report_all": True, "in_one_row": True, "separator": ","}
    report = run("Validator", settings, ROWS, error_hop=True)
    assert [row["error_field"] for row in report.targets["rejected"]] == ["n,s,s", "n"]


def test_allowed_values_come_from_another_step(run):
    rule = {"field": "n", "allowed_from_step": True, "source_step": "list", "source_field": "v"}
    inputs = {"list": [{"v": "10"}]}
    report = run("Validator", {"validations": [rule]}, ROWS, inputs=inputs, error_hop=True)
    assert report.column("n") == [10]
