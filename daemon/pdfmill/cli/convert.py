"""`pdfmill convert`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from pdfmill.cli.flags import CONVERTING, with_settings
from pdfmill.cli.process import unwind_on_sigterm
from pdfmill.cli.stderr import events_on_stderr, failure_as_event
from pdfmill.converter.output.result import Result
from pdfmill.errors import ConfigError
from pdfmill.settings import Settings
from pdfmill.system.names import with_kinds_of

Format = Literal["md", "text", "json"]


@with_settings(*CONVERTING)
def convert(
    settings: Settings,
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files, or folders of them.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Write a JSON for each file here."),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(
            help="What to print (default: md). With --output, what to write beside the JSON."
        ),
    ] = None,
) -> None:
    """Convert the given files, and move nothing.

    One file is printed, or with --split each of its parts. Several, or a folder, are written to
    --output.
    """
    unwind_on_sigterm()
    from pdfmill.commands.convert.conversion import documents_among, open_conversion
    from pdfmill.commands.convert.selection import Item, require_file, select

    with events_on_stderr() as show_bars, failure_as_event():
        if output and output.suffix in (".md", ".json", ".txt") and not output.is_dir():
            raise ConfigError("--output is a folder. To write one file, print it: > FILE.")
        if output:
            items = select(paths, output, settings)
            extra = {"md": ("md",), "text": ("txt",)}.get(format or "json", ())
            settings = settings.model_copy(update={"formats": (*settings.formats, *extra)})
        elif len(paths) > 1 or paths[0].is_dir():
            raise ConfigError("Only one file can be printed. For more, give --output DIR.")
        else:
            require_file(paths[0])
            items = [Item(paths[0], paths[0].name)]
        accept = with_kinds_of((item.name for item in items), settings.accept)
        with open_conversion(items, settings.model_copy(update={"accept": accept})) as conversion:
            show_bars(conversion.dispatcher.bars)
            printed = [result for result in conversion.results() if not output]
    if conversion.tally.failed:
        raise typer.Exit(1)
    for number, result in enumerate(documents_among(printed)):
        rule = b"\n---\n\n" if number and format != "json" else b""
        sys.stdout.buffer.write(rule + _render(result, format or "md"))


def _render(result: Result, format: Format) -> bytes:
    from pdfmill.converter.output.plain import to_text
    from pdfmill.converter.output.result_json import to_json

    if format == "json":
        return to_json(result)
    text = to_text(result.markdown) if format == "text" else result.markdown
    return f"{text.rstrip()}\n".encode()
