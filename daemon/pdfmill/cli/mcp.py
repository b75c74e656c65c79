"""`pdfmill mcp`"""

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import daemons_queue
from pdfmill.settings import Settings


@with_settings("output", "completed", "state", find_service=True)
def mcp(settings: Settings) -> None:
    """Serve the results to an MCP client, read-only, on standard input and output."""
    from pdfmill.commands.mcp.server import serve

    with daemons_queue(settings) as queue:
        serve(settings, queue)
