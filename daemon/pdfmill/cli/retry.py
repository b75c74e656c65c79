"""`pdfmill retry`"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import daemons_queue
from pdfmill.errors import ConfigError
from pdfmill.model import printable
from pdfmill.settings import Settings
from pdfmill.settings.fields import FOLDERS

if TYPE_CHECKING:
    from pdfmill.store import Queue
    from pdfmill.store.document import Document


@with_settings(*FOLDERS, find_service=True)
def retry(
    settings: Settings,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME...]", help="Default: all that failed.")
    ] = None,
) -> None:
    """Queue failed documents again."""
    from pdfmill.service.publish.retry import GoneError, retry
    from pdfmill.system.disk.locks import is_in_use

    with daemons_queue(settings) as queue:
        failed = failures_called(names, queue, settings)
        queued = 0
        for document in failed:
            try:
                print(f"Queued {printable(retry(document, queue, settings).name)}")
                queued += 1
            except GoneError as error:
                print(printable(error), file=sys.stderr)
    if not failed:
        print("Nothing has failed.")
    elif queued and not is_in_use(settings.state):
        print("The daemon is not running. They are converted when it is started.")
    if names and queued < len(failed):
        raise typer.Exit(1)


def failures_called(
    names: list[str] | None, queue: "Queue", settings: Settings
) -> list["Document"]:
    """With no `names`, all. A name means a dismissed document only if no failed one has it."""
    if not names:
        return queue.documents.in_state("failed") + queue.documents.failed_redos()
    failures: dict[str, Document] = {}
    for name in names:
        documents = queue.named(name, settings)
        failed = [each for each in documents if each.state == "failed" or each.redo_failed]
        if not (found := failed or [each for each in documents if each.state == "dismissed"]):
            raise ConfigError(f"No failed document is called {name}. See `pdfmill status`.")
        failures |= {each.id: each for each in found}
    return list(failures.values())
