"""No step that only moves rows changes an instant."""

import re
from datetime import UTC, datetime
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gooseneck import Result
from gooseneck_plugins.rows import Batch, Field, Layout, sorter
from gooseneck_plugins.rows.instants import Timestamp
from gooseneck_plugins.runners.flow import channel
from gooseneck_plugins.sdk import Settings, Step, step
from gooseneck_plugins.steps.sorting import sort_rows
from gooseneck_plugins.testing.build import definition, node

LAYOUT = Layout([Field("n", "Integer"), Field("d", "Date"), Field("t", "Timestamp")])
KEYS = [{"name": "d"}, {"name": "t"}]
COPY = [{"name": name, "type": type_, "replace": True} for name, type_, *_ in LAYOUT[1:]]
SCRIPT = [{"name": "main", "script": "var seen = d.getHours() + t.getTime();"}]
MOVERS = {
    "Dummy": {},
    "SelectValues": {"select": [{"name": name} for name in LAYOUT.names]},
    "SortRows": {"fields": KEYS, "unique": True},
    "Unique": {"fields": KEYS},
    "UniqueRowsByHashSet": {"fields": KEYS},
    "BlockingStep": {"pass_all_rows": True},
    "MemoryGroupBy": {"group": [{"name": name} for name in LAYOUT.names]},
    "ScriptValueMod": {"scripts": SCRIPT, "fields": COPY, "compatible": False},
}
ZONES = ["Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe"]
# Two that Berlin's clock shows alike, two that São Paulo's does, and the ends of the range.
TRICKY = ["2024-10-27 00:30", "2024-10-27 01:30", "2018-02-18 01:30", "2018-02-18 02:30"]
TRICKY += ["0001-01-01 12:00", "9999-12-31 12:00", "1582-10-04 12:00", "1899-12-31 23:59"]

instants = st.lists(
    st.datetimes(datetime(1583, 1, 1), datetime(9999, 12, 30)).map(
        lambda one: one.replace(microsecond=one.microsecond // 1000 * 1000)
    ),
    max_size=4,
).map(lambda drawn: {*drawn, *map(datetime.fromisoformat, TRICKY)})


def rows_of(moments):
    aware = sorted(one.replace(tzinfo=UTC) for one in moments)
    return [(n, one, Timestamp.of(one, one.microsecond * 1000 + n)) for n, one in enumerate(aware)]


def exactly(records):
    return sorted((n, day, Timestamp.pack(stamp)) for n, day, stamp in records)


@pytest.mark.parametrize("on_disk", [False, True])
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(list(MOVERS)), min_size=1, max_size=3, unique=True),
    st.sampled_from(ZONES),
    st.booleans(),
    instants,
)
def test_steps(kit, monkeypatch, on_disk, movers, zone, as_columns, moments):
    if on_disk:
        monkeypatch.setattr(channel, "ROWS_IN_MEMORY", 1)
        monkeypatch.setattr(sort_rows, "Sorter", partial(sorter.Sorter, memory=1))
    rows = rows_of(moments)

    @step("Feed")
    async def feed(_: Settings, step: Step) -> None:
        await step.start()
        for batch in Batch(LAYOUT, rows[::2]), Batch(LAYOUT, rows[1::2]):
            step.send(Batch.of_columns(LAYOUT, batch.columns) if as_columns else batch)

    nodes = [node("Feed"), *(node(one, **MOVERS[one]) for one in movers), node("RowsToResult")]
    built = definition("transformation", kit.folder / "t.ktr", nodes)
    report = kit.run(built, variables={"user.timezone": zone}, plugins=[feed])
    assert exactly(record.values for record in report.result.rows) == exactly(rows), report.error


def test_workers_follow_their_run(kit):
    rows = rows_of(map(datetime.fromisoformat, TRICKY[:4]))
    as_text = [{"name": "d", "type": "String", "format": "MMM HH:mm z"}]
    kit.save(
        "child.ktr",
        node("RowsFromResult", fields=[{"name": one.name, "type": one.type} for one in LAYOUT]),
        node("SelectValues", change=as_text),
        node("WriteToLog", fields=[{"name": "d"}, {"name": "t"}]),
    )
    job = kit.save("job.kjb", node("TRANS", "each", filename="child.ktr", each_row=True))
    report = kit.run(
        job,
        variables={"user.timezone": "Europe/Berlin", "user.language": "pt"},
        previous=Result(rows=Batch(LAYOUT, rows).records()),
        extra={"parallel": {"each": 2}},
    )
    log = "\n".join(report.log)
    days = ["fev 02:30 CET", "fev 03:30 CET", "out 02:30 CEST", "out 02:30 CET"]
    assert re.findall(r"\w+ 0\d:30 CES?T", log) == days
    assert re.findall(r":00\.0{8}(\d)", log) == ["0", "1", "2", "3"]


def test_a_plugin_s_naive_datetime_is_on_the_run_s_clock(kit):
    naive = Batch(Layout([Field("d", "Date")]), [(datetime(1970, 1, 1, 9),), (None,)])
    to_millis = {"change": [{"name": "d", "type": "Integer"}]}
    report = kit.step("SelectValues", to_millis, naive, variables={"user.timezone": "Asia/Tokyo"})
    assert report.column("d") == [0, None]
