import pytest

TEXTS = [{"s": one} for one in ("ab", "b;", "", None)]


def condition(field, function, text="", type_="String", **more):
    return {"field": field, "function": function, "value": {"type": type_, "text": text}, **more}


@pytest.mark.parametrize(
    ("function", "text", "expected"),
    [
        ("<", "b", ["ab", "", None]),
        ("=", "", ["", None]),
        ("IS NOT NULL", "", ["ab", "b;"]),
        ("IN LIST", r"a;b\;", ["b;"]),
        ("CONTAINS", "b", ["ab", "b;"]),
        ("STARTS WITH", "b", ["b;"]),
        ("ENDS WITH", "b", ["ab"]),
        ("LIKE", "?b%", ["ab"]),
        ("REGEXP", r"\w*", ["ab"]),
    ],
)
def test_filter_functions(run, function, text, expected):
    report = run("FilterRows", {"condition": condition("s", function, text)}, TEXTS)
    assert report.column("s") == expected


def test_conditions_join_from_left_to_right(run):
    conditions = [
        condition("n", "=", "1", "Integer"),
        condition("n", "=", "2", "Integer", operator="OR"),
        condition("n", "<", "1.5", "Number", operator="AND NOT"),
    ]
    settings = {"condition": {"conditions": conditions}, "true_target": "y", "false_target": "n"}
    report = run("FilterRows", settings, [{"n": n} for n in (1, 2, 3)], targets=["y", "n"])
    assert report.targets == {"y": [{"n": 2}], "n": [{"n": 1}, {"n": 3}]}


def test_a_comparison_that_is_not_reached_cannot_fail(run):
    compare = {"field": "n", "function": "=", "other_field": "s", "operator": "AND"}
    rows = [{"n": 1, "s": "1"}, {"n": 1, "s": "x"}]
    guarded = {"conditions": [condition("s", "REGEXP", r"\d"), compare]}
    assert run("FilterRows", {"condition": guarded}, rows).success
    assert "cannot read 'x'" in run("FilterRows", {"condition": compare}, rows).error


@pytest.mark.parametrize(("contains", "found"), [(False, []), (True, ["b;"])])
def test_switch_case(run, contains, found):
    cases = [{"value": "ab", "target": "a"}, {"value": "b", "target": "b"}, {"target": "a"}]
    settings = {"field": "s", "contains": contains, "cases": cases, "default_target": "rest"}
    report = run("SwitchCase", settings, TEXTS, targets=["a", "b", "rest"])
    assert {name: [row["s"] for row in rows] for name, rows in report.targets.items()} == {
        "a": ["ab", "", None],
        "b": found,
        "rest": [] if contains else ["b;"],
    }


@pytest.mark.parametrize("size", [3, 150])
def test_join_rows_varies_the_main_step_slowest(kit, size):
    rows = [{"n": n} for n in range(size)]
    less = {"field": "n", "function": "<", "other_field": "n_1"}
    report = kit.step("JoinRows", {"main": "b", "condition": less}, inputs={"a": rows, "b": rows})
    pairs = [(row["n"], row["n_1"]) for row in report.rows]
    assert pairs == [(one, other) for one in range(size) for other in range(one + 1, size)]


def test_a_condition_can_have_hundreds_of_parts(run):
    parts = [condition("n", "=", str(n), "Integer", operator="OR") for n in range(400)]
    report = run("FilterRows", {"condition": {"conditions": parts}}, [{"n": 399}, {"n": 400}])
    assert report.column("n") == [399]


def test_an_empty_case_takes_empty_text_where_that_differs_from_null(kit):
    settings = {"field": "s", "cases": [{"target": "empty"}], "default_target": "rest"}
    report = kit.step(
        "SwitchCase",
        settings,
        [{"s": ""}, {"s": None}],
        targets=["empty", "rest"],
        variables={"KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL": "Y"},
    )
    assert report.targets == {"empty": [{"s": ""}], "rest": [{"s": None}]}
