"""`pdfmill export`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import unwind_on_sigterm
from pdfmill.commands.export.rows import COLUMNS, By, rows_of
from pdfmill.errors import ConfigError
from pdfmill.model import PASSAGE_CHARS, printable, shown
from pdfmill.settings import Settings

Format = Literal["md", "text"]


@with_settings("output", "on_collision", find_service=True)
def export(
    settings: Settings,
    destination: Annotated[
        Path, typer.Argument(metavar="DEST", help="A .zip, .jsonl, .parquet or .csv file.")
    ],
    format: Annotated[Format, typer.Option(help="Markdown, or plain text.")] = "md",
    by: Annotated[By, typer.Option(help="What a row of .jsonl or .parquet holds.")] = "document",
    max_chars: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=f"The longest passage (default: {PASSAGE_CHARS})."),
    ] = None,
    replace_all: Annotated[
        bool, typer.Option("--replace-all", help="Start a zip anew, and do not add to it.")
    ] = False,
) -> None:
    """Bundle the outputs as a zip, JSON Lines or Parquet, or their tables as CSV."""
    unwind_on_sigterm()
    from pdfmill.commands.export.bundle import write_zip
    from pdfmill.commands.export.destination import replacing
    from pdfmill.commands.export.results import Results
    from pdfmill.commands.export.tables import write_cells, write_jsonl, write_parquet
    from pdfmill.converter.output.plain import to_text
    from pdfmill.service.report.quantities import counted
    from pdfmill.system.disk.audience import Crossing

    kind = destination.suffix.lower()
    _check(destination, kind, by, settings)
    if max_chars and by != "passage":
        raise ConfigError("--max-chars is the size of a passage. Add --by passage.")
    results = Results(settings.output, Crossing(settings.output, destination.resolve().parent))
    suffix, render = (".txt", to_text) if format == "text" else (".md", str)
    if kind == ".zip":
        overwrite = settings.on_collision == "overwrite"
        changes = write_zip(
            results, destination, suffix, render, replace_all=replace_all, overwrite=overwrite
        )
        for name, aside in changes.renamed.items():
            print(printable(f"{name} is now another document. The earlier one is kept as {aside}."))
        summary = f"{changes.added:,} added, {changes.replaced:,} replaced, {changes.kept:,} kept"
    else:
        limit = max_chars or PASSAGE_CHARS
        rows = (row for result in results for row in rows_of(result, by, render, limit))
        with replacing(destination, results) as file:
            if kind == ".jsonl":
                count = write_jsonl(rows, file)
            elif kind == ".csv":
                count = write_cells(rows, file)
            else:
                count = write_parquet(rows, COLUMNS[by], file)
        summary = f"{counted(count, 'row')}, one for each {'cell' if kind == '.csv' else by}"
    for path, why in results.faults.items():
        print(f"Left out {printable(path)}: {why}.", file=sys.stderr)
    print(f"{printable(destination)}: {summary}.")
    if results.faults:
        raise typer.Exit(1)


def _check(destination: Path, kind: str, by: By, settings: Settings) -> None:
    if kind not in (".zip", ".jsonl", ".parquet", ".csv") or destination.is_dir():
        raise ConfigError(
            f"Cannot export to {shown(destination)}. Give a .zip, .jsonl, .parquet or .csv file."
        )
    if kind == ".zip" and by != "document":
        raise ConfigError(f"A zip holds whole documents. For --by {by}, use .jsonl or .parquet.")
    if kind == ".csv" and by != "table":
        raise ConfigError("CSV is for tables. Add --by table, or use .jsonl or .parquet.")
    if not settings.output.is_dir():
        raise ConfigError(
            f"There is no output folder {shown(settings.output)}. "
            "Run this where the daemon runs, or give its --config or --output."
        )
