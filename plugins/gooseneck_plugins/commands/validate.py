"""`gooseneck validate`."""

from pathlib import Path
from typing import Any

import click

from gooseneck import Engine, GooseneckError
from gooseneck_plugins.checks import file_problems
from gooseneck_plugins.commands.shared import (
    absolute,
    engine_options,
    open_engine,
    parameters_option,
)
from gooseneck_plugins.files.projects import project_files
from gooseneck_plugins.sdk import declare


@declare("command", "validate")
@click.command("validate")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@parameters_option
@engine_options
def validate(paths: tuple[Path, ...], parameters: dict[str, str], **options: Any) -> int:
    """List every invalid setting and unsupported type or option, running nothing."""
    files = project_files(map(absolute, paths))
    blocked = 0
    with open_engine(file=absolute(paths[0]), inspecting=True, **options) as engine:
        for file in files:
            problems = _problems(engine, file)
            blocked += bool(problems)
            for problem in problems:
                click.echo(engine.secrets.redact(str(problem)))
    click.echo(f"{len(files) - blocked} of {len(files)} files can run.")
    return int(blocked > 0)


def _problems(engine: Engine, file: Path) -> list[GooseneckError]:
    try:
        return file_problems(engine.registry, engine.load(file))
    except GooseneckError as error:
        return [error]
