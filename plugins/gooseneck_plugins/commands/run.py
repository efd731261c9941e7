"""`gooseneck run`."""

from pathlib import Path
from typing import Any

import click

from gooseneck import Level
from gooseneck_plugins.commands.console import print_record
from gooseneck_plugins.commands.launch import launch
from gooseneck_plugins.commands.shared import FILE, engine_options, open_engine, parameters_option
from gooseneck_plugins.files.paths import to_path
from gooseneck_plugins.sdk import declare


@declare("command", "run")
@click.command("run")
@click.argument("file", type=to_path)
@click.argument("arguments", nargs=-1)
@parameters_option
@engine_options
@click.option(
    "--level",
    type=click.Choice(Level, case_sensitive=False),
    default=Level.BASIC,
    help="How much to log.",
)
@click.option("--strict", is_flag=True, help="Fail on every undefined variable.")
@click.option("--check-late", is_flag=True, help="Refuse what is unsupported only when reached.")
@click.option("--trace", type=FILE, help="Record every read and write of a variable here.")
def run(file: Path, arguments: tuple[str, ...], parameters: dict[str, str], **options: Any) -> int:
    """Run a job or transformation.

    The exit code is Kitchen's for a job, and Pan's for a transformation.
    """
    extra = {"trace": options.pop("trace")}
    with open_engine(file=file, sinks=(print_record,), extra=extra, **options) as engine:
        return launch(engine, file, parameters, arguments)
