"""A stopped run's SQL is cancelled, and nothing is committed afterwards."""

import time
from threading import Thread

import pytest

from gooseneck import Engine, Options
from gooseneck_plugins.database.stopping import Watch
from gooseneck_plugins.sdk import Settings, Step, step
from gooseneck_plugins.testing.build import node

ENDLESS = {
    "POSTGRESQL": "select 9 from pg_sleep(600)",
    "MYSQL": "select 9 + sleep(600)",
    "SQLITE": "with recursive n(i) as (select 1 union all select i from n) select count(*) from n",
}
RUNNING = {
    "POSTGRESQL": "select 1 from pg_stat_activity where wait_event = 'PgSleep'",
    "MYSQL": "select 1 from information_schema.processlist where state = 'User sleep'",
}


class Stopper:
    def __init__(self, db):
        self.db = db

    def gooseneck_run_started(self, run):
        self.thread = Thread(target=self.stop, args=[run.engine])
        self.thread.start()

    def stop(self, engine):
        time.sleep(0.2)
        while self.db.kind in RUNNING and not self.db.sql(RUNNING[self.db.kind]):
            time.sleep(0.02)
        engine.stopped = True


@pytest.mark.parametrize("writes", [True, False])
def test_running_sql_is_cancelled(items, writes):
    stopper, sql = Stopper(items), ENDLESS[items.kind]
    items.kit.plugins.append(stopper)
    if writes:
        script = f"insert into item (id) {sql}; delete from item"
        report = items.entry("SQL", {"sql": script})
    else:
        report = items.query(sql)
    stopper.thread.join()
    assert not report.success
    assert items.sql("select count(*) from item") == [(3,)]


def test_rows_that_await_their_commit_are_dropped(items):
    @step("Stop")
    async def stop(_: Settings, step: Step):
        async for batch in step.input:
            await step.emit(batch)
        step.engine.stopped = True

    items.kit.plugins.append(stop)
    read = node("TableInput", connection="db", sql="select 9 as id")
    write = node("TableOutput", connection="db", table="item")
    assert not items.kit.run(items.save("t.ktr", read, node("Stop"), write)).success
    assert items.sql("select count(*) from item") == [(3,)]


def test_an_engine_that_ends_without_its_run_cancels_what_is_left():
    cancelled = []
    with Engine(Options()) as engine:
        watching = Watch.of(engine).cancelling(lambda: cancelled.append(True), lambda: False)
        watching.__enter__()
    watching.__exit__(None, None, None)
    assert cancelled == [True]
