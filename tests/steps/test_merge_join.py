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


def test_keys_of_different_types_are_refused(kit):
    report = kit.step("MergeJoin", SETTINGS, inputs=INPUTS | {"right": [{"k": "1"}]})
    assert "the keys differ in type" in report.error
