"""Where a run's time zone and locale come from, and that every thread and worker follows them."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from gooseneck import GooseneckError, LogRecord, run
from gooseneck_plugins.rows import Field, formatter
from gooseneck_plugins.sdk import Entry, Settings, entry
from gooseneck_plugins.testing.build import node

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
BRAZIL = {"user.timezone": "America/Sao_Paulo", "user.language": "pt", "user.country": "BR"}
IN_BRAZIL, IN_ENGLISH = "dez 21 1,5", "Jan 00 1.5"


def sample():
    day = formatter(Field("", "Date", mask="MMM HH"))(EPOCH)
    return f"{day} {formatter(Field('', 'Number'))(1.5)}"


@entry("Sample", effect="pure")
def sample_entry(_: Settings, entry: Entry):
    entry.log(f"<{sample()}>")


@pytest.fixture(autouse=True)
def plain_machine(kit, monkeypatch):
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TZ", "UTC")
    kit.plugins.append(sample_entry)


def samples(log):
    return [line[1:-1] for line in log if line.startswith("<")]


def chosen(gooseneck, kit, *words):
    shown = json.loads(gooseneck("vars", kit.folder, "--format", "json", *words)[1])
    return [(shown[key]["value"], shown[key]["origin"]["kind"]) for key in ("time_zone", "locale")]


def test_precedence(gooseneck, kit, monkeypatch):
    monkeypatch.setenv("KETTLE_HOME", str(kit.folder))
    monkeypatch.setenv("TZ", ":Asia/Tokyo")
    monkeypatch.setenv("LANG", "fr_FR.UTF-8")
    assert chosen(gooseneck, kit) == [
        ("Asia/Tokyo", "environment TZ"),
        ("fr_FR", "environment LANG"),
    ]
    monkeypatch.setenv("LC_ALL", "POSIX")
    assert chosen(gooseneck, kit)[1] == ("en_US", "environment LC_ALL")
    monkeypatch.setenv("OPT", "-Duser.timezone=PST -Duser.language=es")
    assert chosen(gooseneck, kit) == [("PST", "-D"), ("es_US", "-D")]
    kit.write(".kettle/.languageChoice", "#Language Choice\nLocaleDefault=it_IT\n")
    assert chosen(gooseneck, kit)[1] == ("it_IT", "language choice")
    kit.write("gooseneck.toml", 'time_zone = "Europe/Berlin"\nlocale = "de_DE"')
    assert chosen(gooseneck, kit) == [("Europe/Berlin", "project"), ("de_DE", "project")]
    assert "Time zone: Europe/Berlin (project " in gooseneck("vars", kit.folder)[1]


@pytest.mark.parametrize(
    ("tz", "name"),
    [("CET-1CEST,M3.5.0,M10.5.0/3", "GMT+01:00"), ("EST5EDT", "EST5EDT"), ("UTC0", "GMT+00:00")],
)
def test_a_rule_in_tz(gooseneck, kit, monkeypatch, tz, name):
    monkeypatch.setenv("TZ", tz)
    assert chosen(gooseneck, kit)[0][0] == name


@pytest.mark.parametrize(
    ("line", "message"),
    [('time_zone = "Berlin"', "unknown time zone 'Berlin'"), ('locale = "german"', "like 'pt_BR'")],
)
def test_a_slip_stops_the_start(kit, line, message):
    kit.write("gooseneck.toml", line)
    with pytest.raises(GooseneckError, match=f"gooseneck.toml:1.*{message}"):
        kit.entry("Sample")


def test_german_is_english_until_it_is_chosen(kit, monkeypatch):
    monkeypatch.setenv("LANG", "de_DE.UTF-8")
    assert samples(kit.entry("Sample").log) == [IN_ENGLISH]
    kit.write("gooseneck.toml", 'locale = "de_DE"')
    assert samples(kit.entry("Sample").log) == ["Jan 00 1,5"]


def test_engines_differ_and_leave_nothing_behind(kit):
    def sampled(variables):
        return samples(kit.entry("Sample", variables=variables).log)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(sampled, [BRAZIL, {}] * 2)) == [[IN_BRAZIL], [IN_ENGLISH]] * 2
    assert (sampled(BRAZIL), sample()) == ([IN_BRAZIL], IN_ENGLISH)


def test_an_engine_inside_a_node_of_another(kit):
    @entry("Outer", effect="pure")
    def outer(_: Settings, entry: Entry):
        entry.log(f"<{samples(kit.entry('Sample').log)[0]}>")
        entry.log(f"<{sample()}>")

    report = kit.entry("Outer", variables=BRAZIL, plugins=[outer])
    assert samples(report.log) == [IN_ENGLISH, IN_BRAZIL]


def test_parallel_branches_and_the_log_follow_the_run(kit):
    nodes = node("Sample", "a", {"parallel": True}), node("Sample", "b"), node("Sample", "c")
    job = kit.save("job.kjb", *nodes, hops=[("a", "b"), ("a", "c")])
    records: list[LogRecord] = []
    run(job, defines=BRAZIL, plugins=[sample_entry], log=records.append)
    assert samples(record.message for record in records) == [IN_BRAZIL] * 3
    assert str(records[0]._replace(time=0)).startswith("1969/12/31 21:00:00 - ")
