import pytest

from gooseneck_plugins.sdk import Batch, Field, Layout

ROWS = [{"n": n} for n in range(1, 7)]


@pytest.mark.parametrize(("pass_all_rows", "rows"), [(True, ROWS), (False, ROWS[-1:])])
def test_blocking(kit, pass_all_rows, rows):
    assert kit.step("BlockingStep", {"pass_all_rows": pass_all_rows}, ROWS).rows == rows


def test_only_an_empty_stream_gives_a_row(kit):
    assert kit.step("DetectEmptyStream", {}, ROWS).rows == []
    assert kit.step("DetectEmptyStream", {}, Batch(Layout([Field("n")]))).rows == [{"n": None}]


def test_delay_passes_every_row(kit):
    assert kit.step("Delay", {"timeout": 1, "unit": "milliseconds"}, ROWS).rows == ROWS


def test_an_injector_only_passes_rows_on(kit):
    settings = {"fields": [{"name": "n", "type": "Integer"}]}
    report = kit.step("Injector", settings)
    assert (report.layout.names, report.rows) == (["n"], [])
    assert kit.step("Injector", settings, ROWS).rows == ROWS


def test_sample_rows(kit):
    report = kit.step("SampleRows", {"lines": "5..9, 1,4..5", "line_number_field": "line"}, ROWS)
    assert report.column("n") == report.column("line") == [1, 4, 5, 6]
    assert "'1-3' is neither a row number" in kit.step("SampleRows", {"lines": "1-3"}, ROWS).error


def test_metrics_count_another_steps_rows(kit):
    settings = {"steps": [{"name": "input"}, {"name": "gone"}], "name_field": "step"}
    report = kit.step("StepsMetrics", settings | {"written_field": "written"}, ROWS)
    assert report.rows == [{"step": "input", "written": 6}]
    report = kit.step("StepsMetrics", {"steps": [{"name": "gone", "required": True}]})
    assert "copy 0 of a step 'gone' does not run" in report.error
