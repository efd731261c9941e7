from datetime import date, timedelta

import pytest

from gooseneck import GooseneckError
from gooseneck_plugins.loops.each import each_rows


def listed_values(text):
    return [row.as_dict()["N"] for row in each_rows([f"N={text}"], None)]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a, b,c", ["a", "b", "c"]),
        ("08..10", ["08", "09", "10"]),
        ("2020-02-28..2020-03-01", ["2020-02-28", "2020-02-29", "2020-03-01"]),
        ("20200228..20200301", ["20200228", "20200229", "20200301"]),
        ("202011..202101", ["202011", "202012", "202101"]),
        ("1..2,7", ["1", "2", "7"]),
        ("../in,../out", ["../in", "../out"]),
    ],
)
def test_spread(text, values):
    assert listed_values(text) == values


def test_a_range_can_end_yesterday():
    assert listed_values("2010-01-01..yesterday")[-1] == str(date.today() - timedelta(1))


@pytest.mark.parametrize(
    ("text", "reason"),
    [("3..1", "ends before it starts"), ("01/02/2020..today", "is not a date written as")],
)
def test_a_bad_range_is_refused(text, reason):
    with pytest.raises(GooseneckError, match=reason):
        listed_values(text)


@pytest.mark.parametrize("content", ["A,B\n1,é\n", "\ufeffA; B;\r\n\r\n1; é;\r\n;;\r\n"])
def test_rows_from_a_file_combine_with_values(kit, content):
    rows = each_rows(["C=x,y"], kit.write("rows.csv", content))
    assert [row.as_dict() for row in rows] == [{"A": "1", "B": "é", "C": c} for c in "xy"]


def test_a_ragged_line_is_named(kit):
    with pytest.raises(GooseneckError, match=r"rows\.csv:3: 1 values, but the header \(A, B\)"):
        each_rows([], kit.write("rows.csv", "A,B\n1,2\n3\n"))


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_every_row_is_a_root_of_its_own(project, gooseneck, jobs):
    code, output = gooseneck("run", "child.kjb", "--each", "N=1..3", "--jobs", jobs)
    assert (code, project.ran, output.count("saw none")) == (0, [1, 2, 3], 3)


def test_an_undeclared_name_runs_nothing(project, gooseneck):
    code, output = gooseneck("run", "child.kjb", "--each", "n=1..3")
    assert (code, project.ran) == (7, [])
    assert "n, which is not a declared parameter; did you mean 'N'?" in output
