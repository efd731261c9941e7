"""Steps that look across rows give the same results however those are cut into batches."""

from functools import reduce
from itertools import accumulate, groupby
from operator import add, itemgetter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gooseneck_plugins.sdk import Batch, Field, Layout, Settings, Step, step
from gooseneck_plugins.steps.joins import sides
from gooseneck_plugins.testing.build import definition, node
from gooseneck_plugins.testing.kit import Kit

NUMBERS = Layout([Field("k", "Integer"), Field("v", "Number")])
ROWS = st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0.1, 0.7, 1e16, -1e16])), max_size=12)
MAYBE_SORTED = ROWS | ROWS.map(sorted)
SIZES = st.integers(1, 5)
FEW = settings(max_examples=30)
BY_KEY = [{"name": "k"}]


@pytest.fixture(scope="module", autouse=True)
def _tiny_windows():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sides, "_WINDOW_ROWS", 1)
        yield


def run(nodes, inputs, size, hops=None, layout=NUMBERS):
    """The rows of the last node. Without `hops`, every input leads to it."""
    taken = []

    @step("Feed")
    async def feed(_: Settings, step: Step) -> None:
        await step.start()
        rows = inputs[step.node.name]
        for start in range(0, len(rows) + 1, size):
            await step.emit(Batch(layout, rows[start : start + size]))

    @step("Take")
    async def take(_: Settings, step: Step) -> None:
        taken.extend(await step.input.all_rows())

    last = nodes[-1].name
    hops = [*(hops or ((name, last) for name in inputs)), (last, "Take")]
    nodes = [*(node("Feed", name) for name in inputs), *nodes, node("Take")]
    built = definition("transformation", Path("test.ktr"), nodes, hops)
    assert not Kit(Path()).run(built, plugins=[feed, take]).error
    return taken


def runs(rows):
    return [(key, [value for _, value in run]) for key, run in groupby(rows, itemgetter(0))]


def aggregates(*codes):
    return [{"name": code, "subject": "v", "type": code} for code in codes]


@FEW
@given(ROWS, SIZES, st.sampled_from(["GroupBy", "MemoryGroupBy"]))
def test_sums_are_added_in_order(rows, size, type_id):
    group = node(type_id, group=BY_KEY, aggregates=aggregates("SUM", "COUNT_DISTINCT", "LAST"))
    keys = [key for key, _ in rows]
    together = rows if type_id == "GroupBy" else sorted(rows, key=lambda row: keys.index(row[0]))
    expected = [(key, reduce(add, run), len(set(run)), run[-1]) for key, run in runs(together)]
    assert run([group], {"a": rows}, size) == expected


@FEW
@given(ROWS, SIZES)
def test_group_by_with_all_rows(rows, size):
    numbered = {"all_rows": True, "add_line_number": True, "line_number_field": "line"}
    group = node("GroupBy", group=BY_KEY, aggregates=aggregates("MAX", "CUM_SUM"), **numbered)
    assert run([group], {"a": rows}, size) == [
        (key, run[at], max(run), total, at + 1)
        for key, run in runs(rows)
        for at, total in enumerate(accumulate(run))
    ]


@pytest.mark.parametrize(
    ("type_id", "options"),
    [
        ("SortRows", {"fields": [{"name": "k", "presorted": True}, {"name": "v"}], "unique": True}),
        ("Unique", {"fields": BY_KEY, "count_rows": True, "count_field": "n"}),
        ("UniqueRowsByHashSet", {}),
        ("Flattener", {"field": "v", "targets": [{"name": name} for name in "abc"]}),
        ("SampleRows", {"lines": "2..4,7", "line_number_field": "line"}),
    ],
)
@FEW
@given(rows=ROWS, size=SIZES)
def test_small_batches_give_what_one_does(type_id, options, rows, size):
    whole = run([node(type_id, **options)], {"a": rows}, 100)
    assert run([node(type_id, **options)], {"a": rows}, size) == whole


@FEW
@given(ROWS, SIZES)
def test_numbering_and_neighbours(rows, size):
    fields = [{"name": "lead", "subject": "v"}]
    fields += [{"name": "lag", "subject": "v", "type": "LAG", "distance": 2}]
    nodes = [
        node("AnalyticQuery", "b", group=BY_KEY, fields=fields),
        node("FieldsChangeSequence", "c", fields=BY_KEY, result_field="n", start=5, increment=2),
        node("DetectLastRow", "d", result_field="last"),
    ]
    found = run(nodes, {"a": rows}, size, [("a", "b"), ("b", "c"), ("c", "d")])
    assert [row[:-1] for row in found] == [
        (key, value, [*run, None][at + 1], [None, None, *run][at], 5 + 2 * at)
        for key, run in runs(rows)
        for at, value in enumerate(run)
    ]
    assert [row[-1] for row in found] == [at == len(rows) - 1 for at in range(len(rows))]


@FEW
@given(MAYBE_SORTED, MAYBE_SORTED, SIZES)
def test_merge_join_walks_both_inputs_once(left, right, size):
    lefts, rights, expected = runs(left), runs(right), []
    while lefts or rights:
        key = min(side[0][0] for side in (lefts, rights) if side)
        ones, others = (
            [(key, v) for v in side.pop(0)[1]] if side and side[0][0] == key else [(None, None)]
            for side in (lefts, rights)
        )
        expected += [one + other for one in ones for other in others]
    keys = {"left_step": "a", "right_step": "b", "left_keys": ["k"], "right_keys": ["k"]}
    join = node("MergeJoin", join_type="FULL OUTER", **keys)
    assert run([join], {"a": left, "b": right}, size) == expected


@FEW
@given(st.lists(ROWS, min_size=1, max_size=3), SIZES, st.booleans())
def test_sorted_merge(lists, size, ascending):
    inputs = {f"in{at}": sorted(rows, reverse=not ascending) for at, rows in enumerate(lists)}
    merge = node("SortedMerge", fields=[{"name": name, "ascending": ascending} for name in "kv"])
    assert run([merge], inputs, size) == sorted(reduce(add, lists), reverse=not ascending)


def test_joins_and_groups_go_by_the_case_and_direction_of_the_sort():
    order = [{"name": "k", "ascending": False, "case_sensitive": False}]
    nodes = [
        node("SortRows", "left", fields=order),
        node("SortRows", "right", fields=order),
        node("MergeJoin", left_step="left", right_step="right", left_keys=["k"], right_keys=["k"]),
        node("GroupBy", group=BY_KEY, aggregates=[{"name": "n", "type": "COUNT_ANY"}]),
    ]
    hops = [("a", "left"), ("b", "right"), ("left", "MergeJoin"), ("right", "MergeJoin")]
    inputs = {"a": [*zip("aBbc", strict=True)], "b": [*zip("Ab", strict=True)]}
    found = run(nodes, inputs, 2, [*hops, ("MergeJoin", "GroupBy")], Layout([Field("k")]))
    assert found == [("b", 2), ("a", 1)]
