import pytest

INPUTS = {"left": [{"k": k} for k in (None, 1, 2, 2)], "right": [{"k": k} for k in (None, 2, 3)]}
SETTINGS = {"left_step": "left", "right_step": "right", "left_keys": ["k"], "right_keys": ["k"]}


@pytest.mark.parametrize(
    ("join_type", "pairs"),
    [
        ("INNER", [(None, None), (2, 2), (2, 2)]),
        ("FULL OUTER", [(None, None), (1, None), (2, 2), (2, 2), (None, 3)]),
    ],
)
def test_joins(kit, join_type, pairs):
    report = kit.step("MergeJoin", SETTINGS | {"join_type": join_type}, inputs=INPUTS)
    assert [(row["k"], row["k_1"]) for row in report.rows] == pairs


def test_the_right_key_is_converted_to_the_type_of_the_left(kit):
    report = kit.step("MergeJoin", SETTINGS, inputs=INPUTS | {"right": [{"k": "01"}]})
    assert report.rows == [{"k": 1, "k_1": "01"}]


def test_an_integer_meets_a_number_as_a_number(kit):
    report = kit.step("MergeJoin", SETTINGS, inputs=INPUTS | {"right": [{"k": 1.0}, {"k": 1.6}]})
    assert report.rows == [{"k": 1, "k_1": 1.0}]


def test_an_input_without_rows_or_fields(kit):
    settings = SETTINGS | {"join_type": "LEFT OUTER"}
    assert kit.step("MergeJoin", settings, inputs=INPUTS | {"right": []}).rows == INPUTS["left"]


def test_multiway_varies_the_first_input_fastest(kit):
    inputs = {name: [{"k": 1, name: 1}, {"k": 1, name: 2}] for name in "ab"} | {"c": [{"k": 1}]}
    report = kit.step("MultiwayMergeJoin", {"steps": [*"abc"], "keys": [*"kkk"]}, inputs=inputs)
    assert [(row["a"], row["b"]) for row in report.rows] == [(1, 1), (2, 1), (1, 2), (2, 2)]
