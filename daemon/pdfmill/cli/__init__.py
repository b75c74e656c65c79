"""The command line: one small module for each command, which imports its work when it runs."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from pdfmill import __version__
from pdfmill.cli.channel import complain
from pdfmill.cli.usage import GroupedCommand
from pdfmill.errors import PdfmillError

COMMANDS = ("run", "convert", "status", "retry", "redo", "forget", "doctor", "fetch", "export")

app = typer.Typer(
    name="pdfmill",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _name in COMMANDS:
    app.command(_name, cls=GroupedCommand)(getattr(import_module(f"pdfmill.cli.{_name}"), _name))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pdfmill {__version__}")
        raise typer.Exit


@app.callback()
def _pdfmill(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Drop a PDF into a folder, get its Markdown as JSON."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may not fit the locale's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Typer builds every flag of every command before it reads the first argument.
    named = [each for each in app.registered_commands if [each.name] == sys.argv[1:2]]
    app.registered_commands = named or app.registered_commands
    try:
        app(prog_name="pdfmill")
    except PdfmillError as error:
        complain(error)
        sys.exit(error.exit_code)
