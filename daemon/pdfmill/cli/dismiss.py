"""`pdfmill dismiss`"""

from typing import TYPE_CHECKING, Annotated

import typer

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import daemons_queue
from pdfmill.cli.retry import failures_called
from pdfmill.errors import ConfigError
from pdfmill.model import printable
from pdfmill.settings import Settings
from pdfmill.settings.fields import FOLDERS

if TYPE_CHECKING:
    from pdfmill.store import Queue
    from pdfmill.store.document import Document


@with_settings(*FOLDERS, find_service=True)
def dismiss(
    settings: Settings,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME...]", help="Names, ids or paths.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="All that failed.")] = False,
) -> None:
    """Take failures off the list, or accept doubtful results. Their files are kept.

    A failure is tried again only if its file changes, or if it is named to `pdfmill retry`.
    """

    if bool(names) == everything:
        raise ConfigError("Give either the names of failed or doubtful documents, or --all.")
    with daemons_queue(settings) as queue:
        chosen = [each for name in names or () for each in _called(name, queue, settings)]
        if everything:
            chosen = failures_called(None, queue, settings)
        for document in chosen:
            if document.state == "dismissed" or queue.documents.dismiss(document):
                verb = "Dismissed" if document.has_failed else "Accepted"
                print(f"{verb} {printable(document.name)}")
    if not chosen:
        print("Nothing has failed.")


def _called(name: str, queue: "Queue", settings: Settings) -> list["Document"]:
    """Return the failures of this name or, if none is on the list, its doubtful results."""
    found = queue.named(name, settings)
    if any(each.state == "failed" or each.redo_failed for each in found):
        return failures_called([name], queue, settings)
    return [each for each in found if each.open_doubts] or failures_called([name], queue, settings)
