"""`gooseneck preview`."""

from pathlib import Path
from typing import Any

import click

from gooseneck import Engine, Level, Result
from gooseneck.log import printable
from gooseneck_plugins.base.paths import to_path
from gooseneck_plugins.commands.console import print_record
from gooseneck_plugins.commands.shared import engine_options, open_engine, parameters_option
from gooseneck_plugins.rows import Record
from gooseneck_plugins.rows.fields import NUMERIC
from gooseneck_plugins.runners.flow.preview import Preview
from gooseneck_plugins.sdk import declare


@declare("command", "preview")
@click.command("preview")
@click.argument("file", type=to_path)
@click.argument("step")
@click.option("--rows", type=click.IntRange(1), default=20, help="How many rows to show.")
@parameters_option
@engine_options
def preview(file: Path, step: str, rows: int, parameters: dict[str, str], **options: Any) -> int:
    """Show the first rows of a step as a table.

    Only the steps that feed it run. Those that write files or tables just pass their rows on.
    """
    wanted = Preview(step, rows)
    options |= {"level": Level.MINIMAL, "sinks": (print_record,), "max_effect": "external"}
    with open_engine(file=file, **options) as engine:
        success = engine.supervise(
            lambda: Result(success=wanted.execute(engine, engine.load(file), parameters))
        ).success
        if wanted.layout or wanted.records:
            _print_table(engine, wanted)
    if writing := [name for name, type_ in wanted.skipped.items() if type_.trait("effect")]:
        click.echo(f"Not run, since they write: {', '.join(writing)}")
    for name, type_ in wanted.skipped.items():
        if name not in writing:
            click.echo(
                f"Skipped {name}, since {type_} declares no effect. If it changes nothing outside,"
                ' give its decorator effect="pure", "reads-files" or "external".'
            )
    click.echo(f"{'The first ' * (len(wanted.records) == rows)}{len(wanted.records)} rows.")
    return int(not success)


def _print_table(engine: Engine, wanted: Preview) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cells(record: Record) -> list[Text]:
        return [
            Text("null", "dim") if value is None else Text(printable(engine.secrets.redact(text)))
            for value, text in zip(record.values, record.shown(), strict=True)
        ]

    table = Table(box=box.SIMPLE_HEAD)
    for field in wanted.records[0].layout if wanted.records else wanted.layout:
        title = Text.assemble(printable(field.name), "\n", (field.type, "dim"))
        table.add_column(
            title, justify="right" if field.type in NUMERIC else "left", overflow="fold"
        )
    for record in wanted.records:
        table.add_row(*cells(record))
    console = Console()
    # A pipe has no width to fit.
    console.width = console.width if console.is_terminal else 100_000
    console.print(table)
