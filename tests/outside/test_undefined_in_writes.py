import sqlite3
from contextlib import closing

import pytest

from gooseneck_plugins.runners.undefined import in_sql

WAY_BACK = 'as_kettle = ["undefined-in-writes"]'


@pytest.fixture
def sql(kit):
    """Runs an SQL entry or step on a table of two rows; gives its report and the rows left."""
    with closing(sqlite3.connect("t.db")) as database:
        database.executescript("create table t(r text); insert into t values ('n'), ('s')")
        connections = [{"name": "db", "type": "SQLITE", "database": "t.db"}]

        def run(type_id, variables={}, **settings):  # noqa: B006
            runner = kit.entry if type_id == "SQL" else kit.step
            settings = {"connection": "db", "substitute": True, **settings}
            given = {"connections": connections}
            report = runner(type_id, settings, file_settings=given, variables=variables)
            return report, database.execute("select count(*) from t").fetchone()[0]

        yield run


@pytest.mark.parametrize("type_id", ["SQL", "ExecSQL", "TableInput"])
def test_sql_that_writes_is_not_run(sql, type_id, monkeypatch):
    text = "delete from t where r <> '${KEEP}' returning r"
    report, left = sql(type_id, {"KEEPS": "n"}, sql=text)
    assert (report.success, left) == (False, 2)
    assert "variable KEEP is not defined" in report.error
    assert "did you mean 'KEEPS'" in report.error
    assert WAY_BACK in report.error
    monkeypatch.setenv("GOOSENECK_AS_KETTLE", "undefined-in-writes")
    assert sql(type_id, sql=text)[1] == 0


def test_also_in_a_file_and_inside_a_value(kit, sql):
    kit.write("a.sql", "delete from t where r <> '${A}'")
    report, left = sql("SQL", {"A": "${B}"}, from_file=True, filename="a.sql")
    assert (left, "variable B is not defined" in report.error) == (2, True)


@pytest.mark.parametrize(
    "settings",
    [
        {"sql": "select '${X}'; delete from t"},
        {"sql": "-- uses ${X}\ndelete /* ${Y} */ from t"},
        {"sql": "delete from t where r <> '$[24]{X}'"},
        {"sql": "delete from t where r not like '%%x%%'"},
        {"sql": "delete from t where r <> '${X}'", "substitute": False},
    ],
)
def test_sql_that_is_left_alone(sql, settings):
    report, left = sql("SQL", **settings)
    assert (report.success, left) == (True, 0)


@pytest.mark.parametrize(
    "script",
    [
        "echo ${DAY}",
        'echo "DAY: it\'s ${DAY}"',
        "echo a#${DAY}",
        "if [ -d stage/${DAY} ]; then echo stage/${DAY}; fi",
        "cat <<END\nDELETE FROM t WHERE day <> '${DAY}';\nEND",
        'echo "DAY=${DAY}" -v DAY=${DAY}',
        'export DAY="${DAY}"; echo $DAY',
        "#!/bin/bash\nMY_DAY=1; echo ${DAY}",
        "cat <<END\n${DAY}\nEND",
        "echo --day=${DAY} ${my.day}",
    ],
)
def test_a_shell_does_not_get_an_empty_name(kit, script):
    first, _, rest = script.partition("\n") if script.startswith("#!") else ("", "", script)
    report = kit.entry("SHELL", {"inline": True, "script": f"{first}\ntouch ran\n{rest}".lstrip()})
    assert "variable DAY is not defined" in report.error
    assert not (kit.folder / "ran").exists()


@pytest.mark.parametrize(
    "script",
    [
        "DAY=1; echo ${DAY}",
        "A=1 DAY=2; echo ${DAY}",
        "if true; then export A=1 DAY=2; fi; echo ${DAY}",
        'if [ "x${DAY}" != "x" ]; then echo ${DAY}; fi',
        'if [ "${DAY}" ]; then echo ${DAY}; fi',
        "export $(echo DAY=1); echo ${DAY}",
        "for DAY in 1 2; do echo ${DAY}; done",
        "echo 1 2 | while read -r N DAY; do echo ${DAY}; done",
        'if [ -z "${DAY}" ]; then echo none; fi; echo ${DAY}',
        "case ${DAY} in *) echo ${DAY};; esac",
        "echo ${DAY:-x} ${1} ${#} ${DAY}",
        "# ${DAY}\necho '${DAY}' \\${DAY} \"\\${DAY}\"",
        "cat <<'END'\n${DAY}\nEND",
        "echo DAY=1 > env.sh; . ./env.sh; echo ${DAY} ${OTHER}",
        "echo ${PATH} ${PPID} ${FROM_OUTSIDE}",
        '#!/usr/bin/env python3\nprint("${DAY}")',
    ],
)
def test_a_shell_s_own_names_are_left_alone(kit, script, monkeypatch):
    monkeypatch.setenv("FROM_OUTSIDE", "x")
    report = kit.entry("SHELL", {"inline": True, "script": script})
    assert report.success, report.error


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("DO $$ BEGIN\n-- was ${OLD}\nDELETE FROM t WHERE a = ${A}; END $$", ["A"]),
        ("# uses ${OLD}\nDELETE FROM t # not ${THIS}", []),
        ("DELETE FROM #t WHERE a <> ' # ${A}'", ["A"]),
        ("select regexp_replace('a', '${X}', 'b')", []),
    ],
)
def test_the_comments_of_other_databases(text, names):
    assert list(in_sql(text)) == names
