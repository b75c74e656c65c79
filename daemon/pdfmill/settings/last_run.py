"""The folders that the daemon last ran with, so that other commands need not be told them again."""

import contextlib
import json
from pathlib import Path

from pdfmill.settings.fields import FOLDERS, Settings
from pdfmill.system.disk.files import write_file

_FILE = "folders.json"
_PLACES = (*FOLDERS, "log")


def remember_folders(settings: Settings) -> None:
    places = {name: str(path.absolute()) for name in _PLACES if (path := getattr(settings, name))}
    with contextlib.suppress(OSError):  # A full disk has its own warning.
        write_file(settings.state / _FILE, json.dumps(places).encode())


def with_last_folders(settings: Settings) -> Settings:
    """In place of those that were left at their defaults."""
    try:
        recorded = json.loads((settings.state / _FILE).read_bytes())
        places = {name: Path(recorded[name]) for name in _PLACES if name in recorded}
        # Otherwise it has been moved, or is seen from outside its container.
        is_current = places.pop("state").resolve() == settings.state.resolve()
    except (OSError, ValueError, LookupError, TypeError):
        return settings
    others = {
        name: path
        for name, path in places.items()
        if name not in settings.model_fields_set
        and not ((ours := getattr(settings, name)) and ours.absolute() == path)
    }
    return settings.model_copy(update=others) if is_current else settings
