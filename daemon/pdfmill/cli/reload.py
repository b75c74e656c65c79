"""`pdfmill reload`"""

import time

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import daemons_queue
from pdfmill.errors import ConfigError, PdfmillError
from pdfmill.settings import Settings

_PATIENCE, _LOOK_EVERY = 60, 0.05


@with_settings("state", find_service=True)
def reload(settings: Settings) -> None:
    """Have the running daemon read its settings and keys again, and say how that went."""
    from pdfmill.system.disk.locks import is_in_use

    with daemons_queue(settings) as queue:
        with queue.database.transaction():
            queue.facts.set("reload asked", asked := (queue.facts.get("reload asked") or 0) + 1)
        deadline = time.monotonic() + _PATIENCE
        while (answer := queue.facts.get("reload answer") or {}).get("asked", 0) < asked:
            if not is_in_use(settings.state):
                raise PdfmillError("The daemon is not running. It reads the settings at its start.")
            if time.monotonic() > deadline:
                raise PdfmillError("The daemon has not answered. See `pdfmill status`.")
            time.sleep(_LOOK_EVERY)
    if reason := answer.get("reason"):
        raise ConfigError(f"{reason} The daemon keeps the settings that it had.")
    print("Reloaded.")
    if names := answer["needs_restart"]:
        print(f"These change only at a restart: {', '.join(names)}.")
