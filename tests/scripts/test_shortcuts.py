"""What stays in the engine for speed gives what Python would."""

import random
from datetime import datetime, timedelta

import pytest


@pytest.fixture(params=["UTC", "America/New_York", "Australia/Lord_Howe"])
def zone(request, monkeypatch):
    monkeypatch.setenv("TZ", request.param)


def assert_same(script, quick, exact, rows):
    """A language after the mask sends a helper to Python."""
    fields = {"quick": "String", "exact": "String"}
    report = script(f"var quick = {quick}, exact = {exact};", rows, fields)
    assert report.success, report.error
    assert [row for row in report.rows if row["quick"] != row["exact"]] == []


@pytest.mark.english
def test_numbers_are_written_alike(script):
    pick = random.Random(1)
    masks = [
        "#,##0.###",
        "#",
        "0",
        "#.#",
        "#.##",
        "0.00",
        "000.0#",
        "#,##0.00;(#)",
        "#,#00.000000",
        ".00",
    ]
    masks += [".##", "#,##,###", "$#0.0 'net'", "0.", "0.0%", "0.0E0", "#;-#", "x"]
    numbers = [0.0, 0.001, 0.004, 0.005, 0.05, 0.5, 0.996, 1.005, 2.5, 999.9996, 999999999.9999999]
    numbers += [pick.randrange(-4000, 4000) / 2 ** pick.randrange(8) for _ in range(60)]
    numbers += [round(pick.uniform(-1, 1) * 10 ** pick.randrange(12), at % 9) for at in range(120)]
    rows = [{"n": number, "mask": mask} for mask in masks for number in numbers]
    assert_same(script, "num2str(n, mask)", "num2str(n, mask, 'en')", rows)


def test_dates_are_read_alike(script, zone):
    changes = [datetime(2024, 3, 10), datetime(2024, 4, 7), datetime(2024, 11, 3)]
    moments = [day + timedelta(minutes=90 * step) for day in changes for step in range(-50, 50)]
    texts = [f"{moment:%Y-%m-%d %H:%M}" for moment in moments]
    texts += ["2023-02-30 24:61", "2023-00-00 00:00", "1850-01-01 00:00", "2024-1-2 3:4 and more"]
    rows = [{"text": text, "mask": "yyyy-MM-dd HH:mm"} for text in texts]
    rows += [{"text": "20241301", "mask": "yyyyMMdd"}, {"text": "01/02/24", "mask": "dd/MM/yy"}]
    rows += [{"text": "2024 (05.123)é", "mask": "yyyy (ss.SSS)é"}]
    quick, exact = "str2date(text, mask).getTime()", "str2date(text, mask, 'en').getTime()"
    assert_same(script, quick, exact, rows)


def test_a_variable_is_read_again_once_it_is_set(text_of):
    reads = "[getVariable('A', '-'), setVariable('A', 'new', 'r'), getVariable('A', '-')]"
    assert text_of(reads) == "-,,new"


def test_any_text_crosses_to_python_and_back(text_of):
    text = r"""'{"\0é😀\n'"""
    assert text_of(f"replace({text} + 'a1', '[1]', '') === {text} + 'a'") == "true"
