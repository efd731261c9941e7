"""The step contract."""

import pytest

from gooseneck_plugins.runners.flow import channel
from gooseneck_plugins.sdk import Batch, Field, Layout, RowError, Settings, Step, step
from gooseneck_plugins.testing.build import node

LAYOUT = Layout([Field("n", "Integer")])


class Probe(Settings):
    batches: int = 0
    fail_at: int = -1
    fail_to_open: bool = False


@pytest.fixture
def events(kit):
    """Gives the kit a step `Probe`, which makes or passes numbered rows and notes what it does."""
    seen = []

    @step("Probe")
    async def probe(settings: Probe, step: Step):
        name = step.node.name

        def note(row):
            if row[0] == settings.fail_at:
                raise RowError("bad row", "n")
            seen.append(f"{name} {row[0]}")
            return row

        if settings.fail_to_open:
            raise OSError(2, "No such thing")
        seen.append(f"{name} opens")
        try:
            await step.start()
            for start in range(0, settings.batches * 2, 2):
                await step.emit(Batch(LAYOUT, [(start,), (start + 1,)]))
            await step.map_rows(LAYOUT, note)
            seen.append(f"{name} finishes")
        finally:
            seen.append(f"{name} closes")

    kit.plugins = [probe]
    return seen


def test_all_open_first_and_each_batch_travels_to_the_end_before_the_next(kit, events):
    kit.save("a.ktr", node("Probe", "a", batches=2), node("Probe", "b"), node("Probe", "c"))
    assert kit.run("a.ktr").success
    assert events[:7] == ["a opens", "b opens", "c opens", "b 0", "b 1", "c 0", "c 1"]


def test_a_failing_batch_emits_its_earlier_rows_and_later_steps_close_unfinished(kit, events):
    steps = node("Probe", "a", batches=2), node("Probe", "b", fail_at=1), node("Probe", "c")
    report = kit.run(kit.save("a.ktr", *steps))
    assert events[3:] == ["b 0", "b closes", "c 0", "a closes", "c closes"]
    assert "[b]: bad row" in report.error


def test_no_other_branch_completes_after_a_failure(kit, events):
    steps = [node("Probe", "a", batches=1), node("Probe", "b", fail_at=1)]
    steps += node("Probe", "x", batches=3), node("Probe", "y")
    assert not kit.run(kit.save("a.ktr", *steps, hops=[("a", "b"), ("x", "y")])).success
    assert [event for event in events if "finishes" in event] == []


def test_an_endless_source_does_not_starve_the_others(kit):
    steps = node("RowGenerator", "few", limit=1), node("Abort", message="seen")
    endless = node("RowGenerator", "endless", never_ending=True)
    assert "seen" in kit.run(kit.save("a.ktr", *steps, endless, hops=[("FEW", "abort")])).error


def test_an_input_without_rows_does_not_decide_the_layout(kit):
    inputs = {"empty": Batch(Layout([Field("wrong")])), "full": [{"right": 1}]}
    assert kit.step("Constant", inputs=inputs).rows == [{"right": 1}]


def test_two_steps_cannot_replace_one_file(kit):
    steps = (
        node("RowGenerator", limit=2),
        node("TextFileOutput", "out", {"copies": 2}, filename="o"),
    )
    assert "also being written by out." in kit.run(kit.save("a.ktr", *steps)).error


def test_no_row_moves_when_a_step_cannot_open(kit, events):
    steps = node("Probe", "a", batches=1), node("Probe", "b", fail_to_open=True)
    assert "[b]: No such thing" in kit.run(kit.save("a.ktr", *steps)).error
    assert events == ["a opens", "a closes"]


def test_a_bad_row_takes_the_error_hop(kit, events):
    report = kit.step("Probe", {"fail_at": 1}, [{"n": 0}, {"n": 1}, {"n": 2}], error_hop=True)
    assert report.column("n") == [0, 2]
    assert report.targets["rejected"] == [{"n": 1, "error": "bad row", "error_field": "n"}]


