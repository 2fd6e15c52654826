"""The `pincite` command."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from pincite_tui.commands import analyze, check, doctor, evaluate, export, library, train
from pincite_tui.commands.options import (
    Device,
    DeviceOption,
    Law,
    LawOption,
    LibraryOption,
    NoLibraryOption,
    PackOption,
    load,
)
from pincite_tui.faults import describe_fault
from pincite_tui.terminal import tell

COULD_NOT_RUN = 2

# Typer's own tracebacks print local variables, and so the draft.
cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
cli.command()(analyze.analyze)
cli.command()(check.check)
cli.add_typer(library.commands, name="library")
cli.add_typer(train.commands, name="train")
cli.command()(export.export)
cli.command()(evaluate.evaluate)
cli.command()(doctor.doctor)


@cli.callback(invoke_without_command=True)
def open_app(
    context: typer.Context,
    law: LawOption = Law.us,
    pack: PackOption = None,
    library: LibraryOption = None,
    no_library: NoLibraryOption = False,
    device: DeviceOption = Device.cpu,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Find the provisions to cite, and the cases behind them, offline. With no command, opens the app."""
    if show_version:
        print(f"pincite {version('pincite')}")
        raise typer.Exit
    if context.invoked_subcommand:
        if pack or library or no_library or device is not Device.cpu:
            context.fail(f"Put the options after the command: pincite {context.invoked_subcommand} --option")
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        context.fail("The app needs a terminal. For a pipe or a script, use: pincite analyze")
    from pincite_tui.app import PinciteApp  # the commands start faster without Textual

    app = PinciteApp(lambda progress: load(law, pack, library, no_library, device, progress))
    app.run()
    raise typer.Exit(COULD_NOT_RUN if app.return_code else 0)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # Windows pipes default to a legacy code page
    try:
        cli(prog_name="pincite")
    except Exception as error:
        tell(f"Error: {describe_fault(error)}")
        sys.exit(COULD_NOT_RUN)
