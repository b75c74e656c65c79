"""A record of the settings that a document was converted with, for `pdfmill status NAME`."""

import json

from pdfmill.settings.fields import MAY_HOLD_SECRETS, PER_DOCUMENT, Settings, deepest

_DEFAULTS = Settings()


def applied(settings: Settings, path: str) -> str | None:
    """Return as JSON the folder's table, what that sets, and all else that is not the default."""
    folder = deepest(settings.folders, path)
    values = {
        name: "(not shown)" if name in MAY_HOLD_SECRETS else value
        for name in PER_DOCUMENT
        if (value := getattr(settings, name)) != getattr(_DEFAULTS, name)
        or name in settings.folders.get(folder, ())
    }
    record = {"folder": folder} | values if folder else values
    return json.dumps(record, default=str) if record else None
