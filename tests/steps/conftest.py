import pytest

from gooseneck_plugins.rows import Batch
from gooseneck_plugins.testing.build import batch_of


@pytest.fixture(params=["rows", "columns"])
def run(request, kit):
    """`kit.step`, once on Python rows and once on Polars columns."""

    def run_step(type_id, settings, rows, **options):
        batch = batch_of(rows)
        if request.param == "columns":
            batch = Batch.of_columns(batch.layout, batch.columns)
        return kit.step(type_id, settings, batch, **options)

    return run_step
