"""`gooseneck`: a group of whatever commands the plugins provide."""

from functools import cached_property

import click

from gooseneck import __version__
from gooseneck.registry import Registry
from gooseneck_plugins.commands.console import run_process


class _Commands(click.Group):
    """Lists commands from their schemas, and imports only the one that is used."""

    @cached_property
    def registry(self) -> Registry:
        registry = Registry()
        registry.add_installed()
        return registry

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [component.name for component in self.registry.components("command")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        component = self.registry.find("command", cmd_name)
        command: click.Command | None = component.implementation if component else None
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(
                (component.name, component.schema.get("description", "").partition("\n")[0])
                for component in self.registry.components("command")
            )


def run_command(words: list[str]) -> int:
    group = _Commands(
        help="Run Kettle jobs without a JVM, and see where every value comes from.",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    click.version_option(__version__, prog_name="gooseneck")(group)
    try:
        code: int | None = group.main(words, "gooseneck", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort as abort:
        raise abort.__cause__ or KeyboardInterrupt from None
    return code or 0


def main() -> None:
    run_process(run_command)
