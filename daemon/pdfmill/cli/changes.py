"""`pdfmill changes`"""

import contextlib
import json
from typing import Annotated

import typer

from pdfmill.cli.channel import act_as_owner_of
from pdfmill.cli.flags import with_settings
from pdfmill.settings import Settings


@with_settings("output", "state", find_service=True)
def changes(
    settings: Settings,
    after: Annotated[
        str | None, typer.Option(metavar="CURSOR", help="Go on from the line with this cursor.")
    ] = None,
) -> None:
    """Print the feed of results that appear and go, as JSON lines.

    With no cursor, it starts with a put for every result that stands.
    """
    from pdfmill.service.publish.rebuild import fill_feed
    from pdfmill.store import Queue

    act_as_owner_of(settings.state)
    with contextlib.closing(Queue(settings.state)) as queue:
        fill_feed(queue, settings)
        for change in queue.feed.after(after):
            print(json.dumps(change))
