import socket
import sqlite3
import sys
from contextlib import closing
from datetime import datetime

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Message

from gooseneck_plugins.rows.date_masks import date_mask

ROW = {"d": datetime(2024, 1, 31, 10, 30), "s": " Ab-12 "}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("lpad('7', 'ab', 4) + rpad(trim(s), '.', 6)", "abab7Ab-12."),
        (r"replace(s, '(\\d)', '<$1>', ' ', '')", "Ab-<1><2>"),
        (r"str2RegExp(s, ' (\\w+)-(\\d+) ')[1].length()", "2"),
        ("[isRegExp('b', 'a', 'b'), getOcuranceString('aXbX', 'X'), removeDigits('a1')]", "2,2,a"),
        (
            "[LuhnCheck('79927398713'), LuhnCheck('79927398710'), isMailValid('a@b.c')]",
            "true,false,true",
        ),
        (
            "[escapeXml('<é\\''), escapeHtml('<é'), unEscapeHtml('&amp;lt;&eacute;')]",
            "&lt;&#233;&apos;,&lt;&eacute;,&lt;é",
        ),
        (
            "[isCodepage('é', 'ASCII'), isEmpty(null), isDate(d), isDate(s)]",
            "false,true,true,false",
        ),
        (
            "[str2num('1.234,5', '#,##0.0', 'de'), str2num('12abc'), num2str(0.5, '0%')]",
            "1234.5,12,50%",
        ),
        (
            "date2str(dateAdd(d, 'm', 1), 'yyyyMMdd') + date2str(dateAdd(d, 'wd', 3), ' EEE')",
            "20240229 Mon",
        ),
        ("[dateDiff(d, dateAdd(d, 'w', 2), 'wd'), week(d), getDayNumber(d, 'wm')]", "10,5,5"),
        ("date2str(getFiscalDate(d, '01.07.'), 'yyyy-MM-dd')", "2024-08-03"),
        ("date2str(str2date('2024 12', 'yyyy HH', 'en', 'UTC'), 'HH', 'en', 'Asia/Tokyo')", "21"),
        ("date2str(truncDate(d, 5), 'yyyy-MM-dd HH')", "2024-01-01 00"),
    ],
)
@pytest.mark.english
def test_helpers(text_of, expression, expected):
    assert text_of(expression, ROW) == expected


def test_date2str_agrees_with_the_exact_masks(script):
    masks = ["y yy yyyyy M MM d", "HH:mm:ss.SSS 'at' S", "d MMM", "DDD h"]
    moments = [datetime(year, 2, 3, 4, 5, 6, 7000) for year in (21, 1901, 2005, 9999)]
    rows = [{"d": moment, "mask": mask} for moment in moments for mask in masks]
    report = script("var text = date2str(d, mask)", rows, {"text": "String"})
    assert report.column("text") == [date_mask(row["mask"]).format(row["d"]) for row in rows]


def test_a_date_that_does_not_fit_names_text_and_mask(script):
    assert "cannot read 'x' with the mask 'yyyy'" in script("str2date('x', 'yyyy')").error


def test_file_helpers(kit, text_of):
    steps = """[createFolder('in'), appendToFile('in/a.txt', 'é'),
        copyFile('in/a.txt', 'b.txt', false), moveFile('b.txt', 'c.txt', true),
        deleteFile('in/a.txt'), fileExists('in/a.txt'), isFolder('in'),
        getFileSize('c.txt'), getFileExtension('c.txt'), loadFileContent('c.txt')].slice(5)"""
    assert text_of(steps) == "false,true,2,txt,é"
    assert sorted(path.name for path in kit.folder.iterdir()) == ["c.txt", "in"]


def test_a_program_is_run_without_a_shell(text_of):
    assert (
        text_of("execProcess(python + ' -c print(6*7);print(0)')", {"python": sys.executable})
        == "420"
    )


def test_a_calendar_of_a_bare_language_counts_its_own_weeks(text_of):
    calendar = "java.util.Calendar.getInstance(new java.util.Locale('de'))"
    assert text_of(f"{calendar}.getFirstDayOfWeek()") == "2"


def test_the_last_day_of_all_is_in_a_first_week(text_of):
    assert text_of("week(new Date(9999, 11, 31))") == "1"


def test_mail_goes_to_the_named_server(text_of):
    received = []

    class Inbox(Message):
        def handle_message(self, message):
            received.append((message["X-RcptTo"], message["Subject"]))

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(Inbox(), "127.0.0.1", port, server_hostname="test")
    server.start()
    try:
        text_of(f"sendMail('127.0.0.1:{port}', 'a@x.test', 'b@x.test,c@x.test', 'Hi', 'Text')")
    finally:
        server.stop()
    assert received == [("b@x.test, c@x.test", "Hi")]


def test_a_query_gives_rows(kit, text_of):
    with closing(sqlite3.connect(kit.folder / "a.db")) as database:
        database.executescript("CREATE TABLE t (n INTEGER, s TEXT); INSERT INTO t VALUES (1, 'a')")
    connections = [{"name": "db", "type": "SQLITE", "database": "a.db"}]
    query = "fireToDB('db', 'SELECT n, s FROM t')[0].join()"
    assert text_of(query, file_settings={"connections": connections}) == "1,a"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("s.Clone().trim().upper().rightstr(4).getString()", "B-12"),
        ("s.getString().split('\\\\d')[0] == new java.lang.String(' Ab-')", "true"),
        ("d.Clone().add_months(1).dat2str('dd.MM.').getString()", "29.02."),
        ("[n.getInteger() + 1, n * 2, n.getString(), n]", "8,14,7, 7"),
        ("s.Clone().replace('-', null).isNull()", "true"),
        ("n.Clone().plus(0.6).multiply(n).getNumber()", "56"),
        ("[n.Clone().divide(2).getInteger(), d.Clone().trunc().getDate().getHours()]", "3,0"),
        ("[row.searchValue('N').getNumber(), row.getValue(0).isDate(), row.size()]", "7,true,3"),
    ],
)
def test_compatibility_mode(text_of, expression, expected):
    assert text_of(expression, ROW | {"n": 7}, compatible=True) == expected


def test_a_changed_value_changes_the_row(script):
    report = script(
        "n.setValue(2.5); row.getValue(1).setNull()", [{"n": 1, "b": "x"}], compatible=True
    )
    assert report.rows == [{"n": 3, "b": None}]
