"""Database join and Dynamic SQL row: a query for each row, joined to that row."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from gooseneck_plugins.database.connecting import connect
from gooseneck_plugins.database.settings import ConnectionName
from gooseneck_plugins.database.statements import Slot
from gooseneck_plugins.sdk import (
    Batch,
    Layout,
    Raw,
    Record,
    Row,
    RowError,
    Settings,
    Step,
    setting,
    step,
)


class Joining(Settings):
    connection: ConnectionName = ""
    sql: str = setting(expand_if="substitute", holds="query")
    substitute: bool = setting("replace_vars")
    limit: int = setting("rowlimit", doc="The most rows that are joined to one row; 0 for all.")
    outer_join: bool = False


class Parameter(Settings):
    field: Raw = setting("name")


class DatabaseJoin(Joining):
    parameters: list[Parameter] = setting("parameter/field")


@step("DBJoin", effect="external", sets=())
async def database_join(settings: DatabaseJoin, step: Step) -> None:
    """Database join: joins each row to the result of a query, with its fields as parameters."""
    with connect(step, settings.connection) as session:
        source = await step.input.layout()
        slots = [Slot.of(source, one.field) for one in settings.parameters]
        query = session.user_query(settings.sql, slots)

        def run(row: Row) -> Batch:
            return session.query(query, row, max(settings.limit, 0))

        await _join(settings, step, lambda: session.layout_of(query), run, "DBJOIN001")


class DynamicSqlRow(Joining):
    sql: str = setting(
        expand_if="substitute", holds="query", doc="A template with the columns of every query."
    )
    sql_field: Raw = setting("sql_fieldname", holds="query-field")
    only_on_change: bool = setting("query_only_on_change")


@step("DynamicSQLRow", effect="external", sets=())
async def dynamic_sql_row(settings: DynamicSqlRow, step: Step) -> None:
    """Dynamic SQL row: joins each row to the result of the query that it holds."""
    with connect(step, settings.connection) as session:
        source = await step.input.layout()
        source.position(settings.sql_field)
        template = session.user_query(settings.sql)
        added = session.layout_of(template) or session.query(template, limit=1).layout

        @lru_cache(maxsize=int(settings.only_on_change))
        def result_of(sql: str) -> Batch:
            if not sql.strip():
                raise RowError(f"field {settings.sql_field!r} holds no SQL", settings.sql_field)
            result = session.query(session.user_query(sql), limit=max(settings.limit, 0))
            found, wanted = (", ".join(one.type for one in of) for of in (result.layout, added))
            if len(result) and found != wanted:
                raise RowError(f"the query gives ({found}), but the template gives ({wanted})")
            return result

        def run(row: Row) -> Batch:
            sql = Record(source, row).text(settings.sql_field) or ""
            return result_of(step.expand(sql) if settings.substitute else sql).relabelled(added)

        await _join(settings, step, lambda: added, run, "DynamicSQLRow001")


async def _join(
    settings: Joining,
    step: Step,
    describe: Callable[[], Layout],
    run: Callable[[Row], Batch],
    code: str,
) -> None:
    source = await step.input.layout()
    added = None

    def results(batch: Batch) -> Iterator[tuple[Row, Batch]]:
        for row in batch.rows:
            try:
                yield row, run(row)
            except RowError as error:
                error.code = code
                step.reject(source, row, error)

    def joined(row: Row, result: Batch) -> Iterator[Row]:
        step.counts["input"] += len(result)
        nulls = [(None,) * len(result.layout)] * settings.outer_join
        return (row + found for found in result.rows or nulls)

    async for batch in step.input:
        pending = results(batch)
        if added is None:
            # A real result tells the types better than a description does.
            if (first := next(pending, None)) is None:
                continue
            added = first[1].layout
            await step.emit_rows(source.plus(added), joined(*first))
        await step.emit_rows(source.plus(added), (one for pair in pending for one in joined(*pair)))
    if added is None:
        step.declare(source.plus(describe()))
