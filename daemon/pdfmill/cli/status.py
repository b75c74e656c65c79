"""`pdfmill status`"""

import contextlib
import json
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import daemons_queue
from pdfmill.errors import ConfigError
from pdfmill.model import shown
from pdfmill.settings import Settings
from pdfmill.settings.fields import FOLDERS

if TYPE_CHECKING:
    from pdfmill.store import Queue

_REFRESH_SECS = 1.0


@with_settings(*FOLDERS, find_service=True)
def status(
    settings: Settings,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Show this document's history.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Keep it up to date.")] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON: with --watch, one line a second.")
    ] = False,
) -> None:
    """Show what is waiting, running, done and failed, and why."""
    from pdfmill.service.report.history import arrival_of
    from pdfmill.service.report.status_socket import read_status
    from pdfmill.service.report.status_text import Line, history_lines, render, status_lines

    def look() -> str:
        # Opened each time, since a daemon that starts meanwhile may replace the file.
        with daemons_queue(settings) as queue:
            if name is None:
                snapshot = read_status(queue, settings)
                if as_json:
                    return to_json(asdict(snapshot))
                state = Line("State", shown(settings.state.absolute()))
                return render([*status_lines(snapshot), state])
            documents = queue.named(name, settings)
            if not documents:
                raise _unknown(name, queue, settings)
        arrivals = [arrival_of(document, settings) for document in documents]
        return to_json(list(map(asdict, arrivals))) if as_json else render(history_lines(arrivals))

    to_json = partial(json.dumps, indent=None if watch else 2)
    if not watch:
        typer.echo(look())
        return
    with contextlib.suppress(KeyboardInterrupt):
        if sys.stdout.isatty() and not as_json:
            _redraw(look)
        while True:
            typer.echo(look() + "\n" * (not as_json))
            time.sleep(_REFRESH_SECS)


def _redraw(look: Callable[[], str]) -> None:
    from rich.live import Live
    from rich.text import Text

    with Live(auto_refresh=False, screen=True) as screen:
        while True:
            screen.update(Text.from_ansi(look()), refresh=True)
            time.sleep(_REFRESH_SECS)


def _unknown(name: str, queue: "Queue", settings: Settings) -> ConfigError:
    from pdfmill.service.report.status_socket import read_status

    for each in read_status(queue, settings).not_taken.files:
        if f"/{each.file}".endswith(f"/{name}") or name.endswith(f"/{each.file}"):
            return ConfigError(f"{each.file} has not been taken: {each.reason}.")
    return ConfigError(f"No document is called {name}. See `pdfmill status`.")
