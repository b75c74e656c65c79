"""`pdfmill fetch`"""

import contextlib
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import act_as_owner_of, unwind_on_sigterm
from pdfmill.errors import ConfigError, StorageError
from pdfmill.model import printable, shown
from pdfmill.settings import Settings
from pdfmill.settings.values import subfolder

if TYPE_CHECKING:
    from pdfmill.commands.fetch.lists import Link, UrlList
    from pdfmill.commands.fetch.record import Record

_COLUMN = "by its heading or number. Default: the obvious one."


@with_settings(
    "input", "state", "accept", "max_size", "max_failures", "min_free", find_service=True
)
def fetch(
    settings: Settings,
    file: Annotated[Path, typer.Argument(metavar="LIST", help="URLs, one a line, or a CSV.")],
    folder: Annotated[
        str, typer.Option(metavar="NAME", help="A subfolder to download into, with its settings.")
    ] = "",
    url_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help=f"The column of URLs, {_COLUMN}")
    ] = None,
    name_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help=f"The column of file names, {_COLUMN}")
    ] = None,
    workers: Annotated[
        int, typer.Option(min=1, max=256, metavar="N", help="Downloads at once.")
    ] = 8,
    shuffle: Annotated[
        bool, typer.Option("--shuffle", help="In random order, to spread the load over servers.")
    ] = False,
    timeout: Annotated[
        int,
        typer.Option(min=1, max=86400, metavar="SECS", help="Time that a server may be silent."),
    ] = 60,
    retries: Annotated[
        int, typer.Option(min=0, metavar="N", help="Retries of a URL within this run.")
    ] = 6,
) -> None:
    """Download the PDFs of a URL list into the input folder. A rerun skips what it has."""
    unwind_on_sigterm()
    from pdfmill.commands.fetch.downloader import Downloader
    from pdfmill.commands.fetch.lists import read_list
    from pdfmill.commands.fetch.parallel import fetch_all
    from pdfmill.commands.fetch.record import open_record
    from pdfmill.system.disk.files import make_folder, sweep

    try:
        folder = subfolder(folder)
    except ValueError as error:
        raise ConfigError(f"Wrong value for --folder: {error}.") from None
    settings = settings.of(f"{folder}/").model_copy(update={"input": settings.input / folder})
    listed = read_list(file, url_column, name_column)
    act_as_owner_of(settings.state)
    tally: Counter[str] = Counter(fetched=0)
    with _writing_to(settings), open_record(settings.state) as record:
        make_folder(settings.input)
        sweep(settings.input)
        links = _still_wanted(listed, record, settings.max_failures, tally)
        if shuffle:
            random.shuffle(links)
        with _progress(len(links)) as advance:
            downloader = Downloader(
                settings.input, int(settings.max_size), timeout, retries, settings.kinds
            )
            outcomes = fetch_all(links, downloader, record, workers, settings.min_free)
            with contextlib.closing(outcomes):
                for link, failure in outcomes:
                    tally["failed" if failure else "fetched"] += 1
                    if failure:
                        _complain(link, failure)
                    advance()
    print(", ".join(f"{n:,} {what}" for what, n in tally.items() if n or what == "fetched") + ".")
    if tally["failed"] or tally["given up"]:
        raise typer.Exit(1)


def _still_wanted(
    listed: "UrlList", record: "Record", max_failures: int, tally: Counter[str]
) -> list["Link"]:
    for line, fault in listed.faults.items():
        print(f"Line {line}: {fault}.", file=sys.stderr)
    for line in listed.empty:
        print(f"Line {line} has no URL.", file=sys.stderr)
    tally.update({"failed": len(listed.faults), "listed twice": listed.repeats})
    links = []
    for link in listed.links:
        if record.has_fetched(link.url):
            tally["fetched before"] += 1
        elif len(failures := record.failures(link.url)) >= max_failures:
            tally["given up"] += 1
            _complain(link, f"given up, as {failures[-1]}. Raise --max-failures to try again")
        else:
            links.append(link)
    return links


def _complain(link: "Link", reason: str) -> None:
    without_secrets = re.sub(r"(?<=//)[^/]*@|\?.*", "", link.url, flags=re.DOTALL)
    print(printable(f"Line {link.line}, {without_secrets}: {reason}."), file=sys.stderr)


@contextlib.contextmanager
def _writing_to(settings: Settings) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"Cannot write to {shown(error.filename or settings.input)}: {error.strerror}. "
            "Fix that and run this again, which goes on where it stopped."
        ) from error


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, highlight=False, soft_wrap=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)
