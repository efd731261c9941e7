from gooseneck_plugins.testing.build import node


def test_each_run_has_a_record_whose_range_starts_at_the_last_good_one(db):
    moment = "datetime(3)" if db.kind == "MYSQL" else "timestamp"
    db.sql(
        "create table runs (id_job int, jobname text, status text, errors int,"
        f" startdate {moment}, enddate {moment}, log_field text)"
    )
    log_table = {"connection": "db", "table": "runs"}
    job = db.save(
        "a.kjb", node("SQL", connection="db", sql="${Q}", substitute=True), log_table=log_table
    )
    for sql in ("select 1", "nonsense", "select 1"):
        db.kit.run(job, variables={"Q": sql})
    runs = db.sql("select * from runs order by id_job")
    assert [run[:4] for run in runs] == [(1, "a", "end", 0), (2, "a", "end", 1), (3, "a", "end", 0)]
    assert runs[2][4] == runs[0][5]
    assert "nonsense" in runs[1][6]


def test_listed_fields_go_to_their_columns(sqlite):
    sqlite.sql("create table runs (name text, n int)", "create table t as select 1")
    fields = [
        {"id": "TRANSNAME", "column": "name"},
        {"id": "LINES_INPUT", "column": "n", "subject": "TableInput"},
        {"id": "STATUS", "enabled": False},
    ]
    step = node("TableInput", connection="db", sql="select * from t")
    log_table = {"connection": "db", "table": "runs"}
    sqlite.kit.run(sqlite.save("a.ktr", step, log_table=log_table, log_fields=fields))
    assert sqlite.sql("select * from runs") == [("a", 1)]


def test_a_run_says_once_which_log_tables_it_does_not_write(kit):
    child = kit.save("a.ktr", node("Dummy"), step_log_table="steps")
    calls = [node("TRANS", name, filename=str(child)) for name in "ab"]
    log = "\n".join(kit.run(kit.save("a.kjb", *calls)).log)
    assert log.count("step log tables are not written") == 1


def test_system_info_gives_the_logged_range_and_id(sqlite):
    sqlite.sql(
        "create table runs (id_batch int, transname text, status text, errors int,"
        " startdate timestamp, enddate timestamp)"
    )
    facts = {"id": "batch ID", "from": "start date range", "to": "end date range"}
    info = node("SystemInfo", fields=[{"name": name, "fact": fact} for name, fact in facts.items()])
    log_table = {"connection": "db", "table": "runs"}
    path = sqlite.save("a.ktr", info, node("RowsToResult"), log_table=log_table)
    first, second = (sqlite.kit.run(path).rows[0] for _ in range(2))
    assert (second["id"], second["from"]) == (2, first["to"])
