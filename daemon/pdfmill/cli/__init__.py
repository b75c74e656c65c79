"""The command line: one small module for each command, which imports its work when it runs."""

import atexit
import functools
import gc
import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from pdfmill.cli.stderr import complain
from pdfmill.cli.usage import GroupedCommand
from pdfmill.errors import ConfigError, PdfmillError
from pdfmill.version import __version__

COMMANDS = (
    "run", "convert", "status", "retry", "dismiss", "redo", "forget", "doctor", "fetch", "export",
    "changes", "search", "mcp", "reload", "worker",
)  # fmt: skip


def main() -> None:
    atexit.register(gc.freeze)  # Collecting at exit would be a tenth of the time of `status`.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may not fit the locale's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Typer builds every flag of every command that it is given, which takes a while.
    named = [name for name in COMMANDS if [name] == sys.argv[1:2]]
    try:
        if sys.platform != "linux":
            raise ConfigError("pdfmill runs on Linux. Elsewhere, use its Dockerfile.")
        application(*named or COMMANDS)(prog_name="pdfmill")
    except PdfmillError as error:
        complain(error)
        sys.exit(error.exit_code)


@functools.cache
def application(*commands: str) -> typer.Typer:
    app = typer.Typer(
        callback=_pdfmill,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for name in commands:
        command = getattr(import_module(f"pdfmill.cli.{name}"), name)
        # In a question, `-5` is a word.
        context = {"ignore_unknown_options": name == "search"}
        app.command(name, cls=GroupedCommand, context_settings=context)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pdfmill {__version__}")
        raise typer.Exit


def _pdfmill(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Drop a PDF into a folder, get its Markdown as JSON."""
