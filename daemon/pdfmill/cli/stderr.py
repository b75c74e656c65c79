"""How a command speaks on stderr: in sentences to a terminal, in JSON to anything else."""

import contextlib
import importlib
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import typer

from pdfmill.errors import PdfmillError
from pdfmill.model import printable

if TYPE_CHECKING:
    from pdfmill.service.report.terminal import Bars


@contextlib.contextmanager
def events_on_stderr() -> Iterator[Callable[["Bars"], None]]:
    """Yields a function to say where the progress bars come from."""
    from pdfmill.service.report.output import listening
    from pdfmill.service.report.stderr import Stderr

    if not sys.stderr.isatty():
        _load_structlog_without_rich()
        with contextlib.closing(Stderr()) as stderr, listening(stderr.write):
            yield lambda bars: None
        return
    from pdfmill.service.report.terminal import Terminal

    with Terminal() as terminal, listening(terminal.show):
        yield lambda bars: setattr(terminal, "bars", bars)


def _load_structlog_without_rich() -> None:
    """It loads rich wherever it finds it, for a renderer that we never use. That takes 6 MB."""
    if "rich" not in sys.modules:
        sys.modules["rich"] = None  # type: ignore[assignment]  # Importing it now fails.
        try:
            importlib.import_module("structlog")
        finally:
            del sys.modules["rich"]


@contextlib.contextmanager
def failure_as_event() -> Iterator[None]:
    """Whatever ends the run, or a stray thread, goes where the other events go."""
    from pdfmill.events import log

    threading.excepthook = lambda stray: log.error(
        "INTERNAL_ERROR", part="thread", exc_info=stray.exc_value
    )
    try:
        yield
    except PdfmillError as error:
        log.error("RUN_FAILED", reason=str(error), exit_code=error.exit_code)
        raise typer.Exit(error.exit_code) from error
    except Exception as error:
        log.exception("INTERNAL_ERROR", part="main")
        raise typer.Exit(1) from error


def complain(error: PdfmillError) -> None:
    """The commands that log keep to JSON to the last, so that every line of a journal parses."""
    from pdfmill.service.report.output import stamped
    from pdfmill.service.report.stderr import Stderr

    if sys.stderr.isatty() or sys.argv[1:2] not in (["run"], ["convert"], ["worker"]):
        for line in str(error).split("\n"):
            print(f"pdfmill: {printable(line)}", file=sys.stderr)
        return
    fields = {"event": "RUN_FAILED", "reason": error, "exit_code": error.exit_code}
    with contextlib.closing(Stderr()) as stderr:
        stderr.write(stamped("error", fields))