def test_rows_held_back_where_branches_rejoin_go_to_disk_in_order(kit, events, monkeypatch):
    monkeypatch.setattr(channel, "ROWS_IN_MEMORY", 4)
    steps = [
        node("Probe", "a", {"distribute": False}, batches=10),
        node("Probe", "slow"),
        node("BlockUntilStepsFinish", "block", steps=[{"name": "slow"}]),
        node("Probe", "end"),
    ]
    kit.save("a.ktr", *steps, hops=[("a", "block"), ("a", "slow"), ("block", "end")])
    assert kit.run("a.ktr").success
    after = events[events.index("slow finishes") :]
    assert [event for event in after if event[-1].isdigit()] == [f"end {n}" for n in range(20)]


def test_steps_that_wait_for_each_other_fail_instead_of_hanging(kit):
    block = node("BlockUntilStepsFinish", "block", steps=[{"name": "Dummy"}])
    assert "steps wait for each other" in kit.run(kit.save("a.ktr", block, node("Dummy"))).error


def test_rows_are_dealt_in_turn_across_batches(kit):
    rows = [{"n": n} for n in range(5)]
    targets = kit.step("Dummy", rows=rows, targets=["x", "y"]).targets
    assert targets == {"x": rows[::2], "y": rows[1::2]}


@pytest.mark.parametrize(
    ("hops", "message"),
    [
        ([("a", "bb")], "nothing is named 'bb'"),
        ([("a", "b"), ("b", "a")], "hops form a loop"),
    ],
)
def test_bad_hops_are_named(kit, hops, message):
    assert (
        message
        in kit.run(kit.save("a.ktr", node("Dummy", "a"), node("Dummy", "b"), hops=hops)).error
    )


def test_a_missing_field_matters_only_when_a_row_comes(kit):
    settings = {"variables": [{"field": "nope", "variable": "A", "scope": "ROOT_JOB"}]}
    assert "no field 'nope'; it has: n" in kit.step("SetVariable", settings, [{"n": 1}]).error
    assert kit.step("SetVariable", settings, Batch(LAYOUT)).success


def test_a_partitioned_step_gets_equal_keys_in_one_copy(kit):
    rows = node("DataGrid", fields=[{"name": "k"}], rows=[[key] for key in "abcab"])
    how = {"partitioning": "ModPartitioner", "partition_schema": "two", "partition_field": "k"}
    output = node("TextFileOutput", "out", how, filename="${Internal.Step.Partition.ID}")
    schema = {"name": "two", "ids": [{"id": "even"}, {"id": "odd"}]}
    assert kit.run(kit.save("a.ktr", rows, output, partition_schemas=[schema])).success
    assert [(kit.folder / name).read_text() for name in ("even", "odd")] == ["b\nb\n", "a\nc\na\n"]


@pytest.mark.parametrize(
    ("type_", "key", "place"),
    [
        ("Boolean", "Y", 1231 % 7),
        ("Number", "-1", 0x40100000 % 7),
        ("BigNumber", "2.5", (25 * 31 + 1) % 7),
        ("Number", "", 4),
        ("Integer", "-9", 2),
    ],
)
def test_a_key_picks_its_partition_by_javas_hash(kit, type_, key, place):
    rows = node("DataGrid", fields=[{"name": "k", "type": type_, "decimal": "."}], rows=[[key]])
    how = {"partitioning": "ModPartitioner", "partition_schema": "all", "partition_field": "k"}
    output = node("TextFileOutput", "out", how, filename="p${Internal.Step.Partition.ID}")
    schema = {"name": "all", "ids": [{"id": str(number)} for number in range(7)]}
    assert kit.run(kit.save("a.ktr", rows, output, partition_schemas=[schema])).success
    assert [path.name for path in kit.folder.glob("p?") if path.read_text()] == [f"p{place}"]
