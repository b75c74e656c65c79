"""`pdfmill changes`"""

import json
from typing import Annotated

import typer

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import daemons_queue
from pdfmill.settings import Settings


@with_settings("output", "state", find_service=True)
def changes(
    settings: Settings,
    after: Annotated[
        str | None, typer.Option(metavar="CURSOR", help="Go on from the line with this cursor.")
    ] = None,
) -> None:
    """Print the feed of results that appear and go, as JSON lines.

    With no cursor, it starts with a put for every current result.
    """
    from pdfmill.service.publish.rebuild import fill_feed

    with daemons_queue(settings) as queue:
        fill_feed(queue, settings)
        for change in queue.feed.after(after):
            print(json.dumps(change))
